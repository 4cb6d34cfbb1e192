//! What an operator has to do on a host of native jobs, where no agent does it.

use super::files::ChangedJobs;
use super::model::Host;
use super::pairs::Planned;
use crate::bosh::plan::PlannedJob;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::InstanceJobs;

/// The work for a host that stays or is new. `rendered` are its new jobs, and `gone` the names of those
/// that it no longer has, in their old order.
pub(super) fn kept(
    deployment: &Deployment,
    planned: Planned,
    rendered: &InstanceJobs,
    changed: &ChangedJobs,
    gone: Vec<String>,
) -> Host {
    let name = |job: &PlannedJob| job.spec.name.value.clone();
    let is_changed = |job: &PlannedJob| changed.contains_key(job.spec.name.as_str());
    let copy: Vec<String> = planned.group.jobs.iter().filter(|job| is_changed(job)).map(name).collect();
    // A job also needs a restart if it names a file of another job that changed.
    let mut paths = Vec::new();
    for (job, files) in changed {
        paths.extend(files.iter().map(|file| format!("/jobs/{job}/{file}")));
    }
    let mut restart = Vec::new();
    for &(job, position) in rendered.iter().filter(|(job, _)| runs(job.task.job)) {
        let names = |path: &String| {
            job.files(position).any(|file| memchr::memmem::find(file.bytes, path.as_bytes()).is_some())
        };
        if is_changed(job.task.job) || paths.iter().any(names) {
            restart.push(name(job.task.job));
        }
    }
    let address = planned.address(deployment).map(|address| address.to_string());
    Host { address, copy, stop: gone.into_iter().rev().collect(), restart }
}

/// The work for a host that leaves the deployment. `gone` are its jobs, in their old order.
pub(super) fn deleted(address: Option<String>, gone: Vec<String>) -> Host {
    Host { address, copy: Vec::new(), stop: gone.into_iter().rev().collect(), restart: Vec::new() }
}

/// Whether the job has a process, and not only files.
pub(super) fn runs(job: &PlannedJob) -> bool {
    let mut monit = job.spec.templates.iter().filter(|template| template.destination == "monit");
    job.spec.process.is_some() || monit.any(|template| !template.bytes.trim_ascii().is_empty())
}
