//! Reads the typed manifest and its releases, and plans it.

use rayon::prelude::*;

use super::Documents;
use super::documents::Set;
use super::follow_on_errors::FollowOnErrors;
use crate::bosh::manifest::{CloudConfig, LiveInstance, Manifest, RuntimeConfig, check_references};
use crate::bosh::plan::{self, Plan, PlannedJob};
use crate::bosh::release::{Engine, Releases};
use crate::bosh::vars::placeholder;
use crate::diagnostic::Rule;
use crate::diagnostic::Secrets;
use crate::diagnostic::{Diagnostic, Findings, Staged, list};
use crate::kubernetes::patches::Patches;
use crate::source::Name;
use crate::workspace::Inputs;
use crate::yaml::Node;

pub(crate) struct Deployment {
    pub inputs: Inputs,
    pub documents: Documents,
    pub manifest: Manifest,
    pub releases: Releases,
    pub plan: Plan,
    pub patches: Patches,
    /// What could not be done for want of an input.
    pub skipped: Vec<String>,
    pub follow_on_errors: FollowOnErrors,
}

/// The typed views of a [`Set`].
struct Typed {
    manifest: Manifest,
    cloud: Option<CloudConfig>,
    runtime: Vec<RuntimeConfig>,
    linked: Vec<Manifest>,
    live: Vec<LiveInstance>,
}

impl Deployment {
    /// Calls `needs_ruby` as soon as it meets an ERB template, so that Ruby can start meanwhile.
    pub(crate) fn plan(
        inputs: &Inputs,
        documents: Documents,
        needs_ruby: &(dyn Fn() + Sync),
    ) -> Staged<Option<Self>> {
        Staged::run(|findings| Self::build(inputs, documents, needs_ruby, findings))
    }

    fn build(
        inputs: &Inputs,
        documents: Documents,
        needs_ruby: &(dyn Fn() + Sync),
        findings: &Findings,
    ) -> Option<Self> {
        let planned = Staged::run(|findings| {
            let typed = Typed::read(&documents.filled, &documents.live, findings)?;
            check_references(&typed.manifest, &typed.runtime, typed.cloud.as_ref(), findings);
            let releases =
                Releases::open(&documents.files, &inputs.releases, &typed.wanted_releases(), findings);
            load_jobs(&typed.manifest, &releases, needs_ruby, findings);
            Some((typed.plan(&releases, findings), typed, releases))
        });
        let follow_on_errors =
            FollowOnErrors::new(&documents.variables, planned.value.as_ref().map(|(plan, ..)| plan));
        findings.extend(documents.variables.undefined());
        let planned = planned.retain(|found| !follow_on_errors.explains(found)).report(findings);

        let (plan, typed, releases) = planned?;
        check_linked_values(inputs, &plan, findings);
        let skipped = lacking(&typed, &plan, documents.deploys, findings);
        let patches = inputs.patches.as_ref().map(|dir| Patches::load(&documents.files, dir, findings));
        Some(Self {
            inputs: inputs.clone(),
            documents,
            manifest: typed.manifest,
            releases,
            plan,
            patches: patches.unwrap_or_default(),
            skipped,
            follow_on_errors,
        })
    }

    /// The plan with a stand-in for each secret, and those stand-ins.
    pub(crate) fn with_stand_ins(&self) -> (Plan, Secrets) {
        let (ignored, (set, stand_ins)) = (Findings::default(), self.documents.with_stand_ins());
        let typed = Typed::read(&set, &self.documents.live, &ignored);
        (typed.map(|typed| typed.plan(&self.releases, &ignored)).unwrap_or_default(), stand_ins)
    }

    /// A value of the filled documents or of the plan, fit to show: each secret in it is `((name))`.
    pub(crate) fn shown(&self, node: &Node) -> Node {
        self.documents.shown(node)
    }

    /// The error for a release that is needed and was not given.
    pub(crate) fn absent(name: &Name) -> Diagnostic {
        let error = Diagnostic::new(Rule::Release, format!("the release `{name}` was not given"));
        error.at(&name.origin).help(format!("pass --release {name}=PATH, or --releases-dir DIR"))
    }

    /// Refuses a deployment none of whose releases was given, saying what follows from that.
    pub(crate) fn needs_some_release(&self, consequence: &str) -> Result<(), Diagnostic> {
        match self.plan.absent_releases.first().filter(|_| self.plan.jobs().next().is_none()) {
            Some(first) => Err(Self::absent(first).note(format!("without releases {consequence}"))),
            None => Ok(()),
        }
    }

    /// Whether the job's links are known. One that it lacks may come from a release that was not given.
    pub(crate) fn can_render(&self, job: &PlannedJob) -> bool {
        self.plan.absent_releases.is_empty() || job.links.len() == job.spec.consumes.len()
    }
}

