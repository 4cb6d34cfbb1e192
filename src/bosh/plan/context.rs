//! What templates see as `spec`, with its keys in the director's order.

use std::net::IpAddr;
use std::sync::Arc;

use super::addresses::Networks;
use super::dns::{self, Form, GroupAddress, Ids};
use super::group_jobs::GroupJob;
use super::model::Instance;
use super::placement::Placement;
use super::providers::Provider;
use crate::bosh::manifest::{InstanceGroup, JobEntry, Manifest, NetworkKind, NetworkUse};
use crate::yaml::{Map, Node};

/// One deployment, with its instances placed.
pub(super) struct PlacedDeployment<'a> {
    pub manifest: &'a Manifest,
    pub jobs: Vec<GroupJob>,
    pub providers: Vec<Provider>,
    /// For each group, its instances in plan order.
    pub placed: Vec<Vec<Placement>>,
}

impl PlacedDeployment<'_> {
    /// A job whose spec could not be had, and which may therefore provide any link.
    pub(super) fn unknown_job(&self) -> Option<&JobEntry> {
        self.jobs.iter().find(|job| job.spec.is_none()).map(|job| &job.entry)
    }
}

/// Makes addresses and contexts, once everything has its place and its number.
pub(super) struct Naming<'a> {
    pub ids: Arc<Ids>,
    pub networks: &'a Networks<'a>,
}

impl Naming<'_> {
    /// `link` is the link's group name, if the address is for a link.
    pub(super) fn group_address(
        &self,
        manifest: &Manifest,
        group: &str,
        network: &str,
        link: Option<&str>,
    ) -> GroupAddress {
        let ids = self.ids.clone();
        if !manifest.features.short_dns_addresses {
            return GroupAddress(Form::Long {
                ids,
                labels: [group, network, &manifest.name].map(dns::label).join("."),
            });
        }
        let link = if manifest.features.link_dns_names == Some(true) { link } else { None };
        let group = ids
            .groups
            .get(&dns::group_key(&manifest.name, link.is_some(), link.unwrap_or(group)))
            .unwrap_or(0);
        GroupAddress(Form::Short { group, network: ids.networks.get(network).unwrap_or(0), ids })
    }

    /// An instance's address on the group's network at `position`. A dynamic network always gives a name.
    pub(super) fn address(
        &self,
        names: &GroupAddress,
        group: &InstanceGroup,
        position: usize,
        instance: &Placement,
        use_dns: bool,
    ) -> Node {
        let Some(used) = group.networks.get(position) else { return Node::default() };
        if use_dns || self.networks.get(&used.name).kind == NetworkKind::Dynamic {
            names.of_instance(&instance.id).into()
        } else {
            instance.ips[position].map(|ip| ip.to_string()).into()
        }
    }

    /// The instances of a group, by index.
    pub(super) fn instances(
        &self,
        manifest: &Manifest,
        group: &InstanceGroup,
        placed: &[Placement],
    ) -> Vec<Instance> {
        let position = group.default_network().unwrap_or(0);
        let default = group.networks.get(position).map_or("", |used| used.name.as_str());
        let names = self.group_address(manifest, &group.name, default, None);
        let mut order: Vec<_> = group.networks.iter().enumerate().collect();
        order.sort_by_key(|(_, used)| self.networks.get(&used.name).kind == NetworkKind::Vip);
        // An addressable network that has no IP yet gives way to a gateway network listed after it.
        let gateway = group.networks.iter().rposition(|used| used.default.contains(&"gateway"));
        let sources = [Some(position), gateway.filter(|gateway| *gateway > position)];
        let labels =
            |used: &NetworkUse| [&group.name, &used.name, &manifest.name].map(|name| dns::label(name));
        let labels: Vec<_> = group.networks.iter().map(|used| labels(used).join(".")).collect();
        let instance = |placed: &Placement| {
            let ip = sources.iter().flatten().find_map(|&position| *placed.ips.get(position)?);
            let settings = |&(position, used): &(usize, &NetworkUse)| {
                let record = format!("{}.{}.{}", placed.index, labels[position], dns::DOMAIN);
                (
                    used.name.as_str().to_owned(),
                    self.network_settings(used, placed.ips[position], placed.az.as_deref(), record),
                )
            };
            let context = Node::map([
                ("index", placed.index.into()),
                ("bootstrap", placed.bootstrap.into()),
                ("id", placed.id.as_str().into()),
                ("az", placed.az.as_deref().into()),
                ("networks", Node::map(order.iter().map(settings))),
                (
                    "address",
                    self.address(
                        &names,
                        group,
                        position,
                        placed,
                        manifest.features.dns_addresses.unwrap_or(true),
                    ),
                ),
                ("ip", ip.map(|ip| ip.to_string()).into()),
            ]);
            Instance {
                index: placed.index,
                id: placed.id.clone(),
                context,
                ips: placed.ips.clone(),
                vm: placed.vm.clone(),
                existing: placed.existing.clone(),
            }
        };
        let mut instances: Vec<Instance> = placed.iter().map(instance).collect();
        instances.sort_by_key(|instance| instance.index);
        instances
    }

    fn network_settings(
        &self,
        used: &NetworkUse,
        ip: Option<IpAddr>,
        az: Option<&str>,
        record: String,
    ) -> Node {
        let network = self.networks.get(&used.name);
        let subnet = network.subnet_for(ip, az);
        let text = |ip: IpAddr| Node::from(ip.to_string());
        // The agent reports these once the VM exists; until then the director says this.
        let unknown = || (network.kind == NetworkKind::Dynamic).then(|| Node::from("127.0.0.1"));
        let whole =
            if network.kind == NetworkKind::Manual && ip.is_some_and(|ip| ip.is_ipv6()) { 128 } else { 32 };
        let value = |key: &str| match key {
            "type" => Some(network.kind.name().into()),
            "ip" => ip.map(text).or_else(unknown),
            "prefix" => Some(subnet.and_then(|subnet| subnet.prefix).unwrap_or(whole).to_string().into()),
            "netmask" => subnet
                .and_then(|subnet| subnet.range)
                .map(|range| netmask(range.netmask()).into())
                .or_else(unknown),
            "cloud_properties" => Some(match subnet {
                Some(subnet) if network.kind != NetworkKind::Vip => subnet.cloud_properties.clone(),
                _ => network.cloud_properties.clone(),
            }),
            "default" => (!used.default.is_empty()).then(|| Node::list(used.default.iter().copied())),
            "nic_group" => used.nic_group.as_ref().map(|group| group.as_str().into()),
            "dns" => subnet?.dns.as_ref().map(|servers| Node::list(servers.iter().copied().map(text))),
            "gateway" => subnet.and_then(|subnet| subnet.gateway).map(text).or_else(unknown),
            _ => Some(record.as_str().into()),
        };
        let keys = match network.kind {
            NetworkKind::Manual => {
                "type ip prefix netmask cloud_properties default nic_group dns gateway dns_record_name"
            }
            NetworkKind::Dynamic => {
                "type cloud_properties prefix dns default dns_record_name ip netmask gateway"
            }
            NetworkKind::Vip => "type ip cloud_properties prefix nic_group dns_record_name",
        };
        Node::map(keys.split(' ').filter_map(|key| Some((key, value(key)?))))
    }
}

