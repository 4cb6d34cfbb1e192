//! Makes the plan: one step for each instance that a deploy would touch.
//!
//! What counts as a change depends on what deploys the manifest. A director has many rules, `create-env`
//! replaces its VM for any change at all, and a host of native jobs has nothing but its files.

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::causes::{Cause, Sides};
use super::files::ChangedJobs;
use super::jobs::JobReasons;
use super::machine;
use super::model::{Action, DiskAction, Errand, Reason, Step};
use super::pairs::{Pair, Planned};
use crate::bosh::manifest::{Deployer, InstanceGroup, LiveInstance, PersistentDisk, Vm};
use crate::workspace::deployment::Deployment;
use crate::yaml::{Map, Node};

pub(super) struct Planner<'a> {
    sides: &'a Sides<'a>,
    jobs: JobReasons<'a>,
    /// The changed tags, which reach every VM.
    tags: Vec<Reason>,
    /// The instances of one group and zone share these.
    vms: HashMap<[*const Vm; 2], Vec<Reason>>,
    errands: IndexMap<&'a str, IndexSet<Reason>>,
}

impl Step {
    /// Returns `None` if there is no reason. The gravest reason decides the action.
    pub(super) fn new(instance: String, reasons: Vec<Reason>) -> Option<Self> {
        let mut reasons = Vec::from_iter(IndexSet::<Reason>::from_iter(reasons));
        // A reason that is certain for one job may be in doubt for another.
        let certain: IndexSet<_> = reasons.iter().filter(|it| it.certain).map(|it| it.text.clone()).collect();
        reasons.retain(|reason| reason.certain || !certain.contains(&reason.text));
        reasons.sort_by_key(|reason| (reason.action, reason.disk.is_none(), reason.disk, !reason.certain));
        let action = reasons.first()?.action;
        Some(Self {
            instance,
            action,
            disk: reasons.iter().filter_map(|reason| reason.disk).min(),
            certain: reasons.iter().any(|reason| reason.action == action && reason.certain),
            reasons,
            errand: false,
            was: None,
            host: None,
        })
    }
}

impl<'a> Planner<'a> {
    pub(super) fn new(sides: &'a Sides<'a>, jobs: JobReasons<'a>) -> Self {
        let changes = sides.changes("tags", Some(&tags(sides.old)), Some(&tags(sides.new))).into_iter();
        let tags =
            changes.map(|it| it.reworded(|text| format!("{text}, with no restart")).causing(Action::Update));
        Self { sides, jobs, tags: tags.collect(), vms: HashMap::default(), errands: IndexMap::new() }
    }

    /// The step for one instance, whose `changed` files differ; `None` if it is left alone.
    pub(super) fn step(&mut self, pair: &Pair<'a>, changed: &ChangedJobs) -> Option<Step> {
        let reasons = match (pair.new, self.sides.new.plan.deployer) {
            (None, _) => self.deletion(pair),
            (Some(new), Deployer::Director) => self.on_director(pair, new, changed),
            (Some(new), deployer) => match pair.old {
                _ if new.written.is_cloud_provider => Vec::new(),
                None => self.creation(pair, new),
                Some(old) if deployer == Deployer::CreateEnv => self.by_create_env(old, new, changed),
                Some(old) => self.on_host(pair, old, new, changed),
            },
        };
        let errand = pair.new.or(pair.old).is_some_and(|planned| planned.written.errand);
        Some(Step { errand, was: pair.former_name(), ..Step::new(pair.name.clone(), reasons)? })
    }

    /// The errands that differ, of the pairs met so far.
    pub(super) fn into_errands(self) -> Vec<Errand> {
        let changed = self.errands.into_iter().filter(|(_, reasons)| !reasons.is_empty());
        changed
            .map(|(group, reasons)| Errand { group: group.to_owned(), reasons: Vec::from_iter(reasons) })
            .collect()
    }

