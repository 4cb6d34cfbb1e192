//! Hands out the addresses that the manifest leaves to the director.

use std::net::IpAddr;

use foldhash::HashMap;

use super::placement::Placed;
use crate::diagnostic::{Diagnostic, Findings};
use crate::manifest::{CloudConfig, InstanceGroup, IpRange, Network, NetworkKind, Subnet};
use crate::source::Name;

pub(super) struct Addresses<'a> {
    cloud: Option<&'a CloudConfig>,
    assumed: Network,
    /// Each address in use, by network, with its instance group.
    taken: HashMap<(&'a str, IpAddr), &'a Name>,
    /// By network and subnet, the address that the search for a free one goes on from.
    cursors: HashMap<(&'a str, usize), IpAddr>,
}

impl<'a> Addresses<'a> {
    pub fn new(cloud: Option<&'a CloudConfig>) -> Self {
        Self { cloud, assumed: Network::assumed(), taken: HashMap::default(), cursors: HashMap::default() }
    }

    pub fn network(&self, name: &str) -> &Network {
        self.cloud.and_then(|cloud| cloud.network(name)).unwrap_or(&self.assumed)
    }

    /// Marks the static and pinned addresses of a group as in use.
    pub fn reserve(&mut self, group: &'a InstanceGroup, instances: &[Placed], findings: &Findings) {
        for (used, ip) in instances.iter().flat_map(|instance| group.networks.iter().zip(&instance.ips)) {
            if let Some(ip) = ip
                && let Some(other) = self.taken.insert((&used.name, *ip), &group.name)
            {
                let message = format!(
                    "{ip} on the network `{}` is given to both `{other}` and `{}`",
                    used.name, group.name
                );
                findings.push(
                    Diagnostic::error("network", message)
                        .at(used.static_ips.as_ref().map_or(&used.name.origin, |ips| &ips.origin)),
                );
            }
        }
    }

    /// Gives each instance the lowest free addresses. An errand gives them back at once.
    pub fn assign(&mut self, group: &'a InstanceGroup, instances: &mut [Placed], findings: &Findings) {
        let mut cursors = self.cursors.clone();
        for (position, used) in group.networks.iter().enumerate() {
            let network = self.network(&used.name);
            let needy = instances
                .iter_mut()
                .filter(|instance| instance.ips[position].is_none() && network.kind != NetworkKind::Dynamic);
            for instance in needy {
                let mut subnets = network
                    .subnets
                    .iter()
                    .enumerate()
                    .filter(|(_, subnet)| subnet.serves(instance.az.as_deref()))
                    .peekable();
                let unserved = subnets.peek().is_none() && network.kind == NetworkKind::Manual;
                let ip = subnets.find_map(|(number, subnet)| {
                    let is_free = |ip| !self.taken.contains_key(&(used.name.as_str(), ip));
                    let after = cursors.get(&(used.name.as_str(), number)).copied();
                    let ip = if network.kind == NetworkKind::Vip {
                        next_in_pool(subnet, after, is_free)
                    } else {
                        next_in_range(subnet, after, is_free)
                    }?;
                    cursors.insert((&used.name, number), ip);
                    Some(ip)
                });
                // A zone without a subnet has been reported already.
                if ip.is_none() && !(unserved && !group.azs.is_empty()) {
                    let zone =
                        instance.az.as_ref().map(|az| format!(" in the zone `{az}`")).unwrap_or_default();
                    let message = format!(
                        "the network `{}` has no address left{zone} for the instance group `{}`",
                        used.name, group.name
                    );
                    findings.push(
                        Diagnostic::error("network", message)
                            .at(&used.name.origin)
                            .note_at("the network", &network.name.origin),
                    );
                }
                instance.ips[position] = ip.or(self.assumed.subnets[0].gateway);
            }
        }
        if !group.errand {
            self.cursors = cursors;
        }
    }
}

/// A vip pool is used in the order that it is listed.
fn next_in_pool(subnet: &Subnet, after: Option<IpAddr>, is_free: impl Fn(IpAddr) -> bool) -> Option<IpAddr> {
    let start =
        after.and_then(|after| subnet.static_ips.iter().position(|ips| ips.contains(after))).unwrap_or(0);
    let mut rest = subnet.static_ips[start..].to_vec();
    rest.first_mut().zip(after).into_iter().for_each(|(ips, after)| ips.first = after);
    rest.into_iter().flat_map(IpRange::iter).skip(usize::from(after.is_some())).find(|ip| is_free(*ip))
}

fn next_in_range(subnet: &Subnet, after: Option<IpAddr>, is_free: impl Fn(IpAddr) -> bool) -> Option<IpAddr> {
    let range = subnet.range?;
    let prefix = subnet.prefix.unwrap_or(range.max_prefix_len());
    let next_block = |ip| IpRange::after(ip, range.max_prefix_len() - prefix);
    let ends = [Some(range.network()), Some(range.broadcast()), subnet.gateway]
        .into_iter()
        .flatten()
        .map(IpRange::single);
    let barred = || ends.clone().chain(subnet.reserved.iter().chain(&subnet.static_ips).copied());
    let mut candidate = after.map_or(Some(range.network()), next_block)?;
    while range.contains(&candidate) {
        let block = IpRange::from(ipnet::IpNet::new(candidate, prefix).ok()?);
        candidate = match barred().find(|barred| barred.first <= block.last && block.first <= barred.last) {
            Some(barred) => next_block(barred.last)?,
            None if is_free(candidate) => return Some(candidate),
            None => next_block(candidate)?,
        };
    }
    None
}
