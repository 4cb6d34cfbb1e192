//! A [`Failure`] is a [`Cause`] and the line that a template had reached. It is kept like any other result, and
//! becomes a diagnostic for each job that it is reported for.

use super::limits::{MEMORY_BYTES, TIME, TIME_VARIABLE};
use crate::bosh::plan::PlannedJob;
use crate::bosh::release::Template;
use crate::diagnostic::{Diagnostic, Rule};
use crate::engines::Missing;
use crate::source::limits::{MIB, OUTPUT_BYTES};

#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub cause: Cause,
    pub line: Option<usize>,
}

/// Every text here is the template's, so it may hold a secret.
#[derive(Clone, Debug)]
pub(super) enum Cause {
    Missing(Missing),
    Syntax(String),
    Raised(String),
    Denied(String),
    Exited(String),
    Stack,
    Memory,
    Time,
    Output,
    Died,
    /// The whole render was cancelled or broke a limit, which is reported in place of this.
    Abandoned,
}

impl Cause {
    /// Reads a worker's report: a word for the kind of failure, and its texts.
    pub(super) fn parse(kind: &[u8], texts: &[Vec<u8>]) -> Self {
        let texts: Vec<String> =
            texts.iter().map(|text| String::from_utf8_lossy(text).trim().into()).collect();
        match kind {
            b"property" => Self::Missing(Missing::Property(texts)),
            b"link-property" => Self::Missing(Missing::LinkProperty { link: None, names: texts }),
            b"link" => Self::Missing(Missing::Link(texts.concat())),
            b"syntax" => Self::Syntax(texts.concat()),
            b"denied" => Self::Denied(texts.concat()),
            b"exit" => Self::Exited(texts.concat()),
            b"stack" => Self::Stack,
            b"memory" => Self::Memory,
            b"output" => Self::Output,
            _ => Self::Raised(texts.concat()),
        }
    }

    /// Whether the worker is of no further use.
    pub(super) fn is_fatal(&self) -> bool {
        matches!(self, Self::Stack | Self::Memory | Self::Time | Self::Output | Self::Died)
    }

    /// Whether running the template again, line by line, would soon show where it happens.
    pub(super) fn is_worth_tracing(&self) -> bool {
        matches!(self, Self::Memory | Self::Died)
    }
}

impl Failure {
    pub(super) fn new(cause: Cause, line: Option<usize>) -> Self {
        Self { cause, line }
    }

    /// The error of a render, with advice on a missing property or link.
    pub(super) fn diagnostic(&self, job: &PlannedJob, template: &Template) -> Diagnostic {
        let described = describe_template(job, template);
        let Cause::Missing(missing) = &self.cause else { return self.of_template(&described, template) };
        let origin = template.source.at_line(self.line.unwrap_or(1));
        missing.diagnostic(&described, job, &origin).at(&origin)
    }

    /// The error of a template, which the message calls `described`.
    pub(super) fn of_template(&self, described: &str, template: &Template) -> Diagnostic {
        let error = |what: &str| Diagnostic::new(Rule::TemplateError, format!("{described} {what}"));
        let over =
            |what: &str, limit: usize| error(&format!("{what} is over the limit of {} MiB", limit / MIB));
        let diagnostic = match &self.cause {
            Cause::Missing(_) => error("lacks a property or link"),
            Cause::Syntax(text) => error("is not valid Ruby").derived(text),
            Cause::Raised(text) => error("failed").derived(text),
            Cause::Denied(text) => error("was denied access")
                .derived(text)
                .note("a template cannot use files, the network or other programs"),
            Cause::Exited(text) if text == "exit" => error("exited"),
            Cause::Exited(text) => error("aborted").derived(text),
            Cause::Stack => error("recursed too deeply"),
            Cause::Memory => over("ran out of memory: its use", MEMORY_BYTES),
            Cause::Time => error(&format!("ran for over the limit of {:?}", *TIME))
                .help(format!("if it needs longer, set {TIME_VARIABLE}")),
            Cause::Output => over("wrote too much: its output", OUTPUT_BYTES),
            Cause::Died => error("ended the Ruby process that ran it"),
            Cause::Abandoned => error("was not run"),
        };
        diagnostic.at(&template.source.at_line(self.line.unwrap_or(1)))
    }
}

/// How a message names a template.
pub(super) fn describe_template(job: &PlannedJob, template: &Template) -> String {
    format!("template `{}` of job `{}` in release `{}`", template.name, job.spec.name, job.release)
}
