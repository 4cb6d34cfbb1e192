//! The instances that a deploy finds, those that it deletes, and those that it leaves.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::dns::Ids;
use super::placement::{Before, Placement};
use crate::bosh::manifest::{
    CloudConfig, HeldAddress, InstanceGroup, LiveInstance, Manifest, PersistentDisk, Vm,
};
use crate::diagnostic::{Diagnostic, Findings, Rule};

/// What a director remembers from one deploy to the next.
#[derive(Clone, Default)]
pub(crate) struct DirectorState {
    pub(super) deployment: String,
    /// Those of linked deployments too.
    pub(super) instances: Vec<Arc<LiveInstance>>,
    /// By instance id, what its VM was made from.
    pub(super) vms: HashMap<String, Arc<Vm>>,
    pub(super) ids: Arc<Ids>,
}

impl DirectorState {
    /// This state, less the VMs that `next` keeps. Planning on top of it gives the same places as on top
    /// of this one, even where stand-ins for secrets make every VM seem changed.
    pub(crate) fn without_vms_kept_by(&self, next: &Self) -> Self {
        let mut state = self.clone();
        state.vms.retain(|id, old| next.vms.get(id).is_some_and(|new| !old.is_same(new)));
        state
    }
}

/// The live instances of `manifest`, or without any, those that the earlier deploy left of it.
/// A live instance that names no deployment belongs to `own`.
pub(super) fn find<'a>(
    manifest: &Manifest,
    own: &Manifest,
    live: &'a [Arc<LiveInstance>],
    earlier: Option<&'a DirectorState>,
    findings: &Findings,
) -> Before<'a> {
    let belongs = |row: &&Arc<LiveInstance>| *row.deployment.as_ref().unwrap_or(&own.name) == *manifest.name;
    let mut instances: Vec<_> = live.iter().filter(belongs).collect();
    let mut seen = HashSet::default();
    for row in &instances {
        if !seen.insert((&row.group, row.index)) {
            let message = format!("the live instance {} is listed twice", row.name());
            findings.push(Diagnostic::new(Rule::DuplicateName, message).at(&row.origin));
        }
    }
    let Some(earlier) = earlier else { return Before { instances, vms: HashMap::default() } };
    if instances.is_empty() {
        instances = earlier.instances.iter().filter(belongs).collect();
    }
    Before { instances, vms: earlier.vms.iter().map(|(id, vm)| (id.as_str(), &**vm)).collect() }
}

/// Refuses a list of live instances that is surely another deployment's.
pub(super) fn check_live<'a>(
    own: &'a Manifest,
    linked: &'a [Manifest],
    live: &[Arc<LiveInstance>],
    earlier: Option<&DirectorState>,
    findings: &Findings,
) {
    let names = linked.iter().chain([own]).map(|manifest| manifest.name.as_str());
    let names: HashSet<&str> = names.chain(earlier.map(|state| state.deployment.as_str())).collect();
    let names_of =
        |group: &'a InstanceGroup| group.migrated_from.iter().map(|it| &it.name).chain([&group.name]);
    let groups: HashSet<&str> = own.groups.iter().flat_map(names_of).map(|name| name.as_str()).collect();
    let is_ours = |row: &Arc<LiveInstance>| match &row.deployment {
        Some(deployment) => names.contains(deployment.as_str()),
        None => groups.contains(row.group.as_str()),
    };
    if let Some(row) = live.first()
        && !live.iter().any(is_ours)
    {
        let message = format!("none of the live instances belongs to the deployment `{}`", own.name);
        findings.push(Diagnostic::new(Rule::LiveInstances, message).at(&row.origin));
    }
}

/// The existing instances that no placement keeps.
pub(super) fn deleted(before: &Before, placed: &[Vec<Placement>]) -> Vec<Arc<LiveInstance>> {
    let kept = placed.iter().flatten().filter_map(|instance| instance.existing.as_ref());
    let kept: HashSet<_> = kept.map(|live| (&live.group, live.index)).collect();
    let gone = before.instances.iter().filter(|live| !kept.contains(&(&live.group, live.index)));
    gone.map(|&live| live.clone()).collect()
}

/// A director refuses to delete an instance that `bosh ignore` has marked.
pub(super) fn check_deleted(deleted: &[Arc<LiveInstance>], findings: &Findings) {
    for live in deleted.iter().filter(|live| live.is_ignored) {
        let message = format!("the deploy would delete {}, which is ignored", live.name());
        let help = format!("keep the instance, or run `bosh unignore {}/{}`", live.group, live.id);
        findings.push(Diagnostic::new(Rule::LiveInstances, message).at(&live.origin).help(help));
    }
}

/// The instances as they are after the deploy.
pub(super) fn left(
    manifest: &Manifest,
    cloud: Option<&CloudConfig>,
    placed: &[Vec<Placement>],
) -> Vec<Arc<LiveInstance>> {
    let mut left = Vec::new();
    for (group, placed) in manifest.groups.iter().zip(placed) {
        let wants_disk = !PersistentDisk::all_of(group, cloud).is_empty();
        for instance in placed {
            let was = instance.existing.as_deref();
            let has_vm = !group.errand || was.is_some_and(|live| live.has_vm == Some(true));
            let held = group.networks.iter().zip(&instance.ips).filter_map(|(used, ip)| {
                let (network, is_static) = (Some(used.name.value.clone()), used.static_ips.is_some());
                Some(HeldAddress { ip: (*ip)?, network, is_static })
            });
            left.push(Arc::new(LiveInstance {
                deployment: Some(manifest.name.value.clone()),
                group: group.name.value.clone(),
                index: instance.index,
                id: instance.id.clone(),
                az: instance.az.clone(),
                bootstrap: instance.bootstrap,
                addresses: if has_vm { held.collect() } else { Vec::new() },
                has_disk: Some(has_vm && wants_disk),
                has_vm: Some(has_vm),
                is_ignored: was.is_some_and(|live| live.is_ignored),
                is_detached: was.is_some_and(|live| live.is_detached),
                origin: group.name.origin.clone(),
            }));
        }
    }
    left
}
