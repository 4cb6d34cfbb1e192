//! What is wrong, and where.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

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

/// Where stages put their diagnostics, so that they can go on and report everything in one run.
#[derive(Debug, Default)]
pub struct Findings(Mutex<Collected>);

#[derive(Debug, Default)]
struct Collected {
    reported: Vec<Diagnostic>,
    advice: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

/// Errors, warnings or pieces of advice that one run keeps. `limits` comes after this module.
const MOST: usize = 10_000;

/// Adds the next of its kind, of which there are `before`. The first past the limit stands for the rest.
fn admit(list: &mut Vec<Diagnostic>, mut diagnostic: Diagnostic, before: usize) {
    if before == MOST {
        let message =
            format!("the number of findings is over the limit of {MOST}, and the rest are not shown");
        let stand_in = if diagnostic.is_error() { Diagnostic::error } else { Diagnostic::warning };
        diagnostic = stand_in("limit", message);
    }
    list.extend((before <= MOST).then_some(diagnostic));
}

impl Findings {
    /// Records something that every command shows.
    pub fn push(&self, diagnostic: Diagnostic) {
        let Collected { reported, errors, warnings, .. } = &mut *self.lock();
        let count = if diagnostic.is_error() { errors } else { warnings };
        admit(reported, diagnostic, *count);
        *count += 1;
    }

    /// Records something that only `lint` shows, because BOSH itself lets it pass.
    pub fn advise(&self, diagnostic: Diagnostic) {
        let advice = &mut self.lock().advice;
        admit(advice, diagnostic, advice.len());
    }

    /// The value, or nothing once the error is recorded.
    pub fn ok<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// The number of errors so far, not counting advice.
    pub fn errors(&self) -> usize {
        self.lock().errors
    }

    /// Whether an error so far has left input unread.
    pub fn has_unread(&self) -> bool {
        self.lock().reported.iter().any(|found| found.leaves_unread())
    }

    /// Whether nothing has been pushed.
    pub fn is_empty(&self) -> bool {
        self.lock().reported.is_empty()
    }

    /// Removes and returns what was pushed.
    pub fn take(&self) -> Vec<Diagnostic> {
        let mut collected = self.lock();
        (collected.errors, collected.warnings) = (0, 0);
        std::mem::take(&mut collected.reported)
    }

    /// Removes and returns the advice.
    pub fn take_advice(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.lock().advice)
    }

    fn lock(&self) -> MutexGuard<'_, Collected> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    if name.len() > 200 {
        return None;
    }
    let fold = |text: &str| text.to_lowercase().replace('_', "-");
    let folded = fold(name);
    let allowed = (name.len() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|other| other.as_ref() != name && other.as_ref().len().abs_diff(name.len()) <= allowed)
        .map(|other| (strsim::osa_distance(&folded, &fold(other.as_ref())), other))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, other)| other)
}

/// Names in backquotes for a message, cut short when there are many.
pub fn list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(12).map(|name| format!("`{}`", name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A number with its noun: "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
