//! A [`Deployment`]: filled documents read as typed manifests, with their releases opened and their plan made.
//!
//! An input that is missing stops a deploy. Any other command goes on without it, and says what it skipped.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::documents::{Documents, Set};
use super::follow_on_errors::FollowOnErrors;
use crate::bosh::manifest::{
    CloudConfig, LiveInstance, Manifest, RuntimeConfig, check_references, is_for_create_env,
    read_for_create_env,
};
use crate::bosh::plan::{self, DirectorState, Plan, PlannedJob};
use crate::bosh::release::{Engine, Finder, Pin, Releases};
use crate::bosh::vars::{Variables, placeholder};
use crate::diagnostic::{Diagnostic, Findings, Rule, Staged, list};
use crate::kubernetes::patches::Patches;
use crate::source::Name;
use crate::workspace::Inputs;
use crate::yaml::{Node, Value};

pub(crate) struct Deployment {
    pub inputs: Inputs,
    pub documents: Documents,
    pub manifest: Manifest,
    /// For `create-env`, the manifest's own networks and disk pools.
    pub cloud: Option<CloudConfig>,
    pub runtime: Vec<RuntimeConfig>,
    pub releases: Releases,
    pub plan: Plan,
    pub patches: Patches,
    /// What could not be done for want of an input.
    pub skipped: Vec<String>,
    pub follow_on_errors: FollowOnErrors,
    /// The deploy that this one is placed on top of, for planning it again with stand-ins.
    earlier: Option<DirectorState>,
}

/// The typed views of a [`Set`].
struct Typed {
    manifest: Manifest,
    cloud: Option<CloudConfig>,
    runtime: Vec<RuntimeConfig>,
    linked: Vec<Manifest>,
    live: Vec<Arc<LiveInstance>>,
}

impl Deployment {
    /// Calls `needs_ruby` as soon as it meets an ERB template, so that Ruby can start meanwhile.
    pub(crate) fn plan(
        inputs: &Inputs,
        documents: Documents,
        needs_ruby: &(dyn Fn() + Sync),
    ) -> Staged<Option<Self>> {
        Self::plan_after(None, inputs, documents, needs_ruby)
    }

    /// As [`Deployment::plan`], for a second deploy on top of what an earlier one left.
    pub(crate) fn plan_after(
        earlier: Option<&DirectorState>,
        inputs: &Inputs,
        documents: Documents,
        needs_ruby: &(dyn Fn() + Sync),
    ) -> Staged<Option<Self>> {
        let build =
            |documents| Staged::run(|findings| Self::build(earlier, inputs, documents, needs_ruby, findings));
        let mut planned = build(documents.clone());
        if planned.has_findings()
            && let Some(masking) = documents.masking(planned.value.as_ref().map(|planned| &planned.plan))
        {
            masking.hide_in(&mut planned, &[], |stand_ins| {
                build(documents.with_stand_ins(stand_ins).value).into_findings()
            });
        }
        planned
    }

    fn build(
        earlier: Option<&DirectorState>,
        inputs: &Inputs,
        mut documents: Documents,
        needs_ruby: &(dyn Fn() + Sync),
        findings: &Findings,
    ) -> Option<Self> {
        let planned = Staged::run(|findings| {
            let typed = Typed::read(&documents.filled, &documents.live, findings)?;
            if !typed.manifest.is_for_create_env {
                check_references(&typed.manifest, &typed.runtime, typed.cloud.as_ref(), findings);
            }
            let finder = Finder::new(&documents.files, &inputs.releases, &inputs.manifest, findings);
            let releases = Releases::find(&finder, &typed.pins(&documents.filled, inputs), findings);
            load_jobs(&typed.manifest, &releases, needs_ruby, findings);
            Some((typed.plan(&documents, &releases, earlier, findings), typed, releases))
        });
        if let Some((plan, ..)) = &planned.value {
            forget_unneeded_uses(&mut documents.variables, plan);
        }
        let follow_on_errors =
            FollowOnErrors::new(&documents.variables, planned.value.as_ref().map(|(plan, ..)| plan));
        findings.extend(documents.variables.undefined());
        let mut planned = planned.retain(|found| !follow_on_errors.explains(found));
        for found in &mut planned.diagnostics {
            *found = follow_on_errors.doubt(found.clone(), &Node::new(Value::Null, &found.origin));
        }
        let planned = planned.report(findings);

        let (plan, typed, releases) = planned?;
        check_linked_values(inputs, &plan, findings);
        let skipped = lacking(&typed, &plan, &releases, documents.deploys, findings);
        let patches = inputs.patches.as_ref().map(|dir| Patches::load(&documents.files, dir, findings));
        Some(Self {
            inputs: inputs.clone(),
            documents,
            manifest: typed.manifest,
            cloud: typed.cloud,
            runtime: typed.runtime,
            earlier: earlier.map(|state| state.without_vms_kept_by(&plan.state)),
            releases,
            plan,
            patches: patches.unwrap_or_default(),
            skipped,
            follow_on_errors,
        })
    }

