//! Places a group by its static IPs, and hands those out.
//!
//! This follows the director's `StaticIpsAvailabilityZonePicker`. An instance that holds a listed IP
//! keeps it. Another existing instance stays if its zone has an IP to spare. New instances take the
//! IPs that are left, and with them their zones.

use std::collections::VecDeque;
use std::net::IpAddr;

use foldhash::HashMap;

use super::slot::{Existing, Slot, Zone};
use super::spread;
use crate::bosh::manifest::{InstanceGroup, Network, NetworkKind, NetworkUse};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::limits;
use crate::yaml::Node;

/// The `static_ips` of one of a group's networks.
struct Pool<'a> {
    /// The position of the network in the group's list.
    position: usize,
    used: &'a NetworkUse,
    is_vip: bool,
    ips: Vec<StaticIp<'a>>,
    by_address: HashMap<IpAddr, usize>,
    /// For each zone, the IPs that it may have, in order. `None` has them all. Some may be claimed by now.
    queues: HashMap<Zone<'a>, VecDeque<usize>>,
}

struct StaticIp<'a> {
    ip: IpAddr,
    /// The group's zones that it can be in.
    azs: Vec<&'a str>,
    /// Those of its subnet, which the networks of one `nic_group` must share.
    cloud_properties: Option<&'a Node>,
    is_claimed: bool,
}

pub(super) struct StaticIps<'a> {
    group: &'a InstanceGroup,
    /// Those of manual networks, which decide zones.
    pools: Vec<Pool<'a>>,
    vip_pools: Vec<Pool<'a>>,
}

