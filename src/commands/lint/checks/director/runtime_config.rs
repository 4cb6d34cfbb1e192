//! Runtime configs, and how their releases fit with the manifest's.
//!
//! A director reads each runtime config by itself, so a job's release must be listed in the job's own file.

use super::keys::{fields, only_once, refuse_empty};
use super::manifest;
use crate::commands::lint::checks::nodes::{is_placed, items, text};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;
use crate::yaml::ruby::as_director_reads;

pub(super) fn check(deployment: &Deployment, findings: &Findings) {
    let filled = &deployment.documents.filled;
    only_once(&filled.runtime, "tags", Rule::RuntimeConfig, findings);
    // The releases that the deployment has so far. A runtime config adds those of its addons that apply.
    let mut deployed: Vec<&Node> = items(&filled.manifest, "releases").iter().collect();
    for config in &filled.runtime {
        let Some(top) = fields(config, "a runtime config", findings) else { continue };
        refuse_empty(config, &["releases", "addons", "variables", "tags"], findings);
        top.map("tags");
        manifest::check_addons(config, findings);
        for release in items(config, "releases") {
            manifest::check_release(release, findings);
            let is_deployed = is_deployed(release, config, deployment);
            check_version(release, &deployed, is_deployed, findings);
            if is_deployed {
                deployed.push(release);
            }
        }
    }
    let documents: Vec<&Node> = [&filled.manifest].into_iter().chain(&filled.runtime).collect();
    for document in &documents {
        check_releases_are_listed(document, &documents, findings);
    }
}

/// Whether an addon of `config` puts a job of `release` on some instance group.
fn is_deployed(release: &Node, config: &Node, deployment: &Deployment) -> bool {
    let jobs = items(config, "addons").iter().flat_map(|addon| items(addon, "jobs"));
    jobs.filter(|job| text(job, "release") == text(release, "name")).any(|job| is_placed(deployment, job))
}

fn check_version(release: &Node, deployed: &[&Node], is_deployed: bool, findings: &Findings) {
    let (Some(name), Some(version)) = (text(release, "name"), release.get("version")) else { return };
    if is_latest(version) {
        let message = format!("a runtime config must give the exact version of the release `{name}`");
        findings.push(Diagnostic::new(Rule::RuntimeConfig, message).at(&version.origin));
        return;
    }
    let other = deployed.iter().find(|other| text(other, "name") == Some(name));
    if is_deployed
        && let Some(other) = other.and_then(|other| other.get("version"))
        && !is_latest(other)
        && other.as_str() != Some("create")
        && as_director_reads(other).text() != as_director_reads(version).text()
    {
        let message = format!("the deployment already has another version of the release `{name}`");
        let error = Diagnostic::new(Rule::RuntimeConfig, message).at(&version.origin);
        findings.push(error.note_at("the other version", &other.origin).help("use one version in both"));
    }
}

fn is_latest(version: &Node) -> bool {
    let before = version.as_str().and_then(|version| version.strip_suffix("latest"));
    before.is_some_and(|before| before.is_empty() || before.ends_with(['.', '_']))
}

/// A release that no document lists is reported when the manifest is read.
fn check_releases_are_listed(document: &Node, all: &[&Node], findings: &Findings) {
    fn listed<'a>(document: &'a Node, name: &str) -> Option<&'a Node> {
        items(document, "releases").iter().find(|release| text(release, "name") == Some(name))
    }
    let owners = items(document, "instance_groups").iter().chain(items(document, "addons"));
    for release in owners.flat_map(|owner| items(owner, "jobs")).filter_map(|job| job.get("release")) {
        if let Some(name) = release.text()
            && listed(document, name).is_none()
            && let Some(elsewhere) = all.iter().find_map(|other| listed(other, name))
        {
            let message = format!("the release `{name}` must be under `releases` in the file that uses it");
            let error = Diagnostic::new(Rule::UnknownReference, message).at(&release.origin);
            findings.push(error.note_at("a director does not count this entry", &elsewhere.origin));
        }
    }
}
