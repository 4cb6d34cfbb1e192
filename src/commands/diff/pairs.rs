//! Matches the instances of the old side with those of the new.
//!
//! A director knows an instance by its id, which placement has already followed. A host of native jobs
//! is known by its address or else by its name, and the one instance of `create-env` by being the only one.

use std::net::IpAddr;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::causes::Sides;
use crate::bosh::manifest::{Deployer, InstanceGroup, LiveInstance};
use crate::bosh::plan::{Group, Instance};
use crate::workspace::deployment::Deployment;

/// An instance on one side, with its group.
#[derive(Clone, Copy)]
pub(super) struct Planned<'a> {
    pub written: &'a InstanceGroup,
    pub group: &'a Group,
    pub instance: &'a Instance,
}

/// One instance before and after the deploy.
pub(super) struct Pair<'a> {
    /// Its new name, or its old one if it is deleted.
    pub name: String,
    /// `None` if it is new, or exists though the old inputs do not ask for it.
    pub old: Option<Planned<'a>>,
    /// `None` if it is deleted.
    pub new: Option<Planned<'a>>,
    /// What a director knows of it before the deploy.
    pub live: Option<&'a LiveInstance>,
}

impl<'a> Planned<'a> {
    pub(super) fn all(deployment: &'a Deployment) -> impl Iterator<Item = Self> {
        let groups = deployment.manifest.groups.iter().zip(&deployment.plan.groups);
        groups.flat_map(|(written, group)| {
            group.instances.iter().map(move |instance| Self { written, group, instance })
        })
    }

    pub(super) fn name(&self) -> String {
        format!("{}/{}", self.group.name, self.instance.index)
    }

    /// Its address on its default network, unless that is made up.
    pub(super) fn address(&self, deployment: &Deployment) -> Option<IpAddr> {
        let position = self.written.default_network()?;
        let used = &self.written.networks[position];
        let network = deployment.cloud.as_ref().and_then(|cloud| cloud.network(&used.name));
        let is_real = used.static_ips.is_some() || network.is_some_and(|it| !it.has_made_up_addresses());
        if is_real { self.instance.ips[position] } else { None }
    }
}

impl Pair<'_> {
    pub(super) fn exists_before(&self) -> bool {
        self.old.is_some() || self.live.is_some()
    }

    /// The old and the new address of a host, if both are known and they differ.
    pub(super) fn moved(&self, sides: &Sides) -> Option<[IpAddr; 2]> {
        let (old, new) = (self.old?.address(sides.old)?, self.new?.address(sides.new)?);
        (old != new).then_some([old, new])
    }

    /// Its old name, if that differs.
    pub(super) fn former_name(&self) -> Option<String> {
        let name = self.live.map(LiveInstance::name).or_else(|| Some(self.old?.name()))?;
        (name != self.name).then_some(name)
    }
}

/// Those that stay or are new come first, in the manifest's order, and then those that are deleted.
pub(super) fn between<'a>(old: &'a Deployment, new: &'a Deployment) -> Vec<Pair<'a>> {
    match new.plan.deployer {
        Deployer::Director => by_id(old, new),
        Deployer::CreateEnv => by_key(old, new, |planned, _| planned.written.is_cloud_provider),
        Deployer::Neither => by_key(old, new, |planned, deployment| {
            // Errands take turns at the same addresses.
            let address = if planned.written.errand { None } else { planned.address(deployment) };
            address.map_or_else(|| planned.name(), |address| address.to_string())
        }),
    }
}

fn by_id<'a>(old: &'a Deployment, new: &'a Deployment) -> Vec<Pair<'a>> {
    let before: HashMap<&str, Planned> = Planned::all(old).map(|it| (it.instance.id.as_str(), it)).collect();
    let was = |live: &LiveInstance| before.get(live.id.as_str()).copied();
    let wanted = Planned::all(new).map(|planned| {
        let live = planned.instance.existing.as_deref();
        Pair { name: planned.name(), old: live.and_then(was), new: Some(planned), live }
    });
    let mut deleted: Vec<&LiveInstance> = new.plan.deleted.iter().map(|live| &**live).collect();
    deleted.sort_by_key(|live| (&live.group, live.index));
    let deleted = deleted.into_iter().map(|live| Pair {
        name: live.name(),
        old: was(live),
        new: None,
        live: Some(live),
    });
    wanted.chain(deleted).collect()
}

/// Pairs instances that have the same key, and then those of the rest that have the same name.
fn by_key<'a, K: std::hash::Hash + Eq>(
    old: &'a Deployment,
    new: &'a Deployment,
    key: impl Fn(&Planned, &Deployment) -> K,
) -> Vec<Pair<'a>> {
    let mut before: IndexMap<K, Option<Planned>> =
        Planned::all(old).map(|it| (key(&it, old), Some(it))).collect();
    let mut pairs = Vec::new();
    for planned in Planned::all(new) {
        let old = before.get_mut(&key(&planned, new)).and_then(Option::take);
        pairs.push(Pair { name: planned.name(), old, new: Some(planned), live: None });
    }
    let mut left: IndexMap<String, Option<Planned>> =
        before.into_values().flatten().map(|it| (it.name(), Some(it))).collect();
    for pair in pairs.iter_mut().filter(|pair| pair.old.is_none()) {
        pair.old = left.get_mut(&pair.name).and_then(Option::take);
    }
    let deleted = left.into_values().flatten();
    pairs.extend(deleted.map(|old| Pair { name: old.name(), old: Some(old), new: None, live: None }));
    pairs
}
