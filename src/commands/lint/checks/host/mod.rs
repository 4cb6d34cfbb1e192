//! Whether the files of one instance fit together.
//!
//! A [`Host`] is all the rendered jobs of one instance. Instances whose monit and bpm files are the same are
//! checked once.

mod bpm;
mod paths;
mod services;
mod store;

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::rendered::Text;
use crate::bosh::manifest::{Deployer, InstanceGroup};
use crate::bosh::plan::Group;
use crate::diagnostic::Findings;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::{InstanceJobs, RenderedJob, by_instance};

const BPM_CONFIG: &str = "config/bpm.yml";

struct Host<'a> {
    deployment: &'a Deployment,
    entry: &'a InstanceGroup,
    group: &'a Group,
    files: Vec<Text<'a>>,
    /// Its jobs whose release is not at hand.
    unknown_jobs: HashSet<&'a str>,
    /// Whether every job that it has is known, and has its monit files.
    knows_every_service: bool,
    /// The jobs that it has been reported to lack, each with whether that was an error.
    absent_jobs: RefCell<HashSet<(String, bool)>>,
}

pub(super) fn check(deployment: &Deployment, jobs: &[RenderedJob], findings: &Findings) {
    let entries: HashMap<&str, &InstanceGroup> =
        deployment.manifest.groups.iter().map(|entry| (entry.name.as_str(), entry)).collect();
    let mut seen = HashSet::default();
    let mut instances = Vec::new();
    for ((group, _), jobs) in by_instance(jobs) {
        let files = jobs.iter().flat_map(|(job, position)| job.files(*position));
        let deciding = files.filter(|file| is_monit(file.path) || file.path == BPM_CONFIG);
        if let Some(entry) = entries.get(group).filter(|entry| !entry.is_cloud_provider)
            && seen.insert((group, deciding.map(|file| file.bytes.as_ptr()).collect::<Vec<_>>()))
        {
            instances.push((*entry, jobs));
        }
    }
    instances.par_iter().for_each(|(entry, jobs)| {
        let host = Host::new(deployment, entry, jobs);
        paths::check_values(&host, findings);
        // Native jobs are run without monit, bpm or a BOSH agent.
        if deployment.plan.deployer != Deployer::Neither {
            let configs = bpm::check(&host, findings);
            services::check(&host, &configs, findings);
            paths::check_scripts(&host, findings);
            store::check(&host, &configs, findings);
        }
    });
}

impl<'a> Host<'a> {
    fn new(deployment: &'a Deployment, entry: &'a InstanceGroup, jobs: &InstanceJobs<'a>) -> Self {
        let group = jobs[0].0.task.group;
        let mut files = Vec::new();
        let mut has_failed_monit = false;
        for &(job, position) in jobs {
            files.extend(job.files(position).filter_map(|file| Text::of(job.task.job, &file)));
            has_failed_monit |= job.attempts(position).any(|(path, bytes)| is_monit(path) && bytes.is_none());
        }
        let unknown = group.listed.iter().filter(|job| job.spec.is_none());
        let unknown_jobs: HashSet<&str> = unknown.map(|job| job.entry.name.as_str()).collect();
        let knows_every_service =
            unknown_jobs.is_empty() && jobs.len() == group.jobs.len() && !has_failed_monit;
        Self {
            deployment,
            entry,
            group,
            files,
            unknown_jobs,
            knows_every_service,
            absent_jobs: RefCell::default(),
        }
    }

    /// Whether a runtime config that was not given could add to this instance.
    fn may_have_more_jobs(&self) -> bool {
        self.deployment.plan.deployer == Deployer::Director
            && self.deployment.documents.filled.runtime.is_empty()
    }
}

/// The agent gives monit a job's `monit`, and each `*.monit` at the top of its directory.
fn is_monit(path: &str) -> bool {
    path == "monit" || (path.ends_with(".monit") && !path.contains('/'))
}

/// For a finding that rests on a job's absence, where [`Host::may_have_more_jobs`].
const PASS_RUNTIME_CONFIG: &str = "if a runtime config adds it, pass that with --runtime-config";
