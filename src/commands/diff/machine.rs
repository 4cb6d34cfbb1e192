//! Why a director would replace an instance's VM or change its disks.

use super::causes::{Cause, Sides};
use super::model::{Action, DiskAction, Reason};
use super::pairs::Planned;
use crate::bosh::manifest::{
    InstanceGroup, LiveInstance, NetworkKind, NetworkUse, PersistentDisk, Stemcell, Vm,
};
use crate::bosh::release::version;
use crate::source::Name;
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// The keys of a group that can ask for its plain disk.
const DISK_KEYS: [&str; 3] = ["persistent_disk_type", "persistent_disk_pool", "persistent_disk"];

/// What the VM is made from: its stemcell, cloud properties and `env`.
pub(super) fn vm_reasons(sides: &Sides, old: Planned, new: Planned) -> Vec<Reason> {
    let (was, is) = (&*old.instance.vm, &*new.instance.vm);
    let mut reasons = Vec::new();
    if !was.has_same_stemcell(is) {
        reasons.push(stemcell_reason(was.stemcell.as_ref(), is.stemcell.as_ref(), new.written));
    }
    if !was.has_same_cloud_properties(is) {
        // Without a cloud config, two names may stand for the same thing.
        let certain = was.cloud_properties.is_some() && is.cloud_properties.is_some();
        let causes = cloud_property_causes(sides, old, new);
        reasons.extend(causes.into_iter().map(|cause| Reason { certain, ..cause.causing(Action::Recreate) }));
    }
    for (name, was, is) in [("vm_resources", &was.resources, &is.resources), ("env", &was.env, &is.env)] {
        if was != is {
            let causes = at_least_one(sides, name, was, is);
            reasons.extend(causes.into_iter().map(|cause| cause.causing(Action::Recreate)));
        }
    }
    reasons
}

/// The causes for two values that differ, if only by a null.
fn at_least_one(sides: &Sides, name: &str, old: &Node, new: &Node) -> Vec<Cause> {
    let causes = sides.changes(name, Some(old), Some(new));
    if causes.is_empty() { vec![Cause::at(format!("{name} changed"), &new.origin)] } else { causes }
}

fn stemcell_reason(old: Option<&Stemcell>, new: Option<&Stemcell>, group: &InstanceGroup) -> Reason {
    let (Some(old), Some(new)) = (old, new) else {
        return Cause::at("stemcell changed", &group.name.origin).causing(Action::Recreate);
    };
    let is_same_line = old.is_same_line(new);
    let line = |stemcell: &'_ Stemcell| stemcell.name.clone().or(stemcell.os.clone()).unwrap_or_default();
    let versions = [old, new].map(|stemcell| stemcell.version.as_ref().map_or("latest", |it| it.as_str()));
    let text = if is_same_line {
        format!("stemcell {} -> {}", versions[0], versions[1])
    } else {
        format!("stemcell {}/{} -> {}/{}", line(old), versions[0], line(new), versions[1])
    };
    let place = match (&group.stemcell, &new.version) {
        (Some(alias), _) if **alias != *old.alias => alias.origin.clone(),
        (_, Some(version)) if is_same_line => version.origin.clone(),
        _ => line(new).origin,
    };
    let certain = !is_same_line || versions.into_iter().all(version::is_exact);
    Reason { certain, ..Cause::at(text, &place).causing(Action::Recreate) }
}

/// Names the VM type or the extensions if the group chose others, and else each cloud property.
fn cloud_property_causes(sides: &Sides, old: Planned, new: Planned) -> Vec<Cause> {
    fn type_properties<'a>(side: &'a Deployment, vm: &Vm) -> Option<&'a Node> {
        Some(&side.cloud.as_ref()?.vm_types.get(vm.vm_type.as_ref()?.as_str())?.cloud_properties)
    }
    let (was, is) = (&*old.instance.vm, &*new.instance.vm);
    let key = |key| sides.change(key, old.written.node.get(key), new.written.node.get(key));
    let mut causes = Vec::new();
    let types = (type_properties(sides.old, was), type_properties(sides.new, is));
    if was.vm_type.as_deref() != is.vm_type.as_deref() && (types.0.is_none() || types.0 != types.1) {
        causes.push(key("vm_type"));
    }
    if !was.has_same_extensions(is) {
        causes.push(key("vm_extensions"));
    }
    match (&was.cloud_properties, &is.cloud_properties) {
        (Some(was), Some(is)) if causes.is_empty() => at_least_one(sides, "cloud_properties", was, is),
        _ => causes,
    }
}