    fn on_director(&mut self, pair: &Pair<'a>, new: Planned<'a>, changed: &ChangedJobs) -> Vec<Reason> {
        if pair.live.is_some_and(|live| live.is_ignored || live.is_detached) {
            return Vec::new();
        }
        let was_errand = pair.old.map_or(new.written.errand, |old| old.written.errand);
        let with_vm = pair.live.filter(|live| live.has_vm.unwrap_or(!was_errand));
        match with_vm {
            Some(live) => self.kept(pair, live, new, changed),
            None if new.written.errand => {
                let reasons = match pair.old {
                    Some(old) => [self.vm_reasons(old, new), self.jobs.of(old, new, changed)].concat(),
                    None => self.creation(pair, new),
                };
                self.errands.entry(&new.group.name).or_default().extend(reasons);
                Vec::new()
            }
            None => self.creation(pair, new),
        }
    }

    /// The reasons of an instance that has a VM and stays.
    fn kept(
        &mut self,
        pair: &Pair<'a>,
        live: &LiveInstance,
        new: Planned<'a>,
        changed: &ChangedJobs,
    ) -> Vec<Reason> {
        let (sides, group) = (self.sides, new.written);
        let Some(old) = pair.old else {
            let cause = Cause::at("it is live, but not in the earlier inputs", &live.origin);
            return vec![cause.perhaps_causing(Action::Recreate)];
        };
        let mut reasons = self.vm_reasons(old, new);
        reasons.extend(machine::network_reasons(sides, old, new, live));
        let with_disks = if live.has_disk == Some(false) { None } else { Some(old.written) };
        reasons.extend(machine::disk_reasons(sides, with_disks, group));

        let mut causes = sides.changes("state", old.written.node.get("state"), group.node.get("state"));
        if let Some(source) =
            group.migrated_from.iter().find(|it| *it.name == live.group && *group.name != live.group)
        {
            causes.push(Cause::at(format!("migrated from {}", source.name), &source.name.origin));
        }
        if group.errand {
            let lifecycle = group.node.get("lifecycle").unwrap_or(&group.node);
            causes.push(Cause::at("an errand that has a VM is updated by every deploy", &lifecycle.origin));
        }
        reasons.extend(causes.into_iter().map(|cause| cause.causing(Action::Update)));
        reasons.extend(self.jobs.of(old, new, changed));
        reasons.extend_from_slice(&self.tags);
        reasons
    }

    fn vm_reasons(&mut self, old: Planned, new: Planned) -> Vec<Reason> {
        let key = [old, new].map(|planned| std::sync::Arc::as_ptr(&planned.instance.vm));
        self.vms.entry(key).or_insert_with(|| machine::vm_reasons(self.sides, old, new)).clone()
    }

    /// The reasons of a host of native jobs that stays.
    fn on_host(
        &mut self,
        pair: &Pair,
        old: Planned<'a>,
        new: Planned<'a>,
        changed: &ChangedJobs,
    ) -> Vec<Reason> {
        let networks = &new.written.node.get("networks").unwrap_or(&new.written.node).origin;
        let cause = match (pair.moved(self.sides), pair.former_name()) {
            (Some([was, is]), _) if !new.written.errand => {
                Some(Cause::at(format!("address {was} -> {is}"), networks))
            }
            (_, Some(was)) if !changed.is_empty() => {
                Some(Cause::at(format!("its address was that of {was}"), networks))
            }
            _ => None,
        };
        cause
            .map(|cause| cause.causing(Action::Update))
            .into_iter()
            .chain(self.jobs.of(old, new, changed))
            .collect()
    }

    /// `create-env` replaces its VM if the manifest or a release differs in any way.
    fn by_create_env(&mut self, old: Planned<'a>, new: Planned<'a>, changed: &ChangedJobs) -> Vec<Reason> {
        let sides = self.sides;
        let edits = sides.changes("", Some(&sides.old.manifest.node), Some(&sides.new.manifest.node));
        let mut reasons: Vec<_> = edits.into_iter().map(|cause| cause.causing(Action::Recreate)).collect();
        if reasons.is_empty() {
            reasons = self.jobs.of(old, new, changed);
        }
        reasons.extend(machine::disk_reasons(sides, Some(old.written), new.written));
        reasons.into_iter().map(|reason| Reason { action: Action::Recreate, ..reason }).collect()
    }

