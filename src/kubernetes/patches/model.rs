//! What a patch is for, its [`Target`], and how it is read, its [`Strategy`].

use std::fmt;

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::Origin;

/// A kind of document that patches apply to.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub name: &'static str,
    /// The catalogue that has the document's fields, and the record there.
    pub(super) catalog: &'static str,
    pub(super) record: &'static str,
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
    pub(super) fn named(name: &str) -> Result<&'static Self> {
        TARGETS.iter().find(|target| target.name == name).ok_or_else(|| {
            Diagnostic::new(Rule::Patch, format!("`{name}` is not a patch target"))
                .suggest(name, TARGETS.iter().map(|target| target.name))
        })
    }

    /// kubeadm decodes a patched API object and writes it again. It leaves a configuration as it is.
    pub(super) fn is_object(&self) -> bool {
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
    pub(super) const ALL: [Self; 3] = [Self::Strategic, Self::Merge, Self::Json];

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

impl Applied {
    /// Whether its target is a static Pod.
    pub(crate) fn is_for_pod(&self) -> bool {
        Target::named(self.target).is_ok_and(|target| target.record == "Pod")
    }
}

impl fmt::Display for Applied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "applied {} patch {} to {}", self.strategy.name(), self.origin, self.target)
    }
}

/// The error that a patch cannot be applied.
pub(super) fn problem(message: impl Into<String>, origin: &Origin) -> Diagnostic {
    Diagnostic::new(Rule::Patch, message).at(origin)
}
