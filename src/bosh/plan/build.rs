//! Runs the steps of planning in order: jobs, placement, addresses, DNS numbers, and then links.

use std::sync::Arc;

use foldhash::HashMap;

use super::addresses::{Addresses, Networks};
use super::context::{self, Naming, PlacedDeployment};
use super::dns::{self, Ids};
use super::existing::DirectorState;
use super::group_jobs::{self, GroupJob, GroupJobs};
use super::links::{Linker, Resolution};
use super::model::{Group, Plan, PlannedJob, Wiring};
use super::{create_env, existing, placement, properties, providers, schema};
use crate::bosh::manifest::{
    CloudConfig, Deployer, Disk, InstanceGroup, LiveInstance, Manifest, RuntimeConfig,
};
use crate::bosh::release::{Consumed, Job, Releases};
use crate::diagnostic::Findings;
use crate::source::Name;
use crate::yaml::Node;

pub(crate) struct Inputs<'a> {
    pub manifest: &'a Manifest,
    /// The entries of its `variables:`, which a filled manifest no longer has.
    pub variables: &'a [Node],
    /// Without one, addresses are made up.
    pub cloud: Option<&'a CloudConfig>,
    pub runtime: &'a [RuntimeConfig],
    /// Other deployments, taken to have been deployed first.
    pub linked: &'a [Manifest],
    pub live: &'a [Arc<LiveInstance>],
    /// The deploy before this one. Its DNS numbers stay, and without live instances so do its instances.
    pub earlier: Option<&'a DirectorState>,
    pub releases: &'a Releases,
}

/// Plans as much as can be planned. A job whose spec is unknown is only listed.
pub(crate) fn plan(inputs: &Inputs, findings: &Findings) -> Plan {
    let manifest = inputs.manifest;
    let runtime = if manifest.is_for_create_env { &[] } else { inputs.runtime };
    // A job's problems are reported when it is first read, so this deployment reads first.
    let GroupJobs { jobs, unused_properties } =
        group_jobs::collect(manifest, runtime, inputs.releases, findings);
    let mut plan = Plan {
        deployment: manifest.name.value.clone(),
        absent_releases: absent_releases(&jobs, inputs.releases),
        complete: jobs.iter().all(|job| job.spec.is_some()),
        unused_properties,
        ..Plan::default()
    };
    if manifest.is_for_create_env {
        plan.deployer = Deployer::CreateEnv;
        plan.groups = create_env::groups(manifest, &jobs, findings);
        return plan;
    }
    if jobs.iter().any(GroupJob::is_native) {
        plan.deployer = Deployer::Neither;
    }

    let networks = Networks::new(inputs.cloud);
    let deployments = place_all(inputs, jobs, &networks, &mut plan, findings);
    let own = &deployments[inputs.linked.len()];
    let naming = Naming { ids: Arc::new(number(inputs, &deployments)), networks: &networks };
    plan.state = DirectorState {
        deployment: plan.deployment.clone(),
        instances: deployments
            .iter()
            .flat_map(|it| existing::left(it.manifest, inputs.cloud, &it.placed))
            .collect(),
        vms: own.placed.iter().flatten().map(|instance| (instance.id.clone(), instance.vm.clone())).collect(),
        ids: naming.ids.clone(),
    };
    let mut builder = Builder {
        inputs,
        own,
        deployer: plan.deployer,
        naming: &naming,
        linker: Linker::new(&naming, own, &deployments),
        versions: versions(inputs),
        wiring: Vec::new(),
        findings,
    };
    plan.groups = builder.groups();
    plan.variable_links = builder.linker.resolve_for_variables(inputs.variables, findings);
    plan.wiring = builder.wiring;
    plan
}

/// Each where it is first named, sorted by name.
fn absent_releases(jobs: &[GroupJob], releases: &Releases) -> Vec<Name> {
    let named = jobs.iter().map(|job| &job.entry.release);
    let mut absent: Vec<Name> = named.filter(|name| releases.get(name).is_none()).cloned().collect();
    absent.sort_by(|a, b| a.value.cmp(&b.value));
    absent.dedup_by(|a, b| a.value == b.value);
    absent
}