/// The networks that the VM is on, its addresses, and what its subnets tell it.
pub(super) fn network_reasons(sides: &Sides, old: Planned, new: Planned, live: &LiveInstance) -> Vec<Reason> {
    let uses =
        |planned: &Planned, name: &Name| planned.written.networks.iter().position(|it| *it.name == **name);
    let mut causes = Vec::new();
    for used in old.written.networks.iter().filter(|used| uses(&new, &used.name).is_none()) {
        causes.push(sides.removal(format!("network {} removed", used.name), &used.name.origin));
    }
    for (position, used) in new.written.networks.iter().enumerate() {
        match uses(&old, &used.name) {
            None => causes.push(Cause::at(format!("network {} added", used.name), &used.name.origin)),
            Some(former) => {
                let network = NetworkPair { sides, old, new, live, positions: [former, position] };
                causes.extend(
                    network.new_address().map_or_else(|| network.new_settings(), |cause| vec![cause]),
                );
            }
        }
    }
    causes.into_iter().map(|cause| cause.causing(Action::Recreate)).collect()
}

/// One network that an instance is on before and after the deploy.
struct NetworkPair<'a> {
    sides: &'a Sides<'a>,
    old: Planned<'a>,
    new: Planned<'a>,
    live: &'a LiveInstance,
    /// In the old and the new group's list.
    positions: [usize; 2],
}

impl<'a> NetworkPair<'a> {
    fn uses(&self) -> [&'a NetworkUse; 2] {
        [&self.old.written.networks[self.positions[0]], &self.new.written.networks[self.positions[1]]]
    }

