//! Which jobs each group runs, addons included, and the properties that each is given.

use std::sync::Arc;

use foldhash::HashMap;

use crate::bosh::manifest::{AddonTarget, InstanceGroup, JobEntry, Manifest, RuntimeConfig};
use crate::bosh::release::{Engine, Job, Releases};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::yaml::Node;

/// A job on an instance group, whether or not its release is at hand.
#[derive(Clone)]
pub(crate) struct GroupJob {
    /// The position of its group in the manifest.
    pub group: usize,
    pub entry: JobEntry,
    /// `None` if its release was not given or the job could not be read.
    pub spec: Option<Arc<Job>>,
    /// The properties that the manifest gives it.
    pub given: Node,
    pub from_addon: bool,
}

impl GroupJob {
    /// Whether it uses what only jobsmith renders, so that no director can deploy it.
    pub(super) fn is_native(&self) -> bool {
        self.spec.as_ref().is_some_and(|spec| {
            spec.process.is_some() || spec.templates.iter().any(|template| template.engine == Engine::Jinja)
        })
    }
}

pub(super) struct GroupJobs {
    /// In the order that the director meets them: group by group, then addon by addon.
    pub jobs: Vec<GroupJob>,
    /// The properties of the addons that apply to no group.
    pub unused_properties: Vec<Node>,
}

pub(super) fn collect(
    manifest: &Manifest,
    runtime: &[RuntimeConfig],
    releases: &Releases,
    findings: &Findings,
) -> GroupJobs {
    let mut collector = Collector {
        manifest,
        releases,
        findings,
        by_name: vec![HashMap::default(); manifest.groups.len()],
        jobs: Vec::new(),
    };
    for (position, group) in manifest.groups.iter().enumerate() {
        let shared = shared_properties(manifest, group);
        for entry in &group.jobs {
            collector.add(position, entry, &shared, false);
        }
    }
    let mut unused_properties = Vec::new();
    for addon in manifest.addons.iter().chain(runtime.iter().flat_map(|config| &config.addons)) {
        let applies = |&position: &usize| {
            let (group, jobs) = (&manifest.groups[position], &collector.by_name[position]);
            let stemcell = manifest.stemcell_of(group);
            addon.applies(&AddonTarget { deployment: &manifest.name, group, stemcell, jobs })
        };
        let eligible: Vec<usize> = (0..manifest.groups.len()).filter(applies).collect();
        if eligible.is_empty() {
            unused_properties.push(addon.properties.clone());
            unused_properties.extend(addon.jobs.iter().filter_map(|entry| entry.properties.clone()));
        }
        for entry in &addon.jobs {
            for &group in &eligible {
                collector.add(group, entry, &addon.properties, true);
            }
        }
    }
    GroupJobs { jobs: collector.jobs, unused_properties }
}

/// What a group's jobs get if they have no `properties` of their own.
fn shared_properties(manifest: &Manifest, group: &InstanceGroup) -> Node {
    if group.is_cloud_provider {
        group.properties.clone()
    } else if group.properties.is_null() {
        manifest.properties.clone()
    } else {
        manifest.properties.merged(&group.properties)
    }
}

struct Collector<'a> {
    manifest: &'a Manifest,
    releases: &'a Releases,
    findings: &'a Findings,
    /// For each group, its jobs so far.
    by_name: Vec<HashMap<&'a str, &'a JobEntry>>,
    jobs: Vec<GroupJob>,
}

impl<'a> Collector<'a> {
    fn add(&mut self, group: usize, entry: &'a JobEntry, shared: &Node, from_addon: bool) {
        if let Some(first) = self.by_name[group].get(entry.name.as_str()) {
            let group = &self.manifest.groups[group].name;
            let message = format!("the job `{}` is on the instance group `{group}` twice", entry.name);
            let error = Diagnostic::new(Rule::DuplicateName, message).at(&entry.name.origin);
            self.findings.push(error.note_at("first here", &first.name.origin));
            return;
        }
        self.by_name[group].insert(&entry.name, entry);
        let release = self.releases.get(&entry.release);
        self.jobs.push(GroupJob {
            group,
            entry: entry.clone(),
            spec: release.and_then(|release| release.job(&entry.name, self.findings)),
            given: entry.properties.as_ref().unwrap_or(shared).clone(),
            from_addon,
        });
    }
}
