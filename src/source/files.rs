//! Reads each input once, and remembers what was made from it.
//!
//! [`Files`] is one run's view of a [`FileSystem`]. It asks for a path's version once, so a file cannot change
//! halfway through the run. The [`Cache`] behind it outlives the run. It holds each value that
//! [`Files::derive`] made, with the versions of the paths that were read to make it.

use std::any::{Any, TypeId};
use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;

use super::file_system::{Metadata, Version};
use super::{Disk, Entry, FileSystem, Kind, ReadError, Role, Source, limits};

/// The path that stands for standard input.
pub(crate) const STANDARD_INPUT: &str = "-";

/// One for each side of a diff.
const VERSIONS_KEPT: usize = 2;

/// A path that was read, and its version; `None` if it could not be reached.
type Dependency = (Utf8PathBuf, Option<Version>);

/// The values made from files, by their type and key. The latest used comes first.
#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<(TypeId, String), Versions>>);

type Versions = Arc<Mutex<Vec<Derived>>>;

struct Derived {
    value: Box<dyn Any + Send + Sync>,
    dependencies: Vec<Dependency>,
}

/// One run's view of the files. Clones share it.
#[derive(Clone)]
pub(crate) struct Files {
    system: Arc<dyn FileSystem>,
    /// `None` keeps no values, for a command that reads each input once anyway.
    cache: Option<Arc<Cache>>,
    seen: Arc<Mutex<HashMap<Utf8PathBuf, Result<Metadata, ReadError>>>>,
    /// Where to note what is read, inside [`Files::derive`].
    reading: Option<Arc<Mutex<Vec<Dependency>>>>,
}

/// The disk, with no cache.
impl Default for Files {
    fn default() -> Self {
        Self::new(Arc::new(Disk), None)
    }
}

impl Files {
    pub(crate) fn new(system: Arc<dyn FileSystem>, cache: Option<Arc<Cache>>) -> Self {
        Self { system, cache, seen: Arc::default(), reading: None }
    }

    /// A view of another file system, which shares this one's cache.
    pub(crate) fn beside(&self, system: Arc<dyn FileSystem>) -> Self {
        Self::new(system, self.cache.clone())
    }

    /// How messages name the file.
    pub(crate) fn name(&self, path: &Utf8Path) -> String {
        self.system.name(path)
    }

    pub(crate) fn metadata(&self, path: &Utf8Path) -> Result<Metadata, ReadError> {
        let known = lock(&self.seen).get(path).cloned();
        let metadata = known.unwrap_or_else(|| {
            let found = if path == STANDARD_INPUT {
                Ok(Metadata { kind: Kind::Stream, size: 0, is_executable: false, version: Version::Stream })
            } else {
                self.system.metadata(path).map_err(|error| self.failure(path, error))
            };
            lock(&self.seen).entry(path.to_owned()).or_insert(found).clone()
        });
        if let Some(reading) = &self.reading {
            lock(reading).push((path.to_owned(), metadata.as_ref().ok().map(|found| found.version.clone())));
        }
        metadata
    }

    /// Whether there may be something at `path`. Reading it says why it cannot be reached.
    pub(crate) fn exists(&self, path: &Utf8Path) -> bool {
        !self.metadata(path).is_err_and(|error| error.is_absent())
    }

    pub(crate) fn is_directory(&self, path: &Utf8Path) -> bool {
        self.metadata(path).is_ok_and(|found| found.kind == Kind::Directory)
    }

    pub(crate) fn is_file(&self, path: &Utf8Path) -> bool {
        self.metadata(path).is_ok_and(|found| found.kind == Kind::File)
    }

    /// The absolute path, with no symlink in it.
    pub(crate) fn real_path(&self, path: &Utf8Path) -> Result<Utf8PathBuf, ReadError> {
        self.metadata(path)?;
        self.system.real_path(path).map_err(|error| self.failure(path, error))
    }

    /// The entries of a directory, sorted by name.
    pub(crate) fn list(&self, path: &Utf8Path) -> Result<Vec<Entry>, ReadError> {
        self.metadata(path)?;
        let mut entries = self.system.list(path).map_err(|error| self.failure(path, error))?;
        entries.sort();
        Ok(entries)
    }

    /// A file that is too large to hold, such as a tarball. Use it inside [`Files::derive`] to read it once.
    pub(crate) fn open(&self, path: &Utf8Path) -> Result<Box<dyn Read + Send>, ReadError> {
        self.metadata(path)?;
        if path == STANDARD_INPUT {
            return Ok(Box::new(io::stdin()));
        }
        self.system.open(path).map_err(|error| self.failure(path, error))
    }

    pub(crate) fn bytes(&self, path: &Utf8Path) -> Result<Arc<[u8]>, ReadError> {
        self.derive(path.as_str(), |files| {
            let size = files.metadata(path)?.size;
            read_to_limit(&files.name(path), files.open(path)?, size).map(Arc::from)
        })
    }

    pub(crate) fn text(&self, path: &Utf8Path, role: Role) -> Result<Arc<Source>, ReadError> {
        self.derive(format!("{role:?} {path}"), |files| {
            Source::decode(&files.name(path), role, &files.bytes(path)?)
        })
    }

    /// What `make` returns, or what it returned before if nothing that it read has changed since.
    ///
    /// `make` must read only through the `Files` that it is given, and `key` must hold all else that decides
    /// its result. It must not wait for other threads, since it runs under a lock.
    pub(crate) fn derive<T>(&self, key: impl Into<String>, make: impl FnOnce(&Files) -> T) -> T
    where
        T: Clone + Send + Sync + 'static,
    {
        let Some(cache) = &self.cache else { return make(self) };
        let versions = lock(&cache.0).entry((TypeId::of::<T>(), key.into())).or_default().clone();
        let mut versions = lock(&versions);
        let unnoted = Self { reading: None, ..self.clone() };
        let current = versions.iter().position(|derived| unnoted.still_has(&derived.dependencies));
        let derived = current.map(|position| versions.remove(position)).unwrap_or_else(|| {
            let reading = Arc::<Mutex<Vec<Dependency>>>::default();
            let value = Box::new(make(&Self { reading: Some(reading.clone()), ..unnoted }));
            let mut dependencies = std::mem::take(&mut *lock(&reading));
            dependencies.dedup();
            Derived { value, dependencies }
        });
        if let Some(reading) = &self.reading {
            lock(reading).extend_from_slice(&derived.dependencies);
        }
        let value = derived.value.downcast_ref::<T>().expect("the key holds the type").clone();
        versions.insert(0, derived);
        versions.truncate(VERSIONS_KEPT);
        value
    }

    fn still_has(&self, dependencies: &[Dependency]) -> bool {
        dependencies.iter().all(|(path, version)| self.metadata(path).ok().map(|now| now.version) == *version)
    }

    fn failure(&self, path: &Utf8Path, error: io::Error) -> ReadError {
        ReadError::io(self.name(path), error)
    }
}

/// Reads a stream to its end. `size` is what it is expected to hold, or 0.
pub(crate) fn read_to_limit(name: &str, stream: impl Read, size: u64) -> Result<Vec<u8>, ReadError> {
    let most = limits::FILE_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(size.min(most) as usize);
    stream.take(most).read_to_end(&mut bytes).map_err(|error| ReadError::io(name, error))?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(ReadError::TooLarge(name.to_owned()));
    }
    Ok(bytes)
}

/// A panic elsewhere leaves what these locks guard whole, and an editor's server goes on after one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