    /// The subnet of the instance on one side, as it is written.
    fn subnet(&self, side: &'a Deployment, planned: Planned, position: usize) -> Option<&'a Node> {
        let network = side.cloud.as_ref()?.network(&planned.written.networks[position].name)?;
        let az = planned.instance.context.get("az").and_then(Node::as_str);
        Some(&network.subnet_for(planned.instance.ips[position], az)?.node)
    }

    /// The cause of a change to the keys of the subnet that is the instance's.
    fn subnet_changes(&self, keys: &[&str]) -> Vec<Cause> {
        let old = self.subnet(self.sides.old, self.old, self.positions[0]);
        let new = self.subnet(self.sides.new, self.new, self.positions[1]);
        let of_key = |key: &&str| {
            self.sides.changes(key, old.and_then(|it| it.get(key)), new.and_then(|it| it.get(key)))
        };
        keys.iter().flat_map(of_key).collect()
    }

    fn new_address(&self) -> Option<Cause> {
        let [was, used] = self.uses();
        let (name, ip) = (&used.name, self.new.instance.ips[self.positions[1]]?);
        let network = self.sides.new.cloud.as_ref().and_then(|cloud| cloud.network(name));
        let is_dynamic = network.is_some_and(|network| network.kind == NetworkKind::Dynamic);
        if is_dynamic || self.live.addresses.is_empty() || self.live.holds(ip) {
            return None;
        }
        let because = |cause: Cause| cause.reworded(|why| format!("new address on {name}: {why}"));
        Some(match (&was.static_ips, &used.static_ips) {
            (_, Some(listed)) => {
                let line =
                    listed.iter().find(|ips| ips.contains(ip)).map_or(&listed.origin, |ips| &ips.origin);
                let former = self.old.instance.ips[self.positions[0]].filter(|ip| self.live.holds(*ip));
                match former.filter(|_| was.static_ips.is_some()) {
                    Some(former) => Cause::at(format!("static IP {former} -> {ip}"), line),
                    None => Cause::at(format!("new static IP on {name}"), &listed.origin),
                }
            }
            (Some(listed), None) => because(self.sides.removal("static_ips removed", &listed.origin)),
            (None, None) => match self.subnet_changes(&["range", "reserved", "static"]).into_iter().next() {
                Some(cause) => because(cause),
                None if self.new.written.swaps_vms.unwrap_or(self.sides.new.manifest.swaps_vms) => {
                    Cause::nowhere(format!("new address on {name}, as create-swap-delete needs"))
                }
                None => because(Cause::at("the old one is not free to keep", &name.origin)),
            },
        })
    }

    /// Compares what the VM is told of the network, and names the keys that it comes from.
    fn new_settings(&self) -> Vec<Cause> {
        let name = &self.uses()[1].name;
        let [old, new] =
            [self.old, self.new].map(|it| it.instance.context.get("networks").and_then(|all| all.get(name)));
        let mut causes = Vec::new();
        for (setting, subnet_key) in [
            ("type", None),
            ("default", None),
            ("nic_group", None),
            ("netmask", Some("range")),
            ("prefix", Some("prefix")),
            ("gateway", Some("gateway")),
            ("dns", Some("dns")),
            ("cloud_properties", None),
        ] {
            let (old, new) = (old.and_then(|it| it.get(setting)), new.and_then(|it| it.get(setting)));
            if old == new {
                continue;
            }
            let mut found = self.subnet_changes(subnet_key.as_slice());
            if found.is_empty() {
                found = self.sides.changes(setting, old, new);
            }
            causes.extend(found.into_iter().map(|cause| Cause {
                text: format!("network {name}: {}", cause.text),
                location: cause.location.or_else(|| Some(name.origin.to_string())),
            }));
        }
        causes
    }
}

/// Disks are paired by name, and compared by their size and cloud properties. `old` is `None` for an
/// instance that is known to have no disk.
pub(super) fn disk_reasons(sides: &Sides, old: Option<&InstanceGroup>, new: &InstanceGroup) -> Vec<Reason> {
    let before = old.map(|old| PersistentDisk::all_of(old, sides.old.cloud.as_ref())).unwrap_or_default();
    let after = PersistentDisk::all_of(new, sides.new.cloud.as_ref());
    let is_named_alike =
        |one: &PersistentDisk, other: &PersistentDisk| one.name.as_deref() == other.name.as_deref();
    let plain_change = |group: &InstanceGroup| {
        let key = DISK_KEYS.into_iter().find(|key| group.node.get(key).is_some()).unwrap_or(DISK_KEYS[0]);
        sides.change(key, old.and_then(|old| old.node.get(key)), new.node.get(key))
    };
    let mut reasons = Vec::new();
    for disk in before.iter().filter(|disk| !after.iter().any(|other| is_named_alike(disk, other))) {
        let cause = match &disk.name {
            Some(name) => sides.removal(format!("persistent disk {name} removed"), &name.origin),
            None => plain_change(old.unwrap_or(new)),
        };
        reasons.push(cause.causing_disk(DiskAction::Orphan));
    }
    for disk in &after {
        match (before.iter().find(|other| is_named_alike(disk, other)), &disk.name) {
            (Some(former), _) if former.is_same(disk) => {}
            (None, None) => reasons.push(plain_change(new).causing_disk(DiskAction::Create)),
            (None, Some(name)) => {
                let cause = Cause::at(format!("persistent disk {name} added"), &name.origin);
                reasons.push(cause.causing_disk(DiskAction::Create));
            }
            (Some(former), name) => {
                let certain = former.megabytes.is_some() && disk.megabytes.is_some();
                reasons.extend(disk_causes(sides, former, disk).into_iter().map(|cause| {
                    let reason = match name {
                        None => cause.causing_disk(DiskAction::Migrate),
                        // A director does not mount a named disk, so it cannot copy its data.
                        Some(name) => (cause
                            .reworded(|why| format!("{name} is replaced by an empty disk: {why}")))
                        .causing_disk(DiskAction::Orphan),
                    };
                    Reason { certain, ..reason }
                }));
            }
        }
    }
    reasons
}

fn disk_causes(sides: &Sides, old: &PersistentDisk, new: &PersistentDisk) -> Vec<Cause> {
    let describe = |disk: &PersistentDisk| match (&disk.kind, &disk.megabytes) {
        (Some(kind), Some(size)) => format!("{kind} of {size} MB"),
        (Some(kind), None) => kind.to_string(),
        (None, size) => format!("{} MB", size.as_deref().unwrap_or(&0)),
    };
    let is_same_kind = old.kind.as_deref() == new.kind.as_deref();
    if is_same_kind && old.megabytes.as_deref() == new.megabytes.as_deref() {
        return at_least_one(sides, "disk cloud_properties", &old.cloud_properties, &new.cloud_properties);
    }
    let place = match (&new.kind, &new.megabytes) {
        (Some(kind), _) if !is_same_kind => kind.origin.clone(),
        (_, size) => size.clone().unwrap_or_default().origin,
    };
    vec![Cause::at(format!("disk {} -> {}", describe(old), describe(new)), &place)]
}
