//! Turns the engine's errors into diagnostics whose messages hold no property's value.

use std::error::Error as StdError;

use minijinja::{Error, ErrorKind};

use super::quoting::Refusal;
use super::script::Scripts;
use crate::bosh::plan::PlannedJob;
use crate::diagnostic::{Diagnostic, Rule};
use crate::engines::Missing;
use crate::source::{Origin, limits};

/// Where an import looks, for the message about one that is not found.
pub(super) const IMPORT_HELP: &str = "an import looks in the release's `templates/`, which a release tarball \
                                      leaves out, and then among the templates that the job's spec lists";

/// A template, or a string of a spec, that was run and failed.
pub(super) struct Attempt<'a> {
    pub job: &'a PlannedJob,
    pub scripts: &'a Scripts,
    /// Its name in messages.
    pub what: String,
    /// Where it begins, for an error that has no better place.
    pub start: Origin,
}

impl Attempt<'_> {
    pub(super) fn explain(&self, error: &Error) -> Diagnostic {
        let chain: Vec<_> =
            std::iter::successors(Some(error as &dyn StdError), |&error| error.source()).collect();
        let frames: Vec<&Error> = chain.iter().filter_map(|error| error.downcast_ref()).collect();
        let origin = frames.iter().rev().find_map(|frame| self.scripts.get(frame.name()?)?.place(frame));
        let origin = origin.as_ref().unwrap_or(&self.start);

        if let Some(missing) = chain.iter().find_map(|error| error.downcast_ref::<Missing>()) {
            return missing.diagnostic(&self.subject(), self.job, origin);
        }
        if let Some(refusal) = chain.iter().find_map(|error| error.downcast_ref::<Refusal>()) {
            return self.complaint(&refusal.why, refusal.at.or(origin));
        }
        match chain.iter().find_map(|error| error.downcast_ref()) {
            Some(complaint) => self.complaint(complaint, origin),
            None => self.engine_error(frames.last().copied().unwrap_or(error)).at(origin),
        }
    }

    fn subject(&self) -> String {
        format!("{} of job `{}` in release `{}`", self.what, self.job.spec.name, self.job.release)
    }

    fn failure(&self, cause: &str) -> Diagnostic {
        let colon = if cause.is_empty() { "" } else { ": " };
        Diagnostic::new(Rule::TemplateError, format!("{} failed{colon}{cause}", self.subject()))
    }

    /// One of jobsmith's own errors, about a value that the template used at `origin`.
    fn complaint(&self, complaint: &Diagnostic, origin: &Origin) -> Diagnostic {
        let mut failure = self.failure(&complaint.message).at(complaint.origin.or(origin));
        failure.notes.clone_from(&complaint.notes);
        failure.help.clone_from(&complaint.help);
        if complaint.is(Rule::Limit) {
            failure.set_rule(Rule::Limit);
            failure = failure.unread();
        }
        if complaint.origin.is_known() { failure.note_at("it is used here", origin) } else { failure }
    }

    fn engine_error(&self, error: &Error) -> Diagnostic {
        let (kind, what) = (error.kind(), format!("{} of job `{}`", self.what, self.job.spec.name));
        match (kind, error.detail()) {
            (ErrorKind::OutOfFuel, _) => Diagnostic::over_limit(what, limits::JINJA_STEPS, "steps")
                .help("look for a loop or a string that grows without bound"),
            // The engine has no kind of its own for this error.
            (ErrorKind::InvalidOperation, Some("recursion limit exceeded")) => {
                Diagnostic::over_limit(format!("the nesting of {what}"), limits::JINJA_DEPTH, "levels")
                    .help("look for a macro or an import that leads back to itself")
            }
            // These come from the template's own text, before any value is read.
            (ErrorKind::SyntaxError | ErrorKind::UnknownFunction, Some(detail)) => {
                self.failure(&format!("{kind}: {detail}"))
            }
            (ErrorKind::TemplateNotFound, Some(detail)) => {
                self.failure(&kind.to_string()).derived(detail).help(IMPORT_HELP)
            }
            (ErrorKind::InvalidOperation, Some(detail)) => self.failure("").derived(detail),
            (_, Some(detail)) => self.failure(&kind.to_string()).derived(detail),
            (_, None) => self.failure(&kind.to_string()),
        }
    }
}
