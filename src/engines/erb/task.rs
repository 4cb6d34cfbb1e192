//! A [`TaskRenderer`] renders one job on its instances, and asks Ruby only for the results that are not known.
//!
//! A template may leave state for the job's later templates. If its own result was known, the worker lacks that
//! state, and runs the template again before a later one that has to be evaluated.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::failure::{Cause, Failure};
use super::inputs::{JobInputs, TemplateId};
use super::launch::NoRuby;
use super::memo::{Evaluation, Leftover, Memo, State, Step};
use super::slot::WorkerSlot;
use super::worker::Mode;
use crate::bosh::plan::Instance;
use crate::diagnostic::Result;
use crate::engines::{Budget, Output, RenderedFile};
use crate::source::lock;

/// What the tasks of one render share.
pub(super) struct SharedByTasks<'a> {
    /// The templates that have broken a limit or a worker, which is too slow to repeat for each instance.
    stopped: Mutex<HashMap<TemplateId, Failure>>,
    budget: &'a Budget,
}

impl<'a> SharedByTasks<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self { stopped: Mutex::default(), budget }
    }
}

pub(super) struct TaskRenderer<'a> {
    job: &'a JobInputs<'a>,
    memo: &'a mut Memo,
    slot: &'a mut WorkerSlot,
    shared: &'a SharedByTasks<'a>,
    /// Each template's latest file, so that equal files share their bytes.
    latest: HashMap<usize, Arc<[u8]>>,
}

/// One instance, part of the way through its templates.
#[derive(Default)]
struct InstanceState<'a> {
    spec: Vec<Cow<'a, [u8]>>,
    state: State,
    /// The templates that made `state`.
    stateful: Vec<usize>,
    /// How many of those the worker has run, if it has begun this instance.
    caught_up: Option<usize>,
    /// Whether `state` came from the clock or randomness.
    is_volatile: bool,
}

/// Why a template has no evaluation.
enum Stop {
    NoRuby(NoRuby),
    /// It broke a limit or its worker.
    Fatal(Failure),
}

impl<'a> TaskRenderer<'a> {
    pub(super) fn new(
        job: &'a JobInputs,
        memo: &'a mut Memo,
        slot: &'a mut WorkerSlot,
        shared: &'a SharedByTasks,
    ) -> Self {
        slot.leave_job();
        Self { job, memo, slot, shared, latest: HashMap::new() }
    }

    pub(super) fn render(mut self, instances: &[&Instance]) -> Result<Output, NoRuby> {
        instances.iter().map(|instance| self.instance(instance)).collect()
    }

    fn instance(&mut self, instance: &Instance) -> Result<Vec<Result<RenderedFile>>, NoRuby> {
        let job = self.job;
        let mut at = InstanceState { spec: job.spec_values(instance), ..InstanceState::default() };
        let mut files = Vec::with_capacity(job.templates.len());
        for (position, erb) in job.templates.iter().enumerate() {
            let step = match self.memo.find(position, at.state, &at.spec) {
                Some(known) => Ok(known),
                None => self.evaluate(position, &mut at),
            };
            let file = match step {
                Ok(step) => at.advance(position, &step),
                Err(Stop::Fatal(failure)) => Err(failure),
                Err(Stop::NoRuby(reason)) => return Err(reason),
            };
            files.push(file.map_err(|failure| failure.diagnostic(job.planned, erb.template)));
        }
        self.slot.end_worker_if_changed();
        Ok(files)
    }

    fn evaluate(&mut self, position: usize, at: &mut InstanceState) -> Result<Step, Stop> {
        let erb = &self.job.templates[position];
        if self.shared.budget.check().is_err() {
            return Err(Stop::Fatal(Failure::new(Cause::Abandoned, None)));
        }
        if let Some(failure) = lock(&self.shared.stopped).get(&erb.id) {
            return Err(Stop::Fatal(failure.clone()));
        }
        let mut evaluation = match self.ask(position, at, Mode::Plain) {
            Err(Stop::Fatal(mut failure)) => {
                if failure.line.is_none()
                    && failure.cause.is_worth_tracing()
                    && let Err(Stop::Fatal(traced)) = self.ask(position, at, Mode::Trace)
                {
                    failure.line = traced.line;
                }
                lock(&self.shared.stopped).insert(erb.id, failure.clone());
                return Err(Stop::Fatal(failure));
            }
            asked => asked?,
        };
        if let Ok(file) = &mut evaluation.outcome {
            match self.latest.get(&position) {
                Some(latest) if latest == file => *file = latest.clone(),
                _ => {
                    self.shared.budget.spend(file.len(), &erb.template.source);
                    self.latest.insert(position, file.clone());
                }
            }
        }
        Ok(self.memo.record(position, at.state, &at.spec, evaluation))
    }

    /// Runs a template, after those earlier ones whose state the worker lacks.
    fn ask(&mut self, position: usize, at: &mut InstanceState, mode: Mode) -> Result<Evaluation, Stop> {
        let worker = self.slot.worker().map_err(Stop::NoRuby)?;
        if at.caught_up.is_none() {
            worker.begin(self.job, &at.spec);
        }
        let (job, memo, cancellation) = (self.job, &mut *self.memo, &self.shared.budget.cancellation);
        let mut run = |position: usize, mode| {
            let mut address = |link: &[u8], query: &[u8]| memo.address(job.planned, link, query);
            worker.run(&job.templates[position], mode, cancellation, &mut address)
        };
        let mut lacking = at.stateful.iter().skip(at.caught_up.unwrap_or(0));
        let evaluation = match lacking.try_for_each(|&earlier| run(earlier, Mode::Plain).map(drop)) {
            Ok(()) => run(position, mode),
            // Its line is in another template.
            Err(failure) => Err(Failure { line: None, ..failure }),
        };
        at.caught_up = match &evaluation {
            Ok(evaluation) if mode == Mode::Plain => {
                Some(at.stateful.len() + usize::from(!matches!(evaluation.leftover, Leftover::Nothing)))
            }
            _ => {
                self.slot.end_worker();
                None
            }
        };
        evaluation.map_err(Stop::Fatal)
    }
}

impl InstanceState<'_> {
    /// Moves past a template, and returns its file.
    fn advance(&mut self, position: usize, step: &Step) -> Result<RenderedFile, Failure> {
        let is_volatile = self.is_volatile || step.evaluation.is_volatile;
        if step.after != self.state {
            self.stateful.push(position);
            (self.state, self.is_volatile) = (step.after, is_volatile);
        }
        step.evaluation.outcome.clone().map(|bytes| RenderedFile { bytes, is_volatile })
    }
}
