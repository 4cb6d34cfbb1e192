//! Which jobs each group runs, addons included, and the properties that each is given.

use std::sync::Arc;

use foldhash::HashMap;

use super::properties;
use crate::bosh::manifest::{JobEntry, Manifest, RuntimeConfig};
use crate::bosh::release::{Job, Releases};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::yaml::Node;

pub(super) struct Member<'a> {
    /// The position of its group in the manifest.
    pub group: usize,
    pub entry: &'a JobEntry,
    /// Nothing if its release was not given or the job could not be read.
    pub spec: Option<Arc<Job>>,
    pub given: Node,
    pub from_addon: bool,
}

/// In the order that the director meets them: group by group, then addon by addon.
pub(super) fn members<'a>(
    manifest: &'a Manifest,
    runtime: &'a [RuntimeConfig],
    releases: &Releases,
    findings: &Findings,
) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    let mut jobs = vec![HashMap::default(); manifest.groups.len()];
    let mut add = |jobs: &mut HashMap<&'a str, &'a JobEntry>,
                   group: usize,
                   entry: &'a JobEntry,
                   shared: &Node,
                   from_addon| {
        if let Some(first) = jobs.get(entry.name.as_str()) {
            let message = format!(
                "the job `{}` is on the instance group `{}` twice",
                entry.name, manifest.groups[group].name
            );
            return findings.push(
                Diagnostic::new(Rule::DuplicateName, message)
                    .at(&entry.name.origin)
                    .note_at("first here", &first.name.origin),
            );
        }
        jobs.insert(&entry.name, entry);
        let spec = releases.get(&entry.release).and_then(|release| release.job(&entry.name, findings));
        members.push(Member {
            group,
            entry,
            spec,
            given: entry.properties.as_ref().unwrap_or(shared).clone(),
            from_addon,
        });
    };
    for (position, group) in manifest.groups.iter().enumerate() {
        let shared = if group.properties.is_null() {
            manifest.properties.clone()
        } else {
            properties::merged(&manifest.properties, &group.properties)
        };
        group.jobs.iter().for_each(|entry| add(&mut jobs[position], position, entry, &shared, false));
    }
    for addon in manifest.addons.iter().chain(runtime.iter().flat_map(|config| &config.addons)) {
        let eligible: Vec<usize> = (0..jobs.len())
            .filter(|&group| addon.applies(manifest, &manifest.groups[group], &jobs[group]))
            .collect();
        for entry in &addon.jobs {
            eligible.iter().for_each(|&group| add(&mut jobs[group], group, entry, &addon.properties, true));
        }
    }
    members
}
