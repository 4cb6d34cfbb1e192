//! From a user's files to rendered jobs.
//!
//! A [`Workspace`] outlives a run, and owns what runs share. Each command starts a [`Run`] in one. The run
//! reads the [`Inputs`] that [`Settings`] or flags name into [`deployment::Documents`], plans them as a
//! [`deployment::Deployment`], and has [`render`] give its files in memory.

pub(crate) mod deployment;
mod inputs;
pub(crate) mod render;
mod revision;
mod run;
pub(crate) mod secrets;
pub(crate) mod settings;

use std::sync::{Arc, Mutex};

use camino::Utf8Path;

pub use self::inputs::Inputs;
pub use self::revision::Revision;
pub(crate) use self::run::Run;
pub use self::settings::Settings;
use crate::diagnostic::Result;
use crate::engines::erb;
use crate::source::{Cache, Disk, Files, Unsaved, lock};

/// What runs share: parsed files, releases, template results and Ruby workers.
///
/// Give one to a command's `run_in` to make a second run cheap. Each run sees the files as they are when it
/// reads them, and reports what a run in a new workspace would. Dropping the workspace ends its workers.
pub struct Workspace {
    /// Replaced by each edit, so that a run in hand keeps the text that it began with.
    unsaved: Mutex<Arc<Unsaved>>,
    cache: Arc<Cache>,
    ruby: erb::Pool,
}

impl Default for Workspace {
    fn default() -> Self {
        Self::new()
    }
}

impl Workspace {
    /// An empty workspace. It starts nothing until a run needs it.
    pub fn new() -> Self {
        let unsaved = Mutex::new(Arc::new(Unsaved::over(Arc::new(Disk))));
        Self { unsaved, cache: Arc::default(), ruby: erb::Pool::new() }
    }

    /// Makes later runs read `text` as the file at `path`, which need not exist. `None` undoes that.
    pub fn set_unsaved(&self, path: &Utf8Path, text: Option<&str>) {
        Arc::make_mut(&mut lock(&self.unsaved)).set(path, text);
    }

    /// Reads a settings file, saved or not.
    pub fn settings(&self, path: &Utf8Path) -> Result<Settings> {
        Settings::load(&self.files(), path)
    }

    /// A new view of the files, in which one has other unsaved text, or none.
    pub(crate) fn files_with(&self, path: &Utf8Path, text: Option<&str>) -> Files {
        let mut unsaved = Unsaved::clone(&lock(&self.unsaved));
        unsaved.set(path, text);
        Files::new(Arc::new(unsaved), Some(self.cache.clone()))
    }

    /// A new view of the files.
    pub(crate) fn files(&self) -> Files {
        Files::new(lock(&self.unsaved).clone(), Some(self.cache.clone()))
    }
}
