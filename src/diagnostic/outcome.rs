//! What a command hands back.

use super::report::{self, Format};
use super::{Diagnostic, Secrets, count};

/// What a command made, and what it has to say.
pub struct Outcome<T> {
    /// `None` if an error stopped the command, or it was cancelled.
    pub value: Option<T>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Lines about the run itself, those of `skipped` among them.
    pub notes: Vec<String>,
    /// What was not checked, and why.
    pub skipped: Vec<String>,
    /// What a report must leave out of the lines that it quotes.
    pub secrets: Secrets,
}

impl<T> Outcome<T> {
    /// The outcome of a command that reads no secrets and has nothing else to say.
    pub fn new(value: Option<T>, diagnostics: Vec<Diagnostic>) -> Self {
        Self { value, diagnostics, notes: Vec::new(), skipped: Vec::new(), secrets: Secrets::default() }
    }

    /// The diagnostics, and in every format but text what was skipped. Text has colour codes, which `anstream`
    /// strips off a terminal.
    pub fn report(&self, format: Format) -> String {
        report::render(&self.diagnostics, &self.skipped, format, &self.secrets)
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The number of findings: "1 error, 2 warnings".
    pub fn summary(&self) -> String {
        let errors = self.diagnostics.iter().filter(|found| found.is_error()).count();
        match self.diagnostics.len() {
            0 => "No findings".to_owned(),
            all => format!("{}, {}", count(errors, "error"), count(all - errors, "warning")),
        }
    }
}
