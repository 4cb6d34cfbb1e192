//! A network of the cloud config, and its subnets.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::{IpNet, Ipv4Net};

use super::ip::{IpRange, IpSet, parse_cidr};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Name;
use crate::yaml::{Fields, Map, Node};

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
    /// Whether the real range is not known, so that `range` and `gateway` are made up.
    pub is_made_up: bool,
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
    /// The subnet as it is written.
    pub node: Node,
}

impl NetworkKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Manual => "manual",
            Self::Dynamic => "dynamic",
            Self::Vip => "vip",
        }
    }

    /// Returns `None`, and reports it, if `kind` is no type of network.
    pub(super) fn read(kind: &Name, findings: &Findings) -> Option<Self> {
        let found = [Self::Manual, Self::Dynamic, Self::Vip].into_iter().find(|it| it.name() == **kind);
        if found.is_none() {
            let error = Diagnostic::new(Rule::Network, "a network's type is `manual`, `dynamic` or `vip`");
            findings.push(error.at(&kind.origin));
        }
        found
    }
}

impl Network {
    /// What an unknown network is taken to be, so that planning can go on.
    pub(crate) fn assumed() -> Self {
        let cloud_properties = Node::from(Map::default());
        let mut subnet = Subnet { cloud_properties: cloud_properties.clone(), ..Subnet::default() };
        subnet.make_up_range();
        Self { name: Name::default(), kind: NetworkKind::Manual, subnets: vec![subnet], cloud_properties }
    }

    pub(crate) fn has_made_up_addresses(&self) -> bool {
        self.subnets.iter().any(|subnet| subnet.is_made_up)
    }

    pub(crate) fn subnet_of(&self, ip: IpAddr) -> Option<&Subnet> {
        self.subnets.iter().find(|subnet| subnet.holds(ip))
    }

    /// The subnet that gives an instance its settings: that of its address, or else the first of its zone.
    pub(crate) fn subnet_for(&self, ip: Option<IpAddr>, az: Option<&str>) -> Option<&Subnet> {
        let holding = ip.and_then(|ip| self.subnet_of(ip)).filter(|subnet| !subnet.is_made_up);
        holding.or_else(|| self.subnets.iter().find(|subnet| subnet.serves(az)))
    }

    pub(super) fn read(fields: &Fields, findings: &Findings) -> Option<Self> {
        let name = fields.required_text("name")?;
        let kind = match fields.text("type") {
            Some(kind) => NetworkKind::read(&kind, findings)?,
            None => NetworkKind::Manual,
        };
        let is_managed = fields.any("managed").and_then(Node::as_bool) == Some(true);
        let mut subnets = Vec::new();
        for node in fields.list("subnets") {
            let Some(subnet) = Fields::of(node, "a subnet", findings) else { continue };
            subnets.push(Subnet { node: node.clone(), ..Subnet::read(&subnet, kind, is_managed, findings) });
        }
        if kind == NetworkKind::Dynamic && subnets.is_empty() {
            let keys = ["dns", "cloud_properties"].into_iter();
            let node = Node::map(keys.filter_map(|key| Some((key, fields.any(key)?.clone()))));
            subnets.push(Subnet { node, ..Subnet::read(fields, kind, false, findings) });
        }
        let real = subnets.iter().filter(|subnet| !subnet.is_made_up);
        let mut ranges: Vec<IpRange> = real.filter_map(|subnet| subnet.range.map(IpRange::from)).collect();
        ranges.sort();
        if ranges.windows(2).any(|pair| pair[0].contains(pair[1].first)) {
            let message = format!("the subnets of the network `{name}` overlap");
            findings.push(Diagnostic::new(Rule::Network, message).at(&name.origin));
        }
        Some(Self { name, kind, subnets, cloud_properties: cloud_properties(fields) })
    }
}

