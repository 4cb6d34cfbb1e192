//! Puts the result of a diff together from its two rendered sides, and says what it could not know.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::causes::Sides;
use super::files::{self, ChangedJobs, SameInputs};
use super::jobs::JobReasons;
use super::model::{Action, Changes, Host, Renamed};
use super::pairs::Pair;
use super::releases::ReleasePairs;
use super::steps::Planner;
use super::{hosts, show, specs, variables};
use crate::bosh::manifest::Deployer;
use crate::bosh::plan::PlannedJob;
use crate::bosh::release::version;
use crate::diagnostic::list;
use crate::workspace::Run;
use crate::workspace::render::{InstanceJobs, RenderedJob, by_instance};

pub(super) struct Comparison<'a> {
    pub sides: &'a Sides<'a>,
    pub pairs: &'a [Pair<'a>],
    /// The jobs of the old side that may differ, and all those of the new.
    pub rendered: [&'a [RenderedJob<'a>]; 2],
    /// The releases whose old version was given by name.
    pub old_releases: HashSet<&'a str>,
    /// The git revision of the old side.
    pub revision: Option<&'a str>,
    /// Whether the old manifest has been through the bosh CLI, which writes out the values that it was given.
    pub is_interpolated: bool,
}

impl<'a> Comparison<'a> {
    pub(super) fn changes(&self, same_inputs: &mut SameInputs<'a>, run: &Run) -> Changes {
        let Sides { old, new, .. } = *self.sides;
        let files = files::compare(same_inputs, self.pairs, self.rendered);
        let releases = ReleasePairs::new(self.sides, &self.old_releases);
        let (variables, regenerated) = variables::compare(self.sides);
        let (was, is) = (&old.plan.deployment, &new.plan.deployment);
        let mut changes = Changes {
            renamed: (was != is).then(|| Renamed { old: was.clone(), new: is.clone() }),
            releases: releases.changes(),
            variables,
            changes: show::changes(files.pending, self.sides, self.is_interpolated, run),
            skipped: [self.skipped(), releases.skipped()].concat(),
            ..Changes::default()
        };
        specs::compare(old, new, &mut changes);

        let mut planner = Planner::new(self.sides, JobReasons::new(self.sides, &releases, &regenerated));
        let (instances, no_jobs) = (by_instance(self.rendered[1]), InstanceJobs::new());
        for (pair, changed) in self.pairs.iter().zip(&files.by_pair) {
            match (pair.exists_before(), pair.new) {
                (_, None) => changes.removed.push(pair.name.clone()),
                (false, _) => changes.added.push(pair.name.clone()),
                (true, _) if !changed.is_empty() => changes.changed.push(pair.name.clone()),
                (true, _) => {}
            }
            let Some(mut step) = planner.step(pair, changed) else { continue };
            if new.plan.deployer == Deployer::Neither {
                let jobs =
                    pair.new.and_then(|it| instances.get(&(it.group.name.as_str(), it.instance.index)));
                step.host = Some(self.host(pair, jobs.unwrap_or(&no_jobs), changed));
            }
            changes.plan.push(step);
        }
        changes.errands = planner.into_errands();
        if new.plan.deployer == Deployer::Director {
            changes.assumptions = self.assumptions(&changes, &releases);
        }
        changes
    }

    fn host(&self, pair: &Pair, rendered: &InstanceJobs, changed: &ChangedJobs) -> Host {
        let stays = |job: &PlannedJob| {
            pair.new.is_some_and(|new| new.group.listed.iter().any(|it| *it.entry.name == *job.spec.name))
        };
        let before = pair.old.into_iter().flat_map(|old| &old.group.jobs);
        let gone = before
            .filter(|job| hosts::runs(job) && !stays(job))
            .map(|job| job.spec.name.to_string())
            .collect();
        match pair.new {
            // Another address may be another machine, which has none of the files.
            Some(new) if pair.moved(self.sides).is_some() => {
                let all = new.group.jobs.iter().map(|job| (job.spec.name.as_str(), Vec::new())).collect();
                hosts::kept(self.sides.new, new, rendered, &all, gone)
            }
            Some(new) => hosts::kept(self.sides.new, new, rendered, changed, gone),
            None => {
                hosts::deleted(pair.old.and_then(|old| Some(old.address(self.sides.old)?.to_string())), gone)
            }
        }
    }

