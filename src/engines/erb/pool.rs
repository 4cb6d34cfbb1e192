//! The [`Pool`] shares the tasks of a render among the workers, and keeps what they gave for later renders.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use indexmap::IndexMap;

use super::failure::describe_template;
use super::inputs::{Encoder, JobKey, erb_templates};
use super::launch::{Launcher, NoRuby};
use super::memo::Memo;
use super::slot::WorkerSlot;
use super::task::{SharedByTasks, TaskRenderer};
use super::texts::{RunNumber, Texts};
use crate::bosh::plan::Task;
use crate::bosh::release::{Job, Template};
use crate::diagnostic::{Diagnostic, Result};
use crate::engines::names::TemplateNames;
use crate::engines::{Budget, Output};
use crate::source::lock;

/// More would save little, and together they must fit in a gigabyte.
const MOST_WORKERS: usize = 4;
/// A result is forgotten once so many runs have not used it. An editor may take turns among several deployments.
const RUNS_REMEMBERED: RunNumber = 16;

/// The Ruby workers, and the results that they have given. Dropping it ends them.
pub(crate) struct Pool {
    launcher: Arc<Launcher>,
    slots: [Mutex<WorkerSlot>; MOST_WORKERS],
    texts: Texts,
    memos: Mutex<HashMap<JobKey, Memo>>,
    run: AtomicU64,
    /// Whether the present run has rendered anything.
    has_rendered: AtomicBool,
}

impl Pool {
    /// Starts nothing.
    pub(crate) fn new() -> Self {
        let launcher = Arc::default();
        let slots = std::array::from_fn(|_| Mutex::new(WorkerSlot::new(&launcher)));
        let (texts, memos, run, has_rendered) = Default::default();
        Self { launcher, slots, texts, memos, run, has_rendered }
    }

    /// Starts the workers in the background.
    pub(crate) fn warm(&self) {
        for mut slot in self.slots().iter().filter_map(|slot| slot.try_lock().ok()) {
            slot.warm();
        }
    }

    /// Calls `done`, on any thread, with each task's index and output as soon as it is finished.
    /// A template's failure is part of the output. The error here is that no Ruby would start.
    pub(crate) fn render(
        &self,
        tasks: &[Task],
        budget: &Budget,
        done: &(dyn Fn(usize, Output) + Sync),
    ) -> Result<()> {
        self.has_rendered.store(true, Ordering::Relaxed);
        let encoder = Encoder::new(&self.texts, self.run.load(Ordering::Relaxed));
        let shared = SharedByTasks::new(budget);
        let batches = batches(tasks);
        let slots = self.slots().iter().take(batches.len());
        let queue = Mutex::new(batches.into_iter());
        let no_ruby = OnceLock::new();
        rayon::in_place_scope(|writers| {
            let work = |slot: &Mutex<WorkerSlot>| {
                let mut slot = lock(slot);
                slot.end_worker_if_dead();
                for index in std::iter::from_fn(|| lock(&queue).next()).flatten() {
                    if budget.cancellation.is_cancelled() {
                        return;
                    }
                    match self.render_task(&tasks[index], &mut slot, &encoder, &shared) {
                        Ok(output) => writers.spawn(move |_| done(index, output)),
                        Err(reason) => return drop(no_ruby.set(reason)),
                    }
                }
            };
            thread::scope(|threads| {
                for slot in slots {
                    threads.spawn(move || work(slot));
                }
            });
        });
        no_ruby.get().map_or(Ok(()), |reason| Err(blame_first_template(tasks, reason)))
    }

    /// Compiles an ERB template without running it, and lists the properties and links that its code names.
    /// The error is that it is not valid Ruby, or that no Ruby would start.
    pub(crate) fn inspect(&self, job: &Job, template: &Template) -> Result<TemplateNames> {
        let described = format!("template `{}` of job `{}`", template.name, job.name);
        let mut slot = lock(&self.slots[0]);
        slot.end_worker_if_dead();
        let worker = slot.worker().map_err(|reason| reason.diagnostic(&described, template))?;
        worker.inspect(job, template).map_err(|failure| {
            if failure.cause.is_fatal() {
                slot.end_worker();
            }
            failure.of_template(&described, template)
        })
    }

    /// Forgets what recent runs have not used, so that a workspace's memory stays flat however long it lives.
    pub(crate) fn end_run(&self) {
        if !self.has_rendered.swap(false, Ordering::Relaxed) {
            return;
        }
        let next_run = self.run.fetch_add(1, Ordering::Relaxed) + 1;
        let Some(oldest) = next_run.checked_sub(RUNS_REMEMBERED) else { return };
        lock(&self.memos).retain(|_, memo| memo.forget_before(oldest));
        let in_use = self.texts.forget_before(oldest);
        for mut slot in self.slots().iter().filter_map(|slot| slot.try_lock().ok()) {
            slot.renew_if_cluttered(&in_use);
        }
    }

    /// The line to print when the system could not confine the workers.
    pub(crate) fn unconfined(&self) -> Option<String> {
        self.launcher.unconfined()
    }

    fn slots(&self) -> &[Mutex<WorkerSlot>] {
        &self.slots[..thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS)]
    }

    fn render_task(
        &self,
        task: &Task,
        slot: &mut WorkerSlot,
        encoder: &Encoder,
        shared: &SharedByTasks,
    ) -> Result<Output, NoRuby> {
        let count = erb_templates(task.job).count();
        if count == 0 || task.instances.is_empty() {
            return Ok(vec![Vec::new(); task.instances.len()]);
        }
        let job = match encoder.job(task) {
            Ok(job) => job,
            Err(error) => return Ok(vec![vec![Err(error); count]; task.instances.len()]),
        };
        let key = job.key();
        let known = lock(&self.memos).remove(&key);
        let mut memo = known.filter(|memo| memo.holds_for(task.job)).unwrap_or_default();
        memo.run = encoder.run;
        let output = TaskRenderer::new(&job, &mut memo, slot, shared).render(&task.instances);
        lock(&self.memos).insert(key, memo);
        output
    }
}

/// The tasks of each job, which go to one worker so that it alone compiles the job's templates.
/// The largest come first, so that the workers end together.
fn batches(tasks: &[Task]) -> Vec<Vec<usize>> {
    let mut batches = IndexMap::<_, (usize, Vec<usize>)>::new();
    for (index, task) in tasks.iter().enumerate() {
        let (weight, indices) = batches.entry(Arc::as_ptr(&task.job.spec)).or_default();
        *weight += task.instances.len() * erb_templates(task.job).map(|it| it.bytes.len()).sum::<usize>();
        indices.push(index);
    }
    batches.sorted_by(|_, a, _, b| b.0.cmp(&a.0)).map(|(_, (_, indices))| indices).collect()
}

fn blame_first_template(tasks: &[Task], reason: &NoRuby) -> Diagnostic {
    let mut rendered = tasks.iter().filter(|task| !task.instances.is_empty());
    let (job, template) = rendered
        .find_map(|task| Some((task.job, erb_templates(task.job).next()?)))
        .expect("Ruby is wanted only for an ERB template");
    reason.diagnostic(&describe_template(job, template), template)
}
