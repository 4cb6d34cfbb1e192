//! The diagnostics of one stage: [`Findings`] while it runs, and [`Staged`] once it is done.

use std::sync::Mutex;

use foldhash::HashSet;

use super::{Diagnostic, Rule};
use crate::source::limits::FINDINGS;
use crate::source::lock;

/// Where a stage puts its diagnostics, from any thread, so that it can go on and report everything in one run.
#[derive(Debug, Default)]
pub struct Findings(Mutex<Collected>);

#[derive(Debug, Default)]
struct Collected {
    reported: Vec<Diagnostic>,
    advice: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

/// What a stage made, and what it found on the way.
#[derive(Clone, Debug, Default)]
#[must_use]
pub(crate) struct Staged<T> {
    pub value: T,
    /// What every command shows.
    pub diagnostics: Vec<Diagnostic>,
    /// What only `lint` shows, because BOSH itself lets it pass.
    pub advice: Vec<Diagnostic>,
}

impl<T> Staged<T> {
    /// Runs a stage with findings of its own.
    pub(crate) fn run(stage: impl FnOnce(&Findings) -> T) -> Self {
        let findings = Findings::default();
        let value = stage(&findings);
        let Collected { reported, advice, .. } = std::mem::take(&mut *lock(&findings.0));
        Self { value, diagnostics: reported, advice }
    }

    /// Hands the diagnostics on to the caller's stage, and returns the value.
    pub(crate) fn report(self, findings: &Findings) -> T {
        findings.extend(self.diagnostics);
        for advice in self.advice {
            findings.advise(advice);
        }
        self.value
    }

    /// Keeps only the diagnostics and advice that `keep` wants.
    pub(crate) fn retain(mut self, keep: impl Fn(&Diagnostic) -> bool) -> Self {
        self.diagnostics.retain(&keep);
        self.advice.retain(&keep);
        self
    }

    /// Makes the findings of `rule` warnings.
    pub(crate) fn downgrade(mut self, rule: Rule) -> Self {
        for found in self.diagnostics.iter_mut().filter(|found| found.is(rule)) {
            *found = found.clone().into_warning();
        }
        self
    }

    /// The diagnostics and the advice together.
    pub(crate) fn into_findings(mut self) -> Vec<Diagnostic> {
        self.diagnostics.append(&mut self.advice);
        self.diagnostics
    }

    pub(crate) fn has_findings(&self) -> bool {
        !self.diagnostics.is_empty() || !self.advice.is_empty()
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether an error kept part of the input from being read.
    pub(crate) fn has_unread(&self) -> bool {
        self.diagnostics.iter().any(|found| found.is_error() && found.unread.is_some())
    }
}

/// Adds the next of its kind, of which there are `before`. The first past the limit stands for the rest.
fn admit(list: &mut Vec<Diagnostic>, diagnostic: Diagnostic, before: usize) {
    if before < FINDINGS {
        list.push(diagnostic);
    } else if before == FINDINGS {
        let message =
            format!("the number of findings is over the limit of {FINDINGS}, and the rest are not shown");
        let mut rest = Diagnostic::new(Rule::Limit, message).unread();
        rest.severity = diagnostic.severity;
        list.push(rest);
    }
}

impl Findings {
    /// Records something that every command shows.
    pub fn push(&self, diagnostic: Diagnostic) {
        let Collected { reported, errors, warnings, .. } = &mut *lock(&self.0);
        let count = if diagnostic.is_error() { errors } else { warnings };
        admit(reported, diagnostic, *count);
        *count += 1;
    }

    pub fn extend(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }

    /// Records something that only `lint` shows, because BOSH itself lets it pass.
    pub fn advise(&self, diagnostic: Diagnostic) {
        let advice = &mut lock(&self.0).advice;
        admit(advice, diagnostic, advice.len());
    }

    /// Returns the value, or records the error and returns `None`.
    pub fn ok<T>(&self, result: Result<T, impl Into<Diagnostic>>) -> Option<T> {
        result.map_err(|error| self.push(error.into())).ok()
    }

    /// The number of errors so far, not counting advice.
    pub fn errors(&self) -> usize {
        lock(&self.0).errors
    }

    /// Whether an error so far has kept part of the input from being read.
    pub fn has_unread(&self) -> bool {
        lock(&self.0).reported.iter().any(|found| found.is_error() && found.unread.is_some())
    }

    /// Whether nothing has been pushed.
    pub fn is_empty(&self) -> bool {
        lock(&self.0).reported.is_empty()
    }

    /// Removes and returns what was pushed.
    pub fn take(&self) -> Vec<Diagnostic> {
        let mut collected = lock(&self.0);
        (collected.errors, collected.warnings) = (0, 0);
        std::mem::take(&mut collected.reported)
    }

    /// Removes and returns the advice.
    pub fn take_advice(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut lock(&self.0).advice)
    }
}

/// Keeps one of each finding, in the order of their files and lines. Stages run in parallel, and meet a line
/// once for each use of it.
pub(crate) fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = HashSet::default();
    diagnostics.retain(|found| {
        seen.insert((found.origin.to_string(), found.origin.bytes(), found.headline(), found.notes.clone()))
    });
    diagnostics.sort_by_cached_key(|found| {
        (found.origin.file().to_owned(), found.origin.bytes().start, found.rule, found.headline())
    });
}
