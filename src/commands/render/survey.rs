//! Looks through an output directory, and tells what `render` wrote there from what someone else did.

use std::collections::BTreeSet;
use std::fs::{self, FileType, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rayon::prelude::*;

use super::layout::parents;
use super::record::{self, Instances, Paths, Record};

/// What an output directory holds now.
#[derive(Default)]
pub(super) struct Survey {
    /// The instances that `render` wrote, with those of their files that are there.
    pub instances: Instances,
    /// The groups that `render` wrote.
    pub groups: BTreeSet<String>,
    /// Whatever else is there, by its path.
    pub foreign: Vec<String>,
    /// Whether its top has hidden files or a `lost+found`. Those are left where they are.
    pub has_bystanders: bool,
}

/// Says whether a group's instances get the file at a path, such as `jobs/web/monit`.
pub(super) type IsPlanned<'a> = &'a (dyn Fn(&str, &str) -> bool + Sync);

impl Survey {
    /// Looks only at the names of groups and instances.
    pub(super) fn of_top(out: &Path) -> io::Result<(Self, Option<Record>)> {
        let mut survey = Self::default();
        let top = entries(out)?;
        let record = Record::read(out)?;
        let groups: BTreeSet<&str> = match &record {
            Some(Record::Instances(instances)) => {
                instances.keys().map(|name| record::group_of(name)).collect()
            }
            Some(Record::Groups(groups)) => groups.iter().map(String::as_str).collect(),
            None => BTreeSet::new(),
        };
        for (name, kind) in top.into_iter().filter(|(name, _)| name != record::FILE) {
            if name.starts_with('.') || name == "lost+found" {
                survey.has_bystanders = true;
            } else if kind.is_dir() && groups.contains(name.as_str()) {
                survey.add_group(out, name, record.as_ref())?;
            } else {
                survey.foreign.push(name);
            }
        }
        Ok((survey, record))
    }

    fn add_group(&mut self, out: &Path, group: String, record: Option<&Record>) -> io::Result<()> {
        for (name, kind) in entries(&out.join(&group))? {
            let instance = format!("{group}/{name}");
            let is_recorded = match record {
                Some(Record::Instances(instances)) => instances.contains_key(&instance),
                _ => record::without_extension(&name).parse::<usize>().is_ok(),
            };
            if is_recorded && if name.ends_with(".tgz") { kind.is_file() } else { kind.is_dir() } {
                self.instances.insert(instance, Paths::default());
            } else {
                self.foreign.push(instance);
            }
        }
        self.groups.insert(group);
        Ok(())
    }

    /// Looks at every file. `is_planned` helps to judge a directory whose record has the first format.
    pub(super) fn of(out: &Path, is_planned: IsPlanned) -> io::Result<Self> {
        let (mut survey, record) = Self::of_top(out)?;
        let Some(record) = record else { return Ok(survey) };
        let recorded_at = fs::metadata(out.join(record::FILE))?;
        let look_inside = |(instance, paths): (&String, &mut Paths)| -> io::Result<Vec<String>> {
            if instance.ends_with(".tgz") {
                return Ok(Vec::new());
            }
            let home = out.join(instance);
            let found = walk(&home)?;
            *paths = match &record {
                Record::Instances(instances) => instances[instance].clone(),
                Record::Groups(_) => {
                    let is_planned = |path: &str| is_planned(record::group_of(instance), path);
                    Paths::new(written_before_lists(&home, &found, &recorded_at, is_planned))
                }
            };
            let directories: BTreeSet<&str> =
                paths.iter().flat_map(|path| parents(path)).chain(["jobs"]).collect();
            let is_ours = |path: &str, kind: &FileType| match kind.is_dir() {
                true => directories.contains(path),
                false => kind.is_file() && paths.contains(path),
            };
            let foreign = found.iter().filter(|(path, kind)| !is_ours(path, kind));
            Ok(foreign.map(|(path, _)| format!("{instance}/{path}")).collect())
        };
        let foreign: Vec<Vec<String>> =
            survey.instances.par_iter_mut().map(look_inside).collect::<io::Result<_>>()?;
        survey.foreign.extend(foreign.into_iter().flatten());
        Ok(survey)
    }
}

/// The files that a jobsmith wrote whose record lists only groups. It gave every job a `.bosh/links.json`, and wrote
/// the record last. So a file of such a job is its own if this render writes it too, or if it has a rendered file's
/// mode and has not been touched since the record was.
fn written_before_lists(
    home: &Path,
    found: &[(String, FileType)],
    record: &Metadata,
    is_planned: impl Fn(&str) -> bool,
) -> BTreeSet<String> {
    let changed = |metadata: &Metadata| (metadata.ctime(), metadata.ctime_nsec());
    let is_untouched = |path: &str| {
        let metadata = fs::symlink_metadata(home.join(path));
        metadata.is_ok_and(|file| {
            matches!(file.mode() & 0o7777, 0o640 | 0o750) && changed(&file) <= changed(record)
        })
    };
    let jobs: BTreeSet<&str> =
        found.iter().filter_map(|(path, _)| path.strip_suffix("/.bosh/links.json")).collect();
    let mut written = BTreeSet::new();
    for (path, _) in found.iter().filter(|(path, kind)| kind.is_file() && path.starts_with("jobs/")) {
        let is_of_job = parents(path).nth(1).is_some_and(|job| jobs.contains(job));
        if is_of_job && (is_planned(path) || is_untouched(path)) {
            written.insert(path.clone());
        }
    }
    written
}

/// Everything below a directory, each parent before what it holds. Symlinks are not followed.
fn walk(top: &Path) -> io::Result<Vec<(String, FileType)>> {
    let mut found = entries(top)?;
    let mut next = 0;
    while let Some((path, kind)) = found.get(next) {
        // What is not in `jobs` is foreign whatever it holds, and may be a running instance's data.
        if kind.is_dir() && (path == "jobs" || path.contains('/')) {
            let below =
                entries(&top.join(path))?.into_iter().map(|(name, kind)| (format!("{path}/{name}"), kind));
            found.extend(below.collect::<Vec<_>>());
        }
        next += 1;
    }
    Ok(found)
}

/// Sorted by name. A directory that does not exist has none.
fn entries(directory: &Path) -> io::Result<Vec<(String, FileType)>> {
    let listing = match fs::read_dir(directory) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing?,
    };
    let mut entries = Vec::new();
    for entry in listing {
        let entry = entry?;
        // The Finder leaves one wherever it looks.
        if entry.file_name() != ".DS_Store" {
            entries.push((entry.file_name().to_string_lossy().into_owned(), entry.file_type()?));
        }
    }
    entries.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(entries)
}
