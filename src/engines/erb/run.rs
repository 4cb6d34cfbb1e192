//! Renders one task, asking Ruby only for the results that are not known.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::failure::{Cause, Failure};
use super::inputs::JobInputs;
use super::launch::{Launcher, Seat};
use super::lock;
use super::memo::{Evaluation, Left, Memo, State, Step};
use super::worker::Mode;
use crate::bosh::plan::Instance;
use crate::diagnostic::Result;
use crate::engines::{Budget, Output, RenderedFile};

/// What the tasks of one render share.
pub(crate) struct Ledger<'a> {
    /// The templates that have broken a limit or a worker, which is too slow to repeat for each instance.
    stopped: Mutex<HashMap<(usize, usize), Failure>>,
    budget: &'a Budget,
}

impl<'a> Ledger<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        Self { stopped: Mutex::default(), budget }
    }
}

pub(crate) struct Run<'a> {
    job: &'a JobInputs<'a>,
    memo: &'a mut Memo,
    seat: &'a mut Seat,
    launcher: &'a Arc<Launcher>,
    ledger: &'a Ledger<'a>,
    /// Each template's latest file, so that equal files share their bytes.
    latest: HashMap<usize, Arc<[u8]>>,
}

/// One instance, part of the way through its templates.
struct Progress<'a> {
    spec: Vec<Cow<'a, [u8]>>,
    state: State,
    /// The templates that made `state`.
    stateful: Vec<usize>,
    /// How many of those the worker has run, if it has begun this instance.
    caught_up: Option<usize>,
    /// Whether `state` came from the clock or randomness.
    volatile: bool,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        job: &'a JobInputs,
        memo: &'a mut Memo,
        seat: &'a mut Seat,
        launcher: &'a Arc<Launcher>,
        ledger: &'a Ledger,
    ) -> Self {
        seat.leave_job();
        Self { job, memo, seat, launcher, ledger, latest: HashMap::new() }
    }

    /// The error says why no worker would start.
    pub(crate) fn render(mut self, instances: &[&Instance]) -> Result<Output, String> {
        instances.iter().map(|instance| self.instance(instance)).collect()
    }

    fn instance(&mut self, instance: &Instance) -> Result<Vec<Result<RenderedFile>>, String> {
        let job = self.job;
        let spec = job.spec_values(instance);
        let mut at = Progress {
            spec,
            state: State::default(),
            stateful: Vec::new(),
            caught_up: None,
            volatile: false,
        };
        let mut files = Vec::with_capacity(job.scripts.len());
        for (position, script) in job.scripts.iter().enumerate() {
            let known = self.memo.find(position, at.state, &at.spec);
            let outcome = match known.map_or_else(|| self.evaluate(position, &mut at), |step| Ok(Ok(step)))? {
                Ok(step) => self.advance(position, step, &mut at),
                Err(failure) => Err(failure),
            };
            files.push(outcome.map_err(|failure| failure.diagnostic(job.planned, script.template)));
        }
        self.seat.dismiss_if_spoiled();
        Ok(files)
    }

    fn advance(
        &self,
        position: usize,
        (result, after): Step,
        at: &mut Progress,
    ) -> Result<RenderedFile, Failure> {
        let volatile = at.volatile || result.volatile;
        if after != at.state {
            at.stateful.push(position);
            (at.state, at.volatile) = (after, volatile);
        }
        result.outcome.clone().map(|bytes| RenderedFile { bytes, is_volatile: volatile })
    }

    /// The inner error is a failure that says nothing about the template's other instances.
    fn evaluate(&mut self, position: usize, at: &mut Progress) -> Result<Result<Step, Failure>, String> {
        if self.ledger.budget.check().is_err() {
            return Ok(Err(Failure::new(Cause::Output, None)));
        }
        let id = self.job.scripts[position].id;
        if let Some(failure) = lock(&self.ledger.stopped).get(&id) {
            return Ok(Err(failure.clone()));
        }
        let mut result = match self.ask(position, at, Mode::Plain)? {
            Ok(result) => result,
            Err(mut failure) => {
                if failure.line.is_none() && failure.cause.is_worth_tracing() {
                    failure.line = self.ask(position, at, Mode::Trace)?.err().and_then(|again| again.line);
                }
                lock(&self.ledger.stopped).insert(id, failure.clone());
                return Ok(Err(failure));
            }
        };
        if let Ok(file) = &mut result.outcome {
            match self.latest.get(&position).filter(|latest| *latest == file) {
                Some(latest) => *file = latest.clone(),
                None => {
                    self.ledger.budget.spend(file.len(), &self.job.scripts[position].template.source);
                    self.latest.insert(position, file.clone());
                }
            }
        }
        Ok(Ok(self.memo.record(position, at.state, &at.spec, result)))
    }

    /// Runs a template, after those earlier ones whose state the worker lacks.
    fn ask(
        &mut self,
        position: usize,
        at: &mut Progress,
        mode: Mode,
    ) -> Result<Result<Evaluation, Failure>, String> {
        let worker = self.seat.worker(self.launcher)?;
        if at.caught_up.is_none() {
            worker.begin(self.job, &at.spec);
        }
        let (job, memo) = (self.job, &mut *self.memo);
        let mut run = |position: usize, mode| {
            worker
                .run(&job.scripts[position], mode, &mut |link, query| memo.address(job.planned, link, query))
        };
        let result = at
            .stateful
            .iter()
            .skip(at.caught_up.unwrap_or(0))
            .try_for_each(|&earlier| run(earlier, Mode::Plain).map(drop))
            .map_err(|failure| Failure { line: None, ..failure })
            .and_then(|()| run(position, mode));
        at.caught_up = match &result {
            Ok(result) if mode == Mode::Plain => {
                Some(at.stateful.len() + usize::from(!matches!(result.left, Left::Nothing)))
            }
            _ => {
                self.seat.dismiss();
                None
            }
        };
        Ok(result)
    }
}
