//! A diff with a directory that `render` wrote, which has files and nothing else.
//!
//! Its instances are matched by name. Its files hold real credentials, so a renewed one is a change, and
//! an old line is shown only as far as the new side shows that it holds no secret.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use indexmap::IndexMap;

use super::causes::Cause;
use super::files::{ChangedJobs, Edits};
use super::model::{Action, Change, Changes, Reason, Status, Step};
use super::pairs::Planned;
use super::withheld::{self, Texts};
use super::{hosts, hunks, show};
use crate::bosh::manifest::Deployer;
use crate::commands::render::{WrittenInstance, read_output};
use crate::diagnostic::{Findings, Outcome, Staged};
use crate::source::Progress;
use crate::workspace::deployment::{Deployment, Purpose};
use crate::workspace::render::{self, File, FileOnInstance, InstanceJobs, RenderedJob};
use crate::workspace::{Inputs, Run, Workspace};

const LINKS: &str = ".bosh/links.json";

/// Compares the current inputs with the files of an earlier render.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderedDiff {
    /// The directory that `render` wrote, with or without `--tar`.
    pub directory: Utf8PathBuf,
}

/// A file that changes alike on some instances, as it is on the first.
struct Pending<'a> {
    old: Option<&'a [u8]>,
    /// With the instance's position in the job's task.
    new: Option<(&'a RenderedJob<'a>, usize, File<'a>)>,
    /// Whether the instances are in both the directory and the manifest.
    stays: bool,
    instances: Vec<String>,
}

/// The changed files so far, by job, path and edit.
#[derive(Default)]
struct Collector<'a> {
    pending: IndexMap<(&'a str, &'a str, Status, Option<usize>), Pending<'a>>,
    edits: Edits,
}

impl RenderedDiff {
    /// For the directory that `render` wrote.
    pub fn new(directory: impl Into<Utf8PathBuf>) -> Self {
        Self { directory: directory.into() }
    }

    /// What rendering the current `inputs` would change. It reads the vars store and writes nothing.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<Changes> {
        let workspace = Workspace::new();
        let run = Run::new(&workspace, progress);
        let changes = Staged::run(|findings| self.compare(inputs, &run, findings));
        run.finish(changes)
    }

    fn compare(&self, inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Changes> {
        let written = findings.ok(read_output(&self.directory))?;
        let documents = run.documents(&run.files, inputs, Purpose::Inspect).report(findings)?;
        let new = run.plan(inputs, documents).report(findings)?;
        findings.ok(new.needs_some_release("there are no files to compare"));
        let jobs = run.renderer.render(&new, render::tasks(&new.plan, &[])).report(findings);
        if findings.errors() > 0 {
            return None;
        }
        let mut changes = compare_instances(&written, &new, &jobs, run);
        changes.skipped.clone_from(&new.skipped);
        if new.plan.deployer != Deployer::Neither {
            let what = "stemcells, VM types, networks, disks and packages";
            changes.skipped.push(format!("skipped {what}: {} holds only files", self.directory));
        }
        Some(changes)
    }
}

fn compare_instances(
    written: &[WrittenInstance],
    new: &Deployment,
    jobs: &[RenderedJob],
    run: &Run,
) -> Changes {
    let mut before: IndexMap<_, _> =
        written.iter().map(|it| ((it.group.as_str(), it.index), Some(it))).collect();
    let (rendered, no_jobs) = (render::by_instance(jobs), InstanceJobs::new());
    let is_native = new.plan.deployer == Deployer::Neither;
    let (mut changes, mut collector) = (Changes::default(), Collector::default());
    // `render` writes nothing for an instance without jobs.
    for planned in Planned::all(new).filter(|planned| !planned.group.listed.is_empty()) {
        let (key, name) = ((planned.group.name.as_str(), planned.instance.index), planned.name());
        let old = before.get_mut(&key).and_then(Option::take);
        let jobs = rendered.get(&key).unwrap_or(&no_jobs);
        let changed = collector.add(&name, old, Some((planned, jobs)));
        let reasons = match old {
            None => {
                changes.added.push(name.clone());
                vec![
                    Cause::at("it is not in the directory", &planned.written.instances.origin)
                        .causing(Action::Create),
                ]
            }
            Some(_) if changed.is_empty() => continue,
            Some(_) => {
                changes.changed.push(name.clone());
                changed.iter().map(|(job, paths)| files_changed(job, paths)).collect()
            }
        };
        let is_gone = |job: &&String| !planned.group.listed.iter().any(|it| *it.entry.name == **job);
        let gone = old.map(running_jobs).unwrap_or_default().iter().filter(is_gone).cloned().collect();
        let host = is_native.then(|| hosts::kept(new, planned, jobs, &changed, gone));
        changes.plan.extend(Step::new(name, reasons).map(|step| Step {
            host,
            errand: planned.written.errand,
            ..step
        }));
    }
    for old in before.into_values().flatten() {
        let name = format!("{}/{}", old.group, old.index);
        collector.add(&name, Some(old), None);
        changes.removed.push(name.clone());
        let reason = Cause::nowhere("the manifest does not ask for it").causing(Action::Delete);
        let host = is_native.then(|| hosts::deleted(None, running_jobs(old)));
        changes.plan.extend(Step::new(name, vec![reason]).map(|step| Step { host, ..step }));
    }
    changes.changes = collector.into_changes(new, run);
    changes
}

