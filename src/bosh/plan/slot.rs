//! What the two ways of placing a group share: the instances that exist, and the places to fill.

use std::net::IpAddr;
use std::sync::Arc;

use foldhash::HashSet;

use crate::bosh::manifest::{InstanceGroup, LiveInstance};

/// The name of a zone; `None` in a group without zones.
pub(super) type Zone<'a> = Option<&'a str>;

/// An instance that a group may keep: one of its own, or one that `migrated_from` brings in.
#[derive(Clone, Copy)]
pub(super) struct Existing<'a> {
    pub live: &'a Arc<LiveInstance>,
    /// Its zone, which `migrated_from` supplies if it has none.
    pub az: Zone<'a>,
    pub has_disk: bool,
}

/// One of the instances that the manifest asks for.
pub(super) struct Slot<'a> {
    pub az: Zone<'a>,
    pub existing: Option<&'a Arc<LiveInstance>>,
    /// For each of the group's networks, its static IP.
    pub ips: Vec<Option<IpAddr>>,
}

impl<'a> Slot<'a> {
    pub(crate) fn new(az: Zone<'a>, group: &InstanceGroup) -> Self {
        Self { az, existing: None, ips: vec![None; group.networks.len()] }
    }

    pub(crate) fn keeping(instance: Existing<'a>, group: &InstanceGroup) -> Self {
        Self { existing: Some(instance.live), ..Self::new(instance.az, group) }
    }

    pub(crate) fn kept_ids(slots: &[Self]) -> HashSet<&'a str> {
        slots.iter().filter_map(|slot| slot.existing).map(|live| live.id.as_str()).collect()
    }
}
