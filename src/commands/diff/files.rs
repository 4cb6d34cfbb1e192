//! Decides from the real files what changed, and which instances change alike.
//!
//! The new side is rendered whole, so that its errors are found. The old side is rendered only where
//! a job's inputs differ, since elsewhere its files are the same.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use similar::DiffTag;

use super::causes::Sides;
use super::differences::are_identical;
use super::hunks;
use super::model::Status;
use super::pairs::{Pair, Planned};
use super::releases::changed_file;
use crate::bosh::manifest::Deployer;
use crate::bosh::plan::{Link, PlannedJob, Query, Task};
use crate::workspace::deployment::Deployment;
use crate::workspace::render::{InstanceJobs, RenderedJob, by_instance};

/// A file of a job on one instance, on one side.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub job: &'a RenderedJob<'a>,
    /// The instance's position in the job's task.
    pub position: usize,
    /// `None` if its template failed.
    pub bytes: Option<&'a [u8]>,
}

/// A file that changes alike on some instances, and has yet to get a diff fit to show.
pub(super) struct Pending<'a> {
    pub job: &'a str,
    pub path: &'a str,
    pub status: Status,
    pub instances: Vec<String>,
    /// The old and the new file on the first instance; neither if the instance comes or goes whole.
    pub versions: [Option<Version<'a>>; 2],
}

/// The files that differ on one instance: each job's name, with their paths.
pub(super) type ChangedJobs<'a> = IndexMap<&'a str, Vec<&'a str>>;

#[derive(Default)]
pub(super) struct FileChanges<'a> {
    pub pending: Vec<Pending<'a>>,
    /// For each pair of instances, in their order.
    pub by_pair: Vec<ChangedJobs<'a>>,
}

/// The job of that name, if its spec is known and it can be rendered.
pub(super) fn renderable<'a>(side: &Deployment, planned: Planned<'a>, name: &str) -> Option<&'a PlannedJob> {
    planned.group.jobs.iter().find(|job| *job.spec.name == name && side.can_render(job))
}

/// Finds the jobs whose templates are given the same on both sides.
pub(super) struct SameInputs<'a> {
    sides: &'a Sides<'a>,
    /// The answer for what a job's instances share, by the old and the new job.
    shared: HashMap<[*const PlannedJob; 2], bool>,
}

impl<'a> SameInputs<'a> {
    pub(super) fn new(sides: &'a Sides<'a>) -> Self {
        Self { sides, shared: HashMap::default() }
    }

