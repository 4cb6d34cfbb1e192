//! What an editor asks: findings, completions, hovers, definitions and references.
//!
//! An [`Editor`] keeps a workspace with the unsaved text in it. A file belongs to the [`project`] of the nearest
//! `jobsmith.yml`. [`site`] works out what the cursor is on and where that is in the manifest, and [`names`] lists
//! what may be written there, each with its documentation and its definition. So completion, hover and going to a
//! definition are three views of one list.

mod findings;
mod jobs;
mod keys;
mod known;
mod names;
mod project;
mod rename;
mod settings;
mod site;
mod template;

use std::ops::Range;
use std::sync::{Arc, Mutex};

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;

use self::known::Offer;
use self::project::Freshness;
use crate::diagnostic::{Edit, Outcome, Result};
use crate::source::{Origin, Progress};
use crate::workspace::Workspace;
use crate::workspace::deployment::Deployment;

/// Answers an editor's questions from its unsaved text. It writes nothing, and shows no secret.
///
/// Paths must be absolute, and offsets are in bytes.
#[derive(Default)]
pub struct Editor {
    workspace: Workspace,
    /// The latest deployment that could be planned for each open file. It answers while the text does not parse.
    planned: Mutex<HashMap<Utf8PathBuf, Arc<Deployment>>>,
}

/// Something that may be written at a place.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Completion {
    /// The text to write.
    pub label: String,
    /// Its type or default, in a few words.
    pub detail: String,
    /// Markdown.
    pub documentation: String,
    /// Whether it should no longer be used.
    pub deprecated: bool,
    /// The bytes that it replaces.
    pub replaces: Range<usize>,
}

impl Editor {
    /// An editor with no file open.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the text of an open file. `None` closes it.
    pub fn set_text(&self, file: &Utf8Path, text: Option<&str>) {
        self.workspace.set_unsaved(file, text);
        if text.is_none() {
            crate::source::lock(&self.planned).remove(file);
        }
    }

    /// The nearest `jobsmith.yml` at or above a file, or else the release directory that it is in.
    pub fn project_of(&self, file: &Utf8Path) -> Option<Utf8PathBuf> {
        project::root_of(&self.workspace.files(), file)
    }

    /// What `lint` finds in a project. Each of `open` that is an ops file and that no environment lists is also
    /// tried on top of the first. Only fixes that `lint --fix` would apply are kept.
    pub fn findings(
        &self,
        project: &Utf8Path,
        open: &[Utf8PathBuf],
        progress: &dyn Progress,
    ) -> Outcome<bool> {
        findings::of(&self.workspace, project, open, progress)
    }

    /// Plans a file's deployment again, so that completions are both current and quick. Call it when idle.
    pub fn prepare(&self, file: &Utf8Path) {
        self.deployment(file, None, Freshness::Current);
    }

    /// All that may be written at an offset. The editor narrows it down by what is typed.
    pub fn completions(&self, file: &Utf8Path, offset: usize) -> Vec<Completion> {
        let Some(Offer { names, bytes, .. }) = self.offer(file, offset, Freshness::Latest) else {
            return Vec::new();
        };
        names.into_iter().map(|name| name.completion(bytes.clone())).collect()
    }

    /// Markdown about what is at an offset.
    pub fn hover(&self, file: &Utf8Path, offset: usize) -> Option<String> {
        Some(self.offer(file, offset, Freshness::Current)?.into_written()?.hover())
            .filter(|text| !text.is_empty())
    }

    /// Where what is at an offset is defined.
    pub fn definition(&self, file: &Utf8Path, offset: usize) -> Option<Origin> {
        Some(self.offer(file, offset, Freshness::Current)?.into_written()?.defined_at)
            .filter(Origin::is_known)
    }

    /// Every place that names the variable at an offset, in all environments.
    pub fn references(&self, file: &Utf8Path, offset: usize) -> Vec<Origin> {
        rename::references(&self.workspace, file, offset)
    }

    /// The edits that rename the variable at an offset, or why it cannot be renamed.
    pub fn rename(&self, file: &Utf8Path, offset: usize, new_name: &str) -> Result<Vec<Edit>> {
        rename::edits(&self.workspace, file, offset, new_name)
    }
}
