//! How a template can fail, and what the user is told.

use super::inputs::erb_templates;
use super::launch::MEMORY_BYTES;
use super::stopwatch::{LIMIT, LIMIT_VARIABLE};
use crate::diagnostic::{Diagnostic, list, nearest};
use crate::limits::{OUTPUT_BYTES, exceeded};
use crate::plan::{PlannedJob, Task};
use crate::release::Template;

#[derive(Clone, Debug)]
pub struct Failure {
    pub cause: Cause,
    pub line: Option<usize>,
}

/// Every text here is the template's, so it may hold a secret.
#[derive(Clone, Debug)]
pub enum Cause {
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
    pub fn parse(kind: &[u8], texts: &[Vec<u8>]) -> Self {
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
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Stack | Self::Memory | Self::Time | Self::Output | Self::Died)
    }

    /// Whether running the template again, line by line, would soon show where it happens.
    pub fn is_worth_tracing(&self) -> bool {
        matches!(self, Self::Memory | Self::Died)
    }
}

impl Failure {
    pub fn new(cause: Cause, line: Option<usize>) -> Self {
        Self { cause, line }
    }

    pub fn diagnostic(&self, job: &PlannedJob, template: &Template) -> Diagnostic {
        let subject = subject(job, template);
        let error = |what: &str| Diagnostic::error("template-error", format!("{subject} {what}"));
        let over = |what: &str, limit| error(&exceeded(what, limit, "bytes").message);
        let missing =
            |rule, what, names: &[String]| missing(rule, format!("{subject} needs {what}"), names, template);
        let diagnostic = match &self.cause {
            Cause::Property(names) => {
                advise_on_property(missing("missing-property", "property", names), names, job)
            }
            Cause::LinkProperty(names) => missing("missing-property", "a link's property", names)
                .help("the providing job must list it under `provides` in its spec, and have a value for it"),
            Cause::Link(name) => {
                advise_on_link(missing("missing-link", "link", std::slice::from_ref(name)), name, job)
            }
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
        diagnostic.at(&template.source.at_line(self.line.unwrap_or(1)))
    }
}

/// The error for a render that needs Ruby and cannot have it.
pub fn no_ruby(tasks: &[Task], reason: &str) -> Diagnostic {
    let mut rendered = tasks.iter().filter(|task| !task.instances.is_empty());
    let error = match rendered.find_map(|task| Some((task.job, erb_templates(task.job).next()?))) {
        Some((job, template)) => Diagnostic::error(
            "ruby",
            format!("{} is ERB and needs Ruby, but {reason}", subject(job, template)),
        )
        .at(&template.source.at_line(1)),
        None => Diagnostic::error("ruby", reason),
    };
    error.help(
        "install Ruby 3.1 or later (`apt install ruby`, `brew install ruby`, or see \
         https://www.ruby-lang.org/en/downloads/), then put it on PATH or name it in JOBSMITH_RUBY",
    )
}

fn subject(job: &PlannedJob, template: &Template) -> String {
    format!("template `{}` of job `{}` in release `{}`", template.name, job.spec.name, job.release)
}

/// A name that the template computed could come from a value, so only one that it spells is shown as is.
fn missing(rule: &'static str, needs: String, names: &[String], template: &Template) -> Diagnostic {
    let shown = list(names).replace("`, `", "` or `");
    if names.iter().all(|name| template.source.text.contains(name.as_str())) {
        Diagnostic::error(rule, format!("{needs} {shown}, which is missing"))
    } else {
        Diagnostic::error(rule, format!("{needs}, which is missing")).derived(shown)
    }
}

fn advise_on_property(error: Diagnostic, names: &[String], job: &PlannedJob) -> Diagnostic {
    let declared = || job.spec.properties.iter().map(|property| &property.name);
    let covers = |outer: &str, name: &str| {
        name.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    if let Some(property) = declared().find(|property| names.iter().any(|name| covers(property, name))) {
        return error
            .note_at("the job is configured here", &job.origin)
            .help(format!("set `{property}` in the job's `properties`"));
    }
    match names.iter().find_map(|name| nearest(name, declared().map(|property| property.as_str()))) {
        Some(near) => error.help(format!("did you mean `{near}`?")),
        None => error.help("a template sees only the properties that the job's spec declares"),
    }
}

fn advise_on_link(error: Diagnostic, name: &str, job: &PlannedJob) -> Diagnostic {
    let consumed = || job.spec.consumes.iter().map(|link| link.name.as_str());
    if consumed().any(|link| link == name) {
        error
            .note_at("the job is configured here", &job.origin)
            .help("add a job that provides it, or use `if_link` for an optional link")
    } else {
        error.note("the job's spec does not consume it").suggest(name, consumed())
    }
}
