//! The index, id and zone of each instance, and the addresses that are fixed beforehand.

use std::net::IpAddr;

use foldhash::{HashMap, HashSet};
use uuid::Uuid;

use crate::diagnostic::{Diagnostic, Findings};
use crate::manifest::{CloudConfig, InstanceGroup, LiveInstance, Network, NetworkKind, NetworkUse};

#[derive(Clone)]
pub(super) struct Placed {
    pub index: usize,
    pub id: String,
    pub az: Option<String>,
    pub bootstrap: bool,
    /// One for each of the group's networks.
    pub ips: Vec<Option<IpAddr>>,
}

/// A static IP that no instance has yet, and the group's zones that it can be in.
struct Offer<'a> {
    ip: IpAddr,
    azs: Vec<&'a str>,
}

/// The instances of a group in the director's plan order. `live` are its rows of a live deployment.
pub(super) fn place(
    deployment: &str,
    group: &InstanceGroup,
    cloud: Option<&CloudConfig>,
    live: &[&LiveInstance],
    findings: &Findings,
) -> Vec<Placed> {
    let networks: Vec<_> =
        group.networks.iter().map(|used| cloud.and_then(|cloud| cloud.network(&used.name))).collect();
    let mut placed: Vec<Placed> =
        live.iter().take(group.instances.value).map(|live| pinned(live, &networks)).collect();
    let held: HashSet<IpAddr> =
        placed.iter().flat_map(|instance| instance.ips.iter().flatten().copied()).collect();
    let mut offers: Vec<_> = group
        .networks
        .iter()
        .zip(&networks)
        .map(|(used, network)| offers(group, used, *network, &held, findings))
        .collect();
    let mut load = HashMap::<&str, usize>::default();
    live.iter()
        .take(placed.len())
        .filter_map(|live| live.az.as_deref())
        .for_each(|az| *load.entry(az).or_default() += 1);
    let mut by_name: Vec<&str> = group.azs.iter().map(|az| az.as_str()).collect();
    by_name.sort_unstable();

    let used: HashSet<usize> = placed.iter().map(|instance| instance.index).collect();
    for index in (0..).filter(|index| !used.contains(index)).take(group.instances.value - placed.len()) {
        // The first network with static IPs decides the zone.
        let deciding =
            offers.iter().zip(&networks).find(|(offers, network)| !offers.is_empty() && !is_vip(**network));
        let choices = deciding.map_or(&by_name, |(offers, _)| &offers[0].azs);
        let az = choices.iter().copied().min_by_key(|az| load.get(az).copied().unwrap_or(0));
        az.into_iter().for_each(|az| *load.entry(az).or_default() += 1);
        let claim = |(offers, used): (&mut std::collections::VecDeque<Offer>, &NetworkUse)| {
            let position = offers.iter().position(|offer| az.is_none_or(|az| offer.azs.contains(&az)));
            if position.is_none() && !offers.is_empty() {
                let message = format!(
                    "the static IPs of `{}` on `{}` are not spread over zones like those of its first network",
                    group.name, used.name
                );
                findings.push(Diagnostic::error("network", message).at(&used.name.origin));
            }
            offers.remove(position.unwrap_or(0)).map(|offer| offer.ip)
        };
        placed.push(Placed {
            index,
            id: Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("{deployment}/{}/{index}", group.name).as_bytes())
                .to_string(),
            az: az.map(str::to_owned),
            bootstrap: false,
            ips: offers.iter_mut().zip(&group.networks).map(claim).collect(),
        });
    }
    in_plan_order(placed)
}

/// The bootstrap instance, the rest of its zone, then the other zones by name; within a zone, by id.
fn in_plan_order(mut placed: Vec<Placed>) -> Vec<Placed> {
    let Some(first) = placed.iter_mut().min_by_key(|instance| (!instance.bootstrap, instance.index)) else {
        return placed;
    };
    first.bootstrap = true;
    let home = first.az.clone();
    placed.sort_by(|a, b| {
        (!a.bootstrap, a.az != home, &a.az, &a.id).cmp(&(!b.bootstrap, b.az != home, &b.az, &b.id))
    });
    placed
}

fn is_vip(network: Option<&Network>) -> bool {
    network.is_some_and(|network| network.kind == NetworkKind::Vip)
}

fn pinned(live: &LiveInstance, networks: &[Option<&Network>]) -> Placed {
    let holds = |network: &Network, ip: &IpAddr| {
        let in_pool =
            |subnet: &crate::manifest::Subnet| subnet.static_ips.iter().any(|ips| ips.contains(*ip));
        network
            .subnets
            .iter()
            .any(|subnet| subnet.range.is_some_and(|range| range.contains(ip)) || in_pool(subnet))
    };
    // An address in no known range belongs to a dynamic or vip network; they take them in order.
    let mut others =
        live.ips.iter().filter(|ip| !networks.iter().flatten().any(|network| holds(network, ip)));
    let ips = networks.iter().map(|network| match network {
        Some(network) if network.kind == NetworkKind::Manual => live.ips.iter().find(|ip| holds(network, ip)),
        _ => live
            .ips
            .iter()
            .find(|ip| network.is_some_and(|network| holds(network, ip)))
            .or_else(|| others.next()),
    });
    Placed {
        index: live.index,
        id: live.id.clone(),
        az: live.az.clone(),
        bootstrap: live.bootstrap == Some(true),
        ips: ips.map(|ip| ip.copied()).collect(),
    }
}

fn offers<'a>(
    group: &'a InstanceGroup,
    used: &NetworkUse,
    network: Option<&'a Network>,
    held: &HashSet<IpAddr>,
    findings: &Findings,
) -> std::collections::VecDeque<Offer<'a>> {
    let Some(ranges) = &used.static_ips else { return Default::default() };
    let report = |problem: String, origin| {
        findings.push(
            Diagnostic::error(
                "network",
                format!("the instance group `{}` {problem} the network `{}`", group.name, used.name),
            )
            .at(origin),
        );
    };
    let listed = ranges.iter().flat_map(|range| range.iter().map(move |ip| (ip, &range.origin)));
    let ips: Vec<_> = listed.take(crate::limits::INSTANCES + 1).collect();
    if network.is_some_and(|network| network.kind == NetworkKind::Dynamic) {
        report("cannot have static IPs, as there are none on".into(), &ranges.origin);
        return Default::default();
    } else if ips.len() != group.instances.value {
        report(format!("has {} instances but {} static IPs on", group.instances, ips.len()), &ranges.origin);
    }
    let all_zones = || group.azs.iter().map(|az| az.as_str()).collect::<Vec<_>>();
    let offer = |(ip, origin): (IpAddr, _)| {
        let Some(network) = network.filter(|network| network.kind == NetworkKind::Manual) else {
            return Offer { ip, azs: all_zones() };
        };
        let Some(subnet) =
            network.subnets.iter().find(|subnet| subnet.static_ips.iter().any(|pool| pool.contains(ip)))
        else {
            report(format!("has the static IP {ip}, which is in no `static` range of"), origin);
            return Offer { ip, azs: all_zones() };
        };
        let azs: Vec<_> =
            subnet.azs.iter().map(|az| az.as_str()).filter(|az| all_zones().contains(az)).collect();
        if azs.is_empty() && !group.azs.is_empty() {
            report(format!("has the static IP {ip}, which is in none of its zones on"), origin);
        }
        Offer { ip, azs }
    };
    ips.into_iter().take(group.instances.value).filter(|(ip, _)| !held.contains(ip)).map(offer).collect()
}
