//! The version of a job's program, which `process.version` says where to find.
//!
//! A job takes it from a property of its own, or else from the same property of a link. That lets one
//! job of a deployment hold the version for all the others.

use super::flags::problem;
use super::operator::Operator;
use crate::diagnostic::Result;
use crate::kubernetes::Version;
use crate::source::Name;
use crate::yaml::{Fields, Node};

/// The property of a spec that has no `process.version`.
const KUBERNETES_VERSION: &str = "kubernetes-version";

/// A version as the operator or the spec gave it.
pub(super) struct GivenVersion {
    /// The text without a leading `v`, and where it was written.
    pub written: Name,
    pub minor: Version,
    /// False for a program that has version numbers of its own, such as etcd.
    pub of_kubernetes: bool,
}

/// Returns `None` if the job has no version, or one that cannot be read.
pub(super) fn version(section: Option<&Node>, operator: &Operator) -> Option<GivenVersion> {
    let Operator { job, findings } = *operator;
    let (mut from, mut link) = (None, None);
    if let Some(section) = section {
        let fields = Fields::of(section, "`process.version`", findings)?;
        (from, link) = (fields.text("from"), fields.text("link"));
        fields.deny_unknown();
    }
    let property = from.as_ref().map_or(KUBERNETES_VERSION, |from| from.as_str());
    let mut value = match &from {
        Some(from) => operator.declared(from),
        None => job.properties.get(property).cloned().unwrap_or_default(),
    };
    if value.is_null() {
        let link = link?;
        let (_, link) = job.links.iter().find(|(name, _)| *name == link.value)?;
        value = link.data.get("properties")?.dig(property).filter(|value| !value.is_null())?.clone();
    }
    let text = value.text().unwrap_or_default();
    let written =
        Name { value: text.strip_prefix('v').unwrap_or(text).to_owned(), origin: value.origin.clone() };
    let minor = findings.ok(minor_version(&written, &format!("`{property}`")))?;
    Some(GivenVersion { written, minor, of_kubernetes: property == KUBERNETES_VERSION })
}

pub(super) fn minor_version(text: &Name, what: &str) -> Result<Version> {
    text.parse().map_err(|_| problem(format!("{what} must be a version such as \"1.34\""), &text.origin))
}
