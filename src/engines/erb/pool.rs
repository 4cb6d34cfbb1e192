//! Shares the tasks of a render among the workers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::thread;

use indexmap::IndexMap;

use super::inputs::{Catalog, Encoder, JobKey, erb_templates};
use super::launch::{Launcher, Seat};
use super::memo::Memo;
use super::run::{Ledger, Run};
use super::{failure, lock};
use crate::bosh::plan::Task;
use crate::diagnostic::Result;
use crate::engines::{Budget, Output};

/// More would save little, and together they must fit in a gigabyte.
const MOST_WORKERS: usize = 4;

/// The Ruby workers, and the results that they have given. Dropping it ends them.
#[derive(Default)]
pub(crate) struct Pool {
    launcher: Arc<Launcher>,
    seats: [Mutex<Seat>; MOST_WORKERS],
    catalog: Catalog,
    memos: Mutex<HashMap<JobKey, Memo>>,
}

impl Pool {
    /// Starts nothing.
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Starts the workers in the background.
    pub(crate) fn warm(&self) {
        for mut seat in self.seats().iter().filter_map(|seat| seat.try_lock().ok()) {
            seat.warm(&self.launcher);
        }
    }

    /// Calls `done`, on any thread, with each task's index and output as soon as it is finished.
    /// A template's failure is part of the output; the error here is that no Ruby would start.
    pub(crate) fn render(
        &self,
        tasks: &[Task],
        budget: &Budget,
        done: &(dyn Fn(usize, Output) + Sync),
    ) -> Result<()> {
        let (encoder, ledger) = (Encoder::new(&self.catalog), Ledger::new(budget));
        let batches = batches(tasks);
        let seats = self.seats().iter().take(batches.len());
        let queue = Mutex::new(batches.into_iter());
        let refusal = Mutex::new(None);
        rayon::in_place_scope(|writers| {
            let work = |seat: &Mutex<Seat>| {
                let mut seat = lock(seat);
                for index in std::iter::from_fn(|| lock(&queue).next()).flatten() {
                    match self.render_task(&tasks[index], &mut seat, &encoder, &ledger) {
                        Ok(output) => writers.spawn(move |_| done(index, output)),
                        Err(reason) => return *lock(&refusal) = Some(reason),
                    }
                }
            };
            thread::scope(|threads| seats.for_each(|seat| drop(threads.spawn(move || work(seat)))));
        });
        lock(&refusal).take().map_or(Ok(()), |reason| Err(failure::no_ruby(tasks, &reason)))
    }

    /// The line to print when the system could not confine the workers.
    pub(crate) fn unconfined(&self) -> Option<String> {
        self.launcher.unconfined()
    }

    fn seats(&self) -> &[Mutex<Seat>] {
        &self.seats[..thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS)]
    }

    fn render_task(
        &self,
        task: &Task,
        seat: &mut Seat,
        encoder: &Encoder,
        ledger: &Ledger,
    ) -> Result<Output, String> {
        let count = erb_templates(task.job).count();
        if count == 0 || task.instances.is_empty() {
            return Ok(vec![Vec::new(); task.instances.len()]);
        }
        let job = match encoder.job(task) {
            Ok(job) => job,
            Err(error) => return Ok(vec![vec![Err(error); count]; task.instances.len()]),
        };
        let key = job.key();
        let mut memo =
            lock(&self.memos).remove(&key).filter(|memo| memo.holds_for(task.job)).unwrap_or_default();
        let output = Run::new(&job, &mut memo, seat, &self.launcher, ledger).render(&task.instances);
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
