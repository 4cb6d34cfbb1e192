//! Applies kubeadm patches to the files that native jobs offer as targets.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::RenderedJob;
use crate::bosh::plan::PlannedJob;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result, list};
use crate::engines::RenderedFile;
use crate::engines::process;
use crate::kubernetes::patches::{Applied, Patches};
use crate::source::{Origin, Role, Source};
use crate::workspace::deployment::Deployment;
use crate::yaml::{self, Map, Node};

/// A file that patches changed, as it is on the job's first instance.
pub(crate) struct Patched {
    pub destination: String,
    pub applied: Vec<Applied>,
    document: Node,
}

impl RenderedJob<'_> {
    /// Patches each distinct file once. A patch that fails takes the place of its file.
    pub(super) fn patch(&mut self, patches: &Patches) {
        let job = self.task.job;
        for (target, destination) in process::patch_targets(&job.spec) {
            let has_patches = patches.targets().iter().any(|(name, _)| *name == target);
            let position =
                job.spec.templates.iter().rposition(|template| template.destination == destination);
            let Some(position) = position.filter(|_| has_patches) else { continue };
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
    let property = config("from").filter(|_| config("destination") == Some(destination));
    Ok(match property.and_then(|name| job.properties.dig(name)) {
        Some(written) => trace(&document, written),
        None => document,
    })
}

/// `rendered`, with the origins of the parts that it has from `written`.
fn trace(rendered: &Node, written: &Node) -> Node {
    let Some((map, given)) = rendered.as_map().zip(written.as_map()) else {
        return if rendered == written { written } else { rendered }.clone();
    };
    let entry = |(key, value): (&Node, &Node)| match given.get_key_value(key) {
        Some((key, written)) => (key.clone(), trace(value, written)),
        None => (key.clone(), value.clone()),
    };
    Node::new(map.iter().map(entry).collect::<Map>(), &written.origin)
}

/// Refuses patches for a target that no job has, and warns of Pod fields that Kubernetes would drop.
pub(super) fn report(deployment: &Deployment, jobs: &[RenderedJob], findings: &Findings) {
    let Deployment { plan, patches, .. } = deployment;
    let planned = plan.groups.iter().flat_map(|group| &group.jobs);
    let mut offered: Vec<_> =
        planned.flat_map(|job| process::patch_targets(&job.spec)).map(|(name, _)| name).collect();
    offered.sort();
    offered.dedup();
    // A job whose spec is not known may have the target.
    for (target, origin) in patches.targets().into_iter().filter(|_| plan.complete) {
        if !offered.iter().any(|name| name == target) {
            let unused =
                Diagnostic::new(Rule::UnusedPatch, format!("no job has the patch target `{target}`"));
            findings.push(unused.at(origin).help(match offered.is_empty() {
                true => "only native jobs with `patch-targets` in their spec take patches".to_owned(),
                false => format!("the targets here are {}", list(&offered)),
            }));
        }
    }
    let mut seen = HashSet::default();
    for Patched { applied, document, .. } in jobs.iter().flat_map(|job| &job.patched) {
        // `lint` checks a configuration, against the job's own version.
        let pod = applied.first().filter(|first| document.get("spec").is_some() && seen.insert(first.target));
        let doubts = pod.and_then(|first| findings.ok(patches.doubts(first.target, document)));
        doubts.into_iter().flatten().for_each(|doubt| findings.push(doubt));
    }
}
