//! What an engine gives back.

use std::sync::Arc;

use crate::diagnostic::Result;

/// An engine's answer to a task: for each instance, the result of each template that is the engine's, in
/// the job's order.
pub(crate) type Output = Vec<Vec<Result<RenderedFile>>>;

/// What one template gave on one instance.
#[derive(Clone, Debug)]
pub(crate) struct RenderedFile {
    /// Equal files share them.
    pub bytes: Arc<[u8]>,
    /// Whether it came from the clock or randomness, and so differs on every run.
    pub is_volatile: bool,
}

impl RenderedFile {
    /// A file that the same inputs always give.
    pub(crate) fn stable(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { bytes: bytes.into(), is_volatile: false }
    }
}
