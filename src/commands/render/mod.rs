//! `render`: writes the files of every instance.
//!
//! `directory` and `archive` write instances to a scratch directory, and `destination` moves them into the output.
//! It deletes only what the output's `record` lists; `survey` compares the two. `read_back` reads an output again.

mod archive;
mod destination;
mod directory;
mod layout;
mod read_back;
mod record;
mod survey;

use std::collections::BTreeSet;

use camino::Utf8PathBuf;
use foldhash::HashMap;
use indexmap::IndexSet;
use rayon::prelude::*;

use self::destination::{Destination, Update};
pub(crate) use self::read_back::{WrittenInstance, is_output, read_output};
use self::record::{Instances, Paths};
use crate::bosh::plan::Plan;
use crate::diagnostic::{Diagnostic, Findings, Outcome, Result, Staged, count};
use crate::source::Progress;
use crate::workspace::deployment::Purpose;
use crate::workspace::render::{self, InstanceJobs, RenderedJob, Selector};
use crate::workspace::{Inputs, Run, Workspace};

/// Renders a deployment into `out/<group>/<index>/jobs/<job>/`.
#[derive(Clone, Debug)]
pub struct Render {
    /// The output directory. Only what jobsmith wrote there is ever replaced.
    pub out: Utf8PathBuf,
    /// The instances to render, leaving the others as they are. If it is empty, all are rendered.
    pub only: Vec<Selector>,
    /// Write `out/<group>/<index>.tgz` in place of each directory.
    pub tar: bool,
}

/// How much a render wrote.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The number of instances.
    pub instances: usize,
    /// The number of files in their jobs.
    pub files: usize,
}

/// "12 files of 2 instances".
impl std::fmt::Display for Written {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}", count(self.files, "file"), count(self.instances, "instance"))
    }
}

impl Render {
    /// Every instance, as directories.
    pub fn new(out: impl Into<Utf8PathBuf>) -> Self {
        Self { out: out.into(), only: Vec::new(), tar: false }
    }

    /// Generates the credentials that are missing, and renders. After an error, `out` is as it was.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<Written> {
        self.run_in(&Workspace::new(), inputs, progress)
    }

    /// As [`Render::run`], in a workspace that is kept.
    pub fn run_in(
        &self,
        workspace: &Workspace,
        inputs: &Inputs,
        progress: &dyn Progress,
    ) -> Outcome<Written> {
        let run = Run::new(workspace, progress);
        let written = Staged::run(|findings| self.render(inputs, &run, findings));
        run.finish(written)
    }

    fn render(&self, inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Written> {
        let destination = findings.ok(Destination::new(&self.out))?;
        let deployment = run.load(inputs, Purpose::Deploy).report(findings)?;
        for selector in &self.only {
            findings.ok(selector.check(&deployment.plan));
        }
        let jobs =
            run.renderer.render(&deployment, render::tasks(&deployment.plan, &self.only)).report(findings);
        if findings.errors() > 0 || run.is_cancelled() {
            return None;
        }
        for applied in jobs.iter().flat_map(|job| &job.patched).flat_map(|file| &file.applied) {
            run.note(applied.to_string());
        }
        findings.ok(self.write(&deployment.plan, &jobs, &destination, run))
    }

    fn write(
        &self,
        plan: &Plan,
        jobs: &[RenderedJob],
        destination: &Destination,
        run: &Run,
    ) -> Result<Written> {
        let by_instance = render::by_instance(jobs);
        let groups: IndexSet<&str> = by_instance.keys().map(|(group, _)| *group).collect();
        let extension = if self.tar { ".tgz" } else { "" };
        let (mut named, mut instances) = (Vec::new(), Instances::new());
        let mut paths_by_group = HashMap::default();
        for ((group, index), jobs) in &by_instance {
            let name = format!("{group}/{index}{extension}");
            let paths = paths_by_group.entry(group).or_insert_with(|| self.paths(jobs));
            instances.insert(name.clone(), paths.clone());
            named.push((name, jobs));
        }
        let is_planned = |group: &str, path: &str| is_planned(plan, group, path);
        let update =
            Update { instances: &instances, is_partial: !self.only.is_empty(), is_planned: &is_planned };
        destination.write(&update, |staging| {
            let tree = directory::Tree::new(staging, groups)
                .map_err(|error| Diagnostic::io("write", &self.out, &error))?;
            run.progress.begin("Writing instances", named.len());
            let written = named.par_iter().with_max_len(1).try_for_each(|(name, jobs)| {
                let written = match self.tar {
                    true => archive::pack(jobs).and_then(|bytes| tree.file(name, &bytes)),
                    false => tree.instance(name, jobs),
                };
                run.progress.step();
                written.map_err(|error| Diagnostic::io("write", self.out.join(name), &error))
            });
            run.progress.end();
            written
        })?;
        let files = jobs.iter().map(|job| job.files(0).count() * job.results.len()).sum();
        Ok(Written { instances: instances.len(), files })
    }

    /// What the record lists for an instance. It is the same for all of a group.
    fn paths(&self, jobs: &InstanceJobs) -> Paths {
        let mut paths = BTreeSet::new();
        if !self.tar {
            for (job, position) in jobs {
                let name = &job.task.job.spec.name;
                paths.extend(job.files(*position).map(|file| format!("jobs/{name}/{}", file.path)));
            }
        }
        Paths::new(paths)
    }
}

/// Whether a group's instances get the file at `path`, which starts with `jobs/`.
fn is_planned(plan: &Plan, group: &str, path: &str) -> bool {
    let Some((job, path)) = path.strip_prefix("jobs/").and_then(|path| path.split_once('/')) else {
        return false;
    };
    let mut jobs = plan.jobs().filter(|(planned, it)| *planned.name == group && *it.spec.name == job);
    jobs.any(|(_, job)| {
        path == ".bosh/links.json" || job.spec.templates.iter().any(|it| it.destination == path)
    })
}
