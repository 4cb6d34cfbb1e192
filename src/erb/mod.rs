//! Runs ERB templates on real Ruby.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{Output, Task};
use crate::release::Engine;

/// The Ruby workers.
#[derive(Default)]
pub struct Pool {}

impl Pool {
    /// Starts nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts the workers in the background.
    pub fn warm(&self) {}

    /// Calls `done` with each task's index and output as soon as that task is finished.
    pub fn render(&self, tasks: &[Task], done: &(dyn Fn(usize, Output) + Sync)) -> Result<()> {
        for (index, task) in tasks.iter().enumerate() {
            if let Some(template) = task.job.spec.templates.iter().find(|it| it.engine == Engine::Erb) {
                return Err(Diagnostic::error("ruby", format!("template `{}` needs Ruby", template.name)));
            }
            done(index, vec![Vec::new(); task.instances.len()]);
        }
        Ok(())
    }

    /// Whether this file of an [`Output`] came from the clock or randomness.
    pub fn is_volatile(&self, _file: &Arc<[u8]>) -> bool {
        false
    }

    /// The line to print when the system could not confine the workers.
    pub fn unconfined(&self) -> Option<String> {
        None
    }
}
