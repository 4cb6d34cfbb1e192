//! The index, id and zone of each instance, and the addresses that are fixed beforehand.

use std::net::IpAddr;

use foldhash::{HashMap, HashSet};
use uuid::Uuid;

use super::static_ips::StaticIps;
use crate::bosh::manifest::{CloudConfig, InstanceGroup, LiveInstance, Network, NetworkKind};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};

pub(super) struct Placed {
    pub index: usize,
    pub id: String,
    pub az: Option<String>,
    pub bootstrap: bool,
    /// One for each of the group's networks.
    pub ips: Vec<Option<IpAddr>>,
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
    let live = &live[..live.len().min(group.instances.value)];
    let mut placed: Vec<Placed> = live.iter().map(|live| pinned(live, &networks)).collect();
    let mut static_ips = StaticIps::of(group, &networks, findings);
    // A live instance keeps a static IP only while the manifest lists it.
    for (position, _) in group.networks.iter().enumerate().filter(|(_, used)| used.static_ips.is_some()) {
        let held = placed.iter().filter_map(|instance| instance.ips[position]).collect();
        let kept = static_ips.withdraw(position, &held);
        for instance in &mut placed {
            instance.ips[position].take_if(|ip| !kept.contains(ip));
        }
    }
    let mut load = HashMap::<&str, usize>::default();
    live.iter().filter_map(|live| live.az.as_deref()).for_each(|az| *load.entry(az).or_default() += 1);
    let mut static_ips = static_ips.settle(load.clone());

    let mut zones: Vec<Option<&str>> = live.iter().map(|live| live.az.as_deref()).collect();
    let used: HashSet<usize> = live.iter().map(|live| live.index).collect();
    for index in (0..).filter(|index| !used.contains(index)).take(group.instances.value - live.len()) {
        let emptiest = || {
            group.azs.iter().map(|az| az.as_str()).min_by_key(|az| (load.get(az).copied().unwrap_or(0), *az))
        };
        let az = static_ips.zones.pop_front().flatten().or_else(emptiest);
        az.into_iter().for_each(|az| *load.entry(az).or_default() += 1);
        zones.push(az);
        let name = format!("{deployment}/{}/{index}", group.name);
        placed.push(Placed {
            index,
            id: Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes()).to_string(),
            az: az.map(str::to_owned),
            bootstrap: false,
            ips: vec![None; networks.len()],
        });
    }
    for (position, used) in group.networks.iter().enumerate() {
        let mut uneven = false;
        for (instance, az) in placed.iter_mut().zip(&zones).filter(|(it, _)| it.ips[position].is_none()) {
            let claimed = static_ips.claim(position, *az);
            uneven |= claimed.is_err();
            instance.ips[position] = claimed.unwrap_or_else(Some);
        }
        if uneven {
            let message = format!(
                "the static IPs of `{}` on the network `{}` are not spread over zones as its instances are",
                group.name, used.name
            );
            findings.push(Diagnostic::new(Rule::Network, message).at(&used.name.origin));
        }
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

fn pinned(live: &LiveInstance, networks: &[Option<&Network>]) -> Placed {
    let holds = |network: &Network, ip: &IpAddr| network.subnet_of(*ip).is_some();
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