impl Typed {
    fn read(set: &Set, live: &[Node], findings: &Findings) -> Option<Self> {
        let mut cloud: Vec<&Node> = set.cloud.iter().collect();
        // A manifest for `bosh create-env` is its own cloud config.
        if cloud.is_empty() && set.manifest.get("networks").is_some() {
            cloud.push(&set.manifest);
        }
        let linked = |document: &Node| {
            let problems = Findings::default();
            let manifest = Manifest::read(document, &problems);
            // Another deployment's problems are its own, unless they leave nothing to link to.
            problems
                .take()
                .into_iter()
                .filter(|_| manifest.is_none())
                .for_each(|problem| findings.push(problem));
            manifest
        };
        Some(Self {
            cloud: (!cloud.is_empty()).then(|| CloudConfig::read(&cloud, findings)),
            runtime: set
                .runtime
                .iter()
                .filter_map(|document| RuntimeConfig::read(document, findings))
                .collect(),
            linked: set.linked.iter().filter_map(linked).collect(),
            live: live.iter().flat_map(|document| LiveInstance::read_all(document, findings)).collect(),
            manifest: Manifest::read(&set.manifest, findings)?,
        })
    }

    fn wanted_releases(&self) -> Vec<(&Name, Option<&Name>)> {
        let manifests = || [&self.manifest].into_iter().chain(&self.linked);
        let listed = manifests().flat_map(|manifest| &manifest.releases);
        let listed = listed.chain(self.runtime.iter().flat_map(|config| &config.releases));
        let addons = manifests().flat_map(|manifest| &manifest.addons);
        let addons = addons.chain(self.runtime.iter().flat_map(|config| &config.addons));
        let jobs = manifests().flat_map(|manifest| &manifest.groups).flat_map(|group| &group.jobs);
        let jobs = jobs.chain(addons.flat_map(|addon| &addon.jobs));
        let mut wanted = indexmap::IndexMap::new();
        let listed = listed.map(|release| (&release.name, release.version.as_ref()));
        for (name, version) in listed.chain(jobs.map(|job| (&job.release, None))) {
            wanted.entry(name.as_str()).or_insert((name, version));
        }
        wanted.into_values().collect()
    }

    fn plan(&self, releases: &Releases, findings: &Findings) -> Plan {
        let Self { manifest, cloud, runtime, linked, live } = self;
        plan::plan(
            &plan::Inputs { manifest, cloud: cloud.as_ref(), runtime, linked, live, releases },
            findings,
        )
    }
}

/// Reads the jobs in parallel, which planning would do one at a time.
fn load_jobs(manifest: &Manifest, releases: &Releases, needs_ruby: &(dyn Fn() + Sync), findings: &Findings) {
    let started = std::sync::Once::new();
    let groups = manifest.groups.iter().filter(|group| group.instances.value > 0);
    Vec::from_iter(groups.flat_map(|group| &group.jobs)).par_iter().for_each(|entry| {
        let job = releases.get(&entry.release).and_then(|release| release.job(&entry.name, findings));
        if job.is_some_and(|job| job.templates.iter().any(|template| template.engine == Engine::Erb)) {
            started.call_once(needs_ruby);
        }
    });
}

/// A director would fill in the placeholders of another deployment's link.
fn check_linked_values(inputs: &Inputs, plan: &Plan, findings: &Findings) {
    let jobs = plan.groups.iter().flat_map(|group| &group.jobs).filter(|_| !inputs.linked.is_empty());
    for (name, link) in jobs.flat_map(|job| &job.links) {
        link.data.get("properties").unwrap_or(&Node::default()).walk(&mut |node| {
            if let Some(found) = node.as_str().and_then(|text| placeholder::find(text).next())
                && inputs.linked.iter().any(|path| path == node.origin.file())
            {
                let message = format!("the link `{name}` carries (({})), which has no value", found.name);
                let help = "interpolate that deployment's manifest with its own variables first";
                findings.push(Diagnostic::new(Rule::LinkedDeployment, message).at(&node.origin).help(help));
            }
        });
    }
}

/// Refuses to deploy without a cloud config or a release. Otherwise says what is skipped without them.
fn lacking(typed: &Typed, plan: &Plan, deploys: bool, findings: &Findings) -> Vec<String> {
    let lacks_cloud = typed.cloud.is_none() && !plan.groups.is_empty();
    let mut skipped = Vec::new();
    if deploys {
        if lacks_cloud {
            let error =
                Diagnostic::new(Rule::Network, "without a cloud config the instances have no addresses");
            findings.push(error.at(&typed.manifest.name.origin).help("pass --cloud-config FILE"));
        }
        plan.absent_releases.iter().for_each(|name| findings.push(Deployment::absent(name)));
        return skipped;
    }
    if lacks_cloud {
        skipped.push("skipped zones, networks, VM types and disk types, and made addresses up: there is no --cloud-config".into());
    }
    if !plan.absent_releases.is_empty() {
        skipped.push(format!(
            "skipped the jobs of {}, and the templates of jobs that may link to them: there is no --release for these",
            list(plan.absent_releases.iter().map(|name| name.as_str()))
        ));
    }
    skipped
}
