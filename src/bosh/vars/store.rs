//! The vars store. It is only ever added to, under a lock, by renaming a complete file over it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use camino::Utf8Path;

use super::supplied;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Scratch;
use crate::source::limits;
use crate::source::{Files, Name, Role, Source};
use crate::yaml::{self, Node};

pub(super) struct Store {
    source: Arc<Source>,
    document: Node,
    pub entries: Vec<(Name, Node)>,
}

impl Store {
    /// A missing file is an empty store.
    pub(crate) fn read(files: &Files, path: &Utf8Path) -> Result<Self> {
        let document = match files.exists(path) {
            true => yaml::load(files, path, Role::VarsFile)?,
            false => yaml::parse(&Source::new(path.as_str(), Role::VarsFile, ""))?,
        };
        let source = document
            .origin
            .source()
            .cloned()
            .unwrap_or_else(|| Source::new(path.as_str(), Role::VarsFile, ""));
        Ok(Self { entries: supplied::entries(&document)?, source, document })
    }

    /// The old text with `added` spliced in, checked by reading it back.
    fn extended(&self, added: &Node) -> Result<String> {
        let text = self.source.text.as_str();
        let root = &self.document.origin;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let splice = |at: std::ops::Range<usize>, new: &str| {
            format!("{}{}{}", &text[..at.start], new.replace('\n', newline), &text[at.end..])
        };
        let start = root.bytes().start;
        let indent = " ".repeat(if self.entries.is_empty() { 0 } else { root.column() - 1 });
        let block: String = yaml::write(added).lines().map(|line| format!("{indent}{line}\n")).collect();
        let appended =
            if text.is_empty() || text.ends_with('\n') { block.clone() } else { format!("\n{block}") };
        let json = format!("{:#}", added.to_json());
        let candidates = [
            splice(text.len()..text.len(), &appended),
            // The file ends in `...`, or in a block scalar that a line break would change.
            splice(start..start, &format!("{}{indent}", &block[indent.len()..])),
            // It says `null` or `{}`.
            splice(
                start..if text[start..].starts_with("{}") { start + 2 } else { root.bytes().end },
                block.trim_end(),
            ),
            // It is JSON.
            splice(
                root.bytes(),
                &format!(
                    "{}{}",
                    json.trim_end_matches('}').trim_end(),
                    if self.entries.is_empty() { "" } else { "," }
                ),
            ),
        ];
        let expected = Node::map(
            self.document.entries().chain(added.entries()).map(|(key, value)| (key.clone(), value.clone())),
        );
        let reads_back = |text: &String| {
            yaml::parse(&Source::new("", Role::VarsFile, text)).is_ok_and(|read| read == expected)
        };
        candidates.into_iter().find(reads_back).ok_or_else(|| {
            Diagnostic::new(Rule::Variable, "the vars store is laid out in a way that cannot be added to")
                .at(root)
                .help("write it as a plain YAML map, with each name at the start of a line")
        })
    }
}

/// The sole right to add to a store, with the store as it was when the right was granted.
pub(super) struct Locked {
    pub store: Store,
    target: PathBuf,
    /// The lock is on the directory, since the file is replaced and may not exist yet.
    directory: File,
}

impl Locked {
    /// Waits for other writers.
    pub(crate) fn acquire(path: &Utf8Path) -> Result<Self> {
        let lock = || -> io::Result<(PathBuf, File)> {
            let target = follow_links(path.as_std_path())?;
            let parent = target.parent().unwrap_or(&target);
            fs::create_dir_all(parent)?;
            let directory = File::open(parent)?;
            directory.lock()?;
            match fs::metadata(&target) {
                Ok(found) if !found.is_file() => Err(io::Error::other("it is not a regular file")),
                Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
                _ => Ok((target, directory)),
            }
        };
        let (target, directory) =
            lock().map_err(|error| Diagnostic::io("write the vars store", path, &error))?;
        // From the disk, since another writer may have been first.
        Ok(Self { store: Store::read(&Files::default(), path)?, target, directory })
    }

    pub(crate) fn add(self, mut added: Node) -> Result<()> {
        added.sort_keys();
        let text = self.store.extended(&added)?;
        if text.len() > limits::FILE_BYTES {
            return Err(Diagnostic::over_limit(
                "with its new values the vars store",
                limits::FILE_BYTES,
                "bytes",
            ));
        }
        self.replace(&text)
            .map_err(|error| Diagnostic::io("write the vars store", &self.store.source.name, &error))
    }

    fn replace(&self, text: &str) -> io::Result<()> {
        let scratch = Scratch::within(self.target.parent().unwrap_or(&self.target))?;
        let new = scratch.path().join("store");
        let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(&new)?;
        if let Ok(old) = fs::metadata(&self.target) {
            // Only root can give a file away, and only root needs to.
            let _ = std::os::unix::fs::fchown(&file, Some(old.uid()), Some(old.gid()));
        }
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(new, &self.target)?;
        self.directory.sync_all()
    }
}

/// The file that writing to `path` would change, which need not exist. A symlink stays a symlink.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