fn netmask(mask: IpAddr) -> String {
    match mask {
        IpAddr::V4(mask) => mask.to_string(),
        IpAddr::V6(mask) => mask.segments().map(|segment| format!("{segment:04x}")).join(":"),
    }
}

/// The part of `spec` that a group's jobs and instances share. The other keys hold their places.
pub(super) fn of_group(deployment: &str, group: &str, jobs: &[&GroupJob], disk: Option<usize>) -> Node {
    // Real ones are fingerprints, which a release directory does not have.
    const VERSION: &str = "job-version";
    let template = |job: &&GroupJob| {
        let blob = format!("{}/{}", job.entry.release, job.entry.name);
        let text = [
            ("name", job.entry.name.as_str()),
            ("version", VERSION),
            ("sha1", "job-sha1"),
            ("blobstore_id", &blob),
        ];
        Node::map(
            text.map(|(key, text)| (key, text.into()))
                .into_iter()
                .chain([("logs", Vec::<Node>::new().into())]),
        )
    };
    let job = Node::map([
        ("name", group.into()),
        ("templates", Node::list(jobs.iter().map(template))),
        ("template", jobs.first().map(|first| first.entry.name.as_str()).into()),
        ("version", VERSION.into()),
    ]);
    let keys = "deployment job index bootstrap name id az networks properties_need_filtering dns_domain_name address persistent_disk properties links ip release";
    let value = |key| match key {
        "deployment" => Some(deployment.into()),
        "job" => Some(job.clone()),
        "name" => Some(group.into()),
        "properties_need_filtering" => Some(true.into()),
        "dns_domain_name" => Some(dns::DOMAIN.into()),
        "persistent_disk" => disk.map(Node::from),
        _ => Some(Node::default()),
    };
    keys.split(' ').filter_map(|key| Some((key.into(), value(key)?))).collect::<Map>().into()
}
