//! How a template can fail, and what the user is told.

use super::inputs::erb_templates;
use super::launch::MEMORY_BYTES;
use super::stopwatch::{LIMIT, LIMIT_VARIABLE};
use crate::bosh::plan::{PlannedJob, Task};
use crate::bosh::release::Template;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Rule;
use crate::engines::Missing;
use crate::source::limits::OUTPUT_BYTES;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub cause: Cause,
    pub line: Option<usize>,
}

/// Every text here is the template's, so it may hold a secret.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    Property(Vec<String>),
    LinkProperty(Vec<String>),
    Link(String),
    Syntax(String),
    Raised(String),
    Denied(String),
    Exited(String),
    Printed(String),
    Stack,
    Memory,
    Time,
    Output,
    Died,
}

impl Cause {
    /// From a worker's word for it.
    pub(crate) fn parse(kind: &[u8], texts: &[Vec<u8>]) -> Self {
        let texts: Vec<String> =
            texts.iter().map(|text| String::from_utf8_lossy(text).trim().into()).collect();
        match kind {
            b"property" => Self::Property(texts),
            b"link-property" => Self::LinkProperty(texts),
            b"link" => Self::Link(texts.concat()),
            b"syntax" => Self::Syntax(texts.concat()),
            b"denied" => Self::Denied(texts.concat()),
            b"exit" => Self::Exited(texts.concat()),
            b"printed" => Self::Printed(texts.concat()),
            b"stack" => Self::Stack,
            b"memory" => Self::Memory,
            b"output" => Self::Output,
            _ => Self::Raised(texts.concat()),
        }
    }

    /// Whether the worker is of no further use.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(self, Self::Stack | Self::Memory | Self::Time | Self::Output | Self::Died)
    }

    /// Whether running the template again, line by line, would soon show where it happens.
    pub(crate) fn is_worth_tracing(&self) -> bool {
        matches!(self, Self::Memory | Self::Died)
    }
}

impl Failure {
    pub(crate) fn new(cause: Cause, line: Option<usize>) -> Self {
        Self { cause, line }
    }

    pub(crate) fn diagnostic(&self, job: &PlannedJob, template: &Template) -> Diagnostic {
        let subject = subject(job, template);
        let error = |what: &str| Diagnostic::new(Rule::TemplateError, format!("{subject} {what}"));
        let over = |what: &str, limit| error(&Diagnostic::over_limit(what, limit, "bytes").message);
        let origin = template.source.at_line(self.line.unwrap_or(1));
        let missing = |missing: Missing| missing.diagnostic(&subject, job, &origin);
        let diagnostic = match &self.cause {
            Cause::Property(names) => missing(Missing::Property(names.clone())),
            Cause::LinkProperty(names) => missing(Missing::LinkProperty { link: None, names: names.clone() }),
            Cause::Link(name) => missing(Missing::Link(name.clone())),
            Cause::Syntax(text) => error("is not valid Ruby").derived(text),
            Cause::Raised(text) => error("failed").derived(text),
            Cause::Denied(text) => error("was denied access")
                .derived(text)
                .note("a template cannot use files, the network or other programs"),
            Cause::Exited(text) if text == "exit" => error("exited"),
            Cause::Exited(text) => error("aborted").derived(text),
            Cause::Printed(text) => error("printed to standard output")
                .derived(text)
                .help("what `puts` and `print` write is not part of the file; use `<%= %>`"),
            Cause::Stack => error("recursed too deeply"),
            Cause::Memory => over("ran out of memory: its use", MEMORY_BYTES),
            Cause::Time => error(&format!("ran for over the limit of {:?}", *LIMIT))
                .help(format!("if it needs longer, set {LIMIT_VARIABLE}")),
            Cause::Output => over("wrote too much: its output", OUTPUT_BYTES),
            Cause::Died => error("ended the Ruby process that ran it"),
        };
        diagnostic.at(&origin)
    }
}

/// The error for a render that needs Ruby and cannot have it.
pub(crate) fn no_ruby(tasks: &[Task], reason: &str) -> Diagnostic {
    let mut rendered = tasks.iter().filter(|task| !task.instances.is_empty());
    let error = match rendered.find_map(|task| Some((task.job, erb_templates(task.job).next()?))) {
        Some((job, template)) => Diagnostic::new(
            Rule::Ruby,
            format!("{} is ERB and needs Ruby, but {reason}", subject(job, template)),
        )
        .at(&template.source.at_line(1)),
        None => Diagnostic::new(Rule::Ruby, reason),
    };
    error.unread().help(
        "install Ruby 3.1 or later (`apt install ruby`, `brew install ruby`, or see \
         https://www.ruby-lang.org/en/downloads/), then put it on PATH or name it in JOBSMITH_RUBY",
    )
}

fn subject(job: &PlannedJob, template: &Template) -> String {
    format!("template `{}` of job `{}` in release `{}`", template.name, job.spec.name, job.release)
}