/// Places the linked deployments and then this one, which comes last in the result.
/// Records in `plan` the instances that are deleted.
fn place_all<'a>(
    inputs: &Inputs<'a>,
    own_jobs: Vec<GroupJob>,
    networks: &Networks,
    plan: &mut Plan,
    findings: &Findings,
) -> Vec<PlacedDeployment<'a>> {
    // Another deployment's problems are its own.
    let ignored = Findings::default();
    let findings_of = |position: usize| if position < inputs.linked.len() { &ignored } else { findings };
    let with_jobs =
        |other| (other, group_jobs::collect(other, inputs.runtime, inputs.releases, &ignored).jobs);
    let manifests = inputs.linked.iter().map(with_jobs).chain([(inputs.manifest, own_jobs)]);
    // Only a director remembers its instances. `render` places native jobs afresh each time.
    let has_director = plan.deployer == Deployer::Director;
    let earlier = if has_director { inputs.earlier } else { None };
    existing::check_live(inputs.manifest, inputs.linked, inputs.live, inputs.earlier, findings);

    let mut addresses = Addresses::new(networks);
    let mut deployments = Vec::new();
    for (position, (manifest, jobs)) in manifests.enumerate() {
        let findings = findings_of(position);
        dns::check_names(manifest, findings);
        let before = existing::find(manifest, inputs.manifest, inputs.live, earlier, findings);
        let placed = placement::place(manifest, inputs.cloud, &before, findings);
        if position == inputs.linked.len() {
            plan.deleted = existing::deleted(&before, &placed);
        }
        if has_director {
            addresses.hold(&before.instances);
        }
        let providers = providers::collect(manifest, &jobs, findings);
        deployments.push(PlacedDeployment { manifest, jobs, providers, placed });
    }
    if has_director {
        existing::check_deleted(&plan.deleted, findings);
    }
    for (position, deployment) in deployments.iter().enumerate() {
        for (group, placed) in deployment.manifest.groups.iter().zip(&deployment.placed) {
            addresses.reserve(group, placed, findings_of(position));
        }
    }
    // Errands get their addresses when they run, which is after every service has its own.
    for errands in [false, true] {
        for (position, deployment) in deployments.iter_mut().enumerate() {
            for (group, placed) in deployment.manifest.groups.iter().zip(&mut deployment.placed) {
                if group.errand == errands {
                    addresses.assign(group, placed, findings_of(position));
                }
            }
        }
    }

    deployments
}

/// Numbers whatever has no number from the earlier deploy.
fn number(inputs: &Inputs, deployments: &[PlacedDeployment]) -> Ids {
    let mut ids = inputs.earlier.map(|state| Ids::clone(&state.ids)).unwrap_or_default();
    if let Some(cloud) = inputs.cloud {
        ids.azs.add_all(cloud.azs.keys());
        ids.networks.add_all(cloud.networks.keys());
    }
    for PlacedDeployment { manifest, placed, providers, .. } in deployments {
        for (group, placed) in manifest.groups.iter().zip(placed) {
            ids.azs.add_all(group.azs.iter().map(|az| &az.value));
            ids.networks.add_all(group.networks.iter().map(|used| &used.name.value));
            ids.groups.add(&dns::group_key(&manifest.name, false, &group.name));
            let mut by_index: Vec<_> = placed.iter().collect();
            by_index.sort_by_key(|instance| instance.index);
            ids.instances.add_all(by_index.iter().map(|instance| &instance.id));
        }
        for provider in providers {
            ids.groups.add(&dns::group_key(&manifest.name, true, &provider.group_name()));
        }
    }
    ids
}

/// Makes the groups of a plan, once every instance has its place and its numbers.
struct Builder<'a> {
    inputs: &'a Inputs<'a>,
    own: &'a PlacedDeployment<'a>,
    deployer: Deployer,
    naming: &'a Naming<'a>,
    linker: Linker<'a>,
    versions: HashMap<&'a str, &'a str>,
    wiring: Vec<Wiring>,
    findings: &'a Findings,
}

