//! Why an input could not be read.

use std::io;
use std::sync::Arc;

use super::Origin;

/// An input that could not be read. Each variant has the input's name.
#[derive(Clone, Debug)]
pub enum ReadError {
    /// The system refused.
    Io(String, Arc<io::Error>),
    /// It has more than [`FILE_BYTES`](super::limits::FILE_BYTES).
    TooLarge(String),
    /// It is not UTF-8 from this place on.
    NotText(Origin),
}

impl ReadError {
    pub(crate) fn io(name: impl ToString, error: io::Error) -> Self {
        Self::Io(name.to_string(), Arc::new(error))
    }

    /// Whether there is no such file.
    pub(crate) fn is_absent(&self) -> bool {
        matches!(self, Self::Io(_, error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory))
    }
}
