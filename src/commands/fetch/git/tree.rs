//! Reads files from the commits of a [`Repository`], through their symlinks.
//!
//! A [`Tree`] lists one commit, and [`Blobs`] gets contents. Each round trip to the server asks for all the
//! blobs that are known to be needed by then.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::repository::Repository;
use crate::diagnostic::Result;

/// Symlinks in one path, as on Linux.
const MOST_LINKS: usize = 40;

#[derive(Clone)]
pub(super) struct File {
    pub bytes: Arc<[u8]>,
    pub is_executable: bool,
    /// Whether the path's last part is a symlink to it.
    pub is_link: bool,
}

pub(super) struct Tree {
    /// Files and symlinks, by their paths.
    entries: BTreeMap<String, Entry>,
    /// The blobs that the server left out.
    unfetched: BTreeSet<String>,
}

struct Entry {
    mode: Mode,
    blob: String,
}

#[derive(PartialEq)]
enum Mode {
    File,
    Executable,
    Symlink,
}

/// The contents of the blobs that have been read, by id.
#[derive(Default)]
pub(super) struct Blobs(HashMap<String, Arc<[u8]>>);

/// How far a path can be followed with the blobs at hand.
enum Lookup {
    Found(File),
    Absent,
    Needs(String),
}

impl Tree {
    pub(super) fn of(repository: &Repository, commit: &str) -> Result<Self> {
        let listing = repository.local(&["ls-tree", "-r", "-z", commit])?;
        let objects =
            repository.local(&["rev-list", "--objects", "--missing=print", "--max-count=1", commit])?;
        Ok(Self {
            entries: listing.split('\0').filter_map(entry).collect(),
            unfetched: objects.lines().filter_map(|line| line.strip_prefix('?')).map(str::to_owned).collect(),
        })
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// The file at each path, or `None` if the commit has none there.
    pub(super) fn read(
        &self,
        repository: &Repository,
        blobs: &mut Blobs,
        paths: &[String],
    ) -> Result<Vec<Option<File>>> {
        loop {
            let (mut files, mut needed) = (Vec::new(), BTreeSet::new());
            for path in paths {
                match self.look_up(path, blobs) {
                    Lookup::Found(file) => files.push(Some(file)),
                    Lookup::Absent => files.push(None),
                    Lookup::Needs(blob) => drop(needed.insert(blob)),
                }
            }
            if needed.is_empty() {
                return Ok(files);
            }
            let unfetched: Vec<String> = needed.intersection(&self.unfetched).cloned().collect();
            if !unfetched.is_empty() {
                repository.fetch_blobs(&unfetched)?;
            }
            let needed = Vec::from_iter(needed);
            let contents = repository.blobs(&needed)?;
            blobs.0.extend(needed.into_iter().zip(contents.into_iter().map(Arc::from)));
        }
    }

    /// A symlink that leads out of the repository leads to nothing.
    fn look_up(&self, path: &str, blobs: &Blobs) -> Lookup {
        let mut remaining: Vec<String> = path.rsplit('/').map(str::to_owned).collect();
        let mut walked: Vec<String> = Vec::new();
        let (mut links, mut is_link) = (0, false);
        while let Some(part) = remaining.pop() {
            match part.as_str() {
                "" | "." => continue,
                ".." if walked.is_empty() => return Lookup::Absent,
                ".." => drop(walked.pop()),
                _ => walked.push(part),
            }
            // What is not listed is a directory, or else nothing below it is listed either.
            let Some(entry) = self.entries.get(&walked.join("/")) else { continue };
            let Some(bytes) = blobs.0.get(&entry.blob) else { return Lookup::Needs(entry.blob.clone()) };
            if entry.mode != Mode::Symlink {
                let is_executable = entry.mode == Mode::Executable;
                let file = File { bytes: bytes.clone(), is_executable, is_link };
                return if remaining.is_empty() { Lookup::Found(file) } else { Lookup::Absent };
            }
            links += 1;
            if links > MOST_LINKS || bytes.starts_with(b"/") {
                return Lookup::Absent;
            }
            is_link |= remaining.is_empty();
            walked.pop();
            remaining.extend(String::from_utf8_lossy(bytes).rsplit('/').map(str::to_owned));
        }
        Lookup::Absent
    }
}

/// One line of `git ls-tree`. Returns `None` for a submodule.
fn entry(line: &str) -> Option<(String, Entry)> {
    let (facts, path) = line.split_once('\t')?;
    let [mode, "blob", blob] = facts.split(' ').collect::<Vec<_>>()[..] else { return None };
    let mode = match mode {
        "120000" => Mode::Symlink,
        "100755" => Mode::Executable,
        _ => Mode::File,
    };
    Some((path.to_owned(), Entry { mode, blob: blob.to_owned() }))
}
