//! The files of a release, on disk or read from a tarball. Nothing outside the release is read.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::{Utf8Path, Utf8PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Role, Source};
use crate::{files, limits};

/// Paths are as in a release directory, such as `jobs/web/spec`.
pub(super) struct Contents {
    /// As the user gave it.
    pub path: Utf8PathBuf,
    store: Store,
}

enum Store {
    Directory { real: Utf8PathBuf, bytes_read: AtomicUsize },
    Memory(BTreeMap<String, Vec<u8>>),
}

impl Contents {
    pub fn directory(path: &Utf8Path) -> Result<Self> {
        let real = path.canonicalize_utf8().map_err(|error| Diagnostic::io("read", path, &error))?;
        Ok(Self { path: path.to_owned(), store: Store::Directory { real, bytes_read: AtomicUsize::new(0) } })
    }

    pub fn memory(path: &Utf8Path, files: BTreeMap<String, Vec<u8>>) -> Self {
        Self { path: path.to_owned(), store: Store::Memory(files) }
    }

    /// How messages name a file.
    pub fn name(&self, file: &str) -> String {
        if self.path == "." { file.to_owned() } else { self.path.join(file).into_string() }
    }

    /// Nothing if the file does not exist.
    pub fn bytes(&self, file: &str) -> Result<Option<Vec<u8>>> {
        let (root, bytes_read) = match &self.store {
            Store::Memory(files) => return Ok(files.get(file).cloned()),
            Store::Directory { real, bytes_read } => (real, bytes_read),
        };
        let real = match root.join(file).canonicalize_utf8() {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            other => other.map_err(|error| Diagnostic::io("read", self.name(file), &error))?,
        };
        if !real.starts_with(root) {
            return Err(Diagnostic::error(
                "unsafe-path",
                format!("{} leads outside its release", self.name(file)),
            ));
        }
        if !real.is_file() {
            return Err(Diagnostic::io("read", self.name(file), &"it is not a regular file"));
        }
        let bytes = files::read_bytes(&real)?;
        if bytes_read.fetch_add(bytes.len(), Ordering::Relaxed) + bytes.len() > limits::RELEASE_BYTES {
            return Err(limits::exceeded(
                format!("the release {}", self.path),
                limits::RELEASE_BYTES,
                "bytes",
            ));
        }
        Ok(Some(bytes))
    }

    pub fn text(&self, file: &str, role: Role) -> Result<Option<Arc<Source>>> {
        self.bytes(file)?.map(|bytes| files::text(&self.name(file), role, bytes)).transpose()
    }

    /// The names in a directory, sorted, each with whether it is a directory that is not a symlink.
    pub fn list(&self, directory: &str) -> BTreeMap<String, bool> {
        match &self.store {
            Store::Directory { real, .. } => {
                let entries = real.join(directory).read_dir_utf8().into_iter().flatten().flatten();
                entries
                    .map(|entry| {
                        (entry.file_name().to_owned(), entry.file_type().is_ok_and(|kind| kind.is_dir()))
                    })
                    .collect()
            }
            Store::Memory(files) => {
                let below = files.keys().filter_map(|path| path.strip_prefix(directory)?.strip_prefix('/'));
                below
                    .map(|rest| {
                        rest.split_once('/')
                            .map_or((rest.to_owned(), false), |(name, _)| (name.to_owned(), true))
                    })
                    .collect()
            }
        }
    }
}

/// `path` without `.` and doubled slashes; nothing if it is empty or absolute or has `..`.
pub(super) fn confined(path: &str) -> Option<String> {
    let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    (!parts.is_empty() && !path.starts_with('/') && !parts.contains(&"..") && !path.contains('\0'))
        .then(|| parts.join("/"))
}