    /// Other documents, planned as these were.
    pub(super) fn planned_again(&self, documents: Documents) -> Staged<Option<Self>> {
        Self::plan_after(self.earlier.as_ref(), &self.inputs, documents, &|| {})
    }

    /// The error for a release that is needed and is missing, with how to get it.
    pub(crate) fn needed_release(&self, name: &Name) -> Diagnostic {
        needed_release(&self.releases, name)
    }

    /// Refuses a deployment none of whose releases was given, saying what follows from that.
    pub(crate) fn needs_some_release(&self, consequence: &str) -> Result<(), Diagnostic> {
        match self.plan.absent_releases.first() {
            Some(first) if self.plan.jobs().next().is_none() => {
                Err(self.needed_release(first).note(format!("without releases {consequence}")))
            }
            _ => Ok(()),
        }
    }

    /// Whether rendering the job would show what a deploy does. Without one of its links it may not.
    pub(crate) fn can_render(&self, job: &PlannedJob) -> bool {
        !job.has_doubtful_links
    }
}

impl Typed {
    fn read(set: &Set, live: &[Node], findings: &Findings) -> Option<Self> {
        if is_for_create_env(&set.manifest) {
            let (manifest, cloud) = read_for_create_env(&set.manifest, findings)?;
            let (runtime, linked, live) = Default::default();
            return Some(Self { manifest, cloud: Some(cloud), runtime, linked, live });
        }
        let mut cloud: Vec<&Node> = set.cloud.iter().collect();
        // A manifest in the style before cloud configs holds its own networks.
        if cloud.is_empty() && set.manifest.get("networks").is_some() {
            cloud.push(&set.manifest);
        }
        let linked = |document: &Node| {
            let read = Staged::run(|findings| Manifest::read(document, findings));
            // Another deployment's problems are its own, unless they leave nothing to link to.
            if read.value.is_none() {
                findings.extend(read.diagnostics);
            }
            read.value
        };
        let live = live.iter().flat_map(|document| LiveInstance::read_all(document, findings));
        Some(Self {
            cloud: (!cloud.is_empty()).then(|| CloudConfig::read(&cloud, findings)),
            runtime: set
                .runtime
                .iter()
                .filter_map(|document| RuntimeConfig::read(document, findings))
                .collect(),
            linked: set.linked.iter().filter_map(linked).collect(),
            live: live.map(Arc::new).collect(),
            manifest: Manifest::read(&set.manifest, findings)?,
        })
    }

    /// The releases that are listed, and then those that only a job names.
    fn pins(&self, set: &Set, inputs: &Inputs) -> Vec<Pin> {
        let documents = [&set.manifest].into_iter().chain(&set.linked).chain(&set.runtime);
        let listed = documents.flat_map(|document| Pin::read_all(document, &inputs.release_sources));
        let manifests = || [&self.manifest].into_iter().chain(&self.linked);
        let addons = manifests().flat_map(|manifest| &manifest.addons);
        let addons = addons.chain(self.runtime.iter().flat_map(|config| &config.addons));
        let jobs = manifests().flat_map(|manifest| &manifest.groups).flat_map(|group| &group.jobs);
        let jobs = jobs.chain(addons.flat_map(|addon| &addon.jobs));
        listed.chain(jobs.map(|job| Pin::named(&job.release))).collect()
    }

