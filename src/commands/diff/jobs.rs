//! Why the jobs of an instance have to be updated.
//!
//! Some changes always count, such as another job or package. A changed property or link counts only
//! where a rendered file differs. If the job cannot be rendered, it may count.

use foldhash::HashMap;

use super::causes::{Cause, Sides};
use super::differences::{self, Difference, is_from_spec};
use super::files::{ChangedJobs, renderable};
use super::model::{Action, Reason};
use super::pairs::Planned;
use super::releases::{ReleasePairs, Verdict, changed_file};
use super::variables::Regenerated;
use crate::bosh::manifest::Deployer;
use crate::bosh::plan::{Group, GroupJob, Link, PlannedJob};
use crate::yaml::Node;

/// The keys of a job's entry that wire its links.
const LINK_KEYS: [&str; 3] = ["provides", "consumes", "custom_provider_definitions"];

/// Finds the reasons of each job once for all the instances of a group.
pub(super) struct JobReasons<'a> {
    sides: &'a Sides<'a>,
    releases: &'a ReleasePairs<'a>,
    regenerated: &'a Regenerated<'a>,
    by_groups: HashMap<[*const Group; 2], Vec<OfJob<'a>>>,
}

struct OfJob<'a> {
    name: &'a str,
    /// Those that hold whatever its files are.
    always: Vec<Reason>,
    /// The changes to what its templates are given.
    inputs: Vec<Reason>,
}

impl<'a> JobReasons<'a> {
    pub(super) fn new(
        sides: &'a Sides<'a>,
        releases: &'a ReleasePairs<'a>,
        regenerated: &'a Regenerated<'a>,
    ) -> Self {
        Self { sides, releases, regenerated, by_groups: HashMap::default() }
    }

    /// `changed` are the instance's files that differ.
    pub(super) fn of(&mut self, old: Planned<'a>, new: Planned<'a>, changed: &ChangedJobs) -> Vec<Reason> {
        let key = [old.group, new.group].map(std::ptr::from_ref);
        if !self.by_groups.contains_key(&key) {
            let jobs = self.of_groups(old, new);
            self.by_groups.insert(key, jobs);
        }
        let mut reasons = Vec::new();
        for job in &self.by_groups[&key] {
            let Some(paths) = changed.get(job.name) else {
                // Nothing but its files tells the host of a native job that anything has changed.
                let counts =
                    |reason: &&Reason| self.sides.new.plan.deployer != Deployer::Neither || !reason.certain;
                reasons.extend(job.always.iter().filter(counts).cloned());
                continue;
            };
            reasons.extend(job.inputs.iter().chain(&job.always).cloned());
            if job.inputs.is_empty() && job.always.iter().all(|reason| !reason.certain) {
                reasons.push(own_cause(old, new, job.name, paths).causing(Action::Update));
            }
        }
        reasons
    }

