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
    /// A spec can name one file many times.
    bytes_read: AtomicUsize,
}

enum Store {
    /// With its symlinks resolved.
    Directory(Utf8PathBuf),
    Memory(BTreeMap<String, Vec<u8>>),
}

impl Contents {
    pub fn directory(path: &Utf8Path) -> Result<Self> {
        let real = path.canonicalize_utf8().map_err(|error| Diagnostic::io("read", path, &error))?;
        Ok(Self { path: path.to_owned(), store: Store::Directory(real), bytes_read: AtomicUsize::new(0) })
    }

    pub fn memory(path: &Utf8Path, files: BTreeMap<String, Vec<u8>>) -> Self {
        Self { path: path.to_owned(), store: Store::Memory(files), bytes_read: AtomicUsize::new(0) }
    }

    /// How messages name a file.
    pub fn name(&self, file: &str) -> String {
        if self.path == "." { file.to_owned() } else { self.path.join(file).into_string() }
    }

    /// Nothing if the file does not exist.
    pub fn bytes(&self, file: &str) -> Result<Option<Vec<u8>>> {
        let bytes = match &self.store {
            Store::Memory(files) => confined(file).and_then(|file| files.get(&file)).cloned(),
            Store::Directory(root) => match self.resolve(root, file)? {
                Some(real) if real.is_file() => Some(files::read_bytes(&real)?),
                Some(_) => return Err(Diagnostic::io("read", self.name(file), &"it is not a regular file")),
                None => None,
            },
        };
        let size = bytes.as_ref().map_or(0, Vec::len);
        if self.bytes_read.fetch_add(size, Ordering::Relaxed) + size > limits::RELEASE_BYTES {
            return Err(limits::exceeded(
                format!("the release {}", self.path),
                limits::RELEASE_BYTES,
                "bytes",
            ));
        }
        Ok(bytes)
    }

    pub fn text(&self, file: &str, role: Role) -> Result<Option<Arc<Source>>> {
        self.bytes(file)?.map(|bytes| files::text(&self.name(file), role, bytes)).transpose()
    }

    /// The names in a directory, sorted, each with whether it is a directory that is not a symlink.
    pub fn list(&self, directory: &str) -> Result<BTreeMap<String, bool>> {
        Ok(match &self.store {
            Store::Directory(root) => {
                let entries = self.resolve(root, directory)?.and_then(|real| real.read_dir_utf8().ok());
                let entry = |entry: camino::Utf8DirEntry| {
                    (entry.file_name().to_owned(), entry.file_type().is_ok_and(|kind| kind.is_dir()))
                };
                entries.into_iter().flatten().flatten().map(entry).collect()
            }
            Store::Memory(files) => {
                let prefix = format!("{directory}/");
                let below = files.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix));
                let entry = |rest: &str| {
                    rest.split_once('/').map_or((rest.to_owned(), false), |(name, _)| (name.to_owned(), true))
                };
                below.map(entry).collect()
            }
        })
    }

    /// Follows symlinks, which may lead anywhere in the release.
    fn resolve(&self, root: &Utf8Path, file: &str) -> Result<Option<Utf8PathBuf>> {
        match root.join(file).canonicalize_utf8() {
            Ok(real) if real.starts_with(root) => Ok(Some(real)),
            Ok(_) => Err(Diagnostic::error(
                "unsafe-path",
                format!("{} leads outside its release", self.name(file)),
            )),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(Diagnostic::io("read", self.name(file), &error)),
        }
    }
}

/// `path` without `.` and doubled slashes; nothing if it is empty or absolute or has `..`.
pub(super) fn confined(path: &str) -> Option<String> {
    let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    (!parts.is_empty() && !path.starts_with('/') && !parts.contains(&"..") && !path.contains('\0'))
        .then(|| parts.join("/"))
}
