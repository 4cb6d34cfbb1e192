//! The cloud config: zones, networks, and the names of VM and disk types.

use std::net::{IpAddr, Ipv4Addr};

use foldhash::HashMap;
use ipnet::{IpNet, Ipv4Net};

use super::references::report_unknown;
use super::{IpRange, IpSet, report_duplicates};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::Name;
use crate::yaml::{Fields, Map, Node};

#[derive(Default)]
pub(crate) struct CloudConfig {
    pub azs: Vec<Name>,
    pub networks: Vec<Network>,
    pub vm_types: Vec<Name>,
    pub vm_extensions: Vec<Name>,
    /// Each with its size in megabytes.
    pub disk_types: Vec<(Name, usize)>,
    /// The position of each network, by name.
    positions: HashMap<String, usize>,
}

pub(crate) struct Network {
    pub name: Name,
    pub kind: NetworkKind,
    pub subnets: Vec<Subnet>,
    pub cloud_properties: Node,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NetworkKind {
    Manual,
    Dynamic,
    Vip,
}

#[derive(Default)]
pub(crate) struct Subnet {
    pub azs: Vec<Name>,
    pub range: Option<IpNet>,
    /// The length of the block that each instance gets, if it is more than one address.
    pub prefix: Option<u8>,
    pub gateway: Option<IpAddr>,
    pub dns: Option<Vec<IpAddr>>,
    /// In the order listed.
    pub static_ips: Vec<IpRange>,
    /// The same addresses, for looking up.
    pub pool: IpSet,
    /// With the gateway and both ends of the range.
    pub reserved: IpSet,
    pub cloud_properties: Node,
}

impl CloudConfig {
    /// Several documents add up, as named configs do on a director.
    pub(crate) fn read(documents: &[&Node], findings: &Findings) -> Self {
        let mut config = Self::default();
        for fields in documents.iter().filter_map(|document| Fields::of(document, "a cloud config", findings))
        {
            let each =
                |key, what| fields.list(key).iter().filter_map(move |item| Fields::of(item, what, findings));
            let names = |key, what| each(key, what).filter_map(|item| item.required_text("name"));
            let disk_type = |disk: Fields| {
                Some((disk.required_text("name")?, disk.require("disk_size")?.count("disk_size")?.value))
            };
            config.azs.extend(names("azs", "an availability zone"));
            config.vm_types.extend(names("vm_types", "a VM type"));
            config.vm_extensions.extend(names("vm_extensions", "a VM extension"));
            config.disk_types.extend(each("disk_types", "a disk type").filter_map(disk_type));
            config.networks.extend(
                each("networks", "a network").filter_map(|network| Network::read(&network, findings)),
            );
        }
        report_duplicates("availability zone", &config.azs, findings);
        report_duplicates("VM type", &config.vm_types, findings);
        report_duplicates("VM extension", &config.vm_extensions, findings);
        report_duplicates("disk type", config.disk_types.iter().map(|(name, _)| name), findings);
        report_duplicates("network", config.networks.iter().map(|network| &network.name), findings);
        let zones =
            config.networks.iter().flat_map(|network| &network.subnets).flat_map(|subnet| &subnet.azs);
        report_unknown("availability zone", zones, &config.azs, "the cloud config", &|error| {
            findings.push(error)
        });
        config.positions =
            config.networks.iter().map(|network| network.name.value.clone()).zip(0..).collect();
        config
    }

    pub(crate) fn network(&self, name: &str) -> Option<&Network> {
        self.networks.get(*self.positions.get(name)?)
    }
}

impl Network {
    /// What an unknown network is taken to be, so that planning can go on: the range kept for benchmarks.
    pub(crate) fn assumed() -> Self {
        let range = IpNet::V4(Ipv4Net::new_assert(Ipv4Addr::new(198, 18, 0, 0), 15));
        let cloud_properties = Node::from(Map::default());
        let gateway = IpRange::after(range.addr());
        let subnet = Subnet {
            range: Some(range),
            gateway,
            reserved: ends(range, gateway),
            cloud_properties: cloud_properties.clone(),
            ..Subnet::default()
        };
        Self { name: Name::default(), kind: NetworkKind::Manual, subnets: vec![subnet], cloud_properties }
    }

    pub(crate) fn subnet_of(&self, ip: IpAddr) -> Option<&Subnet> {
        let holds =
            |subnet: &&Subnet| subnet.range.map_or(subnet.pool.contains(ip), |range| range.contains(&ip));
        self.subnets.iter().find(holds)
    }