    fn of_groups(&self, old: Planned<'a>, new: Planned<'a>) -> Vec<OfJob<'a>> {
        let find = |group: &'a Group, job: &GroupJob| {
            group.listed.iter().find(|it| *it.entry.name == *job.entry.name)
        };
        let alone = |job: &'a GroupJob, cause: Cause| OfJob {
            name: &job.entry.name,
            always: vec![cause.causing(Action::Update)],
            inputs: Vec::new(),
        };
        let mut jobs = Vec::new();
        for job in &new.group.listed {
            let name = &job.entry.name;
            jobs.push(match find(old.group, job) {
                Some(was) => self.of_job([old, new], was, job),
                None => alone(job, Cause::at(format!("job {name} added"), &name.origin)),
            });
        }
        for job in old.group.listed.iter().filter(|job| find(new.group, job).is_none()) {
            let name = &job.entry.name;
            jobs.push(alone(job, self.sides.removal(format!("job {name} removed"), &name.origin)));
        }
        jobs
    }

    fn of_job(&self, [old, new]: [Planned<'a>; 2], was: &'a GroupJob, is: &'a GroupJob) -> OfJob<'a> {
        let (sides, name) = (self.sides, is.entry.name.as_str());
        let mut always = Vec::from_iter(self.release_reason(was, is));
        let planned = (renderable(sides.old, old, name), renderable(sides.new, new, name));
        let mut given = vec![&is.given];
        let mut causes = Vec::new();
        if let (Some(before), Some(after)) = planned {
            causes.extend(self.input_causes(before, after));
            if before.links_json != after.links_json {
                let wiring = self.wiring_causes(was, is);
                causes.extend(wiring.into_iter().chain(self.disk_link_cause(old, new)));
            }
            let release = self.releases.get(&is.entry.release);
            if causes.is_empty() && always.iter().all(|reason| !reason.certain) {
                causes.extend(release.and_then(|release| release.version_change()));
            }
            given = after.links.iter().filter_map(|(_, link)| link.data.get("properties")).collect();
            given.push(&after.properties);
        } else {
            let properties = sides.changes("", Some(&was.given), Some(&is.given));
            let all = properties.into_iter().chain(self.wiring_causes(was, is)).chain(self.feature_causes());
            always.extend(all.map(|cause| cause.perhaps_causing(Action::Update)));
        }
        always.extend(self.regenerated.causes(&given).map(|cause| cause.perhaps_causing(Action::Update)));
        OfJob {
            name,
            always,
            inputs: causes.into_iter().map(|cause| cause.causing(Action::Update)).collect(),
        }
    }

    /// The reason that the job's release gives, if the job or its packages differ or may differ.
    fn release_reason(&self, was: &GroupJob, is: &GroupJob) -> Option<Reason> {
        let (name, release) = (&is.entry.name, &is.entry.release);
        if *was.entry.release != **release {
            let text = format!("job {name} from release {} -> {release}", was.entry.release);
            return Some(Cause::at(text, &release.origin).causing(Action::Update));
        }
        let pair = self.releases.get(release);
        let version_change = pair.and_then(|pair| pair.version_change());
        if let Some(file) =
            was.spec.as_ref().zip(is.spec.as_ref()).and_then(|(old, new)| changed_file(old, new))
        {
            let edited = || Cause { text: format!("job {name} edited"), location: Some(file.to_owned()) };
            return Some(version_change.unwrap_or_else(edited).causing(Action::Update));
        }
        let cause =
            || version_change.unwrap_or_else(|| Cause::nowhere(format!("a package of {release} changed")));
        match pair?.judge(was.spec.as_deref(), is.spec.as_deref()) {
            Verdict::Same => None,
            Verdict::Changed => Some(cause().causing(Action::Update)),
            Verdict::Unknown => Some(cause().perhaps_causing(Action::Update)),
        }
    }

    fn input_causes(&self, old: &PlannedJob, new: &PlannedJob) -> Vec<Cause> {
        let mut causes = self.property_causes(Some(&old.properties), Some(&new.properties));
        fn link<'j>(job: &'j PlannedJob, name: &str) -> Option<&'j Link> {
            job.links.iter().find(|(own, _)| own == name).map(|(_, link)| &**link)
        }
        for (name, after) in &new.links {
            match link(old, name) {
                None => causes.push(Cause::at(format!("link {name} added"), &new.origin)),
                Some(before) => {
                    let changes = self.link_causes(&before.data, &after.data);
                    causes.extend(
                        changes.into_iter().map(|it| it.reworded(|why| format!("link {name}: {why}"))),
                    );
                }
            }
        }
        for (name, _) in old.links.iter().filter(|(name, _)| link(new, name).is_none()) {
            causes.push(Cause::at(format!("link {name} removed"), &new.origin));
        }
        causes.extend(self.feature_causes());
        causes
    }

    /// A changed default belongs to the release, and is listed apart.
    fn property_causes(&self, old: Option<&Node>, new: Option<&Node>) -> Vec<Cause> {
        let is_given = |node: &Node| !is_from_spec(node);
        let mut found = differences::between(old, new);
        found.retain(|Difference { old, new, .. }| old.is_some_and(is_given) || new.is_some_and(is_given));
        self.sides.describe_all("", found)
    }

    fn link_causes(&self, old: &Node, new: &Node) -> Vec<Cause> {
        let provider = new.get("instance_group").and_then(Node::as_str);
        let group = self.sides.new.manifest.groups.iter().find(|group| Some(group.name.as_str()) == provider);
        let mut causes = self.property_causes(old.get("properties"), new.get("properties"));
        let [before, after] = [old, new].map(|data| data.get("instances").map_or(&[][..], Node::items));
        let (text, place) = match (old.get("instance_group").and_then(Node::as_str), provider) {
            (Some(was), Some(is)) if was != is => {
                (format!("from {was} -> {is}"), group.map(|it| &it.name.origin))
            }
            _ if before.len() != after.len() => (
                format!("instances {} -> {}", before.len(), after.len()),
                group.map(|it| &it.instances.origin),
            ),
            _ if before != after => {
                ("other instances or addresses".to_owned(), group.map(|it| &it.name.origin))
            }
            _ => return causes,
        };
        causes.push(Cause::at(text, place.unwrap_or(&new.get("instances").unwrap_or(new).origin)));
        causes
    }

    fn wiring_causes(&self, was: &GroupJob, is: &GroupJob) -> Vec<Cause> {
        let of_key = |key| self.sides.changes(key, was.entry.node.get(key), is.entry.node.get(key));
        LINK_KEYS.into_iter().flat_map(of_key).collect()
    }

    /// Each named disk is a link too.
    fn disk_link_cause(&self, old: Planned, new: Planned) -> Option<Cause> {
        let [old, new] = [old, new].map(|planned| planned.written.node.get("persistent_disks"));
        (old != new).then(|| self.sides.change("persistent_disks", old, new))
    }

    /// The features that decide what addresses templates see.
    fn feature_causes(&self) -> Vec<Cause> {
        let [old, new] = [self.sides.old, self.sides.new].map(|side| side.manifest.node.get("features"));
        let keys = ["use_dns_addresses", "use_short_dns_addresses", "use_link_dns_names"];
        let of_key =
            |key| self.sides.changes(key, old.and_then(|it| it.get(key)), new.and_then(|it| it.get(key)));
        keys.into_iter().flat_map(of_key).collect()
    }
}

/// The cause for files that differ though the job's shared inputs do not.
fn own_cause(old: Planned, new: Planned, job: &str, paths: &[&str]) -> Cause {
    let [old, new] = [old, new].map(|planned| &planned.instance.context);
    if new.get("bootstrap") != old.get("bootstrap") {
        return Cause::nowhere("another instance is the bootstrap");
    }
    Cause::nowhere(format!("{job}/{} changed", paths.join(", ")))
}
