//! The result of a comparison. No text in it holds a secret, unless the inputs ask for them.

use serde::Serialize;

/// What the current inputs change. An instance is named `group/index`.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// The instances that are new.
    pub added: Vec<String>,
    /// The instances that are gone.
    pub removed: Vec<String>,
    /// The other instances with a file that differs.
    pub changed: Vec<String>,
    /// Every file that differs, those of added and removed instances too.
    pub changes: Vec<Change>,
    /// The properties that the manifest sets and a job no longer declares.
    pub removed_properties: Vec<RemovedProperty>,
    /// The defaults that changed, of properties that the manifest does not set.
    pub changed_defaults: Vec<ChangedDefault>,
    /// What was not compared, and why.
    pub skipped: Vec<String>,
}

/// One file of one job, on the instances where it changes alike.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The job's name.
    pub job: String,
    /// Below the job's directory.
    pub path: String,
    /// What becomes of the file.
    pub status: Status,
    /// Each as `group/index`.
    pub instances: Vec<String>,
    /// Unified hunks for the first instance. Nothing if the instances come or go whole, or as `note` says.
    pub diff: Option<String>,
    /// Why there is no diff to show.
    pub note: Option<&'static str>,
}

/// What becomes of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is new.
    Added,
    /// It is gone.
    Removed,
    /// Its bytes differ.
    Changed,
}

#[derive(Debug, Serialize)]
pub struct RemovedProperty {
    pub group: String,
    pub job: String,
    pub property: String,
    pub file: String,
    pub line: usize,
}

#[derive(Debug, Serialize)]
pub struct ChangedDefault {
    pub groups: Vec<String>,
    pub job: String,
    pub property: String,
    pub old: String,
    pub new: String,
}

impl Changes {
    /// Whether every instance keeps its files as they are.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }
}