    /// The old jobs of a pair whose inputs are those of the new job.
    fn jobs(&mut self, pair: &Pair<'a>) -> HashSet<&'a str> {
        let (Some(old), Some(new)) = (pair.old, pair.new) else { return HashSet::default() };
        if !are_identical(&old.instance.context, &new.instance.context) {
            return HashSet::default();
        }
        let mut is_same = |was: &PlannedJob| {
            let Some(is) = renderable(self.sides.new, new, &was.spec.name) else { return false };
            *self.shared.entry([was, is].map(std::ptr::from_ref)).or_insert_with(|| has_same_inputs(was, is))
        };
        old.group.jobs.iter().filter(|job| is_same(job)).map(|job| job.spec.name.as_str()).collect()
    }

    /// Whether the same inputs mean the same files. Patches and native jobs bring in more.
    fn decide_files(&self) -> bool {
        let Sides { old, new, .. } = self.sides;
        [old, new].iter().all(|side| side.inputs.patches.is_none() && side.plan.deployer != Deployer::Neither)
    }

    /// What has to be rendered of the old side.
    pub(super) fn old_tasks(&mut self, pairs: &[Pair<'a>]) -> Vec<Task<'a>> {
        let mut tasks = IndexMap::new();
        for pair in pairs {
            let Some(Planned { group, instance, .. }) = pair.old else { continue };
            let same = if self.decide_files() { self.jobs(pair) } else { HashSet::default() };
            for job in group.jobs.iter().filter(|job| !same.contains(job.spec.name.as_str())) {
                let task = tasks.entry(std::ptr::from_ref(job)).or_insert(Task {
                    group,
                    job,
                    instances: Vec::new(),
                });
                task.instances.push(instance);
            }
        }
        tasks.into_values().collect()
    }
}

fn has_same_inputs(old: &PlannedJob, new: &PlannedJob) -> bool {
    let is_same_link = |old: &Link, new: &Link| {
        are_identical(&old.data, &new.data)
            && old.address(&Query::default()) == new.address(&Query::default())
    };
    changed_file(&old.spec, &new.spec).is_none()
        && old.links_json == new.links_json
        && are_identical(&old.properties, &new.properties)
        && are_identical(&old.context, &new.context)
        && old.links.len() == new.links.len()
        && old.links.iter().zip(&new.links).all(|(old, new)| old.0 == new.0 && is_same_link(&old.1, &new.1))
}

/// Compares the rendered jobs of the old and the new side.
pub(super) fn compare<'a>(
    same_inputs: &mut SameInputs<'a>,
    pairs: &[Pair<'a>],
    rendered: [&'a [RenderedJob<'a>]; 2],
) -> FileChanges<'a> {
    let instances = rendered.map(by_instance);
    let (mut by_pair, mut pending, mut edits) = (Vec::new(), IndexMap::new(), Edits::default());
    for pair in pairs {
        let same = same_inputs.jobs(pair);
        let mut files = BTreeMap::<_, [Option<Version>; 2]>::new();
        for (side, planned) in [pair.old, pair.new].into_iter().enumerate() {
            let jobs =
                planned.and_then(|it| instances[side].get(&(it.group.name.as_str(), it.instance.index)));
            for &(job, position) in jobs.unwrap_or(&InstanceJobs::new()) {
                let name = job.task.job.spec.name.as_str();
                if (same_inputs.decide_files() && same.contains(name))
                    || !can_compare(same_inputs.sides, pair, name)
                {
                    continue;
                }
                for (path, bytes) in job.attempts(position) {
                    files.entry((name, path)).or_default()[side] = Some(Version { job, position, bytes });
                }
            }
        }
        let stays = pair.old.is_some() && pair.new.is_some();
        let mut changed = ChangedJobs::new();
        for ((job, path), versions) in files {
            let status = match versions {
                [Some(old), Some(new)] if old.bytes == new.bytes => continue,
                // A file made with the clock or randomness differs on every run, so its inputs decide.
                [Some(_), Some(new)] if same.contains(job) && new.is_volatile(path) => continue,
                [None, _] => Status::Added,
                [_, None] => Status::Removed,
                _ => Status::Changed,
            };
            changed.entry(job).or_default().push(path);
            let edit = stays.then(|| edits.number(versions.map(|version| version?.bytes)));
            let versions = if stays { versions } else { [None, None] };
            let first = || Pending { job, path, status, instances: Vec::new(), versions };
            pending.entry((job, path, status, edit)).or_insert_with(first).instances.push(pair.name.clone());
        }
        by_pair.push(changed);
    }
    FileChanges { pending: pending.into_values().collect(), by_pair }
}

/// Whether each side that lists the job can render it. Otherwise its files would seem to come or go.
fn can_compare(sides: &Sides, pair: &Pair, name: &str) -> bool {
    let is_listed = |planned: &Planned| planned.group.listed.iter().any(|job| *job.entry.name == name);
    let is_unexplained = pair.old.is_none() && pair.live.is_some();
    let both = [(sides.old, pair.old), (sides.new, pair.new)];
    !is_unexplained
        && both.into_iter().all(|(side, planned)| {
            planned.is_none_or(|planned| renderable(side, planned, name).is_some() || !is_listed(&planned))
        })
}

impl Version<'_> {
    fn is_volatile(&self, path: &str) -> bool {
        self.job.files(self.position).any(|file| file.path == path && file.is_volatile)
    }
}

/// The files that are made with the clock or randomness, each as `job/path`.
pub(super) fn volatile_files(jobs: &[RenderedJob]) -> IndexSet<String> {
    let of_job = |job: &RenderedJob| {
        let files = job.files(0).filter(|file| file.is_volatile);
        files.map(|file| format!("{}/{}", job.task.job.spec.name, file.path)).collect::<Vec<_>>()
    };
    jobs.iter().flat_map(of_job).collect()
}

/// Numbers edits by the lines that they take out and put in, so that equal edits are shown once.
#[derive(Default)]
pub(super) struct Edits {
    /// Instances mostly share their files, which spares them the diff.
    by_address: HashMap<[Option<*const u8>; 2], usize>,
    by_lines: HashMap<Vec<[String; 2]>, usize>,
}

impl Edits {
    pub(super) fn number(&mut self, files: [Option<&[u8]>; 2]) -> usize {
        *self.by_address.entry(files.map(|file| file.map(<[u8]>::as_ptr))).or_insert_with(|| {
            let [old, new] = files.map(|file| String::from_utf8_lossy(file.unwrap_or_default()));
            let [old, new] =
                hunks::as_documents([&old, &new]).map_or([old, new], |texts| texts.map(Into::into));
            let (old, new) = (hunks::lines(&old), hunks::lines(&new));
            let edited = hunks::edits(&old, &new).into_iter().filter(|edit| edit.tag() != DiffTag::Equal);
            let lines = edited.map(|edit| [old[edit.old_range()].concat(), new[edit.new_range()].concat()]);
            let next = self.by_lines.len();
            *self.by_lines.entry(lines.collect()).or_insert(next)
        })
    }
}
