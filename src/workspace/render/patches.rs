//! Applies kubeadm patches to the files that native jobs offer as targets.
//!
//! The first instance's file is kept as a [`Patched`] tree, in which what a patch wrote has its origin there.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::files::{Patched, RenderedJob};
use crate::bosh::plan::{Group, PlannedJob};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Subject, list};
use crate::engines::{RenderedFile, process};
use crate::kubernetes::patches::{Applied, Patches};
use crate::source::{Origin, Role, Source};
use crate::workspace::deployment::Deployment;
use crate::yaml::{self, Map, Node};

impl RenderedJob<'_> {
    /// Patches each distinct file once. A patch that fails takes the place of its file.
    pub(super) fn patch(&mut self, patches: &Patches) {
        let job = self.task.job;
        for (target, destination) in process::patch_targets(&job.spec) {
            if patches.targets().iter().all(|(name, _)| *name != target) {
                continue;
            }
            let position =
                job.spec.templates.iter().rposition(|template| template.destination == destination);
            let Some(position) = position else { continue };
            let (mut done, mut first) = (HashMap::default(), None);
            for file in self.results.iter_mut().filter_map(|results| results.get_mut(position)) {
                let Ok(RenderedFile { bytes, .. }) = file.clone() else { continue };
                let patch = |bytes: &Arc<[u8]>| {
                    let (document, applied) = patches.apply(&target, read(job, &destination, bytes)?)?;
                    let text = yaml::write(&document);
                    first.get_or_insert(Patched { destination: destination.clone(), applied, document });
                    Ok(RenderedFile::stable(text.into_bytes()))
                };
                file.clone_from(done.entry(bytes).or_insert_with_key(patch));
            }
            self.patched.extend(first);
        }
    }

    /// The job's static Pod if patches changed it, with the place of the last of them.
    pub(crate) fn patched_pod(&self) -> Option<(&Node, &Origin)> {
        self.patched.iter().find_map(|patched| {
            let last = patched.applied.last().filter(|last| last.is_for_pod())?;
            Some((&patched.document, &last.origin))
        })
    }

    /// A YAML file of the first instance. What a patch or the job's configuration property wrote has its
    /// origin there, and what the job wrote has none.
    pub(crate) fn document(&self, destination: &str) -> Option<Node> {
        match self.patched.iter().rfind(|patched| patched.destination == destination) {
            Some(patched) => Some(patched.document.clone()),
            None => {
                read(self.task.job, destination, self.files(0).find(|file| file.path == destination)?.bytes)
                    .ok()
            }
        }
    }
}

fn read(job: &PlannedJob, destination: &str, bytes: &[u8]) -> Result<Node> {
    // In the role of a vars file, no message quotes it.
    let source = Source::decode(&format!("{}/{destination}", job.spec.name), Role::VarsFile, bytes)?;
    let document = yaml::parse(&source)?.relocated(&Origin::default());
    if document.as_map().is_none() {
        return Err(document.mismatch(&source.name, "a map"));
    }
    let config = |key| job.spec.process.as_ref()?.get("config")?.get(key)?.as_str();
    Ok(match config("from").and_then(|name| job.properties.dig(name)) {
        Some(written) if config("destination") == Some(destination) => with_origins(&document, written),
        _ => document,
    })
}

/// `rendered`, with the origins of the parts that it has from `written`.
fn with_origins(rendered: &Node, written: &Node) -> Node {
    let Some((map, given)) = rendered.as_map().zip(written.as_map()) else {
        return if rendered == written { written } else { rendered }.clone();
    };
    let entry = |(key, value): (&Node, &Node)| match given.get_key_value(key) {
        Some((key, written)) => (key.clone(), with_origins(value, written)),
        None => (key.clone(), value.clone()),
    };
    Node::new(map.iter().map(entry).collect::<Map>(), &written.origin)
}

/// Reports patches that change nothing that runs, and Pod fields that Kubernetes would drop.
pub(super) fn report(deployment: &Deployment, jobs: &[RenderedJob], findings: &Findings) {
    // A job whose spec is not known may have a patch's target, or be a kubelet.
    if deployment.plan.complete {
        report_unused(deployment, findings);
    }
    let mut seen = HashSet::default();
    for job in jobs {
        for Patched { applied, document, .. } in &job.patched {
            let Some(first) = applied.first() else { continue };
            if first.is_for_pod() && deployment.plan.complete && !runs_static_pods(job.task.group, jobs) {
                findings.push(not_run(job, first));
            }
            // A configuration has no `spec`. It is left to `lint`, which knows the job's own version.
            if document.get("spec").is_some() && seen.insert(first.target) {
                findings.extend(
                    findings
                        .ok(deployment.patches.field_warnings(first.target, document))
                        .unwrap_or_default(),
                );
            }
        }
    }
}

fn report_unused(Deployment { plan, patches, .. }: &Deployment, findings: &Findings) {
    let planned = plan.groups.iter().flat_map(|group| &group.jobs);
    let offered: BTreeSet<_> =
        planned.flat_map(|job| process::patch_targets(&job.spec)).map(|(name, _)| name).collect();
    for (target, origin) in patches.targets() {
        if !offered.contains(target) {
            let unused =
                Diagnostic::new(Rule::UnusedPatch, format!("no job has the patch target `{target}`"));
            findings.push(unused.at(origin).help(if offered.is_empty() {
                "only native jobs with `patch-targets` in their spec take patches".to_owned()
            } else {
                format!("the targets here are {}", list(&offered))
            }));
        }
    }
}

/// Whether the group may have a kubelet that is told where static Pods are.
fn runs_static_pods(group: &Group, rendered: &[RenderedJob]) -> bool {
    const SETTINGS: [&str; 3] = ["staticPodPath", "pod-manifest-path", "config-dir"];
    let has_setting = |settings: &Node| {
        let mut found = false;
        settings.walk(&mut |node| {
            let mut names = node.keys().chain(node.get("name").map(Node::key_text));
            found |= names.any(|name| SETTINGS.contains(&name.trim_start_matches('-')));
        });
        found
    };
    let in_group = rendered.iter().filter(|job| job.task.group.name.value == group.name.value);
    let by_patch =
        in_group.flat_map(|job| &job.patched).any(|patched| patched.document.get(SETTINGS[0]).is_some());
    group.jobs.iter().any(|job| {
        match job.spec.process.as_ref().and_then(|process| process.get("catalog")?.as_str()) {
            Some("kubelet") => by_patch || has_setting(&job.properties),
            // How any other job starts its kubelet cannot be seen from here.
            _ => job.spec.name.contains("kubelet") || job.spec.name.starts_with("k3s"),
        }
    })
}

fn not_run(job: &RenderedJob, patch: &Applied) -> Diagnostic {
    let group = &job.task.group.name;
    let message = format!("this patches the static Pod of {}, which nothing in `{group}` runs", patch.target);
    Diagnostic::new(Rule::PodNotRun, message)
        .at(&patch.origin)
        .about(Subject::Job { group: group.value.clone(), job: job.task.job.spec.name.value.clone() })
        .note("the group has no kubelet with a `staticPodPath`, and the job's launcher takes no patches")
        .help("to change the program that the launcher starts, set the job's `k8s-args` or `extra-env`")
}
