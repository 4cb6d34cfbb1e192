//! Decides from the real files what changed, and which instances change alike.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use similar::{ChangeTag, TextDiff};

use super::{Changes, Status};
use crate::bosh::plan::{Group, PlannedJob};
use crate::diagnostic::{Secrets, Staged};
use crate::workspace::Run;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::{self, InstanceJobs, RenderedJob};

/// After this long on one file, the diff is still right but may not be the shortest.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(1);

pub(super) fn lines<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure().timeout(PATIENCE).diff_lines(old, new)
}

/// One of the two deployments.
pub(super) struct Side<'a> {
    pub deployment: &'a Deployment,
    jobs: Vec<RenderedJob<'a>>,
}

impl<'a> Side<'a> {
    pub(crate) fn render(deployment: &'a Deployment, run: &Run) -> Staged<Self> {
        let tasks = render::tasks(&deployment.plan, &[]);
        Staged::run(|findings| Self {
            deployment,
            jobs: run.renderer.render(deployment, tasks).report(findings),
        })
    }
}

/// A file of a job on one instance, on one side.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub job: &'a RenderedJob<'a>,
    /// The instance's position in the job's task.
    pub position: usize,
    /// Nothing if its template failed.
    pub bytes: Option<&'a [u8]>,
}

/// A change that has yet to get a diff fit to show.
pub(super) struct Pending<'a> {
    pub job: &'a str,
    pub path: &'a str,
    pub status: Status,
    pub instances: Vec<String>,
    /// The old and the new file on the first instance; neither if the instance comes or goes whole.
    pub versions: [Option<Version<'a>>; 2],
}

/// By group and index.
type Instances<'a> = IndexMap<(&'a str, usize), InstanceJobs<'a>>;

pub(super) fn sides<'a>(old: &'a Side, new: &'a Side, secrets: &Secrets) -> (Changes, Vec<Pending<'a>>) {
    let (before, after) = (instances(old), instances(new));
    let skipped: HashSet<_> = [old, new].into_iter().flat_map(skipped_jobs).collect();
    let (mut changes, mut pending) = (Changes::default(), IndexMap::<_, Pending>::new());
    let mut edits = Edits::default();
    let names = [old, new].into_iter().flat_map(|side| &side.deployment.plan.groups).map(|group| &group.name);
    let from_variables = names.filter(|name| name.origin.text().contains("(("));
    let shown: HashMap<_, _> =
        from_variables.map(|name| (name.as_str(), secrets.mask(name).into_owned())).collect();
    for key @ (group, index) in after.keys().chain(before.keys().filter(|key| !after.contains_key(*key))) {
        let name = format!("{}/{index}", shown.get(group).map_or(*group, String::as_str));
        let stays = before.contains_key(key) && after.contains_key(key);
        let mut files = BTreeMap::<_, [Option<Version>; 2]>::new();
        for (side, instances) in [&before, &after].into_iter().enumerate() {
            for &(job, position) in instances.get(key).into_iter().flatten() {
                let name = job.task.job.spec.name.as_str();
                for (path, bytes) in job.attempts(position).filter(|_| !skipped.contains(&(*group, name))) {
                    files.entry((name, path)).or_default()[side] = Some(Version { job, position, bytes });
                }
            }
        }
        files.retain(
            |(_, path), versions| !matches!(versions, [Some(old), Some(new)] if is_same(old, new, path)),
        );
        match (stays, after.contains_key(key)) {
            (true, _) => changes.changed.extend((!files.is_empty()).then(|| name.clone())),
            (false, true) => changes.added.push(name.clone()),
            (false, false) => changes.removed.push(name.clone()),
        }
        for ((job, path), versions) in files {
            let status = match versions {
                [None, _] => Status::Added,
                [_, None] => Status::Removed,
                _ => Status::Changed,
            };
            let versions = if stays { versions } else { [None, None] };
            let alike =
                (job, path, status, stays.then(|| edits.number(versions.map(|version| version?.bytes))));
            pending
                .entry(alike)
                .or_insert(Pending { job, path, status, instances: Vec::new(), versions })
                .instances
                .push(name.clone());
        }
    }
    (changes, pending.into_values().collect())
}

fn instances<'a>(side: &'a Side) -> Instances<'a> {
    let of_group = |group: &'a Group| {
        group.instances.iter().map(|instance| ((group.name.as_str(), instance.index), Vec::new()))
    };
    let mut instances: Instances = side.deployment.plan.groups.iter().flat_map(of_group).collect();
    instances.extend(render::by_instance(&side.jobs));
    instances
}

fn skipped_jobs<'a>(side: &'a Side) -> impl Iterator<Item = (&'a str, &'a str)> {
    side.deployment
        .plan
        .jobs()
        .filter(|(_, job)| !side.deployment.can_render(job))
        .map(|(group, job)| (group.name.as_str(), job.spec.name.as_str()))
}

/// A file made with the clock or randomness differs on every run, so there its inputs decide.
fn is_same(old: &Version, new: &Version, path: &str) -> bool {
    let inputs = |version: &Version| {
        let (task, PlannedJob { spec, properties, links, .. }) = (&version.job.task, version.job.task.job);
        let templates: Vec<Arc<[u8]>> =
            spec.templates.iter().map(|template| template.bytes.clone()).collect();
        let links: Vec<_> = links.iter().map(|(name, link)| (name.clone(), link.data.clone())).collect();
        (templates, properties.clone(), links, task.instances[version.position].context.clone())
    };
    let is_volatile = || new.job.files(new.position).any(|file| file.path == path && file.is_volatile);
    old.bytes == new.bytes || (old.bytes.is_some() && is_volatile() && inputs(old) == inputs(new))
}

/// Numbers edits by the lines that they take out and put in.
#[derive(Default)]
struct Edits {
    /// Instances mostly share their files, which spares them the diff.
    by_address: HashMap<[Option<*const u8>; 2], usize>,
    by_lines: HashMap<Vec<(ChangeTag, String)>, usize>,
}

impl Edits {
    fn number(&mut self, files: [Option<&[u8]>; 2]) -> usize {
        *self.by_address.entry(files.map(|file| file.map(<[u8]>::as_ptr))).or_insert_with(|| {
            let [old, new] = files.map(|file| String::from_utf8_lossy(file.unwrap_or_default()));
            let diff = lines(&old, &new);
            let edited = diff.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal);
            let lines = edited.map(|line| (line.tag(), line.value().to_owned()));
            let next = self.by_lines.len();
            *self.by_lines.entry(lines.collect()).or_insert(next)
        })
    }
}
