//! The files as they were at a git revision.
//!
//! [`AtRevision`] follows a path one part at a time, through the symlinks and submodules that the commit had.
//! What git does not keep is read as it is now: a file that is ignored or outside the repository, and a pipe.
//! So is a file that has not changed, which lets both sides of a diff share what was made from it.

use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use aws_lc_rs::digest;
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use foldhash::HashMap;

use super::file_system::{Metadata, Version};
use super::git::{Mode, Object};
use super::{Commit, Entry, FileSystem, Files, Kind, ReadError, STANDARD_INPUT, limits, lock, paths};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub(crate) struct AtRevision {
    /// As the user named it.
    revision: String,
    /// The repository's commit, and then those of the submodules that have been entered.
    commits: Mutex<Vec<Arc<Commit>>>,
    now: Files,
    /// The paths to read as they are now, though git could keep them.
    exempt: Mutex<Vec<Utf8PathBuf>>,
    places: Mutex<HashMap<Utf8PathBuf, Place>>,
}

/// Where a path led at the revision.
#[derive(Clone)]
enum Place {
    /// To this path among the present files.
    Now(Utf8PathBuf),
    /// To this path in a commit.
    Kept(Arc<Commit>, Utf8PathBuf, Object),
}

impl AtRevision {
    pub(crate) fn new(revision: &str, commit: Arc<Commit>, now: Files) -> Self {
        let (exempt, places) = Default::default();
        Self { revision: revision.to_owned(), commits: Mutex::new(vec![commit]), now, exempt, places }
    }

