//! How long work tells its caller that it is moving.

/// A receiver of progress. `()` ignores it.
pub trait Progress: Sync {
    /// A phase of `steps` steps begins.
    fn begin(&self, _what: &'static str, _steps: usize) {}
    /// One step is done.
    fn step(&self) {}
    /// The phase is over.
    fn end(&self) {}
}

impl Progress for () {}
