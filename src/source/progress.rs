//! How long work tells its caller that it is moving, and how the caller stops it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A receiver of progress. `()` ignores it.
pub trait Progress: Sync {
    /// A phase of `steps` steps begins.
    fn begin(&self, _what: &'static str, _steps: usize) {}
    /// One step is done.
    fn step(&self) {}
    /// The phase is over.
    fn end(&self) {}
    /// What the run watches to know that it should stop.
    fn cancellation(&self) -> Cancellation {
        Cancellation::default()
    }
}

impl Progress for () {}

/// Stops a run from another thread. Pass it as the run's [`Progress`], and keep a clone.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Makes the run end soon, with no value and no findings.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Cancellation::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Progress for Cancellation {
    fn cancellation(&self) -> Cancellation {
        self.clone()
    }
}
