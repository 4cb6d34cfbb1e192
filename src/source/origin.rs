//! Places in input files. An [`Origin`] is one, and a [`Located`] is a value that remembers its own.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::{Role, Source};

/// Where a value was written. The default origin is nowhere: jobsmith computed the value.
#[derive(Clone, Default)]
pub struct Origin {
    source: Option<Arc<Source>>,
    start: u32,
    end: u32,
}

impl Source {
    /// The place of a range of bytes.
    pub fn at(self: &Arc<Self>, bytes: Range<usize>) -> Origin {
        Origin::new(self.clone(), bytes)
    }

    /// The place of a whole line, counted from 1, less its indentation.
    pub fn at_line(self: &Arc<Self>, line: usize) -> Origin {
        let bytes = self.line_bytes(line);
        self.at(bytes.end - self.text[bytes.clone()].trim_start().len()..bytes.end)
    }
}

impl Origin {
    pub(super) fn new(source: Arc<Source>, bytes: Range<usize>) -> Self {
        Self { source: Some(source), start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The input that it is in.
    pub fn source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref()
    }

    /// Whether it is a place in an input.
    pub fn is_known(&self) -> bool {
        self.source.is_some()
    }

    /// What that input is to the user.
    pub fn role(&self) -> Option<Role> {
        self.source().map(|source| source.role)
    }

    /// The file's name as the user gave it, or nothing.
    pub fn file(&self) -> &str {
        self.source().map_or("", |source| &source.name)
    }

    /// The range of bytes in the input's text.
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

    /// The empty place just after this one.
    pub fn end(&self) -> Origin {
        Self { start: self.end, ..self.clone() }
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
pub(crate) type Name = Located<String>;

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
