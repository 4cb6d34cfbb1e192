//! Runs the steps of planning in order.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::addresses::{Addresses, Networks};
use super::context::{self, Naming, Site};
use super::dns::{self, Ids};
use super::links::{Linker, Resolution};
use super::roster::{self, Member};
use super::{Group, Plan, PlannedJob, placement, properties, providers, schema};
use crate::bosh::manifest::{CloudConfig, Disk, LiveInstance, Manifest, RuntimeConfig};
use crate::bosh::release::Releases;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::yaml::Node;

pub(crate) struct Inputs<'a> {
    pub manifest: &'a Manifest,
    /// Without one, addresses are made up.
    pub cloud: Option<&'a CloudConfig>,
    pub runtime: &'a [RuntimeConfig],
    /// Other deployments, taken to have been deployed first.
    pub linked: &'a [Manifest],
    pub live: &'a [LiveInstance],
    pub releases: &'a Releases,
}

/// Plans as much as can be planned. A job whose spec is unknown is left out.
pub(crate) fn plan(inputs: &Inputs, findings: &Findings) -> Plan {
    // Another deployment's problems are its own.
    let ignored = Findings::default();
    let deployments =
        || inputs.linked.iter().map(|other| (other, &ignored)).chain([(inputs.manifest, findings)]);
    check_live(inputs, findings);
    // A job's problems are reported when it is first read, so this deployment reads first.
    let own = site(inputs.manifest, inputs, findings);
    let mut sites: Vec<Site> =
        inputs.linked.iter().map(|other| site(other, inputs, &ignored)).chain([own]).collect();
    let networks = Networks::new(inputs.cloud);
    let mut addresses = Addresses::new(&networks);
    for (site, (manifest, findings)) in sites.iter().zip(deployments()) {
        manifest
            .groups
            .iter()
            .zip(&site.placed)
            .for_each(|(group, placed)| addresses.reserve(group, placed, findings));
    }
    for errands in [false, true] {
        for (site, (manifest, findings)) in sites.iter_mut().zip(deployments()) {
            let groups =
                manifest.groups.iter().zip(&mut site.placed).filter(|(group, _)| group.errand == errands);
            groups.for_each(|(group, placed)| addresses.assign(group, placed, findings));
        }
    }
    let naming = Naming { ids: Arc::new(number(inputs.cloud, &sites)), networks: &networks };
    let own = &sites[inputs.linked.len()];
    let mut builder = Builder {
        inputs,
        own,
        naming: &naming,
        linker: Linker::new(&naming, own, &sites),
        versions: versions(inputs),
        plan: Plan::default(),
        findings,
    };
    builder.groups();
    let mut absent_releases: Vec<_> = (own.members.iter().map(|member| &member.entry.release))
        .filter(|release| inputs.releases.get(release).is_none())
        .cloned()
        .collect();
    absent_releases.sort_by(|a, b| a.value.cmp(&b.value));
    absent_releases.dedup_by(|a, b| a.value == b.value);
    let complete = own.unknown_job().is_none();
    Plan { deployment: inputs.manifest.name.value.clone(), absent_releases, complete, ..builder.plan }
}

/// A row that names no deployment is of the one being planned.
fn belongs(row: &LiveInstance, manifest: &Manifest, inputs: &Inputs) -> bool {
    *row.deployment.as_ref().unwrap_or(&inputs.manifest.name) == *manifest.name
}

/// Live instances that pin nothing are surely another deployment's.
fn check_live(inputs: &Inputs, findings: &Findings) {
    let pins = |manifest: &Manifest| {
        let groups: HashSet<&str> = manifest.groups.iter().map(|group| group.name.as_str()).collect();
        inputs.live.iter().any(|row| belongs(row, manifest, inputs) && groups.contains(row.group.as_str()))
    };
    if let Some(row) =
        inputs.live.first().filter(|_| !inputs.linked.iter().chain([inputs.manifest]).any(pins))
    {
        let message =
            format!("none of the live instances belongs to the deployment `{}`", inputs.manifest.name);
        findings.push(Diagnostic::new(Rule::Manifest, message).at(&row.origin));
    }
}

fn site<'a>(manifest: &'a Manifest, inputs: &'a Inputs, findings: &Findings) -> Site<'a> {
    let mut live = HashMap::<&str, Vec<&LiveInstance>>::default();
    for row in inputs.live.iter().filter(|row| belongs(row, manifest, inputs)) {
        live.entry(&row.group).or_default().push(row);
    }
    for rows in live.values_mut() {
        rows.sort_by_key(|row| row.index);
        for pair in rows.windows(2).filter(|pair| pair[0].index == pair[1].index) {
            let message = format!("the live instance {}/{} is listed twice", pair[1].group, pair[1].index);
            findings.push(Diagnostic::new(Rule::DuplicateName, message).at(&pair[1].origin));
        }
    }
    let networks = manifest.groups.iter().flat_map(|group| &group.networks).map(|used| &used.name);
    for name in manifest.groups.iter().map(|group| &group.name).chain(networks).chain([&manifest.name]) {
        findings.ok(dns::check_label(name));
    }
    dns::check_distinct(manifest.groups.iter().map(|group| &group.name), findings);
    let members = roster::members(manifest, inputs.runtime, inputs.releases, findings);
    let place = |group: &crate::bosh::manifest::InstanceGroup| {
        placement::place(
            &manifest.name,
            group,
            inputs.cloud,
            live.get(group.name.as_str()).map_or(&[], Vec::as_slice),
            findings,
        )
    };
    Site {
        manifest,
        providers: providers::collect(manifest, &members, findings),
        members,
        placed: manifest.groups.iter().map(place).collect(),
    }
}