impl<'a> StaticIps<'a> {
    /// `networks` has each of the group's networks, if it is known.
    pub(crate) fn of(
        group: &'a InstanceGroup,
        networks: &[Option<&'a Network>],
        findings: &Findings,
    ) -> Self {
        let each = group.networks.iter().zip(networks).enumerate();
        let pools = each.filter_map(|(position, (used, network))| {
            let ips = listed_ips(group, used, *network, findings)?;
            let is_vip = network.is_some_and(|network| network.kind == NetworkKind::Vip);
            Some(Pool::new(position, used, is_vip, ips))
        });
        let (vip_pools, pools) = pools.partition(|pool| pool.is_vip);
        Self { group, pools, vip_pools }
    }

    pub(crate) fn decide_zones(&self) -> bool {
        !self.pools.is_empty()
    }

    /// `existing` is sorted by index. An existing instance that is in no slot is deleted.
    pub(crate) fn fill(&mut self, existing: &[Existing<'a>], findings: &Findings) -> Vec<Slot<'a>> {
        let wanted = self.group.instances.value;
        let (mut slots, mut others) = (Vec::new(), Vec::new());
        for instance in existing {
            match self.keep_held_ips(*instance, findings) {
                Some(slot) if slots.len() < wanted => slots.push(slot),
                Some(_) => {}
                None => others.push(*instance),
            }
        }
        let holders = slots.len();
        let mut uneven = None;
        for instance in others {
            let is_listed = instance.az.is_some() || self.group.azs.is_empty();
            let has_room = self.pools.iter_mut().all(|pool| pool.first_free(instance.az, None).is_some());
            if slots.len() < wanted && is_listed && has_room {
                let mut slot = Slot::keeping(instance, self.group);
                self.complete(&mut slot, &mut uneven);
                slots.push(slot);
            }
        }
        for slot in &mut slots[..holders] {
            self.complete(slot, &mut uneven);
        }

        self.narrow_zones();
        while slots.len() < wanted {
            let first = &mut self.pools[0];
            let az = first.first_free(None, None).and_then(|free| first.ips[free].azs.first().copied());
            let mut slot = Slot::new(az.or(self.group.azs.first().map(|az| az.as_str())), self.group);
            self.complete(&mut slot, &mut uneven);
            slots.push(slot);
        }
        if let Some(used) = uneven {
            let message = format!(
                "the static IPs of `{}` on the network `{}` are not spread over zones as its instances are",
                self.group.name, used.name
            );
            findings.push(Diagnostic::new(Rule::Network, message).at(&used.name.origin));
        }
        slots
    }

    /// Gives out the addresses of vip networks. An instance keeps one that it holds.
    pub(crate) fn add_vips(&mut self, slots: &mut [Slot<'a>]) {
        for pool in &mut self.vip_pools {
            for slot in slots.iter_mut() {
                let held = slot.existing.and_then(|live| pool.held_by(live.addresses.iter().map(|it| it.ip)));
                slot.ips[pool.position] = held.map(|held| pool.claim(held, None));
            }
            for slot in slots.iter_mut() {
                if slot.ips[pool.position].is_none() {
                    slot.ips[pool.position] = pool.first_free(None, None).map(|free| pool.claim(free, None));
                }
            }
        }
    }

    /// A slot for an instance that holds any listed IP, with those IPs.
    fn keep_held_ips(&mut self, instance: Existing<'a>, findings: &Findings) -> Option<Slot<'a>> {
        let mut slot = Slot::keeping(instance, self.group);
        for pool in &mut self.pools {
            let Some(held) = pool.held_by(instance.live.addresses.iter().map(|it| it.ip)) else { continue };
            let StaticIp { ip, azs, .. } = &pool.ips[held];
            if !azs.is_empty() && instance.az.is_none_or(|az| !azs.contains(&az)) {
                let message = format!(
                    "the instance {} holds the static IP {ip}, which is no longer in its zone",
                    instance.live.name()
                );
                let error = Diagnostic::new(Rule::Network, message).at(&pool.used.name.origin);
                findings
                    .push(error.help("an instance cannot change zone; give the new zone another address"));
            }
            slot.ips[pool.position] = Some(pool.claim(held, instance.az));
        }
        slot.ips.iter().any(Option::is_some).then_some(slot)
    }

    /// Gives a slot the IPs that it lacks. `uneven` is set to a network that has none left in its zone.
    fn complete(&mut self, slot: &mut Slot<'a>, uneven: &mut Option<&'a NetworkUse>) {
        for number in 0..self.pools.len() {
            if slot.ips[self.pools[number].position].is_some() {
                continue;
            }
            let shared = self.nic_group_properties(number, slot);
            let pool = &mut self.pools[number];
            let mut free = pool.first_free(slot.az, shared);
            if free.is_none() {
                // Templates go on with an IP of another zone, so that their own errors are found too.
                free = pool.first_free(None, None);
                if free.is_some_and(|free| !pool.ips[free].azs.is_empty()) {
                    uneven.get_or_insert(pool.used);
                }
            }
            slot.ips[pool.position] = free.map(|free| pool.claim(free, slot.az));
        }
    }

    /// The cloud properties of the subnet that the slot has on another network of the same `nic_group`.
    fn nic_group_properties(&self, number: usize, slot: &Slot) -> Option<&'a Node> {
        let nic_group = self.pools[number].used.nic_group.as_deref()?;
        let mut siblings = self.pools.iter().filter(|pool| pool.used.nic_group.as_deref() == Some(nic_group));
        siblings.find_map(|pool| pool.ips[*pool.by_address.get(&slot.ips[pool.position]?)?].cloud_properties)
    }

    fn narrow_zones(&mut self) {
        let zones: Vec<&str> = self.group.azs.iter().map(|az| az.as_str()).collect();
        let numbers: HashMap<&str, usize> = zones.iter().copied().zip(0..).collect();
        let choices = |ip: &StaticIp| ip.azs.iter().filter_map(|az| numbers.get(az).copied()).collect();
        let mut networks: Vec<Vec<_>> =
            self.pools.iter().map(|pool| pool.ips.iter().map(choices).collect()).collect();
        spread::narrow(&mut networks, zones.len());
        for (pool, chosen) in self.pools.iter_mut().zip(networks) {
            for (ip, chosen) in pool.ips.iter_mut().zip(chosen) {
                ip.azs = chosen.into_iter().map(|zone| zones[zone]).collect();
            }
            pool.queue_by_zone();
        }
    }
}

impl<'a> Pool<'a> {
    fn new(position: usize, used: &'a NetworkUse, is_vip: bool, ips: Vec<StaticIp<'a>>) -> Self {
        let by_address = ips.iter().map(|listed| listed.ip).zip(0..).collect();
        let mut pool = Self { position, used, is_vip, ips, by_address, queues: HashMap::default() };
        pool.queue_by_zone();
        pool
    }

    fn queue_by_zone(&mut self) {
        self.queues.clear();
        for (number, listed) in self.ips.iter().enumerate() {
            for az in listed.azs.iter().copied().map(Some).chain([None]) {
                self.queues.entry(az).or_default().push_back(number);
            }
        }
    }

    fn held_by(&self, addresses: impl Iterator<Item = IpAddr>) -> Option<usize> {
        addresses.filter_map(|ip| self.by_address.get(&ip).copied()).find(|&held| !self.ips[held].is_claimed)
    }

    /// The first unclaimed IP of a zone, whose subnet has these cloud properties if they are given.
    fn first_free(&mut self, az: Zone<'a>, cloud_properties: Option<&Node>) -> Option<usize> {
        let queue = self.queues.get_mut(&az)?;
        while queue.front().is_some_and(|&first| self.ips[first].is_claimed) {
            queue.pop_front();
        }
        queue.iter().copied().find(|&number| {
            let listed = &self.ips[number];
            !listed.is_claimed && (cloud_properties.is_none() || listed.cloud_properties == cloud_properties)
        })
    }

    fn claim(&mut self, number: usize, az: Zone<'a>) -> IpAddr {
        let listed = &mut self.ips[number];
        listed.is_claimed = true;
        listed.azs = Vec::from_iter(az);
        listed.ip
    }
}

/// The IPs that a group lists on a network, one for each instance. Reports those that cannot be used.
fn listed_ips<'a>(
    group: &'a InstanceGroup,
    used: &NetworkUse,
    network: Option<&'a Network>,
    findings: &Findings,
) -> Option<Vec<StaticIp<'a>>> {
    let ranges = used.static_ips.as_ref()?;
    let report = |problem: String, origin| {
        let message = format!("the instance group `{}` {problem} the network `{}`", group.name, used.name);
        findings.push(Diagnostic::new(Rule::Network, message).at(origin));
    };
    let listed = ranges.iter().flat_map(|range| range.iter().map(move |ip| (ip, &range.origin)));
    let ips: Vec<_> = listed.take(limits::INSTANCES + 1).collect();
    if network.is_some_and(|network| network.kind == NetworkKind::Dynamic) {
        report("cannot have static IPs, as there are none on".into(), &ranges.origin);
        return None;
    } else if network.is_some_and(|network| network.kind == NetworkKind::Vip && !network.subnets.is_empty()) {
        report("cannot have static IPs, as the cloud config hands out those of".into(), &ranges.origin);
    } else if ips.len() != group.instances.value {
        let over = if ips.len() > limits::INSTANCES { "at least " } else { "" };
        let problem = format!("has {} instances but {over}{} static IPs on", group.instances, ips.len());
        report(problem, &ranges.origin);
    }
    let all_zones: Vec<&str> = group.azs.iter().map(|az| az.as_str()).collect();
    let anywhere = |ip| StaticIp { ip, azs: all_zones.clone(), cloud_properties: None, is_claimed: false };
    let locate = |(ip, origin): (IpAddr, _)| {
        let Some(network) = network.filter(|network| network.kind == NetworkKind::Manual) else {
            return anywhere(ip);
        };
        let Some(subnet) = network.subnets.iter().find(|subnet| subnet.pool.contains(ip)) else {
            report(format!("has the static IP {ip}, which is in no `static` range of"), origin);
            return anywhere(ip);
        };
        if subnet.reserved.contains(ip) {
            report(format!("has the static IP {ip}, which is reserved on"), origin);
        }
        let azs: Vec<_> =
            subnet.azs.iter().map(|az| az.as_str()).filter(|az| all_zones.contains(az)).collect();
        if azs.is_empty() && !group.azs.is_empty() {
            report(format!("has the static IP {ip}, which is in none of its zones on"), origin);
        }
        StaticIp { ip, azs, cloud_properties: Some(&subnet.cloud_properties), is_claimed: false }
    };
    Some(ips.into_iter().take(group.instances.value).map(locate).collect())
}
