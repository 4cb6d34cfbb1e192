//! `patch`: applies a kubeadm patches directory to one document.

use camino::Utf8PathBuf;

use crate::diagnostic::{Diagnostic, Findings, Outcome, Staged};
use crate::kubernetes::patches::{Applied, Patches, TARGETS, check_pod};
use crate::source::{Files, Origin, Role};
use crate::yaml::{self, Node};

/// Applies a kubeadm patches directory to one document.
#[derive(Clone, Debug)]
pub struct Patch {
    /// A static Pod or a component's configuration, in YAML or JSON.
    pub file: Utf8PathBuf,
    /// What the document is: one of [`Patch::targets`].
    pub target: String,
    /// The directory of patches.
    pub patches: Utf8PathBuf,
}

/// A patched document.
pub struct Patched(Node);

impl Patch {
    /// The kinds of document that patches apply to.
    pub fn targets() -> impl Iterator<Item = &'static str> {
        TARGETS.iter().map(|target| target.name)
    }

    /// The outcome's notes say which patches were applied.
    pub fn run(&self) -> Outcome<Patched> {
        let mut notes = Vec::new();
        let staged = Staged::run(|findings| self.apply(findings, &mut notes));
        Outcome { notes, ..Outcome::new(staged.value, staged.diagnostics) }
    }

    fn apply(&self, findings: &Findings, notes: &mut Vec<String>) -> Option<Patched> {
        let files = Files::default();
        let document = findings.ok(yaml::load(&files, &self.file, Role::Other))?;
        if document.as_map().is_none() {
            findings.push(document.mismatch(self.file.as_str(), "a map"));
            return None;
        }
        let patches = Patches::load(&files, &self.patches, findings);
        if findings.errors() > 0 {
            return None;
        }
        let (patched, applied) = findings.ok(patches.apply(&self.target, document))?;
        notes.extend(applied.iter().map(ToString::to_string));
        if applied.is_empty() {
            notes.push(format!("{} has no patch for {}", self.patches, self.target));
        }
        findings.extend(findings.ok(patches.field_warnings(&self.target, &patched))?);
        if applied.iter().any(Applied::is_for_pod) {
            // The document may be only part of a Pod, so only what the patches wrote is held against it.
            let problems =
                Staged::run(|own| check_pod(&patched, &Origin::default(), own)).diagnostics.into_iter();
            let in_patches = problems.filter(|problem| problem.origin.role() == Some(Role::Patch));
            findings.extend(in_patches.map(Diagnostic::into_warning));
        }
        Some(Patched(patched))
    }
}

impl Patched {
    /// The document as YAML.
    pub fn yaml(&self) -> String {
        yaml::write(&self.0)
    }

    /// The document as JSON.
    pub fn json(&self) -> serde_json::Value {
        self.0.to_json()
    }
}
