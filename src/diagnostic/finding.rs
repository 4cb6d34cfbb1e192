//! One [`Diagnostic`], and how to build it.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::{Fix, Rule, Subject, Unread, list, nearest};
use crate::source::limits::{FILE_BYTES, MIB};
use crate::source::{Origin, ReadError};

/// The result of a step that stops at its first problem.
pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The input cannot be deployed as it is meant.
    Error,
    /// The input works, but probably not as it is meant.
    Warning,
}

/// One problem in the input. Those that a command returns hold no secret, unless the inputs ask for them.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

/// The parts of a [`Diagnostic`].
#[derive(Clone, Debug)]
pub struct Details {
    /// The name of its rule, as reports print it. [`Diagnostic::is`] compares it with a [`Rule`].
    pub rule: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The place to fix.
    pub origin: Origin,
    /// Further facts, each with the place that it is about, if any.
    pub notes: Vec<(String, Origin)>,
    /// What to do about it.
    pub help: Option<String>,
    /// Text that a template produced, such as an exception's message. It is kept apart from the message,
    /// since a template can make anything of a secret.
    pub derived: Option<String>,
    /// What it is about, where its place does not say.
    pub subject: Option<Subject>,
    /// An edit that is certain to mend it.
    pub fix: Option<Fix>,
    /// Set if it kept part of the input from being read.
    pub unread: Option<Unread>,
}

impl Diagnostic {
    /// A finding of `rule`, with the rule's default severity.
    pub fn new(rule: Rule, message: impl Into<String>) -> Self {
        let mut found = Self::error(rule.name(), message);
        found.severity = rule.severity();
        found
    }

    /// An error under a rule name of the caller's own, to report beside jobsmith's.
    pub fn error(rule: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            rule,
            severity: Severity::Error,
            message: message.into(),
            origin: Origin::default(),
            notes: Vec::new(),
            help: None,
            derived: None,
            subject: None,
            fix: None,
            unread: None,
        }))
    }

    /// A warning under a rule name of the caller's own.
    pub fn warning(rule: &'static str, message: impl Into<String>) -> Self {
        Self::error(rule, message).into_warning()
    }

    /// A failure to read or write a file: `Diagnostic::io("read", path, &error)`.
    pub fn io(verb: &str, path: impl fmt::Display, error: &dyn fmt::Display) -> Self {
        Self::new(Rule::File, format!("cannot {verb} {path}: {error}"))
            .about(Subject::File(path.to_string()))
            .unread()
    }

    /// The refusal of `what`, which has more than `limit` of `unit`.
    pub(crate) fn over_limit(what: impl fmt::Display, limit: usize, unit: &str) -> Self {
        let limit = match unit {
            "bytes" if limit.is_multiple_of(MIB) => format!("{} MiB", limit / MIB),
            _ => format!("{limit} {unit}"),
        };
        Self::new(Rule::Limit, format!("{what} is over the limit of {limit}")).unread()
    }

    /// Sets the place to fix.
    pub fn at(mut self, origin: &Origin) -> Self {
        self.origin = origin.clone();
        self
    }

    /// Says what it is about.
    pub fn about(mut self, subject: Subject) -> Self {
        self.subject = Some(subject);
        self
    }

    /// Adds a fact.
    pub fn note(self, note: impl Into<String>) -> Self {
        self.note_at(note, &Origin::default())
    }

    /// Adds a fact about a second place.
    pub fn note_at(mut self, note: impl Into<String>, origin: &Origin) -> Self {
        self.notes.push((note.into(), origin.clone()));
        self
    }

    /// Says what to do.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Attaches the edit that mends it, if there is one.
    pub fn with_fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fix = fix.into();
        self
    }

    /// Attaches text that came out of a template; see [`Details::derived`].
    pub fn derived(mut self, text: impl Into<String>) -> Self {
        self.derived = Some(text.into());
        self
    }

    /// Offers the known name that `name` is a likely misspelling of, or else lists the known names.
    pub fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        match nearest(name, &known) {
            Some(near) => self.help(format!("did you mean `{}`?", near.as_ref())),
            None if known.is_empty() => self,
            None => self.help(format!("the known names are {}", list(&known))),
        }
    }

    /// Marks it as having kept part of the input from being read.
    pub(crate) fn unread(mut self) -> Self {
        self.unread = Some(Unread);
        self
    }

    /// The same finding as a warning, whatever its rule's default.
    pub fn into_warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self.unread = None;
        self
    }

    /// The same finding as an error, whatever its rule's default.
    pub fn into_error(mut self) -> Self {
        self.severity = Severity::Error;
        self
    }

    /// Makes it a finding of another rule, with that rule's default severity.
    pub(crate) fn set_rule(&mut self, rule: Rule) {
        (self.rule, self.severity) = (rule.name(), rule.severity());
    }

    /// Whether it is a finding of `rule`.
    pub fn is(&self, rule: Rule) -> bool {
        self.rule == rule.name()
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message, with what the template said.
    pub fn headline(&self) -> String {
        match &self.derived {
            Some(derived) => format!("{}: {derived}", self.message),
            None => self.message.clone(),
        }
    }
}

impl From<ReadError> for Diagnostic {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Io(name, error) => Self::io("read", name, &error),
            ReadError::TooLarge(name) => {
                Self::over_limit(&name, FILE_BYTES, "bytes").about(Subject::File(name))
            }
            ReadError::NotText(origin) => {
                Self::new(Rule::File, format!("{} is not UTF-8 text", origin.file()))
                    .at(&origin)
                    .help("save it as UTF-8")
                    .unread()
            }
        }
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.origin.is_known() {
            write!(f, "{}: ", self.origin)?;
        }
        f.write_str(&self.headline())
    }
}

impl std::error::Error for Diagnostic {}