impl<'a> Builder<'a> {
    fn groups(&mut self) -> Vec<Group> {
        let PlacedDeployment { manifest, jobs, providers, placed } = self.own;
        let mut jobs_by_group = vec![Vec::new(); manifest.groups.len()];
        for job in jobs {
            jobs_by_group[job.group].push(job);
        }
        let mut providers_by_job = HashMap::<_, Vec<_>>::default();
        for provider in providers {
            providers_by_job.entry((provider.group, provider.owner.as_str())).or_default().push(provider);
        }
        let mut groups = Vec::new();
        for ((group, placed), listed) in manifest.groups.iter().zip(placed).zip(jobs_by_group) {
            let context = context::of_group(&manifest.name, &group.name, &listed, self.disk_size(group));
            let mut jobs = Vec::new();
            for job in &listed {
                let own = providers_by_job.get(&(job.group, job.entry.name.as_str())).into_iter().flatten();
                let links_json = providers::links_json(&manifest.name, own.copied(), &self.naming.ids);
                jobs.extend(self.job(job, context.clone(), links_json, !placed.is_empty()));
            }
            groups.push(Group {
                name: group.name.clone(),
                jobs,
                listed: listed.into_iter().cloned().collect(),
                instances: self.naming.instances(manifest, group, placed),
            });
        }
        groups
    }

    /// `spec.persistent_disk`, which a group with named disks does not have.
    fn disk_size(&self, group: &InstanceGroup) -> Option<usize> {
        match &group.disk {
            Disk::Megabytes(size) => Some(*size),
            Disk::Type(name) => {
                let known = self.inputs.cloud.and_then(|cloud| cloud.disk_types.get(name.as_str()));
                Some(known.map_or(0, |known| known.megabytes.value))
            }
            Disk::Named(disks) => disks.is_empty().then_some(0),
        }
    }

    fn job(
        &mut self,
        job: &'a GroupJob,
        mut context: Node,
        links_json: String,
        is_rendered: bool,
    ) -> Option<PlannedJob> {
        let (spec, entry) = (job.spec.as_ref()?, &job.entry);
        let properties = properties::of_job(spec, &job.given, self.findings);
        if is_rendered && let Some(schema) = &spec.schema {
            schema::check(&spec.name, schema, &properties, &entry.name.origin, self.findings);
        }
        let (mut links, mut unresolved, mut has_doubtful_links) = (Vec::new(), Vec::new(), false);
        for consumed in &spec.consumes {
            let (resolution, wiring) = self.linker.resolve(job, consumed);
            self.wiring.push(wiring);
            match resolution {
                Resolution::Linked(link) => links.push((consumed.name.value.clone(), link)),
                Resolution::Absent => {}
                Resolution::Unknown => {
                    has_doubtful_links = true;
                    unresolved.push(consumed.name.value.clone());
                }
                Resolution::Failed(error) => {
                    if let Some(error) = error {
                        self.findings.push(error);
                    }
                    has_doubtful_links |= can_go_without(spec, consumed);
                    unresolved.push(consumed.name.value.clone());
                }
            }
        }
        let release = Node::map([
            ("name", entry.release.as_str().into()),
            ("version", self.versions.get(entry.release.as_str()).copied().unwrap_or("latest").into()),
        ]);
        context.as_map_mut()?.insert("release".into(), release);
        Some(PlannedJob {
            spec: spec.clone(),
            deployer: self.deployer,
            release: entry.release.value.clone(),
            origin: entry.name.origin.clone(),
            given: job.given.clone(),
            properties,
            links,
            unresolved,
            has_doubtful_links,
            context,
            links_json: Some(links_json),
        })
    }
}

/// Whether a template may take another branch without the link, where it would otherwise just fail.
fn can_go_without(job: &Job, link: &Consumed) -> bool {
    link.optional || job.templates.iter().any(|template| template.source.text.contains("if_link"))
}

/// A tarball knows its version. A directory is taken to be the one that the manifest asks for.
fn versions<'a>(inputs: &Inputs<'a>) -> HashMap<&'a str, &'a str> {
    let listed =
        inputs.manifest.releases.iter().chain(inputs.runtime.iter().flat_map(|config| &config.releases));
    let asked =
        listed.rev().filter_map(|listed| Some((listed.name.as_str(), listed.version.as_ref()?.as_str())));
    asked.chain(inputs.releases.versions()).collect()
}