    fn read(fields: &Fields, findings: &Findings) -> Option<Self> {
        let name = fields.required_text("name")?;
        let kind = match fields.text("type") {
            Some(kind) if *kind == "dynamic" => NetworkKind::Dynamic,
            Some(kind) if *kind == "vip" => NetworkKind::Vip,
            Some(kind) if *kind != "manual" => {
                findings.push(
                    Diagnostic::new(Rule::Network, "a network's type is `manual`, `dynamic` or `vip`")
                        .at(&kind.origin),
                );
                return None;
            }
            _ => NetworkKind::Manual,
        };
        let listed =
            fields.list("subnets").iter().filter_map(|subnet| Fields::of(subnet, "a subnet", findings));
        let mut subnets: Vec<_> = listed.map(|subnet| Subnet::read(&subnet, kind, findings)).collect();
        if kind == NetworkKind::Dynamic && subnets.is_empty() {
            subnets.push(Subnet::read(fields, kind, findings));
        }
        let mut ranges: Vec<IpRange> =
            subnets.iter().filter_map(|subnet| subnet.range.map(IpRange::from)).collect();
        ranges.sort();
        if ranges.windows(2).any(|pair| pair[0].contains(pair[1].first)) {
            findings.push(
                Diagnostic::new(Rule::Network, format!("the subnets of the network `{name}` overlap"))
                    .at(&name.origin),
            );
        }
        Some(Self { name, kind, subnets, cloud_properties: cloud_properties(fields) })
    }
}

impl Subnet {
    fn read(fields: &Fields, kind: NetworkKind, findings: &Findings) -> Self {
        let error = |message: &str, node: &Node| {
            findings.push(Diagnostic::new(Rule::Network, message).at(&node.origin))
        };
        let range = (kind == NetworkKind::Manual)
            .then(|| fields.require("range")?.any("range"))
            .flatten()
            .and_then(|node| {
                let range = node.as_str().and_then(|text| text.trim().parse::<IpNet>().ok());
                range.map(|range| range.trunc()).or_else(|| {
                    error("a subnet's `range` must be a CIDR block, such as 10.0.0.0/24", node);
                    None
                })
            });
        let inside = |key| {
            let ranges = fields.any(key).map(|node| IpRange::read_all(node, findings)).unwrap_or_default();
            for outside in ranges.iter().filter(|ips| {
                range.is_some_and(|range| !range.contains(&ips.first) || !range.contains(&ips.last))
            }) {
                findings.push(
                    Diagnostic::new(
                        Rule::Network,
                        format!("this `{key}` address is outside its subnet's range"),
                    )
                    .at(&outside.origin),
                );
            }
            ranges.into_iter().map(|ips| ips.value).collect::<Vec<_>>()
        };
        let prefix = fields.any("prefix").and_then(|node| {
            let fits = |prefix: &u8| {
                range.is_none_or(|range| (range.prefix_len()..=range.max_prefix_len()).contains(prefix))
            };
            node.text().and_then(|text| text.parse().ok()).filter(fits).or_else(|| {
                error("`prefix` must be the length of a block inside the subnet's range", node);
                None
            })
        });
        let (gateway, static_ips) =
            (inside("gateway").first().map(|gateway| gateway.first), inside("static"));
        let mut pool = IpSet::default();
        pool.extend(static_ips.iter().copied());
        let mut reserved = range.map(|range| ends(range, gateway)).unwrap_or_default();
        reserved.extend(inside("reserved"));
        Self {
            azs: fields.texts("azs").into_iter().chain(fields.text("az")).collect(),
            range,
            prefix,
            gateway,
            dns: fields
                .any("dns")
                .map(|dns| IpRange::read_all(dns, findings).iter().map(|server| server.first).collect()),
            static_ips,
            pool,
            reserved,
            cloud_properties: cloud_properties(fields),
        }
    }

    /// The addresses that an instance gets with `ip`.
    pub(crate) fn block(&self, ip: IpAddr) -> IpRange {
        self.prefix.and_then(|prefix| IpNet::new(ip, prefix).ok()).map_or(IpRange::single(ip), IpRange::from)
    }

    /// A subnet without zones serves any instance.
    pub(crate) fn serves(&self, az: Option<&str>) -> bool {
        self.azs.is_empty() || az.is_none_or(|az| self.azs.iter().any(|name| **name == az))
    }
}

fn ends(range: IpNet, gateway: Option<IpAddr>) -> IpSet {
    let mut set = IpSet::default();
    set.extend([range.network(), range.broadcast()].into_iter().chain(gateway).map(IpRange::single));
    set
}

fn cloud_properties(fields: &Fields) -> Node {
    fields.map("cloud_properties").cloned().unwrap_or_else(|| Map::default().into())
}
