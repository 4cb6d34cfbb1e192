//! Saves fixed files. All are prepared before any is replaced, and each is replaced in one step.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};

use tempfile::NamedTempFile;

use super::changes::ChangedFile;
use crate::diagnostic::{Diagnostic, Result};

pub(super) fn all<'a>(files: impl Iterator<Item = &'a ChangedFile>) -> Result<()> {
    let failure = |file: &ChangedFile, error: io::Error| Diagnostic::io("write", &file.saved.name, &error);
    let mut prepared = Vec::new();
    for file in files {
        prepared
            .push((file, prepare(file).map_err(|error| failure(file, error).note("no file was changed"))?));
    }
    for (file, copy) in prepared {
        copy.persist(&file.real_path).map_err(|error| failure(file, error.error))?;
    }
    Ok(())
}

/// A copy beside the file, with the new text and the file's own mode and owner.
fn prepare(file: &ChangedFile) -> io::Result<NamedTempFile> {
    let path = &file.real_path;
    if fs::read(path)? != file.saved.text.as_bytes() {
        return Err(io::Error::other("it changed while lint was running"));
    }
    let metadata = fs::metadata(path)?;
    let mut copy = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    copy.write_all(file.text.as_bytes())?;
    // Only root may give a file away. For anyone else it becomes their own, as after a checkout.
    let _ = fchown(copy.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    copy.as_file().set_permissions(metadata.permissions())?;
    copy.as_file().sync_all()?;
    Ok(copy)
}
