//! kubeadm's patches directory: strategic, merge and JSON patches, chosen by file name.

mod directory;
mod json;
mod merge;
mod reencode;
mod strategic;

use std::fmt;
use std::sync::Arc;

use camino::Utf8Path;

use super::catalog::Catalog;
use super::schema::Type;
use super::store::Store;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result, Severity};
use crate::source::{Files, Origin, Role};
use crate::yaml::Node;

/// A kind of document that patches apply to.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub name: &'static str,
    /// The catalogue that has the document's fields, and the record there.
    catalog: &'static str,
    record: &'static str,
}

/// kubeadm's targets, and two for the configurations that kubeadm cannot patch.
pub(crate) const TARGETS: [Target; 8] = [
    Target { name: "etcd", catalog: "kubeadm", record: "Pod" },
    Target { name: "kube-apiserver", catalog: "kubeadm", record: "Pod" },
    Target { name: "kube-controller-manager", catalog: "kubeadm", record: "Pod" },
    Target { name: "kube-scheduler", catalog: "kubeadm", record: "Pod" },
    Target { name: "corednsdeployment", catalog: "kubeadm", record: "Deployment" },
    Target { name: "kubeletconfiguration", catalog: "kubelet", record: "KubeletConfiguration" },
    Target { name: "kubeproxyconfiguration", catalog: "kube-proxy", record: "KubeProxyConfiguration" },
    Target {
        name: "kubeschedulerconfiguration",
        catalog: "kube-scheduler",
        record: "KubeSchedulerConfiguration",
    },
];

impl Target {
    fn named(name: &str) -> Result<&'static Self> {
        TARGETS.iter().find(|target| target.name == name).ok_or_else(|| {
            Diagnostic::new(Rule::Patch, format!("`{name}` is not a patch target"))
                .suggest(name, TARGETS.iter().map(|target| target.name))
        })
    }

    /// kubeadm decodes a patched API object and writes it again. It leaves a configuration as it is.
    fn is_object(&self) -> bool {
        self.catalog == "kubeadm"
    }
}

/// How a patch is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Strategic,
    Merge,
    Json,
}

impl Strategy {
    const ALL: [Self; 3] = [Self::Strategic, Self::Merge, Self::Json];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Strategic => "strategic",
            Self::Merge => "merge",
            Self::Json => "json",
        }
    }
}

/// One document of a patch file. It prints as a line for the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Applied {
    pub target: &'static str,
    pub strategy: Strategy,
    pub origin: Origin,
}

impl fmt::Display for Applied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "applied {} patch {} to {}", self.strategy.name(), self.origin, self.target)
    }
}

/// The patches of a directory, in the order in which they apply.
#[derive(Default)]
pub(crate) struct Patches {
    patches: Vec<(Applied, Node)>,
    store: Store,
}

impl Patches {
    /// Reads every file below `dir`. One that cannot be a patch is reported and left out.
    pub(crate) fn load(files: &Files, dir: &Utf8Path, findings: &Findings) -> Self {
        Self { patches: directory::read(files, dir, findings), store: Store::new(files, None) }
    }

    /// Each target that has a patch, with the place of its first.
    pub(crate) fn targets(&self) -> Vec<(&'static str, &Origin)> {
        let first = |target: &Target| self.patches.iter().find(|(patch, _)| patch.target == target.name);
        TARGETS.iter().filter_map(first).map(|(patch, _)| (patch.target, &patch.origin)).collect()
    }

    /// The patched document, in which whatever a patch wrote has its origin in that patch.
    pub(crate) fn apply(&self, target: &str, mut document: Node) -> Result<(Node, Vec<Applied>)> {
        let target = Target::named(target)?;
        let (applied, bodies): (Vec<_>, Vec<_>) =
            self.patches.iter().filter(|(patch, _)| patch.target == target.name).cloned().unzip();
        if applied.is_empty() {
            return Ok((document, applied));
        }
        // No list of a configuration has a merge key, so its fields need not be known.
        let catalog = if target.is_object() { self.catalog(target)? } else { Arc::default() };
        let root = Type::Record(target.record.to_owned());
        let mut copied = json::Copied::default();
        for (patch, body) in applied.iter().zip(&bodies) {
            match patch.strategy {
                Strategy::Strategic => strategic::apply(&mut document, body, &catalog.types, &root)?,
                Strategy::Merge => merge::apply(&mut document, body),
                Strategy::Json => json::apply(&mut document, body, &mut copied)?,
            }
        }
        if target.is_object() {
            let problems = catalog.types.check(target.record, &document);
            if let Some(problem) = problems.into_iter().find(|problem| !problem.is(Rule::UnknownField)) {
                return Err(problem);
            }
            reencode::value(&mut document, &root, &catalog.types);
        }
        Ok((document, applied))
    }

    /// Warnings for what patches wrote into a document that the newest Kubernetes known here would not read.
    pub(crate) fn doubts(&self, target: &str, patched: &Node) -> Result<Vec<Diagnostic>> {
        let target = Target::named(target)?;
        let mut doubts = self.catalog(target)?.types.check(target.record, patched);
        doubts.retain(|doubt| doubt.origin.role() == Some(Role::Patch));
        doubts.iter_mut().for_each(|doubt| doubt.severity = Severity::Warning);
        Ok(doubts)
    }

    fn catalog(&self, target: &Target) -> Result<Arc<Catalog>> {
        Ok(self.store.newest(target.catalog)?.unwrap_or_default())
    }
}

fn problem(message: impl Into<String>, origin: &Origin) -> Diagnostic {
    Diagnostic::new(Rule::Patch, message).at(origin)
}
