//! A manifest for `bosh create-env`, read by that command's rules.
//!
//! `create-env` makes one VM with no director. Its manifest holds what a cloud config otherwise
//! would, and has no zones, links or addons. The jobs under `cloud_provider` run on the operator's
//! own machine, and become a last instance group here so that they are rendered and checked too.

use std::net::IpAddr;

use ipnet::IpNet;

use super::cloud_config::{CloudConfig, DiskType, by_name};
use super::deployment::{Manifest, advise_unknown_keys};
use super::group::{self, Disk, InstanceGroup};
use super::job::{JobEntry, ReleaseRef};
use super::network::{self, Network, NetworkKind, Subnet};
use super::references::unknown_names;
use crate::bosh::release::{check_directory_name, report_duplicates};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Located, Name, Origin};
use crate::yaml::{Fields, Node};

const CLOUD_PROVIDER: &str = "cloud_provider";

const KEYS: [&str; 13] = [
    CLOUD_PROVIDER,
    "disk_pools",
    "instance_groups",
    "jobs",
    "manifest_version",
    "name",
    "networks",
    "properties",
    "releases",
    "resource_pools",
    "tags",
    "update",
    "variables",
];

pub(crate) fn is_for_create_env(document: &Node) -> bool {
    document.get(CLOUD_PROVIDER).is_some()
}

/// Returns the manifest, and its networks and disk pools as a cloud config.
pub(crate) fn read_for_create_env(document: &Node, findings: &Findings) -> Option<(Manifest, CloudConfig)> {
    let fields = Fields::of(document, "a manifest for `create-env`", findings)?;
    let each = |key, what| fields.list(key).iter().filter_map(move |item| Fields::of(item, what, findings));
    let networks = each("networks", "a network").filter_map(|network| read_network(&network, findings));
    let disk_pools = each("disk_pools", "a disk pool").filter_map(|pool| read_disk_pool(&pool, findings));
    let cloud = CloudConfig {
        networks: by_name("network", networks, |network| &network.name, findings),
        disk_types: by_name("disk pool", disk_pools, |pool| &pool.name, findings),
        ..CloudConfig::default()
    };
    let resource_pools: Vec<String> = each("resource_pools", "a resource pool")
        .filter_map(|pool| read_resource_pool(&pool, &cloud, findings))
        .collect();

    let listed = one_of_two_lists(&fields, ["instance_groups", "jobs"], findings);
    if listed.len() != 1 {
        let place = listed.get(1).unwrap_or(document);
        findings.push(refusal("needs exactly one instance group", &place.origin));
    }
    let group = listed.first().and_then(|node| read_group(node, &cloud, &resource_pools, findings));
    let cloud_provider = fields.require(CLOUD_PROVIDER).and_then(|_| read_cloud_provider(document, findings));
    let manifest = Manifest {
        name: fields.required_text("name").unwrap_or_default(),
        is_for_create_env: true,
        releases: ReleaseRef::read_all(&fields, findings),
        groups: group.into_iter().chain(cloud_provider).collect(),
        properties: fields.map("properties").cloned().unwrap_or_default(),
        node: document.clone(),
        ..Manifest::default()
    };
    advise_unknown_keys(document, &KEYS, findings);
    report_duplicates("instance group", manifest.groups.iter().map(|group| &group.name), findings);
    let releases = manifest.groups.iter().flat_map(|group| &group.jobs).map(|job| &job.release);
    report_unknown(
        "release",
        releases,
        manifest.releases.iter().map(|release| &release.name.value),
        findings,
    );
    Some((manifest, cloud))
}

fn refusal(problem: &str, origin: &Origin) -> Diagnostic {
    Diagnostic::new(Rule::CreateEnv, format!("`create-env` {problem}")).at(origin)
}

fn report_unknown<'a>(
    what: &str,
    used: impl IntoIterator<Item = &'a Name>,
    known: impl IntoIterator<Item = &'a String>,
    findings: &Findings,
) {
    findings.extend(unknown_names(what, used, known, "the manifest"));
}

