//! What a command hands back.

use crate::diagnostic::Diagnostic;
use crate::report::{self, Format};
use crate::secrets::Secrets;

/// What a command made, and what it has to say.
pub struct Outcome<T> {
    /// Nothing if an error stopped the command.
    pub value: Option<T>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Lines about the run itself, such as what it skipped.
    pub notes: Vec<String>,
    /// What to mask when showing any of these.
    pub secrets: Secrets,
}

impl<T> Outcome<T> {
    /// The diagnostics, with secrets masked. Text has colour codes, which `anstream` strips off a terminal.
    pub fn report(&self, format: Format) -> String {
        report::render(&self.diagnostics, format, &self.secrets)
    }
}
