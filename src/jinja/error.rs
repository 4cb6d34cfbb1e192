//! Turns the engine's errors into diagnostics whose messages hold no property's value.

use std::error::Error as StdError;
use std::fmt;

use minijinja::{Error, ErrorKind};

use super::Scripts;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::plan::PlannedJob;
use crate::source::Origin;

/// Something that a template asked for and the deployment does not have.
#[derive(Debug)]
pub(super) enum Missing {
    Property { name: String, link: Option<String> },
    Link(String),
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Missing::Property { name, link: None } => write!(f, "property `{name}` has no value"),
            Missing::Property { name, link: Some(link) } => {
                write!(f, "property `{name}` of link `{link}` has no value")
            }
            Missing::Link(name) => write!(f, "there is no link `{name}`"),
        }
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
    Diagnostic::error(
        "template-error",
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

    if let Some(missing) = chain.iter().find_map(|error| error.downcast_ref()) {
        return explain_missing(job, what, missing, &origin);
    }
    if let Some(complaint) = chain.iter().find_map(|error| error.downcast_ref::<Diagnostic>()) {
        let mut failure = failure(job, what, &complaint.message).at(complaint.origin.or(&origin));
        failure.help.clone_from(&complaint.help);
        if complaint.rule == "limit" {
            failure.rule = complaint.rule;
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
            limits::exceeded(format!("{what} of job `{}`", job.spec.name), limits::JINJA_STEPS, "steps")
                .help("look for a loop or a string that grows without bound")
        }
        (ErrorKind::InvalidOperation, Some("recursion limit exceeded")) => limits::exceeded(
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

fn explain_missing(job: &PlannedJob, what: &str, missing: &Missing, origin: &Origin) -> Diagnostic {
    let spec = &job.spec;
    let (Missing::Property { name, .. } | Missing::Link(name)) = missing;
    let declared = |name: &str| {
        let covers = |known: &str| {
            name.strip_prefix(known).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        spec.properties.iter().any(|property| covers(&property.name))
    };
    // A name that the template computed could be made of a secret.
    let written = origin.source().is_some_and(|source| source.text.contains(name))
        || spec.properties.iter().any(|property| *property.name == *name);
    let mut diagnostic = match written {
        true => failure(job, what, &missing.to_string()),
        false => failure(job, what, "").derived(missing.to_string()),
    }
    .at(origin);
    diagnostic.rule = match missing {
        Missing::Property { .. } => "missing-property",
        Missing::Link(_) => "missing-link",
    };
    match missing {
        Missing::Link(_) if spec.consumes.iter().any(|link| *link.name == *name) => {
            diagnostic.note_at("no job provides it to this one", &job.origin)
        }
        Missing::Link(_) => diagnostic.suggest(name, spec.consumes.iter().map(|link| link.name.as_str())),
        Missing::Property { link: Some(_), .. } => {
            diagnostic.help("set it on the job that provides the link")
        }
        Missing::Property { .. } if declared(name) => match misspelling(job, name) {
            Some((near, at)) => diagnostic.note_at(format!("is `{near}` a misspelling of it?"), &at),
            None => diagnostic.note_at("set it in this job's `properties`", &job.origin),
        },
        Missing::Property { .. } => diagnostic
            .note("the job's spec does not declare it")
            .suggest(name, spec.properties.iter().map(|property| property.name.as_str())),
    }
}

/// The key that the manifest has in place of the first part of `name` that it lacks.
fn misspelling(job: &PlannedJob, name: &str) -> Option<(String, Origin)> {
    let (mut given, mut declared) = (&job.given, Some(&job.properties));
    for part in name.split('.') {
        let Some(inner) = given.get(part) else {
            let unknown = given.keys().filter(|key| declared.is_none_or(|known| known.get(key).is_none()));
            let near = crate::diagnostic::nearest(part, unknown)?;
            return Some((near.to_string(), given.entry(&near)?.0.origin.clone()));
        };
        (given, declared) = (inner, declared.and_then(|known| known.get(part)));
    }
    None
}
