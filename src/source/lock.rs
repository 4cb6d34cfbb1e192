//! Takes turns with other writers of a file or a directory.
//!
//! The lock is on the thing itself, so that it holds between containers that mount it at different places. Until
//! the thing exists, the lock is on the directory that will hold it. A writer may rename a new one over it, so
//! whoever has waited checks that the path still leads to what it locked.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The sole right to write a path. It ends when this is dropped.
pub(crate) struct Turn {
    locked: File,
    exists: bool,
}

impl Turn {
    /// Waits for other writers. `path` is absolute and no symlink. The directories above it are created.
    pub(crate) fn wait_for(path: &Path, options: &OpenOptions) -> io::Result<Self> {
        loop {
            match options.open(path) {
                Ok(locked) => {
                    locked.lock()?;
                    let held = locked.metadata()?;
                    if fs::metadata(path).is_ok_and(|now| (now.dev(), now.ino()) == (held.dev(), held.ino()))
                    {
                        return Ok(Self { locked, exists: true });
                    }
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    let parent = path.parent().unwrap_or(path);
                    fs::create_dir_all(parent)?;
                    let locked = File::open(parent)?;
                    locked.lock()?;
                    if !path.try_exists()? {
                        return Ok(Self { locked, exists: false });
                    }
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// The open file or directory, unless it is still to be made.
    pub(crate) fn existing(&self) -> Option<&File> {
        self.exists.then_some(&self.locked)
    }
}
