//! A [`WorkerSlot`] holds one worker, and starts another when that one has to go.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use foldhash::HashSet;

use super::launch::{Launcher, NoRuby};
use super::worker::Worker;

pub(super) struct WorkerSlot {
    launcher: Arc<Launcher>,
    worker: Option<Worker>,
    starting: Option<Receiver<Result<Worker, NoRuby>>>,
    /// The kernel kills a worker when the thread that started it ends. That thread waits until this is dropped.
    keep_alive: Option<Sender<()>>,
}

impl WorkerSlot {
    pub(super) fn new(launcher: &Arc<Launcher>) -> Self {
        Self { launcher: launcher.clone(), worker: None, starting: None, keep_alive: None }
    }

    /// Starts a worker in the background, unless there is one.
    pub(super) fn warm(&mut self) {
        if self.keep_alive.is_some() {
            return;
        }
        let (deliver, starting) = mpsc::channel();
        let (keep_alive, dropped) = mpsc::channel();
        (self.starting, self.keep_alive) = (Some(starting), Some(keep_alive));
        let launcher = self.launcher.clone();
        // If the thread cannot start, `deliver` is dropped and `worker` reports that.
        let _ = thread::Builder::new().spawn(move || {
            drop(deliver.send(launcher.start()));
            drop(deliver);
            dropped.recv()
        });
    }

    /// Waits for the worker to start, if it has not.
    pub(super) fn worker(&mut self) -> Result<&mut Worker, NoRuby> {
        self.warm();
        if let Some(starting) = self.starting.take() {
            let no_thread = || Err(NoRuby("the system has no room for another thread".into()));
            let started = starting.recv().unwrap_or_else(|_| no_thread());
            self.worker = Some(started.inspect_err(|_| self.keep_alive = None)?);
        }
        Ok(self.worker.as_mut().expect("a slot that is kept alive has a worker"))
    }

    /// Makes the worker forget which job it was sent.
    pub(super) fn leave_job(&mut self) {
        if let Some(worker) = &mut self.worker {
            worker.has_job = false;
        }
    }

    pub(super) fn end_worker(&mut self) {
        *self = Self::new(&self.launcher);
    }

    /// Ends a worker that a template has changed for good.
    pub(super) fn end_worker_if_changed(&mut self) {
        if self.worker.as_ref().is_some_and(|worker| worker.is_changed) {
            self.end_worker();
        }
    }

    /// Makes room for a new worker if this one was killed between runs, which is no template's fault.
    pub(super) fn end_worker_if_dead(&mut self) {
        if self.worker.as_mut().is_some_and(Worker::has_died) {
            self.end_worker();
        }
    }

    /// Replaces a worker that holds too much besides the texts that are `in_use`. Ruby does not give back all that
    /// it has compiled, so only a new process keeps memory flat.
    pub(super) fn renew_if_cluttered(&mut self, in_use: &HashSet<usize>) {
        if self.worker.as_ref().is_some_and(|worker| worker.is_cluttered(in_use)) {
            self.end_worker();
            self.warm();
        }
    }
}
