//! `ops`: prints an [`OpsFile`], from two manifests or from new values for a job's properties.

mod set;
mod value;

use camino::Utf8Path;
use serde::{Serialize, Serializer};

use crate::bosh::ops::{self, Draft};
use crate::diagnostic::{Diagnostic, Outcome, Result, Staged};
use crate::source::{Files, Role};
use crate::workspace::{Inputs, Run, Workspace};
use crate::yaml::{self, Node};

/// Operations that jobsmith wrote. Placeholders in them are never filled in.
#[derive(Clone, Debug)]
pub struct OpsFile(Vec<Draft>);

impl OpsFile {
    /// The operations that turn the YAML file `old` into `new`. Either may be `-`, for standard input.
    pub fn between(old: &Utf8Path, new: &Utf8Path) -> Outcome<Self> {
        let workspace = Workspace::new();
        let run = Run::new(&workspace, &());
        let drafts = Staged::run(|findings| {
            let [old, new] = [old, new].map(|path| findings.ok(load(&run.files, path)));
            Some(Self(ops::between(&old?, &new?)))
        });
        run.finish(drafts)
    }

    /// The operations that give the job `GROUP/JOB` these properties, each a dotted name and its value as
    /// typed. They apply after the ops files of `inputs`, and the job's spec must declare each name.
    pub fn setting(job: &str, properties: &[(String, String)], inputs: &Inputs) -> Outcome<Self> {
        let workspace = Workspace::new();
        let run = Run::new(&workspace, &());
        let drafts = Staged::run(|findings| set::drafts(job, properties, inputs, &run, findings).map(Self));
        run.finish(drafts)
    }

    /// The file's YAML.
    pub fn text(&self) -> String {
        Draft::write_all(&self.0)
    }
}

/// An empty file is what a failed command leaves, and would give one operation that replaces everything.
fn load(files: &Files, path: &Utf8Path) -> Result<Node> {
    let document = yaml::load(files, path, Role::Manifest)?;
    if document.is_null() {
        return Err(Diagnostic::io("compare", files.name(path), &"it is empty"));
    }
    Ok(document)
}

impl Serialize for OpsFile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Node::list(self.0.iter().map(Draft::to_node)).serialize(serializer)
    }
}
