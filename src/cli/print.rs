//! Results go to stdout and all else to stderr. Colour follows the terminal and `NO_COLOR`.

use std::io::{self, Write};

use anyhow::Context;
use jobsmith::diagnostic::Diagnostic;
use jobsmith::outcome::Outcome;
use jobsmith::report::{self, Format};
use jobsmith::secrets::Secrets;

use super::Status;

/// Prints a result exactly as it is.
pub fn result(bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    write(io::stdout().lock(), bytes.as_ref())
}

pub fn json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    result(serde_json::to_string_pretty(value)? + "\n")
}

/// Prints a result that has colour codes.
pub fn styled_result(text: &str) -> anyhow::Result<()> {
    write(anstream::stdout().lock(), text.as_bytes())
}

/// A reader that has seen enough, such as `head`, is no failure.
fn write(mut stdout: impl Write, bytes: &[u8]) -> anyhow::Result<()> {
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints one line for the user, apart from the result.
pub fn note(line: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Prints diagnostics beside the result.
pub fn diagnostics(diagnostics: &[Diagnostic], secrets: &Secrets) -> Status {
    let _ = anstream::stderr().write_all(report::render(diagnostics, Format::Text, secrets).as_bytes());
    status(diagnostics)
}

/// Prints all of an outcome but its value.
pub fn remarks<T>(outcome: &Outcome<T>) -> Status {
    let status = diagnostics(&outcome.diagnostics, &outcome.secrets);
    notes(outcome);
    status
}

pub fn notes<T>(outcome: &Outcome<T>) {
    outcome.notes.iter().for_each(|line| note(format_args!("note: {}", outcome.secrets.mask(line))));
}

/// Prints diagnostics as the result.
pub fn findings(findings: &[Diagnostic], format: Format, secrets: &Secrets) -> anyhow::Result<Status> {
    styled_result(&report::render(findings, format, secrets))?;
    Ok(status(findings))
}

/// Prints the error that ended a command.
pub fn failure(error: anyhow::Error) -> Status {
    let diagnostic = error.downcast().unwrap_or_else(|error| Diagnostic::error("file", format!("{error:#}")));
    diagnostics(&[diagnostic], &Secrets::default());
    Status::Problems
}

fn status(diagnostics: &[Diagnostic]) -> Status {
    if diagnostics.iter().any(Diagnostic::is_error) { Status::Problems } else { Status::Fine }
}
