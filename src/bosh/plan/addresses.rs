//! Hands out the addresses that the manifest leaves to the director.

use std::net::IpAddr;

use foldhash::HashMap;

use super::placement::Placed;
use crate::bosh::manifest::{
    CloudConfig, InstanceGroup, IpRange, IpSet, Network, NetworkKind, NetworkUse, Subnet,
};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};

/// A cloud config's networks, with a stand-in for any other.
pub(super) struct Networks<'a> {
    cloud: Option<&'a CloudConfig>,
    assumed: Network,
}

impl<'a> Networks<'a> {
    pub(crate) fn new(cloud: Option<&'a CloudConfig>) -> Self {
        Self { cloud, assumed: Network::assumed() }
    }

    pub(crate) fn get(&self, name: &str) -> &Network {
        self.cloud.and_then(|cloud| cloud.network(name)).unwrap_or(&self.assumed)
    }
}

/// The director has one table of addresses, so networks that share a range share its addresses.
pub(super) struct Addresses<'a> {
    networks: &'a Networks<'a>,
    /// The group that holds each static or pinned address.
    holders: HashMap<IpAddr, &'a InstanceGroup>,
    leases: Leases,
}

#[derive(Default)]
struct Leases {
    taken: IpSet,
    /// For each subnet, where its last address was found.
    cursors: HashMap<*const Subnet, Cursor>,
}

/// The position of one of a subnet's pools, and an address in it.
type Cursor = (usize, IpAddr);

impl<'a> Addresses<'a> {
    pub(crate) fn new(networks: &'a Networks<'a>) -> Self {
        Self { networks, holders: HashMap::default(), leases: Leases::default() }
    }

    /// Marks the static and pinned addresses of a group as in use.
    pub(crate) fn reserve(&mut self, group: &'a InstanceGroup, instances: &[Placed], findings: &Findings) {
        for (used, ip) in instances.iter().flat_map(|instance| group.networks.iter().zip(&instance.ips)) {
            let Some(ip) = *ip else { continue };
            let subnet = self.networks.get(&used.name).subnet_of(ip);
            self.leases.taken.insert(subnet.map_or(IpRange::single(ip), |subnet| subnet.block(ip)));
            let Some(other) = self.holders.insert(ip, group) else { continue };
            let message = match std::ptr::eq(other, group) {
                true => format!("{ip} is given to the instance group `{}` twice", group.name),
                // Errands run one at a time.
                false if other.errand && group.errand => continue,
                false => format!("{ip} is given to both `{}` and `{}`", other.name, group.name),
            };
            let origin = used.static_ips.as_ref().map_or(&used.name.origin, |ips| &ips.origin);
            findings.push(Diagnostic::new(Rule::Network, message).at(origin));
        }
    }

    /// Gives each instance the lowest free addresses. An errand gives them back at once.
    pub(crate) fn assign(&mut self, group: &InstanceGroup, instances: &mut [Placed], findings: &Findings) {
        let networks: Vec<_> = group.networks.iter().map(|used| self.networks.get(&used.name)).collect();
        let mut own = Leases::default();
        let mut reported = vec![false; networks.len()];
        for Placed { az, ips, .. } in instances {
            for (position, (network, ip)) in networks.iter().zip(ips).enumerate() {
                if ip.is_some() || network.kind == NetworkKind::Dynamic {
                    continue;
                }
                let subnets = || network.subnets.iter().filter(|subnet| subnet.serves(az.as_deref()));
                *ip = subnets().find_map(|subnet| self.lease(subnet, &mut own));
                // A zone without a subnet has been reported already.
                let is_news = network.kind == NetworkKind::Vip || az.is_none() || subnets().next().is_some();
                if ip.is_none() && is_news && !std::mem::replace(&mut reported[position], true) {
                    findings.push(exhausted(group, &group.networks[position], network, az.as_deref()));
                }
                // Templates go on with some address, so that their own errors are found too.
                *ip = ip.or(self.networks.assumed.subnets[0].gateway);
            }
        }
        if !group.errand {
            self.leases.taken.extend(own.taken.ranges());
            self.leases.cursors.extend(own.cursors);
        }
    }

    fn lease(&self, subnet: &Subnet, own: &mut Leases) -> Option<IpAddr> {
        let key = std::ptr::from_ref(subnet);
        // A vip network has no range. Its static addresses are used in the order that they are listed.
        let range = subnet.range.map(IpRange::from);
        let pools = if range.is_some() { range.as_slice() } else { &subnet.static_ips };
        let start = || Some((0, pools.first()?.first));
        let (mut pool, mut ip) =
            own.cursors.get(&key).or(self.leases.cursors.get(&key)).copied().or_else(start)?;
        loop {
            own.cursors.insert(key, (pool, ip));
            let block = subnet.block(ip);
            let sets = [&subnet.reserved, &self.leases.taken, &own.taken].into_iter();
            let Some(obstacle) = sets.chain(range.map(|_| &subnet.pool)).find_map(|set| set.overlap(block))
            else {
                own.taken.insert(block);
                return Some(ip);
            };
            match IpRange::after(subnet.block(obstacle.last).last).filter(|&next| pools[pool].contains(next))
            {
                Some(next) => ip = next,
                None => (pool, ip) = (pool + 1, pools.get(pool + 1)?.first),
            }
        }
    }
}

fn exhausted(group: &InstanceGroup, used: &NetworkUse, network: &Network, az: Option<&str>) -> Diagnostic {
    let zone = az.map(|az| format!(" in the zone `{az}`")).unwrap_or_default();
    let message = match network.subnets.is_empty() && network.kind == NetworkKind::Vip {
        true => format!(
            "the instance group `{}` needs `static_ips` on the vip network `{}`",
            group.name, used.name
        ),
        false => format!(
            "the network `{}` has no address left{zone} for the instance group `{}`",
            used.name, group.name
        ),
    };
    Diagnostic::new(Rule::Network, message).at(&used.name.origin).note_at("the network", &network.name.origin)
}
