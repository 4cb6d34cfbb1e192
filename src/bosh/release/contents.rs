//! The [`Contents`] of a release are its files, on disk or read from a tarball. Nothing outside the release is read.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::{Utf8Path, Utf8PathBuf};

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Files, Role, Source, limits};

/// The files that were read from a tarball.
pub(super) type Unpacked = Arc<BTreeMap<String, Arc<[u8]>>>;

/// Paths are as in a release directory, such as `jobs/web/spec`.
#[derive(Clone)]
pub(super) struct Contents {
    /// As the user gave it.
    pub path: Utf8PathBuf,
    pub files: Files,
    store: Store,
    /// A spec can name one file many times.
    bytes_read: Arc<AtomicUsize>,
}

#[derive(Clone)]
enum Store {
    /// With its symlinks resolved.
    Directory(Utf8PathBuf),
    Memory(Unpacked),
}

impl Contents {
    pub(crate) fn directory(files: &Files, path: &Utf8Path) -> Result<Self> {
        Ok(Self::new(files, path, Store::Directory(files.real_path(path)?)))
    }

    pub(crate) fn memory(files: &Files, path: &Utf8Path, unpacked: Unpacked) -> Self {
        Self::new(files, path, Store::Memory(unpacked))
    }

    fn new(files: &Files, path: &Utf8Path, store: Store) -> Self {
        Self { path: path.to_owned(), files: files.clone(), store, bytes_read: Arc::default() }
    }

    /// What `make` reads from the release, kept in the workspace until one of those files changes.
    pub(crate) fn derive<T: Clone + Send + Sync + 'static>(
        &self,
        key: &str,
        make: impl FnOnce(&Self) -> T,
    ) -> T {
        self.files.derive(format!("{key} of {}", self.path), |files| {
            if let Store::Memory(_) = self.store {
                // Every file depends on the tarball.
                files.exists(&self.path);
            }
            make(&Self { files: files.clone(), ..self.clone() })
        })
    }

    /// How messages name a file.
    pub(crate) fn name(&self, file: &str) -> String {
        match self.store {
            Store::Directory(_) => self.files.name(&self.path_of(file)),
            Store::Memory(_) => format!("{}/{file}", self.files.name(&self.path)),
        }
    }

    /// Returns `None` if the file does not exist.
    pub(crate) fn bytes(&self, file: &str) -> Result<Option<Arc<[u8]>>> {
        let bytes = match &self.store {
            Store::Memory(files) => confined(file).and_then(|file| files.get(&file)).cloned(),
            Store::Directory(root) => match self.find(root, file)? {
                Some(path) if self.files.is_file(&path) => Some(self.files.bytes(&path)?),
                Some(_) => return Err(Diagnostic::io("read", self.name(file), &"it is not a regular file")),
                None => None,
            },
        };
        let size = bytes.as_ref().map_or(0, |bytes| bytes.len());
        if self.bytes_read.fetch_add(size, Ordering::Relaxed) + size > limits::RELEASE_BYTES {
            return Err(Diagnostic::over_limit(
                format!("the release {}", self.path),
                limits::RELEASE_BYTES,
                "bytes",
            ));
        }
        Ok(bytes)
    }

    pub(crate) fn text(&self, file: &str, role: Role) -> Result<Option<Arc<Source>>> {
        Ok(self.bytes(file)?.map(|bytes| Source::decode(&self.name(file), role, &bytes)).transpose()?)
    }

    /// The names in a directory, sorted, each with whether it is a directory that is not a symlink.
    pub(crate) fn list(&self, directory: &str) -> Result<BTreeMap<String, bool>> {
        Ok(match &self.store {
            Store::Directory(root) => {
                let entries = self.find(root, directory)?.and_then(|path| self.files.list(&path).ok());
                entries.into_iter().flatten().map(|entry| (entry.name, entry.is_directory)).collect()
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

    /// The paths of the files below a directory, from there. Names that start with a dot are left out.
    pub(crate) fn files_below(&self, directory: &str) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for (name, is_directory) in self.list(directory)? {
            if name.starts_with('.') {
                continue;
            }
            if is_directory && directory.matches('/').count() < limits::DEPTH {
                let below = self.files_below(&format!("{directory}/{name}"))?;
                paths.extend(below.iter().map(|rest| format!("{name}/{rest}")));
            } else {
                paths.push(name);
            }
        }
        Ok(paths)
    }

    fn path_of(&self, file: &str) -> Utf8PathBuf {
        if self.path == "." { file.into() } else { self.path.join(file) }
    }

    /// The path of a file that exists. Its symlinks may lead anywhere in the release.
    fn find(&self, root: &Utf8Path, file: &str) -> Result<Option<Utf8PathBuf>> {
        let path = self.path_of(file);
        match self.files.real_path(&path) {
            Ok(real) if real.starts_with(root) => Ok(Some(path)),
            Ok(_) => Err(Diagnostic::new(
                Rule::UnsafePath,
                format!("{} leads outside its release", self.name(file)),
            )),
            Err(error) if error.is_absent() => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

/// `path` without `.` and doubled slashes. Returns `None` if it is empty or absolute, or has `..`.
pub(crate) fn confined(path: &str) -> Option<String> {
    let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    (!parts.is_empty() && !path.starts_with('/') && !parts.contains(&"..") && !path.contains('\0'))
        .then(|| parts.join("/"))
}
