//! Hands out the addresses that the manifest leaves to the director, and refuses one that is
//! given twice. Each instance gets the lowest free address of the first subnet in its zone that has room.

use std::net::IpAddr;
use std::sync::Arc;

use foldhash::HashMap;

use super::placement::Placement;
use crate::bosh::manifest::{
    CloudConfig, InstanceGroup, IpRange, IpSet, LiveInstance, Network, NetworkKind, NetworkUse, Subnet,
};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};

/// A cloud config's networks, with a stand-in for any other.
pub(super) struct Networks<'a> {
    cloud: Option<&'a CloudConfig>,
    assumed: Network,
}

impl<'a> Networks<'a> {
    pub(super) fn new(cloud: Option<&'a CloudConfig>) -> Self {
        Self { cloud, assumed: Network::assumed() }
    }

    pub(super) fn get(&self, name: &str) -> &Network {
        self.cloud.and_then(|cloud| cloud.network(name)).unwrap_or(&self.assumed)
    }
}

/// The director has one table of addresses, so networks that share a range share its addresses.
pub(super) struct Addresses<'a> {
    networks: &'a Networks<'a>,
    /// The existing instance that holds each address.
    held: HashMap<IpAddr, &'a Arc<LiveInstance>>,
    /// The group that is given each static or kept address.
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
    pub(super) fn new(networks: &'a Networks<'a>) -> Self {
        Self { networks, held: HashMap::default(), holders: HashMap::default(), leases: Leases::default() }
    }

    /// Keeps the addresses of existing instances from others. A director frees one only as the deploy goes on.
    pub(super) fn hold(&mut self, instances: &[&'a Arc<LiveInstance>]) {
        for &live in instances {
            for held in &live.addresses {
                self.held.insert(held.ip, live);
                self.leases.taken.insert(IpRange::single(held.ip));
            }
        }
    }

    /// Marks the static and kept addresses of a group as in use.
    pub(super) fn reserve(&mut self, group: &'a InstanceGroup, instances: &[Placement], findings: &Findings) {
        for instance in instances {
            for (used, ip) in group.networks.iter().zip(&instance.ips) {
                let Some(ip) = *ip else { continue };
                let subnet = self.networks.get(&used.name).subnet_of(ip);
                self.leases.taken.insert(subnet.map_or(IpRange::single(ip), |subnet| subnet.block(ip)));
                let origin = used.static_ips.as_ref().map_or(&used.name.origin, |ips| &ips.origin);
                if let Some(error) = self.give(ip, group, instance) {
                    findings.push(error.at(origin).about(Subject::Name(ip.to_string())));
                }
            }
        }
    }

    /// Records that an instance of `group` gets `ip`. Returns the error if another has it.
    fn give(&mut self, ip: IpAddr, group: &'a InstanceGroup, instance: &Placement) -> Option<Diagnostic> {
        let error = |message: String| Diagnostic::new(Rule::Network, message);
        match self.holders.insert(ip, group) {
            Some(other) if std::ptr::eq(other, group) => {
                Some(error(format!("{ip} is given to the instance group `{}` twice", group.name)))
            }
            // Errands run one at a time.
            Some(other) if other.errand && group.errand => None,
            Some(other) => {
                Some(error(format!("{ip} is given to both `{}` and `{}`", other.name, group.name)))
            }
            None if group.errand || instance.existing.as_ref().is_some_and(|live| live.holds(ip)) => None,
            None => {
                let holder = self.held.get(&ip)?.name();
                let message =
                    format!("{ip} is given to `{}`, but the instance {holder} still holds it", group.name);
                Some(
                    error(message).help(
                        "free the address in one deploy and take it in the next, or use `migrated_from`",
                    ),
                )
            }
        }
    }

    /// Gives each instance the lowest free addresses. An errand gives them back at once.
    pub(super) fn assign(&mut self, group: &InstanceGroup, instances: &mut [Placement], findings: &Findings) {
        let networks: Vec<_> = group.networks.iter().map(|used| self.networks.get(&used.name)).collect();
        let mut own = Leases::default();
        let mut reported = vec![false; networks.len()];
        for Placement { az, ips, .. } in instances {
            for (position, (network, ip)) in networks.iter().zip(ips).enumerate() {
                if ip.is_some() || network.kind == NetworkKind::Dynamic {
                    continue;
                }
                let subnets = || network.subnets.iter().filter(|subnet| subnet.serves(az.as_deref()));
                *ip = subnets().find_map(|subnet| self.lease(subnet, &mut own));
                // A zone without a subnet has been reported already.
                let is_unreported =
                    network.kind == NetworkKind::Vip || az.is_none() || subnets().next().is_some();
                if ip.is_none() && is_unreported && !std::mem::replace(&mut reported[position], true) {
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
    let (group, name) = (&group.name, &used.name);
    let message = if network.subnets.is_empty() && network.kind == NetworkKind::Vip {
        format!("the instance group `{group}` needs `static_ips` on the vip network `{name}`")
    } else {
        format!("the network `{name}` has no address left{zone} for the instance group `{group}`")
    };
    Diagnostic::new(Rule::Network, message).at(&used.name.origin).note_at("the network", &network.name.origin)
}
