//! The index, id and zone of each instance, and the addresses that are settled beforehand.
//!
//! [`place`] puts a deployment on top of the instances that exist, as a director does on a second
//! deploy. A first deploy is the case with none. The addresses that are still open afterwards are
//! handed out by `addresses`.

use std::net::IpAddr;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use uuid::Uuid;

use super::slot::{Existing, Slot};
use super::static_ips::StaticIps;
use super::zones;
use crate::bosh::manifest::{
    CloudConfig, HeldAddress, InstanceGroup, LiveInstance, Manifest, Network, NetworkKind, NetworkUse,
    PersistentDisk, Vm,
};
use crate::diagnostic::{Diagnostic, Findings, Rule};

/// An instance's place in its deployment.
#[derive(Clone, Default)]
pub(crate) struct Placement {
    pub index: usize,
    pub id: String,
    pub az: Option<String>,
    pub bootstrap: bool,
    /// One for each of the group's networks.
    pub ips: Vec<Option<IpAddr>>,
    pub vm: Arc<Vm>,
    /// The instance that it was before this deploy; `None` if it is new.
    pub existing: Option<Arc<LiveInstance>>,
}

/// What exists of one deployment before it is deployed.
#[derive(Default)]
pub(super) struct Before<'a> {
    pub instances: Vec<&'a Arc<LiveInstance>>,
    /// By instance id, what its VM was made from, where that is known.
    pub vms: HashMap<&'a str, &'a Vm>,
}

/// For each group, its instances in the director's plan order.
pub(super) fn place(
    manifest: &Manifest,
    cloud: Option<&CloudConfig>,
    before: &Before,
    findings: &Findings,
) -> Vec<Vec<Placement>> {
    let mut by_group = HashMap::<&str, Vec<&Arc<LiveInstance>>>::default();
    for live in &before.instances {
        by_group.entry(&live.group).or_default().push(live);
    }
    // A group that is still in the manifest keeps its instances, whoever else asks for them.
    let own: Vec<_> = manifest
        .groups
        .iter()
        .map(|group| by_group.remove(group.name.as_str()).unwrap_or_default())
        .collect();
    let mut groups = Vec::new();
    for (group, own) in manifest.groups.iter().zip(own) {
        let networks: Vec<_> =
            group.networks.iter().map(|used| cloud.and_then(|cloud| cloud.network(&used.name))).collect();
        let placer = Placer { manifest, group, cloud, networks, before, findings };
        groups.push(placer.place(&placer.candidates(own, &mut by_group)));
    }
    groups
}

/// The id of a new instance. A director's is random; this one makes a render reproducible.
pub(super) fn new_id(deployment: &str, group: &str, index: usize) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("{deployment}/{group}/{index}").as_bytes()).to_string()
}

struct Placer<'a> {
    manifest: &'a Manifest,
    group: &'a InstanceGroup,
    cloud: Option<&'a CloudConfig>,
    /// Each of the group's networks, if it is known.
    networks: Vec<Option<&'a Network>>,
    before: &'a Before<'a>,
    findings: &'a Findings,
}

