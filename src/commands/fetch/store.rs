//! Writes a fetched release as a directory, whole or not at all, and tells whether one is still as it was written.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use camino::Utf8Path;

use crate::bosh::release::{Algorithm, FETCHED_MARK, JobFiles, confined};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Scratch;

/// The files of a release, by their paths in its directory.
pub(super) type Contents = BTreeMap<String, Arc<[u8]>>;

/// These keep a repository's own rules from converting line ends, or leaving out a template such as `*.log`.
const GIT_FILES: [(&str, &str); 2] = [(".gitattributes", "* -text -filter -ident\n"), (".gitignore", "!*\n")];
/// How often a directory is swapped while other runs do the same.
const SWAPS: usize = 5;

/// What is kept of a release. A job's archive could hold a `.git`, which would make it a repository.
pub(super) fn contents(jobs: JobFiles) -> Contents {
    let mut contents = jobs.files;
    contents.retain(|path, _| {
        confined(path).is_some() && !path.split('/').any(|part| part.eq_ignore_ascii_case(".git"))
    });
    contents
}

/// What `directory` holds, or `None` unless it is a fetched release that nothing has changed.
pub(super) fn read(directory: &Utf8Path) -> Option<Contents> {
    let mark = fs::read_to_string(directory.join(FETCHED_MARK)).ok()?;
    let mut contents =
        Contents::from([("release.MF".into(), fs::read(directory.join("release.MF")).ok()?.into())]);
    for top in ["jobs", "templates"].into_iter().filter(|top| directory.join(top).is_dir()) {
        read_below(directory, top, &mut contents).ok()?;
    }
    (mark == mark_of(&contents)).then_some(contents)
}

fn read_below(directory: &Utf8Path, below: &str, contents: &mut Contents) -> io::Result<()> {
    for entry in directory.join(below).read_dir_utf8()? {
        let entry = entry?;
        let path = format!("{below}/{}", entry.file_name());
        if entry.file_type()?.is_dir() {
            read_below(directory, &path, contents)?;
        } else {
            contents.insert(path, fs::read(entry.path())?.into());
        }
    }
    Ok(())
}

/// The same contents always give the same mark, so fetching again changes no committed file.
fn mark_of(contents: &Contents) -> String {
    let mut hasher = Algorithm::Sha256.hasher();
    for (path, bytes) in contents {
        hasher.update(format!("{path}\0{}\0", bytes.len()).as_bytes());
        hasher.update(bytes);
    }
    format!(
        "# `jobsmith fetch` wrote this directory, and undoes changes to it.\ncontents: {}\n",
        hasher.finish()
    )
}

/// Builds the directory beside its place, and then renames it.
pub(super) fn write(directory: &Utf8Path, contents: &Contents) -> Result<()> {
    let parent = directory.parent().unwrap_or(directory);
    let write = || {
        fs::create_dir_all(parent)?;
        let scratch = Scratch::within(parent)?;
        let built = scratch.path().join("new");
        build(&built, contents)?;
        for swap in 0..SWAPS {
            match fs::rename(&built, directory) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::DirectoryNotEmpty | ErrorKind::AlreadyExists) => {}
                renamed => return renamed,
            }
            // Another run may have been first, and a third may be reading what it wrote.
            if read(directory).as_ref() == Some(contents) {
                return Ok(());
            }
            // If this fails, so does the next rename.
            let _ = fs::rename(directory, scratch.path().join(format!("old-{swap}")));
        }
        fs::rename(&built, directory)
    };
    write().map_err(|error| Diagnostic::io("write", directory, &error))
}

fn build(directory: &Path, contents: &Contents) -> io::Result<()> {
    fs::create_dir_all(directory.join("jobs"))?;
    for (path, bytes) in contents {
        let path = directory.join(path);
        fs::create_dir_all(path.parent().unwrap_or(directory))?;
        // Two names may be one file where case does not count.
        io::Write::write_all(&mut fs::File::create_new(path)?, bytes)?;
    }
    for (name, text) in GIT_FILES {
        fs::write(directory.join(name), text)?;
    }
    fs::write(directory.join(FETCHED_MARK), mark_of(contents))
}