impl Subnet {
    fn read(fields: &Fields, kind: NetworkKind, is_managed: bool, findings: &Findings) -> Self {
        // The CPI chooses the range of a managed subnet that has none.
        let is_made_up = kind == NetworkKind::Manual && is_managed && fields.any("range").is_none();
        let range = if kind == NetworkKind::Manual && !is_made_up { range(fields, findings) } else { None };
        let inside = |key| {
            let listed = fields.any(key).map(|node| IpRange::read_all(node, findings)).unwrap_or_default();
            for ips in &listed {
                if range.is_some_and(|range| !range.contains(&ips.first) || !range.contains(&ips.last)) {
                    let message = format!("this `{key}` address is outside its subnet's range");
                    findings.push(Diagnostic::new(Rule::Network, message).at(&ips.origin));
                }
            }
            listed.into_iter().map(|ips| ips.value).collect::<Vec<_>>()
        };
        let gateway = inside("gateway").first().map(|gateway| gateway.first);
        let static_ips = inside("static");
        let mut pool = IpSet::default();
        pool.extend(static_ips.iter().copied());
        let mut reserved = range.map(|range| ends(range, gateway)).unwrap_or_default();
        reserved.extend(inside("reserved"));
        let servers = |dns| IpRange::read_all(dns, findings).iter().map(|server| server.first).collect();
        let mut subnet = Self {
            azs: fields.texts("azs").into_iter().chain(fields.text("az")).collect(),
            range,
            prefix: fields.any("prefix").and_then(|node| prefix(node, range, findings)),
            gateway,
            dns: fields.any("dns").map(servers),
            static_ips,
            pool,
            reserved,
            cloud_properties: cloud_properties(fields),
            ..Self::default()
        };
        if is_made_up {
            subnet.make_up_range();
        }
        subnet
    }

    /// Gives it the range that is kept for benchmarks, which no real network uses.
    fn make_up_range(&mut self) {
        let range = IpNet::V4(Ipv4Net::new_assert(Ipv4Addr::new(198, 18, 0, 0), 15));
        self.is_made_up = true;
        self.range = Some(range);
        self.gateway = IpRange::after(range.addr());
        self.reserved = ends(range, self.gateway);
    }

    /// A vip subnet has no range, and holds only its static addresses.
    pub(crate) fn holds(&self, ip: IpAddr) -> bool {
        self.range.map_or(self.pool.contains(ip), |range| range.contains(&ip))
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

/// A subnet's `range`. Returns `None`, and reports it, if it is missing or wrong.
pub(super) fn range(subnet: &Fields, findings: &Findings) -> Option<IpNet> {
    let node = subnet.require("range")?.any("range")?;
    let range = node.as_str().and_then(parse_cidr);
    if range.is_none() {
        let message = "a subnet's `range` must be a CIDR block, such as 10.0.0.0/24";
        findings.push(Diagnostic::new(Rule::Network, message).at(&node.origin));
    }
    range.map(|range| range.trunc())
}

fn prefix(node: &Node, range: Option<IpNet>, findings: &Findings) -> Option<u8> {
    let fits = |prefix: &u8| {
        range.is_none_or(|range| (range.prefix_len()..=range.max_prefix_len()).contains(prefix))
    };
    let prefix = node.text().and_then(|text| text.parse().ok()).filter(fits);
    if prefix.is_none() {
        let message = "`prefix` must be the length of a block inside the subnet's range";
        findings.push(Diagnostic::new(Rule::Network, message).at(&node.origin));
    }
    prefix
}

/// The addresses of a range that no instance can have.
fn ends(range: IpNet, gateway: Option<IpAddr>) -> IpSet {
    let mut set = IpSet::default();
    set.extend([range.network(), range.broadcast()].into_iter().chain(gateway).map(IpRange::single));
    set
}

pub(super) fn cloud_properties(fields: &Fields) -> Node {
    fields.map("cloud_properties").cloned().unwrap_or_else(|| Map::default().into())
}
