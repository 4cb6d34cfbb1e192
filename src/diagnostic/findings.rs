//! Collects the diagnostics of a run.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Diagnostic, Result};

/// Where stages put their diagnostics, so that they can go on and report everything in one run.
#[derive(Debug, Default)]
pub struct Findings(Mutex<Collected>);

#[derive(Debug, Default)]
struct Collected {
    reported: Vec<Diagnostic>,
    advice: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

/// Errors, warnings or pieces of advice that one run keeps. `limits` comes after this module.
const MOST: usize = 10_000;

/// Adds the next of its kind, of which there are `before`. The first past the limit stands for the rest.
fn admit(list: &mut Vec<Diagnostic>, mut diagnostic: Diagnostic, before: usize) {
    if before == MOST {
        let message =
            format!("the number of findings is over the limit of {MOST}, and the rest are not shown");
        let stand_in = if diagnostic.is_error() { Diagnostic::error } else { Diagnostic::warning };
        diagnostic = stand_in("limit", message);
    }
    list.extend((before <= MOST).then_some(diagnostic));
}

impl Findings {
    /// Records something that every command shows.
    pub fn push(&self, diagnostic: Diagnostic) {
        let Collected { reported, errors, warnings, .. } = &mut *self.lock();
        let count = if diagnostic.is_error() { errors } else { warnings };
        admit(reported, diagnostic, *count);
        *count += 1;
    }

    /// Records something that only `lint` shows, because BOSH itself lets it pass.
    pub fn advise(&self, diagnostic: Diagnostic) {
        let advice = &mut self.lock().advice;
        admit(advice, diagnostic, advice.len());
    }

    /// The value, or nothing once the error is recorded.
    pub fn ok<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// The number of errors so far, not counting advice.
    pub fn errors(&self) -> usize {
        self.lock().errors
    }

    /// Whether an error so far has left input unread.
    pub fn has_unread(&self) -> bool {
        self.lock().reported.iter().any(|found| found.leaves_unread())
    }

    /// Whether nothing has been pushed.
    pub fn is_empty(&self) -> bool {
        self.lock().reported.is_empty()
    }

    /// Removes and returns what was pushed.
    pub fn take(&self) -> Vec<Diagnostic> {
        let mut collected = self.lock();
        (collected.errors, collected.warnings) = (0, 0);
        std::mem::take(&mut collected.reported)
    }

    /// Removes and returns the advice.
    pub fn take_advice(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.lock().advice)
    }

    fn lock(&self) -> MutexGuard<'_, Collected> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
