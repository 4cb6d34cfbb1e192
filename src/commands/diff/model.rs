//! The result of a comparison: the deploy plan, and the files that differ.
//!
//! No text in it holds a secret, unless the inputs ask for secrets to be shown.

use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// What the current inputs change. An instance is named `group/index`.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// Each instance that a deploy would touch, in the order of the manifest's groups.
    pub plan: Vec<Step>,
    /// The errands that a deploy leaves alone and whose next run differs.
    pub errands: Vec<Errand>,
    /// The deployment's name, if it changes. A director then makes a second deployment.
    pub renamed: Option<Renamed>,
    /// The releases that come, go or change version.
    pub releases: Vec<ReleaseChange>,
    /// The variables that come, go or are generated again.
    pub variables: VariableChanges,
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
    /// What only a director knows and was taken to be unchanged, such as what `latest` stands for.
    pub assumptions: Vec<String>,
}

/// What a deploy does to one instance.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// An instance that stays goes by its new name.
    pub instance: String,
    /// What happens to its VM.
    pub action: Action,
    /// What happens to its persistent disks. Of several things, the gravest.
    pub disk: Option<DiskAction>,
    /// Why, with the gravest first.
    #[serde(flatten, serialize_with = "serialize_reasons")]
    pub reasons: Vec<Reason>,
    /// False if the action rests on something that could not be compared.
    pub certain: bool,
    /// Whether the instance is an errand's.
    pub errand: bool,
    /// Its old name, if that differs.
    pub was: Option<String>,
    /// For native jobs, what the operator has to do.
    #[serde(flatten)]
    pub host: Option<Host>,
}

/// What happens to an instance's VM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// The instance and its VM are deleted.
    Delete,
    /// It gets its first VM.
    Create,
    /// Its VM is replaced. Its id, index and disks stay.
    Recreate,
    /// Its VM stays.
    Update,
}

/// What happens to a persistent disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DiskAction {
    /// Its data leaves the instance.
    Orphan,
    /// Its data is copied to a new disk.
    Migrate,
    /// An empty disk is made.
    Create,
}

/// One cause of a step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reason {
    /// Such as `stemcell 1.379 -> 1.621`.
    pub text: Arc<str>,
    /// The `file:line` that caused it, if one did.
    pub location: Option<Arc<str>>,
    /// What this reason alone would do to the VM.
    pub action: Action,
    /// What it does to a disk.
    pub disk: Option<DiskAction>,
    /// False if it may turn out to change nothing.
    pub certain: bool,
}

/// A host of native jobs.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Host {
    /// Its address, if it has one that is known.
    pub address: Option<String>,
    /// The jobs whose directories have to be copied to it.
    pub copy: Vec<String>,
    /// The jobs that are gone and have to be stopped, in order.
    pub stop: Vec<String>,
    /// The jobs to start or restart, in order.
    pub restart: Vec<String>,
}

/// An errand's group, which has no VM for a deploy to change.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Errand {
    /// The group's name.
    pub group: String,
    /// How its next run differs.
    #[serde(flatten, serialize_with = "serialize_reasons")]
    pub reasons: Vec<Reason>,
}

/// A deployment's old and new name.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Renamed {
    /// The name of the deployment that goes on running.
    pub old: String,
    /// The name of the one that is made.
    pub new: String,
}

/// A release's version on each side.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ReleaseChange {
    /// The release's name.
    pub name: String,
    /// `None` if the release is new.
    pub old: Option<String>,
    /// `None` if the release is gone.
    pub new: Option<String>,
}

/// The names of changed entries under `variables:`.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct VariableChanges {
    /// Those that are new.
    pub added: Vec<String>,
    /// Those that are gone.
    pub removed: Vec<String>,
    /// Those that get a new value, because their `update_mode` or `converge_variables` says so.
    pub regenerated: Vec<String>,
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
    /// Unified hunks for the first instance. `None` if the instances come or go whole, or as `note` says.
    pub diff: Option<String>,
    /// Why there is no diff to show, or what the diff leaves out.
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

/// A property that the manifest sets and that the job's new spec no longer declares.
#[derive(Debug, Serialize)]
pub struct RemovedProperty {
    /// The instance group that sets it.
    pub group: String,
    /// The job's name.
    pub job: String,
    /// The property's dotted name.
    pub property: String,
    /// The file that sets it.
    pub file: String,
    /// The line there, counted from 1.
    pub line: usize,
}

/// A default that changed, of a property that the manifest does not set.
#[derive(Debug, Serialize)]
pub struct ChangedDefault {
    /// The instance groups that rely on it.
    pub groups: Vec<String>,
    /// The job's name.
    pub job: String,
    /// The property's dotted name.
    pub property: String,
    /// The old default, in brief.
    pub old: String,
    /// The new default, in brief.
    pub new: String,
}

impl Changes {
    /// Whether nothing was found that a deploy, or the next run of an errand, would do differently.
    pub fn is_empty(&self) -> bool {
        let VariableChanges { added, removed, regenerated } = &self.variables;
        let names = [&self.added, &self.removed, &self.changed, added, removed, regenerated];
        self.plan.is_empty()
            && self.errands.is_empty()
            && self.renamed.is_none()
            && self.releases.is_empty()
            && names.iter().all(|names| names.is_empty())
    }
}

impl Action {
    /// The word for it in the plan.
    pub fn name(self) -> &'static str {
        match self {
            Self::Delete => "delete",
            Self::Create => "create",
            Self::Recreate => "recreate",
            Self::Update => "update",
        }
    }
}

/// Writes `reasons` as a list of texts, and `locations` as a list beside it.
fn serialize_reasons<S: Serializer>(reasons: &[Reason], serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(2))?;
    map.serialize_entry("reasons", &Vec::from_iter(reasons.iter().map(|reason| &reason.text)))?;
    map.serialize_entry("locations", &Vec::from_iter(reasons.iter().map(|reason| &reason.location)))?;
    map.end()
}
