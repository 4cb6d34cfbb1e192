//! Chooses the zones of a group that has no static IPs, and which existing instances stay.
//!
//! This follows the director's `AvailabilityZonePicker`. An instance never changes zone. Those that
//! are ignored or have a disk stay first, and the other places go to the emptiest zone in turn.

use std::cmp::Reverse;
use std::collections::VecDeque;

use indexmap::IndexMap;

use super::slot::{Existing, Slot, Zone};
use crate::bosh::manifest::InstanceGroup;

/// `existing` is sorted by index. An existing instance that is in no slot is deleted.
pub(super) fn fill<'a>(group: &'a InstanceGroup, existing: &[Existing<'a>]) -> Vec<Slot<'a>> {
    let mut unplaced = IndexMap::<Zone, VecDeque<Existing>>::new();
    for instance in existing {
        unplaced.entry(instance.az).or_default().push_back(*instance);
    }
    let mut zones: Vec<&str> = group.azs.iter().map(|az| az.as_str()).collect();
    zones.sort_by_key(|az| Reverse(unplaced.get(&Some(*az)).map_or(0, VecDeque::len)));
    let mut load: IndexMap<&str, usize> = zones.into_iter().map(|az| (az, 0)).collect();

    let is_listed = |az: Zone| az.map_or(load.is_empty(), |az| load.contains_key(az));
    let is_anchored = |instance: &&Existing| {
        is_listed(instance.az) && (instance.live.is_ignored || (instance.has_disk && instance.az.is_some()))
    };
    let mut anchored: Vec<&Existing> = unplaced.values().flatten().filter(is_anchored).collect();
    anchored.sort_by_key(|instance| (!instance.live.is_ignored, instance.live.index));
    anchored.truncate(group.instances.value);
    let mut slots: Vec<Slot> = anchored.into_iter().map(|instance| Slot::keeping(*instance, group)).collect();

    let kept = Slot::kept_ids(&slots);
    for instances in unplaced.values_mut() {
        instances.retain(|instance| !kept.contains(instance.live.id.as_str()));
    }
    for az in slots.iter().filter_map(|slot| slot.az) {
        load[az] += 1;
    }
    while slots.len() < group.instances.value {
        let az = emptiest(&load, |az| unplaced.get(&Some(az)).is_some_and(|waiting| !waiting.is_empty()));
        if let Some(az) = az {
            load[az] += 1;
        }
        slots.push(match unplaced.get_mut(&az).and_then(VecDeque::pop_front) {
            Some(instance) => Slot::keeping(instance, group),
            None => Slot::new(az, group),
        });
    }
    slots
}

/// The zone with the fewest instances. A tie goes to the first that has an instance waiting, or
/// else to the lowest name.
fn emptiest<'a>(load: &IndexMap<&'a str, usize>, has_waiting: impl Fn(&'a str) -> bool) -> Zone<'a> {
    let fewest = load.values().min()?;
    let tied = || load.iter().filter(move |(_, count)| *count == fewest).map(|(az, _)| *az);
    tied().find(|az| has_waiting(az)).or_else(|| tied().min())
}
