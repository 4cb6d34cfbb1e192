//! The static IPs of a group, and the zone that each is in.

use std::collections::VecDeque;
use std::net::IpAddr;

use foldhash::{HashMap, HashSet};

use crate::bosh::manifest::{InstanceGroup, Network, NetworkKind, NetworkUse};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::limits;

type Zone<'a> = Option<&'a str>;
type Tally<'a> = HashMap<&'a str, usize>;

/// A static IP, and the group's zones that it can be in.
struct Offer<'a> {
    ip: IpAddr,
    azs: Vec<&'a str>,
}

/// The static IPs that no instance has yet.
pub(super) struct StaticIps<'a> {
    /// For each of the group's networks. A vip address fits any zone.
    offers: Vec<Vec<Offer<'a>>>,
    is_zoned: Vec<bool>,
}

/// Static IPs once each has its zone.
pub(super) struct Settled<'a> {
    /// The zones of the first network's IPs, which become those of the instances.
    pub zones: VecDeque<Zone<'a>>,
    queues: Vec<HashMap<Zone<'a>, VecDeque<IpAddr>>>,
}

impl<'a> StaticIps<'a> {
    pub(crate) fn of(
        group: &'a InstanceGroup,
        networks: &[Option<&'a Network>],
        findings: &Findings,
    ) -> Self {
        let each = || group.networks.iter().zip(networks);
        let is_vip = |network: &Network| network.kind == NetworkKind::Vip;
        Self {
            offers: each().map(|(used, network)| offers(group, used, *network, findings)).collect(),
            is_zoned: each().map(|(used, it)| used.static_ips.is_some() && !it.is_some_and(is_vip)).collect(),
        }
    }

    /// Takes out those of `ips` that the network at `position` offers, and gives them.
    pub(crate) fn withdraw(&mut self, position: usize, ips: &HashSet<IpAddr>) -> HashSet<IpAddr> {
        self.offers[position].extract_if(.., |offer| ips.contains(&offer.ip)).map(|offer| offer.ip).collect()
    }

    /// An IP whose subnet is in several zones takes the one with the fewest so far, counting on from
    /// network to network, unless that would spread the networks differently over the zones.
    pub(crate) fn settle(self, mut load: Tally<'a>) -> Settled<'a> {
        let zoned =
            || self.offers.iter().zip(&self.is_zoned).filter(|(_, is)| **is).map(|(offers, _)| offers);
        let decided = zoned().find(|offers| offers.iter().all(|offer| offer.azs.len() == 1));
        let mut spread = decided.map(|offers| tally(offers.iter().map(|offer| offer.azs[0])));
        let (mut zones, mut queues) = (None, Vec::new());
        for (offers, &is_zoned) in self.offers.iter().zip(&self.is_zoned) {
            let mut chosen = vec![None; offers.len()];
            if is_zoned {
                chosen = choose_zones(offers, spread.clone(), &mut load);
                spread.get_or_insert_with(|| tally(chosen.iter().flatten().copied()));
                zones.get_or_insert_with(|| chosen.clone());
            }
            let mut queue = HashMap::<_, VecDeque<_>>::default();
            offers
                .iter()
                .zip(chosen)
                .for_each(|(offer, az)| queue.entry(az).or_default().push_back(offer.ip));
            queues.push(queue);
        }
        Settled { zones: zones.unwrap_or_default().into(), queues }
    }
}

impl<'a> Settled<'a> {
    /// The first free IP in the zone, on the network at `position`. The error is one from another zone.
    pub(crate) fn claim(&mut self, position: usize, az: Zone<'a>) -> Result<Option<IpAddr>, IpAddr> {
        let queues = &mut self.queues[position];
        match [az, None].iter().find_map(|az| queues.get_mut(az)?.pop_front()) {
            Some(ip) => Ok(Some(ip)),
            None => queues.values_mut().find_map(VecDeque::pop_front).map_or(Ok(None), Err),
        }
    }
}

fn tally<'a>(zones: impl Iterator<Item = &'a str>) -> Tally<'a> {
    let mut counts = Tally::default();
    zones.for_each(|az| *counts.entry(az).or_default() += 1);
    counts
}

/// `room` is how many of the IPs each zone must get, if that is known.
fn choose_zones<'a>(
    offers: &[Offer<'a>],
    mut room: Option<Tally<'a>>,
    load: &mut Tally<'a>,
) -> Vec<Zone<'a>> {
    let occupy = |room: &mut Option<Tally<'a>>, az: &str| {
        if let Some(left) = room.as_mut().and_then(|room| room.get_mut(az)) {
            *left = left.saturating_sub(1);
        }
    };
    offers.iter().filter(|offer| offer.azs.len() == 1).for_each(|offer| occupy(&mut room, offer.azs[0]));
    let choose = |offer: &Offer<'a>| {
        let is_full = |az| room.as_ref().is_some_and(|room| room.get(az).is_none_or(|left| *left == 0));
        let az =
            offer.azs.iter().copied().min_by_key(|az| (is_full(*az), load.get(az).copied().unwrap_or(0)))?;
        if offer.azs.len() > 1 {
            occupy(&mut room, az);
        }
        *load.entry(az).or_default() += 1;
        Some(az)
    };
    offers.iter().map(choose).collect()
}

fn offers<'a>(
    group: &'a InstanceGroup,
    used: &NetworkUse,
    network: Option<&'a Network>,
    findings: &Findings,
) -> Vec<Offer<'a>> {
    let Some(ranges) = &used.static_ips else { return Vec::new() };
    let report = |problem: String, origin| {
        let message = format!("the instance group `{}` {problem} the network `{}`", group.name, used.name);
        findings.push(Diagnostic::new(Rule::Network, message).at(origin));
    };
    let listed = ranges.iter().flat_map(|range| range.iter().map(move |ip| (ip, &range.origin)));
    let ips: Vec<_> = listed.take(limits::INSTANCES + 1).collect();
    if network.is_some_and(|network| network.kind == NetworkKind::Dynamic) {
        report("cannot have static IPs, as there are none on".into(), &ranges.origin);
        return Vec::new();
    } else if network.is_some_and(|network| network.kind == NetworkKind::Vip && !network.subnets.is_empty()) {
        report("cannot have static IPs, as the cloud config hands out those of".into(), &ranges.origin);
    } else if ips.len() != group.instances.value {
        let over = if ips.len() > limits::INSTANCES { "at least " } else { "" };
        report(
            format!("has {} instances but {over}{} static IPs on", group.instances, ips.len()),
            &ranges.origin,
        );
    }
    let all_zones: Vec<&str> = group.azs.iter().map(|az| az.as_str()).collect();
    let offer = |(ip, origin): (IpAddr, _)| {
        let Some(network) = network.filter(|network| network.kind == NetworkKind::Manual) else {
            return Offer { ip, azs: all_zones.clone() };
        };
        let Some(subnet) = network.subnet_of(ip).filter(|subnet| subnet.pool.contains(ip)) else {
            report(format!("has the static IP {ip}, which is in no `static` range of"), origin);
            return Offer { ip, azs: all_zones.clone() };
        };
        if subnet.reserved.contains(ip) {
            report(format!("has the static IP {ip}, which is reserved on"), origin);
        }
        let azs: Vec<_> =
            subnet.azs.iter().map(|az| az.as_str()).filter(|az| all_zones.contains(az)).collect();
        if azs.is_empty() && !group.azs.is_empty() {
            report(format!("has the static IP {ip}, which is in none of its zones on"), origin);
        }
        Offer { ip, azs }
    };
    ips.into_iter().take(group.instances.value).map(offer).collect()
}
