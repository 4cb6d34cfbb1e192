//! The [`FileSystem`] trait, and the [`Disk`].

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};

/// Where inputs are read from. Every method but `list` follows symlinks.
pub(crate) trait FileSystem: Send + Sync {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata>;

    fn open(&self, path: &Utf8Path) -> io::Result<Box<dyn Read + Send>>;

    /// The entries of a directory, in any order.
    fn list(&self, path: &Utf8Path) -> io::Result<Vec<Entry>>;

    /// The absolute path, with no symlink in it.
    fn real_path(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf>;

    /// How messages name the file.
    fn name(&self, path: &Utf8Path) -> String {
        path.to_string()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Metadata {
    pub kind: Kind,
    /// The size in bytes, or 0 if it is not known.
    pub size: u64,
    pub is_executable: bool,
    pub(super) version: Version,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Directory,
    /// A pipe or a device, which can be read only once.
    Stream,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub name: String,
    /// False for a symlink, wherever it leads.
    pub is_directory: bool,
}

/// While a path has the same version, it has the same contents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Version {
    Stored {
        device: u64,
        inode: u64,
        size: u64,
        changed: SystemTime,
    },
    GitObject(Arc<str>),
    /// What was read from a stream stays its contents.
    Stream,
    Unique(u64),
}

impl Version {
    /// A version that equals no earlier one.
    pub(crate) fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self::Unique(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The files as they are saved now.
pub(crate) struct Disk;

/// File times are coarse, so a file that changed this recently could change again and keep its time.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

impl FileSystem for Disk {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        let found = fs::metadata(path)?;
        let kind = match (found.is_file(), found.is_dir()) {
            (true, _) => Kind::File,
            (_, true) => Kind::Directory,
            _ => Kind::Stream,
        };
        let changed =
            SystemTime::UNIX_EPOCH + Duration::new(found.ctime().max(0) as u64, found.ctime_nsec() as u32);
        let version = if kind == Kind::Stream {
            Version::Stream
        } else if changed.elapsed().is_ok_and(|age| age > COARSEST_CLOCK) {
            Version::Stored { device: found.dev(), inode: found.ino(), size: found.len(), changed }
        } else {
            Version::unique()
        };
        Ok(Metadata { kind, size: found.len(), is_executable: found.mode() & 0o111 != 0, version })
    }

    fn open(&self, path: &Utf8Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(File::open(path)?))
    }

    fn list(&self, path: &Utf8Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            entries.push(Entry { name, is_directory: entry.file_type()?.is_dir() });
        }
        Ok(entries)
    }

    fn real_path(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        path.canonicalize_utf8()
    }
}
