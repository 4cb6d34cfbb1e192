//! Text that an editor holds and has not saved, over another file system.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;

use super::file_system::{Metadata, Version};
use super::{Entry, FileSystem, Kind, paths};

#[derive(Clone)]
pub(crate) struct Unsaved {
    saved: Arc<dyn FileSystem>,
    /// By real path, so that a text is found however its file is named.
    texts: HashMap<Utf8PathBuf, (Arc<[u8]>, Version)>,
}

impl Unsaved {
    pub(crate) fn over(saved: Arc<dyn FileSystem>) -> Self {
        Self { saved, texts: HashMap::default() }
    }

    /// Sets the text of a file, which need not exist. `None` goes back to what is saved.
    pub(crate) fn set(&mut self, path: &Utf8Path, text: Option<&str>) {
        let real = self.key(path);
        match text {
            Some(text) if self.texts.get(&real).is_some_and(|(old, _)| **old == *text.as_bytes()) => {}
            Some(text) => drop(self.texts.insert(real, (text.as_bytes().into(), Version::unique()))),
            None => drop(self.texts.remove(&real)),
        }
    }

    fn key(&self, path: &Utf8Path) -> Utf8PathBuf {
        self.saved.real_path(path).unwrap_or_else(|_| {
            let absolute = paths::absolute(path);
            let directory = absolute.parent().and_then(|parent| self.saved.real_path(parent).ok());
            directory
                .zip(absolute.file_name())
                .map_or(absolute.clone(), |(directory, name)| directory.join(name))
        })
    }

    fn find(&self, path: &Utf8Path) -> Option<&(Arc<[u8]>, Version)> {
        // Resolving a path is slow, and a run asks for every file of every release.
        let may_be_open = self.texts.keys().any(|open| open.file_name() == path.file_name())
            || (!self.texts.is_empty() && path.is_symlink());
        if may_be_open { self.texts.get(&self.key(path)) } else { None }
    }
}

impl FileSystem for Unsaved {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        let saved = self.saved.metadata(path);
        let Some((text, version)) = self.find(path) else { return saved };
        let is_executable = saved.is_ok_and(|saved| saved.is_executable);
        Ok(Metadata { kind: Kind::File, size: text.len() as u64, is_executable, version: version.clone() })
    }

    fn open(&self, path: &Utf8Path) -> io::Result<Box<dyn Read + Send>> {
        match self.find(path) {
            Some((text, _)) => Ok(Box::new(Cursor::new(text.clone()))),
            None => self.saved.open(path),
        }
    }

    /// A file that was never saved can be read by its name, but is not listed.
    fn list(&self, path: &Utf8Path) -> io::Result<Vec<Entry>> {
        self.saved.list(path)
    }

    fn real_path(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        self.saved.real_path(path).or_else(|error| self.find(path).map(|_| self.key(path)).ok_or(error))
    }

    fn name(&self, path: &Utf8Path) -> String {
        self.saved.name(path)
    }
}