impl<'a> Placer<'a> {
    /// The group's own instances and those that it takes from `unclaimed` by `migrated_from`, by index.
    fn candidates(
        &self,
        own: Vec<&'a Arc<LiveInstance>>,
        unclaimed: &mut HashMap<&str, Vec<&'a Arc<LiveInstance>>>,
    ) -> Vec<Existing<'a>> {
        let group = self.group;
        let wants_disk = !PersistentDisk::all_of(group, self.cloud).is_empty();
        let existing = |live: &'a Arc<LiveInstance>, az: Option<&'a str>| Existing {
            live,
            az: live.az.as_deref().or(az),
            has_disk: live.has_disk.unwrap_or(wants_disk),
        };
        let own_entry = group.migrated_from.iter().find(|source| *source.name == *group.name);
        let own_az = own_entry.and_then(|source| source.az.as_ref()).map(|az| az.as_str());
        let mut candidates: Vec<_> = own.into_iter().map(|live| existing(live, own_az)).collect();
        for source in &group.migrated_from {
            let az = source.az.as_ref().map(|az| az.as_str());
            let instances = unclaimed.remove(source.name.as_str()).unwrap_or_default();
            let problem = instances.iter().find_map(|live| match (live.az.as_deref(), az) {
                (None, None) if !group.azs.is_empty() => Some("has no zone, so this entry needs `az`".into()),
                (Some(real), Some(az)) if real != az => Some(format!("is in the zone `{real}`, not `{az}`")),
                _ => None,
            });
            if let Some(problem) = problem {
                let message = format!("an instance of `{}` {problem}", source.name);
                self.findings.push(Diagnostic::new(Rule::MigratedFrom, message).at(&source.name.origin));
            }
            candidates.extend(instances.into_iter().map(|live| existing(live, az)));
        }
        candidates.sort_by_key(|candidate| candidate.live.index);
        candidates
    }

    fn place(&self, existing: &[Existing<'a>]) -> Vec<Placement> {
        let Self { manifest, group, cloud, .. } = *self;
        let mut static_ips = StaticIps::of(group, &self.networks, self.findings);
        let mut slots = if static_ips.decide_zones() {
            static_ips.fill(existing, self.findings)
        } else {
            zones::fill(group, existing)
        };
        // The director numbers the instances that it keeps before the new ones.
        slots.sort_by_key(|slot| slot.existing.is_none());
        static_ips.add_vips(&mut slots);

        // The index of an instance that is about to be deleted is not free yet.
        let is_own = |live: &LiveInstance| live.group == *group.name;
        let own = existing.iter().map(|it| it.live).filter(|live| is_own(live));
        let taken: HashSet<usize> = own.map(|live| live.index).collect();
        let mut free = (0..).filter(|index| !taken.contains(index));
        let swaps_vms = group.swaps_vms.unwrap_or(manifest.swaps_vms)
            && group.networks.iter().all(|used| used.static_ips.is_none());
        let mut vms = HashMap::default();
        let mut placed = Vec::with_capacity(slots.len());
        for mut slot in slots {
            let vm = vms.entry(slot.az).or_insert_with(|| Arc::new(Vm::of(manifest, group, slot.az, cloud)));
            if let Some(live) = slot.existing {
                self.keep_addresses(&mut slot, live, swaps_vms.then_some(&**vm));
            }
            let own_index = slot.existing.filter(|live| is_own(live)).map(|live| live.index);
            let index = own_index.or_else(|| free.next()).unwrap_or_default();
            placed.push(Placement {
                index,
                id: slot
                    .existing
                    .map_or_else(|| new_id(&manifest.name, &group.name, index), |it| it.id.clone()),
                az: slot.az.map(str::to_owned),
                bootstrap: slot.existing.is_some_and(|live| live.bootstrap),
                ips: slot.ips,
                vm: vm.clone(),
                existing: slot.existing.cloned(),
            });
        }
        in_plan_order(placed)
    }

    /// Lets an existing instance keep each address that the director chose and that still fits.
    /// `swapped_for` is its next VM, if the group's strategy is `create-swap-delete`.
    fn keep_addresses(&self, slot: &mut Slot, live: &LiveInstance, swapped_for: Option<&Vm>) {
        let mut unused: Vec<&HeldAddress> =
            live.addresses.iter().filter(|held| !slot.ips.contains(&Some(held.ip))).collect();
        let mut lacks_address = false;
        for (position, used) in self.group.networks.iter().enumerate() {
            if used.static_ips.is_some() {
                continue;
            }
            let fitting = (0..unused.len()).filter(|&it| self.fits(unused[it], position, used, slot.az));
            let best = fitting.min_by_key(|&it| unused[it].network.as_ref() != Some(&used.name.value));
            slot.ips[position] = best.map(|it| unused.remove(it).ip);
            lacks_address |= best.is_none() && !self.is_dynamic(position);
        }
        // The new VM starts while the old one still runs, so it needs addresses of its own.
        if !live.is_ignored
            && let Some(vm) = swapped_for
        {
            let is_replaced = self.before.vms.get(live.id.as_str()).is_some_and(|old| !old.is_same(vm));
            if is_replaced || lacks_address || !unused.is_empty() {
                slot.ips.fill(None);
            }
        }
    }

    fn is_dynamic(&self, position: usize) -> bool {
        self.networks[position].is_some_and(|network| network.kind == NetworkKind::Dynamic)
    }

    /// Whether an address can stay as the one that the director chooses on the network at `position`.
    fn fits(&self, held: &HeldAddress, position: usize, used: &NetworkUse, az: Option<&str>) -> bool {
        match self.networks[position] {
            Some(network) if !self.is_dynamic(position) && !network.has_made_up_addresses() => {
                network.subnet_of(held.ip).is_some_and(|subnet| {
                    let is_for_static_use =
                        network.kind == NetworkKind::Manual && subnet.pool.contains(held.ip);
                    subnet.serves(az) && !subnet.reserved.contains(held.ip) && !is_for_static_use
                })
            }
            // There is no range to go by. Such networks take, in order, the addresses that no other claims.
            _ => match &held.network {
                Some(name) => *name == *used.name && !held.is_static,
                None => {
                    let subnets = self.networks.iter().flatten().flat_map(|network| &network.subnets);
                    !subnets.filter(|subnet| !subnet.is_made_up).any(|subnet| subnet.holds(held.ip))
                }
            },
        }
    }
}

/// Elects the bootstrap instance and puts it first. The rest of its zone follows, then the other
/// zones by name; within a zone, instances go by id.
fn in_plan_order(mut placed: Vec<Placement>) -> Vec<Placement> {
    if placed.iter().filter(|instance| instance.bootstrap).count() != 1 {
        let lowest = placed.iter().map(|instance| instance.index).min();
        for instance in &mut placed {
            instance.bootstrap = Some(instance.index) == lowest;
        }
    }
    let home = placed.iter().find(|instance| instance.bootstrap).and_then(|first| first.az.clone());
    placed.sort_by(|a, b| {
        (!a.bootstrap, a.az != home, &a.az, &a.id).cmp(&(!b.bootstrap, b.az != home, &b.az, &b.id))
    });
    placed
}
