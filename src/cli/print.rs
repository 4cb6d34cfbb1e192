//! Results go to stdout and all else to stderr. Colour follows the terminal and `NO_COLOR`.

use std::io::{self, Write};

use anyhow::Context;
use jobsmith::{Diagnostic, Format, Outcome, Rule};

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

/// Prints all of an outcome but its value, beside the result.
pub fn remarks<T>(outcome: &Outcome<T>) -> Status {
    let _ = anstream::stderr().write_all(outcome.report(Format::Text).as_bytes());
    notes(outcome);
    status(outcome)
}

pub fn notes<T>(outcome: &Outcome<T>) {
    for line in &outcome.notes {
        note(format_args!("note: {line}"));
    }
}

/// Prints an outcome's diagnostics as the result.
pub fn findings<T>(outcome: &Outcome<T>, format: Format) -> anyhow::Result<Status> {
    styled_result(&outcome.report(format))?;
    Ok(status(outcome))
}

/// Prints the error that ended a command.
pub fn failure(error: anyhow::Error) -> Status {
    let diagnostic =
        error.downcast().unwrap_or_else(|error| Diagnostic::new(Rule::File, format!("{error:#}")));
    remarks(&Outcome::<()>::new(None, vec![diagnostic]));
    Status::Problems
}

fn status<T>(outcome: &Outcome<T>) -> Status {
    if outcome.has_errors() { Status::Problems } else { Status::Fine }
}
