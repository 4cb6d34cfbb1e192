//! Input files, and places in them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

/// What an input is to the user. It decides how its text is read and whether it may be quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A deployment manifest, cloud config or runtime config.
    Manifest,
    OpsFile,
    /// A vars file or the vars store.
    VarsFile,
    /// The value of one variable, from a flag or the environment.
    Variable,
    /// A job's `spec`, whose plain scalars follow Ruby's rules.
    Spec,
    Template,
    Patch,
    Other,
}

impl Role {
    /// Whether no message may quote the text.
    pub fn is_secret(self) -> bool {
        matches!(self, Role::VarsFile | Role::Variable)
    }
}

/// The text of one input, under the name that the user gave it.
pub struct Source {
    pub name: String,
    pub role: Role,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, role: Role, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), role, text: text.into(), line_starts: OnceLock::new() })
    }

    /// The place of a range of bytes.
    pub fn at(self: &Arc<Self>, bytes: Range<usize>) -> Origin {
        Origin { source: Some(self.clone()), start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The place of a whole line, counted from 1, less its indentation.
    pub fn at_line(self: &Arc<Self>, line: usize) -> Origin {
        let bytes = self.line_bytes(line);
        self.at(bytes.end - self.text[bytes.clone()].trim_start().len()..bytes.end)
    }

    /// The bytes of a line without its line break. A number out of range gives the nearest line.
    pub fn line_bytes(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let line = line.clamp(1, starts.len());
        let start = starts[line - 1];
        let end = starts.get(line).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks =
                memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }
}

/// Where a value was written. The default origin is nowhere: jobsmith computed the value.
#[derive(Clone, Default)]
pub struct Origin {
    source: Option<Arc<Source>>,
    start: u32,
    end: u32,
}

impl Origin {
    pub fn source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref()
    }

    pub fn is_known(&self) -> bool {
        self.source.is_some()
    }

    pub fn role(&self) -> Option<Role> {
        self.source().map(|source| source.role)
    }

    /// The file's name as the user gave it, or nothing.
    pub fn file(&self) -> &str {
        self.source().map_or("", |source| &source.name)
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The text as it was written. For a collection, only its first token.
    pub fn text(&self) -> &str {
        self.source().and_then(|source| source.text.get(self.bytes())).unwrap_or("")
    }

    /// The line, counted from 1; 0 when the origin is unknown.
    pub fn line(&self) -> usize {
        let start = self.start as usize;
        self.source().map_or(0, |source| source.line_starts().partition_point(|&at| at <= start))
    }

    /// The column in characters, counted from 1; 0 when the origin is unknown.
    pub fn column(&self) -> usize {
        self.source().map_or(0, |source| {
            let before = source.text.get(source.line_bytes(self.line()).start..self.start as usize);
            before.unwrap_or("").chars().count() + 1
        })
    }

    /// This origin, or `other` if this one is unknown.
    pub fn or<'a>(&'a self, other: &'a Origin) -> &'a Origin {
        if self.is_known() { self } else { other }
    }

    /// Whether both are in one file, with this one first.
    pub fn is_above(&self, other: &Origin) -> bool {
        self.identity().0 == other.identity().0 && self.start < other.start
    }

    fn identity(&self) -> (Option<*const Source>, u32, u32) {
        (self.source().map(Arc::as_ptr), self.start, self.end)
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Origin {}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.source() {
            Some(source) if source.role == Role::Variable => f.write_str(&source.name),
            Some(source) => write!(f, "{}:{}", source.name, self.line()),
            None => f.write_str("(computed)"),
        }
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A typed value that remembers where it was written.
#[derive(Clone, Debug, Default)]
pub struct Located<T> {
    pub value: T,
    pub origin: Origin,
}

/// A name from a manifest or a spec.
pub type Name = Located<String>;

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: fmt::Display> fmt::Display for Located<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
