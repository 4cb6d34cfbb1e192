//! `init --upgrade`: brings a directory that `init` wrote up to this version.
//!
//! Each file is compared with the directory's [`Record`] and with the bundle, which gives a [`Plan`].
//! Nothing changes until every new file has been written under a temporary name. The record is replaced
//! last, so an upgrade that was interrupted can be run again.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use camino::Utf8Path;
use serde::Serialize;
use tempfile::NamedTempFile;

use super::bundled::{Bundle, bundle};
use super::record::{self, Record, digest};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::Files;

/// What [`upgrade`] did. Each path is relative to the directory.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Upgrade {
    /// Files that had not been edited, and were replaced.
    pub updated: Vec<String>,
    /// Files that are new in this version.
    pub added: Vec<String>,
    /// Files that had not been edited, and that this version no longer has.
    pub removed: Vec<String>,
    /// Edited files that this version changes too. Each is untouched, and this version's is beside it as `NAME.new`.
    pub to_merge: Vec<String>,
    /// Edited files that this version no longer has. They are untouched.
    pub obsolete: Vec<String>,
    /// Files that the user deleted and that this version changes. They stay deleted.
    pub deleted: Vec<String>,
}

/// Updates the files in `directory` that are as `init` wrote them, and overwrites none that were edited.
pub fn upgrade(directory: &Utf8Path) -> Result<Upgrade> {
    let (bundle, files) = (bundle(), Files::default());
    let directory = Directory::open(directory, &files)?;
    let mut plan = Plan::default();
    for (name, new) in &bundle {
        plan.add_bundled(name, new, &directory)?;
    }
    plan.add_leftovers(&bundle, &directory)?;
    let record = Record::of(&bundle).text();
    if directory.read(record::FILE)?.as_deref() != Some(record.as_bytes()) {
        plan.writes.push((record::FILE.to_owned(), record.into_bytes()));
    }
    plan.apply(directory.path)?;
    Ok(plan.report)
}

/// The user's directory, and what is known of how it began.
struct Directory<'a> {
    path: &'a Utf8Path,
    files: &'a Files,
    /// What the last `init` or upgrade wrote or offered.
    record: Record,
    first_release: Record,
}

impl<'a> Directory<'a> {
    fn open(path: &'a Utf8Path, files: &'a Files) -> Result<Self> {
        let mut directory = Self {
            path,
            files,
            record: Record::of_first_release(),
            first_release: Record::of_first_release(),
        };
        if let Some(bytes) = directory.read(record::FILE)? {
            directory.record = Record::parse(&path.join(record::FILE), &String::from_utf8_lossy(&bytes))?;
            return Ok(directory);
        }
        // Any BOSH release has some of the other names.
        if !directory
            .record
            .digests
            .keys()
            .any(|name| name.ends_with(".j2") && files.is_file(&path.join(name)))
        {
            let error = Diagnostic::new(Rule::File, format!("{path} holds no release that `init` wrote"));
            return Err(
                error.help("give the directory that has `jobs/` and `manifests/`, or leave out `--upgrade`")
            );
        }
        Ok(directory)
    }

    /// Returns `None` if there is no such file.
    fn read(&self, name: &str) -> Result<Option<Arc<[u8]>>> {
        let path = self.path.join(name);
        if !self.files.exists(&path) && !path.is_symlink() {
            return Ok(None);
        }
        Ok(Some(self.files.bytes(&path)?))
    }

    /// Whether the file at `place` holds a version of `name` that jobsmith wrote. A link is the user's doing.
    fn is_unedited(&self, name: &str, place: &str, bytes: &[u8]) -> bool {
        !self.path.join(place).is_symlink()
            && (self.record.matches(name, bytes) || self.first_release.matches(name, bytes))
    }

    /// Whether the user deleted this file, or the job that it belongs to.
    fn was_deleted(&self, name: &str) -> bool {
        let is_gone =
            |name: &str| self.record.digests.contains_key(name) && !self.files.exists(&self.path.join(name));
        is_gone(name) || spec_of(name).is_some_and(|spec| is_gone(&spec))
    }
}

/// The spec of the job that a file belongs to.
fn spec_of(name: &str) -> Option<String> {
    let (job, _) = name.strip_prefix("jobs/")?.split_once('/')?;
    Some(format!("jobs/{job}/spec"))
}

/// What an upgrade is about to do.
#[derive(Default)]
struct Plan {
    /// Paths and their new contents, in the order of writing.
    writes: Vec<(String, Vec<u8>)>,
    report: Upgrade,
}

impl Plan {
    fn add_bundled(&mut self, name: &str, new: &[u8], directory: &Directory) -> Result<()> {
        let is_changed = !directory.record.matches(name, new);
        let Some(present) = directory.read(name)? else {
            if !directory.was_deleted(name) {
                self.writes.push((name.to_owned(), new.to_vec()));
                self.report.added.push(name.to_owned());
            } else if is_changed {
                self.report.deleted.push(name.to_owned());
            }
            return Ok(());
        };
        if digest(&present) == digest(new) {
            return Ok(());
        }
        if directory.is_unedited(name, name, &present) {
            self.writes.push((name.to_owned(), new.to_vec()));
            self.report.updated.push(name.to_owned());
            return Ok(());
        }

        let beside = format!("{name}.new");
        let offered = directory.read(&beside)?;
        if is_changed {
            if let Some(offered) = &offered
                && digest(offered) != digest(new)
                && !directory.is_unedited(name, &beside, offered)
            {
                let message = format!("{} is in the way of the new {name}", directory.path.join(&beside));
                return Err(
                    Diagnostic::new(Rule::File, message).help("move it away; nothing has been changed")
                );
            }
            self.writes.push((beside, new.to_vec()));
        }
        // A merge is outstanding for as long as the file beside it is there.
        if is_changed || offered.is_some() {
            self.report.to_merge.push(name.to_owned());
        }
        Ok(())
    }

    /// Adds the files that an earlier version wrote and this one does not.
    fn add_leftovers(&mut self, bundle: &Bundle, directory: &Directory) -> Result<()> {
        for name in directory.record.digests.keys().filter(|name| !bundle.contains_key(*name)) {
            let Some(present) = directory.read(name)? else { continue };
            // An edited spec may still name the template.
            let may_be_in_use = spec_of(name).is_some_and(|spec| self.report.to_merge.contains(&spec));
            if directory.is_unedited(name, name, &present) && !may_be_in_use {
                self.report.removed.push(name.clone());
            } else {
                self.report.obsolete.push(name.clone());
            }
        }
        Ok(())
    }

    fn apply(&self, directory: &Utf8Path) -> Result<()> {
        let mut staged = Vec::new();
        for (name, bytes) in &self.writes {
            let path = directory.join(name);
            let file = stage(&path, bytes).map_err(|error| Diagnostic::io("write", &path, &error))?;
            staged.push((file.into_temp_path(), path));
        }
        for name in &self.report.removed {
            let path = directory.join(name);
            fs::remove_file(&path).map_err(|error| Diagnostic::io("remove", &path, &error))?;
        }
        for (temporary, path) in staged {
            temporary.persist(&path).map_err(|failure| Diagnostic::io("write", &path, &failure.error))?;
        }
        Ok(())
    }
}

/// Writes a temporary file beside `path`, with the permissions of the file that it will replace.
fn stage(path: &Utf8Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent)?;
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(parent)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    Ok(file)
}
