//! What is wrong, and where.

mod findings;
mod wording;

use std::fmt;
use std::ops::{Deref, DerefMut};

pub use self::findings::Findings;
pub use self::wording::{count, list, nearest};
use crate::source::Origin;

/// The result of a step that stops at its first problem.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The input cannot be deployed as it is meant.
    Error,
    /// The input works, but probably not as it is meant.
    Warning,
}

/// One problem in the input. It is boxed to keep results small.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

/// The parts of a [`Diagnostic`].
#[derive(Clone, Debug)]
pub struct Details {
    /// The heading in `docs/lint-rules.md` that explains the problem.
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    pub origin: Origin,
    /// Further facts, each with the place that it is about, if any.
    pub notes: Vec<(String, Origin)>,
    /// What to do about it.
    pub help: Option<String>,
    /// Text that a template produced, such as an exception's message. It can hold a secret in a
    /// form that masking cannot find, so it is kept apart from the message until it is shown.
    pub derived: Option<String>,
}

impl Diagnostic {
    /// A problem that stops the command.
    pub fn error(rule: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            rule,
            severity: Severity::Error,
            message: message.into(),
            origin: Origin::default(),
            notes: Vec::new(),
            help: None,
            derived: None,
        }))
    }

    /// A problem that the command goes on past.
    pub fn warning(rule: &'static str, message: impl Into<String>) -> Self {
        let mut warning = Self::error(rule, message);
        warning.severity = Severity::Warning;
        warning
    }

    /// A failure to read or write a file: `Diagnostic::io("read", path, &error)`.
    pub fn io(verb: &str, path: impl fmt::Display, error: &dyn fmt::Display) -> Self {
        Self::error("file", format!("cannot {verb} {path}: {error}"))
    }

    /// Sets the place to fix.
    pub fn at(mut self, origin: &Origin) -> Self {
        self.origin = origin.clone();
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

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it kept part of the input from being read, so that what follows proves little.
    pub(crate) fn leaves_unread(&self) -> bool {
        self.is_error() && ["file", "limit", "ruby", "yaml"].contains(&self.rule)
    }

    /// The message, with what the template said.
    pub fn headline(&self) -> String {
        match &self.derived {
            Some(derived) => format!("{}: {derived}", self.message),
            None => self.message.clone(),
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