fn files_changed(job: &str, paths: &[&str]) -> Reason {
    Cause::nowhere(format!("{job}/{} changed", paths.join(", "))).causing(Action::Update)
}

/// The jobs that monit runs.
fn running_jobs(instance: &WrittenInstance) -> Vec<String> {
    let monit =
        instance.files.iter().filter(|((_, path), bytes)| path == "monit" && !bytes.trim_ascii().is_empty());
    monit.map(|((job, _), _)| job.clone()).collect()
}

/// A job's links without their numbers, which shift from render to render and stay on a director.
fn unnumbered(links: &[u8]) -> Option<Vec<String>> {
    let links: Vec<serde_json::Value> = serde_json::from_slice(links).ok()?;
    let mut names: Vec<_> = links.iter().map(|link| format!("{} {}", link["name"], link["type"])).collect();
    names.sort();
    Some(names)
}

impl<'a> Collector<'a> {
    /// Records the files that differ on one instance, and returns them.
    fn add(
        &mut self,
        name: &str,
        old: Option<&'a WrittenInstance>,
        new: Option<(Planned, &InstanceJobs<'a>)>,
    ) -> ChangedJobs<'a> {
        let stays = old.is_some() && new.is_some();
        let is_skipped = |job: &str| {
            new.is_some_and(|(planned, rendered)| {
                let is_listed = planned.group.listed.iter().any(|it| *it.entry.name == job);
                is_listed && !rendered.iter().any(|(it, _)| *it.task.job.spec.name == job)
            })
        };
        let blank = || Pending { old: None, new: None, stays, instances: Vec::new() };
        let mut files = BTreeMap::new();
        for ((job, path), bytes) in old.into_iter().flat_map(|old| &old.files) {
            if !is_skipped(job) {
                files.entry((job.as_str(), path.as_str())).or_insert_with(blank).old = Some(bytes);
            }
        }
        for &(job, position) in new.into_iter().flat_map(|(_, rendered)| rendered) {
            for file in job.files(position) {
                let entry = files.entry((job.task.job.spec.name.as_str(), file.path));
                entry.or_insert_with(blank).new = Some((job, position, file));
            }
        }
        let mut changed = ChangedJobs::new();
        for ((job, path), file) in files {
            let versions = [file.old, file.new.as_ref().map(|(.., file)| file.bytes)];
            let status = match versions {
                [Some(old), Some(new)] if old == new => continue,
                [Some(old), Some(new)] if path == LINKS && unnumbered(old) == unnumbered(new) => continue,
                [None, _] => Status::Added,
                [_, None] => Status::Removed,
                _ => Status::Changed,
            };
            changed.entry(job).or_default().push(path);
            let edit = stays.then(|| self.edits.number(versions));
            self.pending.entry((job, path, status, edit)).or_insert(file).instances.push(name.to_owned());
        }
        changed
    }

    fn into_changes(self, new: &Deployment, run: &Run) -> Vec<Change> {
        let staying = self.pending.values().filter(|pending| pending.stays);
        let wanted = staying.filter_map(|it| it.new.as_ref()).map(|(job, position, file)| FileOnInstance {
            job,
            position: *position,
            path: file.path,
        });
        let mut texts =
            run.renderer.shown(new, &Vec::from_iter(wanted)).into_iter().map(|it| it.map(|it| it.text()));
        let mut changes = Vec::new();
        for ((job, path, status, _), pending) in self.pending {
            let file = pending.new.map(|(.., file)| file);
            let diff = || {
                let shown = file.as_ref().and_then(|_| texts.next()).unwrap_or_else(|| Ok(String::new()))?;
                let [old, real] = [pending.old, file.as_ref().map(|file| file.bytes)]
                    .map(|bytes| str::from_utf8(bytes.unwrap_or_default()).map_err(|_| "it is not text"));
                let hunks = if new.inputs.show_secrets {
                    hunks::unified(old?, real?)
                } else {
                    withheld::unified(old?, None, Texts { real: real?, shown: &shown })
                };
                show::or_why_not(hunks, status)
            };
            let mut change = Change::new(job, path, status, pending.instances, pending.stays.then(diff));
            if change.diff.is_some() && file.is_some_and(|file| file.is_volatile) {
                change.note = Some("it is made with the clock or randomness, so it differs in every render");
            }
            changes.push(change);
        }
        changes
    }
}
