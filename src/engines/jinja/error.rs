//! Carries jobsmith's own errors through the engine, as the source of one of its [`Error`]s.

use std::fmt;

use minijinja::{Error, ErrorKind};

use super::quoting::Refusal;
use crate::diagnostic::Diagnostic;
use crate::engines::Missing;

pub(super) fn invalid(detail: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, detail.into())
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a property or link is missing")
    }
}

impl std::error::Error for Missing {}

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

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value cannot be written")
    }
}

impl std::error::Error for Refusal {}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Error::from(ErrorKind::InvalidOperation).with_source(refusal)
    }
}