    /// Whether the path exists now and did not then.
    pub(crate) fn is_new(&self, path: &Utf8Path) -> bool {
        self.now.exists(path) && self.locate(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    /// Reads a path, and all below it, as it is now.
    pub(crate) fn exempt(&self, path: &Utf8Path) {
        lock(&self.exempt).push(path.to_owned());
    }

    fn locate(&self, path: &Utf8Path) -> io::Result<Place> {
        if let Some(known) = lock(&self.places).get(path) {
            return Ok(known.clone());
        }
        let is_descriptor = ["/dev/fd", "/dev/stdin", "/proc"].iter().any(|top| path.starts_with(top));
        if path == STANDARD_INPUT
            || is_descriptor
            || lock(&self.exempt).iter().any(|top| path.starts_with(top))
        {
            return Ok(Place::Now(path.to_owned()));
        }
        let place = match self.follow(path)? {
            Place::Now(real) if self.now.real_path(path).is_ok_and(|now| now == real) => {
                Place::Now(path.to_owned())
            }
            Place::Kept(commit, inner, object)
                if self.is_unchanged(path, &commit.top.join(&inner), &object) =>
            {
                Place::Now(path.to_owned())
            }
            place => place,
        };
        lock(&self.places).insert(path.to_owned(), place.clone());
        Ok(place)
    }

    fn follow(&self, path: &Utf8Path) -> io::Result<Place> {
        let mut rest = camino::absolute_utf8(Utf8Path::new(".").join(path))?;
        let mut reached = Utf8PathBuf::new();
        let mut links = 0;
        loop {
            let mut parts = rest.components();
            match parts.next() {
                None => return self.place(&reached),
                Some(Utf8Component::CurDir) => {}
                Some(Utf8Component::ParentDir) => {
                    reached.pop();
                }
                Some(part) => reached.push(part),
            }
            let target = match self.place(&reached)? {
                Place::Now(real) => real.read_link_utf8().ok(),
                Place::Kept(commit, _, object) if object.mode == Mode::Symlink => {
                    Some(commit.link_target(&object)?.into())
                }
                Place::Kept(..) => None,
            };
            rest = match target {
                Some(_) if links == MOST_LINKS => {
                    return Err(io::Error::other("too many levels of symbolic links"));
                }
                Some(target) => {
                    links += 1;
                    reached.pop();
                    target.join(parts.as_path())
                }
                None => parts.as_path().to_owned(),
            };
        }
    }

    /// What was at an absolute path that has no symlink before its last part.
    fn place(&self, real: &Utf8Path) -> io::Result<Place> {
        let innermost = lock(&self.commits).iter().rfind(|commit| real.starts_with(&commit.top)).cloned();
        let Some(commit) = innermost else { return Ok(Place::Now(real.to_owned())) };
        let inner = real.strip_prefix(&commit.top).unwrap_or(real).to_owned();
        let directory = Object { mode: Mode::Directory, id: commit.id.clone() };
        match commit.object(&inner).cloned() {
            Some(object) if object.mode != Mode::Submodule => Ok(Place::Kept(commit, inner, object)),
            Some(submodule) if real.join(".git").exists() => {
                let entered = Commit::read(real, &submodule.id).map_err(|_| {
                    io::Error::other(format!("fetch the commit {} in the submodule {inner}", submodule.id))
                })?;
                lock(&self.commits).push(Arc::new(entered));
                self.place(real)
            }
            Some(_) => Ok(Place::Now(real.to_owned())),
            None if commit.leaves_out(&inner) => Ok(Place::Now(real.to_owned())),
            // The current directory may be new, and a path may lead through it to files that are not.
            None if inner == ""
                || commit.ignores_below(&inner)
                || paths::absolute(".".into()).starts_with(real) =>
            {
                Ok(Place::Kept(commit, inner, directory))
            }
            None => Err(io::Error::new(io::ErrorKind::NotFound, "it is not in that revision")),
        }
    }

    /// Whether `path` is still the file at `real`, with the contents of `object`.
    fn is_unchanged(&self, path: &Utf8Path, real: &Utf8Path, object: &Object) -> bool {
        let is_alike = self.now.metadata(path).is_ok_and(|now| {
            now.kind == Kind::File
                && now.size <= limits::MIB as u64
                && object.mode == if now.is_executable { Mode::Executable } else { Mode::File }
        });
        is_alike
            && self.now.real_path(path).is_ok_and(|now| now == real)
            && self.now.bytes(path).is_ok_and(|bytes| is_blob(&object.id, &bytes))
    }
}

/// Whether `id` is git's name for a file of these bytes.
fn is_blob(id: &str, bytes: &[u8]) -> bool {
    let algorithm = if id.len() == 40 { &digest::SHA1_FOR_LEGACY_USE_ONLY } else { &digest::SHA256 };
    let hash = digest::digest(algorithm, &[format!("blob {}\0", bytes.len()).as_bytes(), bytes].concat());
    hex::encode(hash) == id
}

fn as_io(error: ReadError) -> io::Error {
    match error {
        ReadError::Io(_, error) => io::Error::new(error.kind(), error),
        ReadError::TooLarge(_) | ReadError::NotText(_) => io::ErrorKind::InvalidData.into(),
    }
}

impl FileSystem for AtRevision {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        match self.locate(path)? {
            Place::Now(path) => self.now.metadata(&path).map_err(as_io),
            Place::Kept(_, _, Object { mode: Mode::Directory, .. }) => Ok(Metadata {
                kind: Kind::Directory,
                size: 0,
                is_executable: true,
                version: Version::unique(),
            }),
            Place::Kept(_, _, Object { mode, id }) => {
                // What is made from the file bears the revision's name.
                let version = Version::GitObject(format!("{} {id}", self.revision).into());
                Ok(Metadata { kind: Kind::File, size: 0, is_executable: mode == Mode::Executable, version })
            }
        }
    }

    fn open(&self, path: &Utf8Path) -> io::Result<Box<dyn Read + Send>> {
        match self.locate(path)? {
            Place::Now(path) => self.now.open(&path).map_err(as_io),
            Place::Kept(commit, inner, _) => commit.open(&inner),
        }
    }

    fn list(&self, path: &Utf8Path) -> io::Result<Vec<Entry>> {
        let (commit, inner) = match self.locate(path)? {
            Place::Now(path) => return self.now.list(&path).map_err(as_io),
            Place::Kept(commit, inner, _) => (commit, inner),
        };
        let mut entries = self.now.list(&commit.top.join(&inner)).unwrap_or_default();
        entries.retain(|entry| {
            commit.object(&inner.join(&entry.name)).is_none() && self.locate(&path.join(&entry.name)).is_ok()
        });
        entries.extend(commit.children(&inner).map(|(name, mode)| Entry {
            name: name.to_owned(),
            is_directory: matches!(mode, Mode::Directory | Mode::Submodule),
        }));
        Ok(entries)
    }

    fn real_path(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        match self.locate(path)? {
            Place::Now(path) => self.now.real_path(&path).map_err(as_io),
            Place::Kept(commit, inner, _) => Ok(commit.top.join(inner).components().collect()),
        }
    }

    /// `REVISION:path`, as git names a file, unless it is read as it is now.
    fn name(&self, path: &Utf8Path) -> String {
        match self.locate(path) {
            Ok(Place::Now(_)) => path.to_string(),
            _ => format!("{}:{path}", self.revision),
        }
    }
}
