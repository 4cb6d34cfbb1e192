//! Whether a job, or a package that it runs, differs between the releases of the two sides.
//!
//! A director goes by fingerprints, and not by a release's version. Those of packages are in a
//! release's manifest. A job is compared file by file too, since a directory can be edited.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::causes::{Cause, Sides};
use super::differences::are_identical;
use super::model::ReleaseChange;
use crate::bosh::release::{Job, ReleaseManifest, version};
use crate::source::Name;
use crate::workspace::deployment::Deployment;

/// The releases of both sides, by name.
pub(super) struct ReleasePairs<'a>(IndexMap<&'a str, ReleasePair<'a>>);

pub(super) struct ReleasePair<'a> {
    name: &'a str,
    /// The old side, then the new.
    sides: [ReleaseSide<'a>; 2],
}

#[derive(Default)]
struct ReleaseSide<'a> {
    pin: Option<&'a Name>,
    /// That of the release at hand, or else the pin. `None` if this side does not list the release.
    version: Option<&'a str>,
    manifest: Option<&'a ReleaseManifest>,
    /// The version of the release at hand, if that is not the one that this side pins.
    other_version: Option<&'a str>,
}

/// The fingerprints of a job, of its packages and of all that those depend on.
#[derive(PartialEq)]
struct Fingerprints<'a> {
    job: Option<&'a String>,
    packages: BTreeMap<&'a str, Option<&'a str>>,
}

/// Whether a director would find a job changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Same,
    Changed,
    Unknown,
}

impl<'a> ReleasePairs<'a> {
    /// `overridden` names the releases whose old version was given in place of the old side's pin.
    pub(super) fn new(sides: &Sides<'a>, overridden: &HashSet<&str>) -> Self {
        let mut pairs = IndexMap::new();
        for (side, deployment) in [(1, sides.new), (0, sides.old)] {
            let runtime = deployment.runtime.iter().flat_map(|config| &config.releases);
            for listed in deployment.manifest.releases.iter().chain(runtime) {
                let name = listed.name.as_str();
                let pair =
                    pairs.entry(name).or_insert_with(|| ReleasePair { name, sides: Default::default() });
                if pair.sides[side].version.is_none() {
                    let is_overridden = side == 0 && overridden.contains(name);
                    pair.sides[side] =
                        ReleaseSide::new(deployment, name, listed.version.as_ref(), is_overridden);
                }
            }
        }
        Self(pairs)
    }

    pub(super) fn get(&self, name: &str) -> Option<&ReleasePair<'a>> {
        self.0.get(name)
    }

    /// The releases that come, go or change version.
    pub(super) fn changes(&self) -> Vec<ReleaseChange> {
        let change = |pair: &ReleasePair| {
            let [old, new] = [0, 1].map(|side| pair.sides[side].version.map(str::to_owned));
            (old != new).then(|| ReleaseChange { name: pair.name.to_owned(), old, new })
        };
        self.0.values().filter_map(change).collect()
    }

    /// A line for each change of version that was compared with a release of some other version.
    pub(super) fn skipped(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for pair in self.0.values().filter(|pair| pair.changes_version()) {
            for side in &pair.sides {
                if let (Some(wanted), Some(actual)) = (side.version, side.other_version) {
                    let name = pair.name;
                    lines.push(format!(
                        "the release `{name}` {wanted} is missing, and {actual} stood in for it"
                    ));
                }
            }
        }
        lines
    }

    /// The releases whose version a director chooses, and that are not at hand as a built release.
    pub(super) fn unpinned(&self) -> Vec<&'a str> {
        let is_open = |side: &ReleaseSide| side.version.is_some_and(|version| !version::is_exact(version));
        self.0.values().filter(|pair| pair.sides.iter().all(is_open)).map(|pair| pair.name).collect()
    }
}

impl<'a> ReleaseSide<'a> {
    fn new(deployment: &'a Deployment, name: &str, pin: Option<&'a Name>, is_overridden: bool) -> Self {
        let release = deployment.releases.get(name);
        let pinned = pin.map_or("latest", |pin| pin.as_str());
        let actual = release.and_then(|release| release.version.as_deref());
        match actual {
            Some(actual) if !is_overridden && !version::satisfies(actual, pinned) => {
                Self { pin, version: Some(pinned), manifest: None, other_version: Some(actual) }
            }
            _ => {
                let manifest = release.and_then(|release| release.manifest());
                Self { pin, version: actual.or(Some(pinned)), manifest, other_version: None }
            }
        }
    }

    /// Returns `None` if the release's manifest is not at hand.
    fn fingerprints(&self, job: &'a Job) -> Option<Fingerprints<'a>> {
        let manifest = self.manifest?;
        let mut packages = BTreeMap::new();
        let mut pending: Vec<&str> = job.packages.iter().map(|name| name.as_str()).collect();
        while let Some(name) = pending.pop() {
            let package = manifest.packages.get(name);
            if packages.insert(name, package.map(|package| package.fingerprint.as_str())).is_none() {
                pending.extend(
                    package.into_iter().flat_map(|package| &package.dependencies).map(String::as_str),
                );
            }
        }
        Some(Fingerprints { job: manifest.jobs.get(job.name.as_str()), packages })
    }
}

impl ReleasePair<'_> {
    fn changes_version(&self) -> bool {
        self.sides[0].version != self.sides[1].version
    }

    /// Such as `routing 0.291.0 -> 0.316.0`, if the version changes.
    pub(super) fn version_change(&self) -> Option<Cause> {
        let [old, new] = &self.sides;
        let text = format!("{} {} -> {}", self.name, old.version?, new.version?);
        self.changes_version().then(|| Cause::at(text, &new.pin.cloned().unwrap_or_default().origin))
    }

    /// Judges a job whose own files are the same on both sides, or are not known.
    pub(super) fn judge(&self, old: Option<&Job>, new: Option<&Job>) -> Verdict {
        let [before, after] = [(0, old), (1, new)].map(|(side, job)| self.sides[side].fingerprints(job?));
        match (before, after) {
            (Some(before), Some(after)) if before == after => Verdict::Same,
            (Some(_), Some(_)) => Verdict::Changed,
            _ if self.changes_version() => Verdict::Unknown,
            _ => Verdict::Same,
        }
    }
}

/// The name of the first of a job's own files that differs.
pub(super) fn changed_file<'a>(old: &Arc<Job>, new: &'a Arc<Job>) -> Option<&'a str> {
    if Arc::ptr_eq(old, new) {
        return None;
    }
    let spec_text = |job: &Job| job.spec.origin.source().map(|source| source.text.clone());
    let has_same_schema = match (&old.schema, &new.schema) {
        (Some(old), Some(new)) => are_identical(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    if spec_text(old) != spec_text(new) || !has_same_schema || old.templates.len() != new.templates.len() {
        return Some(new.spec.origin.file());
    }
    let mut templates = old.templates.iter().zip(&new.templates);
    templates.find(|(old, new)| old.bytes != new.bytes).map(|(_, new)| new.source.name.as_str())
}
