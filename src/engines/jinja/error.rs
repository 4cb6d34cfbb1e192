//! Turns the engine's errors into diagnostics whose messages hold no property's value.

use std::error::Error as StdError;
use std::fmt;

use minijinja::{Error, ErrorKind};

use super::Scripts;
use crate::bosh::plan::PlannedJob;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Rule;
use crate::engines::Missing;
use crate::source::Origin;
use crate::source::limits;

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a property or link is missing")
    }
}

impl StdError for Missing {}

impl From<Missing> for Error {
    fn from(missing: Missing) -> Self {
        Error::from(ErrorKind::InvalidOperation).with_source(missing)
    }
}

/// A filter's complaint about a value. It keeps the place where the value was written.
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Error::from(ErrorKind::InvalidOperation).with_source(diagnostic)
    }
}

pub(super) fn invalid(detail: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, detail.into())
}

pub(super) fn failure(job: &PlannedJob, what: &str, cause: &str) -> Diagnostic {
    let colon = if cause.is_empty() { "" } else { ": " };
    let (name, release) = (&job.spec.name, &job.release);
    Diagnostic::new(
        Rule::TemplateError,
        format!("{what} of job `{name}` in release `{release}` failed{colon}{cause}"),
    )
}

/// Why `what`, which begins at `start`, failed.
pub(super) fn explain(
    job: &PlannedJob,
    scripts: &Scripts,
    what: &str,
    start: &Origin,
    error: &Error,
) -> Diagnostic {
    let chain: Vec<_> =
        std::iter::successors(Some(error as &dyn StdError), |&error| error.source()).collect();
    let frames: Vec<&Error> = chain.iter().filter_map(|error| error.downcast_ref()).collect();
    let innermost = frames.last().copied().unwrap_or(error);
    let script = |frame: &Error| scripts.get(frame.name()?);
    let origin = frames.iter().rev().find_map(|frame| script(frame)?.place(frame));
    let origin = origin.unwrap_or_else(|| start.clone());
    // The engine's own words would be about the text that it was given, and not what was written.
    let as_written = script(innermost)
        .filter(|_| innermost.kind() == ErrorKind::SyntaxError)
        .and_then(|script| script.syntax_error());
    let (innermost, origin) =
        as_written.as_ref().map_or((innermost, origin), |(error, at)| (error, at.clone()));

    if let Some(missing) = chain.iter().find_map(|error| error.downcast_ref::<Missing>()) {
        return missing.diagnostic(
            &format!("{what} of job `{}` in release `{}`", job.spec.name, job.release),
            job,
            &origin,
        );
    }
    if let Some(complaint) = chain.iter().find_map(|error| error.downcast_ref::<Diagnostic>()) {
        let mut failure = failure(job, what, &complaint.message).at(complaint.origin.or(&origin));
        failure.help.clone_from(&complaint.help);
        if complaint.is(Rule::Limit) {
            (failure.rule, failure.unread) = (complaint.rule, complaint.unread);
        }
        return if complaint.origin.is_known() {
            failure.note_at("it is used here", &origin)
        } else {
            failure
        };
    }
    let (kind, detail) = (innermost.kind(), innermost.detail());
    let diagnostic = match (kind, detail) {
        (ErrorKind::OutOfFuel, _) => {
            Diagnostic::over_limit(format!("{what} of job `{}`", job.spec.name), limits::JINJA_STEPS, "steps")
                .help("look for a loop or a string that grows without bound")
        }
        (ErrorKind::InvalidOperation, Some("recursion limit exceeded")) => Diagnostic::over_limit(
            format!("the nesting of {what} of job `{}`", job.spec.name),
            limits::JINJA_DEPTH,
            "levels",
        )
        .help("look for a macro or an import that leads back to itself"),
        // These come from the template's own text, before any value is read.
        (ErrorKind::SyntaxError | ErrorKind::UnknownFunction, Some(detail)) => {
            failure(job, what, &format!("{kind}: {detail}"))
        }
        (ErrorKind::InvalidOperation, Some(detail)) => failure(job, what, "").derived(detail),
        (_, Some(detail)) => failure(job, what, &kind.to_string()).derived(detail),
        (_, None) => failure(job, what, &kind.to_string()),
    };
    diagnostic.at(&origin)
}
