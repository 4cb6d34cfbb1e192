//! [`Snapshots`] are files beside a test that hold the whole text that it expects.

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashSet;

use super::compare::{Actual, difference, failure};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Files, Name};

pub(super) const DIRECTORY: &str = "snapshots";

pub(super) struct Snapshots {
    files: Files,
    update: bool,
    /// Two tests that share a snapshot must agree on it, so only the first may change it.
    seen: HashSet<Utf8PathBuf>,
    pub updated: Vec<Utf8PathBuf>,
}

impl Snapshots {
    pub(super) fn new(files: &Files, update: bool) -> Self {
        Self { files: files.clone(), update, seen: HashSet::default(), updated: Vec::new() }
    }

    pub(super) fn check(&mut self, name: &Name, actual: &Actual) -> Result<()> {
        let directory = Utf8Path::new(name.origin.file()).with_file_name(DIRECTORY);
        let (path, text) = (directory.join(name.as_str()), actual.text());
        // One that this run wrote is read again.
        let files = if self.updated.contains(&path) { &Files::default() } else { &self.files };
        let kept = files.exists(&path).then(|| files.bytes(&path)).transpose()?;
        let is_first = self.seen.insert(path.clone());
        if kept.as_deref() == Some(text.as_bytes()) {
            return Ok(());
        }
        if self.update && is_first {
            let written = fs::create_dir_all(&directory).and_then(|()| replace(&path, &directory, &text));
            written.map_err(|error| Diagnostic::io("write", &path, &error).at(&name.origin))?;
            self.updated.push(path);
            return Ok(());
        }
        let problem = match kept {
            Some(kept) => failure(format!("{} differs from {path}", actual.what), &name.origin)
                .note(difference(&String::from_utf8_lossy(&kept), &text)),
            None => failure(format!("the snapshot {path} does not exist"), &name.origin),
        };
        Err(problem.help(match is_first {
            true => "if what was rendered is right, run again with --update-snapshots",
            false => "an earlier test has this snapshot too; give one of them another name",
        }))
    }
}

/// Renames a whole file into place, which also follows no symlink.
fn replace(path: &Utf8Path, directory: &Utf8Path, text: &str) -> std::io::Result<()> {
    let usual = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    let file = tempfile::Builder::new().permissions(usual).tempfile_in(directory)?;
    fs::write(&file, text)?;
    Ok(file.persist(path).map(drop)?)
}