    /// What could not be compared for want of an input.
    fn skipped(&self) -> Vec<String> {
        let Sides { old, new, .. } = *self.sides;
        let mut lines = new.skipped.clone();
        if old.cloud.is_none() && new.cloud.is_some() {
            lines.push(
                "the earlier inputs have no cloud config, so VM and disk types are compared by name".into(),
            );
        }
        let is_absent_now = |name: &str| new.plan.absent_releases.iter().any(|absent| **absent == name);
        let absent_before = old.plan.absent_releases.iter().map(|name| name.as_str());
        let only_before: Vec<&str> = absent_before.filter(|name| !is_absent_now(name)).collect();
        if !only_before.is_empty() {
            let fetch = match self.revision {
                Some(revision) => format!("run `jobsmith fetch --rev {revision}`"),
                None => "run `jobsmith fetch` on the earlier inputs".to_owned(),
            };
            lines.push(format!(
                "skipped the earlier jobs of {}: {fetch}, or pass --old-release",
                list(only_before)
            ));
        }
        if [old, new].iter().any(|side| !side.plan.absent_releases.is_empty()) {
            let unknown =
                "which changes reach a file or a package, nor which instances change through a link";
            lines.push(format!("without those releases it is not known {unknown}"));
        } else {
            let listed = old.plan.groups.iter().flat_map(|group| &group.listed);
            let unread = listed.filter(|job| job.spec.is_none()).map(|job| job.entry.name.as_str());
            let unlinked = old
                .plan
                .jobs()
                .filter(|(_, job)| !old.can_render(job))
                .map(|(_, job)| job.spec.name.as_str());
            let jobs: IndexSet<&str> = unread.chain(unlinked).collect();
            if !jobs.is_empty() {
                lines.push(format!(
                    "skipped the files of {}, which the earlier inputs cannot render",
                    list(jobs)
                ));
            }
        }
        lines
    }

    /// What only the director knows.
    fn assumptions(&self, changes: &Changes, releases: &ReleasePairs) -> Vec<String> {
        let new = self.sides.new;
        let mut lines = Vec::new();
        let mut versions = new.manifest.stemcells.iter().filter_map(|stemcell| stemcell.version.as_ref());
        if let Some(version) = versions.find(|version| !version::is_exact(version)) {
            lines.push(format!(
                "the director has no newer stemcell for `{version}`, which would recreate its VMs"
            ));
        }
        let unpinned = releases.unpinned();
        if !unpinned.is_empty() {
            lines.push(format!("the director gets no other version or packages of {}", list(unpinned)));
        }
        let moves = changes.plan.iter().any(|step| [Action::Create, Action::Delete].contains(&step.action));
        if moves && new.documents.live.is_empty() && self.sides.old.documents.live.is_empty() {
            lines.push(
                "instances are where a first deploy of the earlier inputs puts them; --instances pins them"
                    .into(),
            );
        }
        let volatile = files::volatile_files(self.rendered[1]);
        if !volatile.is_empty() {
            let files = list(volatile);
            lines.push(format!(
                "the clock and randomness change nothing in {files}, though to a director they do"
            ));
        }
        let idle = self
            .pairs
            .iter()
            .filter(|pair| pair.live.is_some_and(|live| live.is_ignored || live.is_detached));
        let idle: Vec<&String> = idle.filter(|pair| pair.new.is_some()).map(|pair| &pair.name).collect();
        if !idle.is_empty() {
            lines.push(format!("the deploy leaves out {}, which it finds ignored or detached", list(idle)));
        }
        lines
    }
}