    fn plan(
        &self,
        documents: &Documents,
        releases: &Releases,
        earlier: Option<&DirectorState>,
        findings: &Findings,
    ) -> Plan {
        let Self { manifest, cloud, runtime, linked, live } = self;
        let variables = documents.written.manifest.get("variables").map_or(&[][..], Node::items);
        plan::plan(
            &plan::Inputs {
                manifest,
                variables,
                cloud: cloud.as_ref(),
                runtime,
                linked,
                live,
                earlier,
                releases,
            },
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

/// A director fills in an addon's properties only where it applies, so elsewhere no value is missing.
fn forget_unneeded_uses(variables: &mut Variables, plan: &Plan) {
    let mut unneeded = HashSet::default();
    for properties in &plan.unused_properties {
        properties.walk(&mut |node| {
            unneeded.insert(&node.origin);
        });
    }
    if unneeded.is_empty() {
        return;
    }
    // An alias can put the same text in a job that does apply.
    for job in plan.groups.iter().flat_map(|group| &group.listed) {
        job.given.walk(&mut |node| {
            unneeded.remove(&node.origin);
        });
    }
    variables.uses.retain(|used| used.found || !unneeded.contains(&used.origin));
}

/// A director would fill in the placeholders of another deployment's link.
fn check_linked_values(inputs: &Inputs, plan: &Plan, findings: &Findings) {
    if inputs.linked.is_empty() {
        return;
    }
    for (name, link) in plan.jobs().flat_map(|(_, job)| &job.links) {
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

fn needed_release(releases: &Releases, name: &Name) -> Diagnostic {
    let mut error = releases.missing(name);
    error.set_rule(Rule::Release);
    error.into_error()
}

/// Refuses to deploy without a cloud config or a release. Returns what is skipped for want of an input.
fn lacking(
    typed: &Typed,
    plan: &Plan,
    releases: &Releases,
    deploys: bool,
    findings: &Findings,
) -> Vec<String> {
    let mut skipped = Vec::new();
    if typed.cloud.is_none() && !plan.groups.is_empty() {
        if deploys {
            let error =
                Diagnostic::new(Rule::Network, "without a cloud config the instances have no addresses");
            findings.push(error.at(&typed.manifest.name.origin).help("pass --cloud-config FILE"));
        } else {
            let what = "skipped zones, networks, VM types and disk types, and made addresses up";
            skipped.push(format!("{what}: there is no --cloud-config"));
        }
    }
    let used = typed.manifest.groups.iter().flat_map(|group| &group.networks);
    let networks = used.filter_map(|used| typed.cloud.as_ref()?.network(&used.name));
    let managed: indexmap::IndexSet<&str> = networks
        .filter(|network| network.has_made_up_addresses())
        .map(|network| network.name.as_str())
        .collect();
    if !managed.is_empty() {
        skipped.push(format!(
            "made up the range of {}: the CPI chooses that of a managed network",
            list(managed)
        ));
    }

    // No host gets the files of a `cloud_provider`, so a deploy can do without its release.
    let groups = typed.manifest.groups.iter().zip(&plan.groups);
    let on_hosts =
        groups.filter(|(written, _)| !written.is_cloud_provider).flat_map(|(_, group)| &group.listed);
    let needed: HashSet<&str> = on_hosts.map(|job| job.entry.release.as_str()).collect();
    let (refused, absent): (Vec<&Name>, Vec<&Name>) =
        plan.absent_releases.iter().partition(|name| deploys && needed.contains(name.as_str()));
    findings.extend(refused.into_iter().map(|name| needed_release(releases, name)));
    for name in &absent {
        findings.advise(releases.missing(name));
    }
    if !absent.is_empty() {
        skipped.push(format!(
            "skipped the jobs of {}, and the templates of jobs that may link to them: run `jobsmith fetch`, or pass --release",
            list(absent.iter().map(|name| name.as_str()))
        ));
    }
    skipped
}