fn number(cloud: Option<&CloudConfig>, sites: &[Site]) -> Ids {
    let mut ids = Ids::default();
    cloud.iter().flat_map(|cloud| &cloud.azs).for_each(|az| ids.azs.add(az));
    cloud.iter().flat_map(|cloud| &cloud.networks).for_each(|network| ids.networks.add(&network.name));
    for Site { manifest, placed, providers, .. } in sites {
        for (group, placed) in manifest.groups.iter().zip(placed) {
            group.azs.iter().for_each(|az| ids.azs.add(az));
            group.networks.iter().for_each(|used| ids.networks.add(&used.name));
            ids.groups.add(&dns::group_key(&manifest.name, false, &group.name));
            let mut by_index: Vec<_> = placed.iter().collect();
            by_index.sort_by_key(|instance| instance.index);
            by_index.iter().for_each(|instance| ids.instances.add(&instance.id));
        }
        providers.iter().for_each(|provider| {
            ids.groups.add(&dns::group_key(&manifest.name, true, &provider.group_name()))
        });
    }
    ids
}

struct Builder<'a> {
    inputs: &'a Inputs<'a>,
    own: &'a Site<'a>,
    naming: &'a Naming<'a>,
    linker: Linker<'a>,
    versions: HashMap<&'a str, &'a str>,
    plan: Plan,
    findings: &'a Findings,
}

impl<'a> Builder<'a> {
    fn groups(&mut self) {
        let Site { manifest, members, providers, placed } = self.own;
        let mut rosters = vec![(Vec::new(), HashMap::<&str, Vec<_>>::default()); manifest.groups.len()];
        members.iter().for_each(|member| rosters[member.group].0.push(member));
        for provider in providers {
            rosters[provider.group].1.entry(&provider.owner).or_default().push(provider);
        }
        for ((group, placed), (members, providers)) in manifest.groups.iter().zip(placed).zip(rosters) {
            let disk = match &group.disk {
                Disk::Megabytes(size) => Some(*size),
                Disk::Type(name) => Some(
                    self.inputs
                        .cloud
                        .and_then(|cloud| cloud.disk_types.iter().find(|(known, _)| **known == **name))
                        .map_or(0, |(_, size)| *size),
                ),
                Disk::Named(disks) => disks.is_empty().then_some(0),
            };
            let context = context::of_group(&manifest.name, &group.name, &members, disk);
            let job = |member: &&'a Member| {
                let own = providers.get(member.entry.name.as_str()).into_iter().flatten().copied();
                let links_json = providers::links_json(&manifest.name, own, &self.naming.ids);
                self.job(member, context.clone(), links_json, !placed.is_empty())
            };
            let jobs = members.iter().filter_map(job).collect();
            self.plan.groups.push(Group {
                name: group.name.clone(),
                jobs,
                instances: self.naming.instances(manifest, group, placed),
            });
        }
    }

    fn job(
        &mut self,
        member: &'a Member,
        mut context: Node,
        links_json: String,
        is_rendered: bool,
    ) -> Option<PlannedJob> {
        let (spec, entry) = (member.spec.as_ref()?, member.entry);
        let properties = properties::of_job(spec, &member.given, self.findings);
        if let Some(schema) = spec.schema.as_ref().filter(|_| is_rendered) {
            schema::check(&spec.name, schema, &properties, &entry.name.origin, self.findings);
        }
        let (mut links, mut unresolved) = (Vec::new(), Vec::new());
        for consumed in &spec.consumes {
            let (resolution, wiring) = self.linker.resolve(member, consumed);
            self.plan.wiring.push(wiring);
            match resolution {
                Resolution::Linked(link) => links.push((consumed.name.value.clone(), link)),
                Resolution::Absent => {}
                Resolution::Failed(error) => {
                    error.into_iter().for_each(|error| self.findings.push(error));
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
            release: entry.release.value.clone(),
            origin: entry.name.origin.clone(),
            given: member.given.clone(),
            properties,
            links,
            unresolved,
            context,
            links_json: Some(links_json),
        })
    }
}

/// A tarball knows its version. A directory is taken to be the one that the manifest asks for.
fn versions<'a>(inputs: &Inputs<'a>) -> HashMap<&'a str, &'a str> {
    let listed =
        inputs.manifest.releases.iter().chain(inputs.runtime.iter().flat_map(|config| &config.releases));
    let asked =
        listed.rev().filter_map(|listed| Some((listed.name.as_str(), listed.version.as_ref()?.as_str())));
    asked.chain(inputs.releases.versions()).collect()
}