/// A list that goes by either of two keys, the second of which is its older name.
fn one_of_two_lists<'a>(fields: &Fields<'a>, keys: [&'static str; 2], findings: &Findings) -> &'a [Node] {
    let [newer, older] = keys.map(|key| fields.list(key));
    if let ([_, ..], [first, ..]) = (newer, older) {
        findings.push(refusal(&format!("takes `{}` or `{}`, not both", keys[0], keys[1]), &first.origin));
    }
    if newer.is_empty() { older } else { newer }
}

/// Only a manual network has a subnet that counts, and of it only the range and the gateway.
fn read_network(fields: &Fields, findings: &Findings) -> Option<Network> {
    let name = fields.required_text("name")?;
    let kind = fields.required_text("type").and_then(|kind| NetworkKind::read(&kind, findings));
    let mut subnets = Vec::new();
    if kind == Some(NetworkKind::Manual) {
        let listed = fields.list("subnets");
        if listed.len() != 1 {
            findings
                .push(refusal(&format!("needs exactly one subnet in the network `{name}`"), &name.origin));
        }
        for subnet in listed.iter().filter_map(|node| Fields::of(node, "a subnet", findings)) {
            let range = network::range(&subnet, findings);
            if let (Some(gateway), Some(range)) = (subnet.required_text("gateway"), range) {
                check_gateway(&gateway, range, findings);
            }
            subnets.push(Subnet { range, ..Subnet::default() });
        }
    }
    let cloud_properties = network::cloud_properties(fields);
    Some(Network { name, kind: kind.unwrap_or(NetworkKind::Dynamic), subnets, cloud_properties })
}

fn check_gateway(gateway: &Name, range: IpNet, findings: &Findings) {
    let is_usable = |ip: IpAddr| range.contains(&ip) && ip != range.network() && ip != range.broadcast();
    if !gateway.parse().is_ok_and(is_usable) {
        let problem = "needs a `gateway` inside the subnet's range, other than its first and last address";
        findings.push(refusal(problem, &gateway.origin));
    }
}

fn read_disk_pool(fields: &Fields, findings: &Findings) -> Option<DiskType> {
    let pool = DiskType::read(fields)?;
    if pool.megabytes.value == 0 {
        findings.push(refusal("needs a `disk_size` above 0", &pool.megabytes.origin));
    }
    Some(pool)
}

/// Checks a resource pool and returns its name. Rendering needs no stemcell, so that is left to `lint`.
fn read_resource_pool(fields: &Fields, cloud: &CloudConfig, findings: &Findings) -> Option<String> {
    let name = fields.required_text("name")?;
    let networks = cloud.networks.keys();
    report_unknown("network", &fields.required_text("network"), networks, findings);
    let stemcell = fields.map("stemcell").and_then(|node| Fields::of(node, "a stemcell", findings));
    let field = |key| stemcell.as_ref().and_then(|stemcell| stemcell.text(key));
    match field("url") {
        None => findings.advise(refusal(&format!("needs `stemcell.url` in `{name}`"), &name.origin)),
        Some(url) if url.starts_with("http") && field("sha1").is_none() => {
            findings.advise(refusal("needs the `sha1` of a stemcell that it downloads", &url.origin));
        }
        Some(_) => {}
    }
    Some(name.value)
}

fn read_group(
    node: &Node,
    cloud: &CloudConfig,
    pools: &[String],
    findings: &Findings,
) -> Option<InstanceGroup> {
    let fields = Fields::of(node, "an instance group for `create-env`", findings)?;
    let name = fields.required_text("name")?;
    findings.ok(check_directory_name("an instance group", &name))?;
    let instances = fields.require("instances").and_then(|fields| fields.count("instances"));
    if let Some(wrong) = instances.filter(|instances| instances.value != 1) {
        findings.push(refusal("makes exactly one instance", &wrong.origin));
    }
    if let Some(lifecycle) = fields.text("lifecycle").filter(|lifecycle| **lifecycle != "service") {
        findings.push(refusal("takes no `lifecycle` but `service`", &lifecycle.origin));
    }
    report_unknown("resource pool", &fields.required_text("resource_pool"), pools, findings);
    let (size, pool) = (fields.count("persistent_disk"), fields.text("persistent_disk_pool"));
    report_unknown("disk pool", &pool, cloud.disk_types.keys(), findings);

    let jobs = one_of_two_lists(&fields, ["jobs", "templates"], findings);
    let group = InstanceGroup {
        instances: Located { value: 1, origin: name.origin.clone() },
        jobs: jobs.iter().filter_map(|job| read_job(job, findings)).collect(),
        networks: group::read_networks(&fields, &name, findings),
        disk: pool.map_or(Disk::Megabytes(size.map_or(0, |size| size.value)), Disk::Type),
        properties: fields.map("properties").cloned().unwrap_or_default(),
        node: node.clone(),
        name,
        ..InstanceGroup::default()
    };
    fields.advise_unknown();
    check_addresses(&group, cloud, findings);
    Some(group)
}

fn read_job(node: &Node, findings: &Findings) -> Option<JobEntry> {
    let fields = Fields::of(node, "a job", findings)?;
    let (name, release) = (fields.required_text("name"), fields.required_text("release"));
    let properties = fields.map("properties").cloned();
    // Ops files that are also meant for a director set these.
    fields.allow(&["provides", "consumes", "custom_provider_definitions"]);
    fields.advise_unknown();
    Some(JobEntry { name: name?, release: release?, properties, node: node.clone(), ..JobEntry::default() })
}

fn check_addresses(group: &InstanceGroup, cloud: &CloudConfig, findings: &Findings) {
    let known = cloud.networks.keys();
    report_unknown("network", group.networks.iter().map(|used| &used.name), known, findings);
    for used in &group.networks {
        if used.default.contains(&"addressable") {
            findings.push(refusal("takes only `dns` and `gateway` under `default`", &used.name.origin));
        }
        let Some(network) = cloud.network(&used.name) else { continue };
        let listed = used.static_ips.as_ref().map_or(&[][..], |ips| ips.as_slice());
        if listed.is_empty() && network.kind != NetworkKind::Dynamic && used.default.contains(&"gateway") {
            let problem =
                format!("hands out no addresses, so the network `{}` needs `static_ips`", used.name);
            findings.push(refusal(&problem, &used.name.origin));
        }
        let range = network.subnets.first().and_then(|subnet| subnet.range);
        for ips in listed {
            if ips.first != ips.last {
                findings.push(refusal("takes single addresses in `static_ips`, and no range", &ips.origin));
            } else if range.is_some_and(|range| !range.contains(&ips.first)) {
                let problem = format!("needs a static IP inside the range of the network `{}`", used.name);
                findings.push(refusal(&problem, &ips.origin));
            }
        }
    }
}

fn read_cloud_provider(document: &Node, findings: &Findings) -> Option<InstanceGroup> {
    let (key, node) = document.entry(CLOUD_PROVIDER)?;
    let fields = Fields::of(node, "`cloud_provider`", findings)?;
    let (one, several) = (fields.any("template"), fields.list("templates"));
    let listed: Vec<&Node> = if several.is_empty() { Vec::from_iter(one) } else { several.iter().collect() };
    if listed.is_empty() {
        findings.push(refusal("needs the CPI's job as `cloud_provider.template`", &key.origin));
    }
    // These jobs have no properties of their own.
    let read = |job| Some(JobEntry { properties: None, ..read_job(job, findings)? });
    let group = InstanceGroup {
        name: key.to_name(),
        is_cloud_provider: true,
        instances: Located { value: 1, origin: key.origin.clone() },
        jobs: listed.into_iter().filter_map(read).collect(),
        properties: fields.map("properties").cloned().unwrap_or_default(),
        node: node.clone(),
        ..InstanceGroup::default()
    };
    fields.allow(&["mbus", "cert", "ssh_tunnel"]);
    fields.advise_unknown();
    Some(group)
}
