//! Saves the vars store, which keeps its owner, group and mode.
//!
//! A complete new file is renamed over the old one, which is atomic for every reader. Where that is impossible, or
//! would change who can use the store, the file is rewritten in place through its journal.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use camino::Utf8Path;

use super::journal;
use crate::source::lock::Turn;
use crate::source::{Scratch, limits};

/// The store's file, locked.
pub(super) struct StoreFile {
    /// Past any symlink, so that the link stays one.
    target: PathBuf,
    turn: Turn,
    bytes: Vec<u8>,
}

impl StoreFile {
    /// Waits for other writers. The file need not exist.
    pub(super) fn open(path: &Utf8Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(found) if !found.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(found) if found.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let target = follow_links(path.as_std_path())?;
        let turn = Turn::wait_for(&target, OpenOptions::new().read(true).write(true))?;
        let mut bytes = Vec::new();
        if let Some(file) = turn.existing() {
            if file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::FILE_BYTES {
                return Err(ErrorKind::FileTooLarge.into());
            }
            if let Some(recovered) = journal::recover(&bytes) {
                journal::finish(file, &bytes, &recovered)?;
                bytes = recovered;
            }
        }
        Ok(Self { target, turn, bytes })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn is_world_readable(&self) -> bool {
        self.turn.existing().is_some_and(|file| file.metadata().is_ok_and(|found| found.mode() & 0o004 != 0))
    }

    pub(super) fn replace(self, new: &[u8]) -> io::Result<()> {
        if let Some(file) = self.turn.existing() {
            // A new file would have neither the other names nor the access list of the old.
            let has_access_list =
                rustix::fs::fgetxattr(file, "system.posix_acl_access", &mut [0; 0][..]).is_ok();
            if file.metadata()?.nlink() > 1 || has_access_list {
                return journal::rewrite(file, &self.bytes, new);
            }
        }
        match (self.rename_over(new), self.turn.existing()) {
            (Ok(()), _) => File::open(self.directory())?.sync_all(),
            (Err(error), Some(file)) if rules_out_renaming(&error) => {
                journal::rewrite(file, &self.bytes, new)
            }
            (Err(error), _) => Err(error),
        }
    }

    fn rename_over(&self, new: &[u8]) -> io::Result<()> {
        let scratch = Scratch::within(self.directory())?;
        let path = scratch.path().join("store");
        let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(&path)?;
        if let Some(old) = self.turn.existing() {
            let old = old.metadata()?;
            fchown(&file, Some(old.uid()), Some(old.gid()))?;
            file.set_permissions(old.permissions())?;
        }
        file.write_all(new)?;
        file.sync_all()?;
        fs::rename(path, &self.target)
    }

    fn directory(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }
}

/// Whether the directory cannot be written, the file is a mount point, or its owner cannot be kept.
fn rules_out_renaming(error: &io::Error) -> bool {
    use ErrorKind::{InvalidInput, PermissionDenied, ReadOnlyFilesystem, ResourceBusy, Unsupported};
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy | InvalidInput | Unsupported)
}

/// The file that writing to `path` would change, which need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