    fn creation(&self, pair: &Pair, new: Planned) -> Vec<Reason> {
        let (Sides { old: before, new: after, .. }, group) = (self.sides, new.written);
        let former = before.manifest.groups.iter().find(|old| is_continued_by(old, group));
        let causes = if after.plan.deployer == Deployer::Director
            && *before.manifest.name != *after.manifest.name
        {
            let text = format!("a new deployment beside `{}`, which is not deleted", before.manifest.name);
            vec![Cause::at(text, &after.manifest.name.origin)]
        } else {
            match (former, pair.live) {
                (Some(former), _) if former.errand && !group.errand => {
                    vec![self.sides.change(
                        "lifecycle",
                        former.node.get("lifecycle"),
                        group.node.get("lifecycle"),
                    )]
                }
                (_, Some(live)) => vec![Cause::at("it has no VM", &live.origin)],
                (Some(former), None) => self.placement_causes(former, group, Action::Create),
                (None, None) if group.errand => vec![Cause::at("new errand", &group.name.origin)],
                (None, None) => vec![Cause::at("new instance group", &group.name.origin)],
            }
        };
        let has_disk = pair.live.is_some_and(|live| live.has_disk == Some(true));
        let disk = (!has_disk && wants_disk(after, group)).then_some(DiskAction::Create);
        causes.into_iter().map(|cause| Reason { disk, ..cause.causing(Action::Create) }).collect()
    }

    fn deletion(&self, pair: &Pair) -> Vec<Reason> {
        let Sides { old: before, new: after, .. } = self.sides;
        let name = pair.live.map(|live| live.group.as_str()).or(pair.old.map(|old| old.group.name.as_str()));
        let former = before.manifest.groups.iter().find(|group| Some(group.name.as_str()) == name);
        let next = former
            .and_then(|former| after.manifest.groups.iter().find(|group| is_continued_by(former, group)));
        let causes = match (former, next) {
            (Some(former), Some(next)) => self.placement_causes(former, next, Action::Delete),
            (Some(former), None) => vec![self.sides.removal("instance group removed", &former.name.origin)],
            (None, _) => vec![Cause::nowhere("it is live, but the manifest does not ask for it")],
        };
        let was_given_disk = former.is_some_and(|former| !former.errand && wants_disk(before, former));
        let disk =
            pair.live.and_then(|live| live.has_disk).unwrap_or(was_given_disk).then_some(DiskAction::Orphan);
        let reason = |cause: Cause| {
            let cause = if disk.is_some() { cause.reworded(|why| format!("deleted: {why}")) } else { cause };
            Reason { disk, ..cause.causing(Action::Delete) }
        };
        causes.into_iter().map(reason).collect()
    }

    /// What changed in a group so that an instance of it is created or deleted.
    fn placement_causes(&self, old: &InstanceGroup, new: &InstanceGroup, action: Action) -> Vec<Cause> {
        let key = |key| self.sides.change(key, old.node.get(key), new.node.get(key));
        let (was, is) = (old.instances.value, new.instances.value);
        let mut causes = Vec::new();
        if (action == Action::Create && is > was) || (action == Action::Delete && is < was) {
            causes.push(key("instances"));
        }
        if old.node.get("azs") != new.node.get("azs") {
            causes.push(key("azs"));
        }
        if causes.is_empty() {
            causes = self.sides.changes("networks", old.node.get("networks"), new.node.get("networks"));
        }
        if causes.is_empty() {
            let text =
                format!("the existing instances are not the {is} that the group asks for in its zones");
            causes.push(Cause::at(text, &new.instances.origin));
        }
        causes
    }
}

/// Whether `new` has the name of `old`, or takes over its instances.
fn is_continued_by(old: &InstanceGroup, new: &InstanceGroup) -> bool {
    *old.name == *new.name || new.migrated_from.iter().any(|source| *source.name == *old.name)
}

/// Hosts of native jobs have no disks that anything here would make or take away.
fn wants_disk(side: &Deployment, group: &InstanceGroup) -> bool {
    side.plan.deployer != Deployer::Neither && !PersistentDisk::all_of(group, side.cloud.as_ref()).is_empty()
}

/// The tags of the runtime configs, with the manifest's over them.
fn tags(side: &Deployment) -> Node {
    let filled = &side.documents.filled;
    let all = filled.runtime.iter().chain([&filled.manifest]).filter_map(|document| document.get("tags"));
    all.flat_map(Node::entries).map(|(key, value)| (key.clone(), value.clone())).collect::<Map>().into()
}
