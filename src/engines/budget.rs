//! What stops a whole render: too much output, or its caller.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::limits::TOTAL_OUTPUT_BYTES;
use crate::source::{Cancellation, Source};

/// Counts the output of one render towards [`TOTAL_OUTPUT_BYTES`].
#[derive(Default)]
pub(crate) struct Budget {
    spent: AtomicUsize,
    refusal: OnceLock<Diagnostic>,
    pub cancellation: Cancellation,
}

impl Budget {
    pub(crate) fn new(cancellation: Cancellation) -> Self {
        Self { cancellation, ..Self::default() }
    }

    pub(crate) fn spend(&self, bytes: usize, template: &Arc<Source>) {
        if self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes > TOTAL_OUTPUT_BYTES {
            self.refusal.get_or_init(|| {
                Diagnostic::over_limit("the output of all templates", TOTAL_OUTPUT_BYTES, "bytes")
                    .at(&template.at_line(1))
                    .help("this template passed it; `render --only` takes a group at a time")
            });
        }
    }

    /// Fails once the render is over the limit or cancelled. No more templates need run then.
    pub(crate) fn check(&self) -> Result<()> {
        if self.cancellation.is_cancelled() {
            return Err(Diagnostic::new(Rule::Limit, "the run was cancelled").unread());
        }
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }
}
