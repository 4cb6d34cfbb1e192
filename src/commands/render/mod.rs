//! `render`: writes the files of every instance, whole or not at all.

mod archive;
mod destination;
mod directory;

use camino::Utf8PathBuf;
use indexmap::IndexSet;
use rayon::prelude::*;

use self::destination::Destination;
use crate::diagnostic::Outcome;
use crate::diagnostic::{Diagnostic, Findings, Result, Staged, count};
use crate::source::Progress;
use crate::workspace::Inputs;
use crate::workspace::Run;
use crate::workspace::Workspace;
use crate::workspace::deployment::Purpose;
use crate::workspace::render::{self, RenderedJob, Selector};

/// Renders a deployment into `out/<group>/<index>/jobs/<job>/`.
#[derive(Clone, Debug)]
pub struct Render {
    /// The output directory. It is replaced whole, and only if jobsmith made it.
    pub out: Utf8PathBuf,
    /// The instances to render; all if it is empty.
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
        if findings.errors() > 0 {
            return None;
        }
        for applied in jobs.iter().flat_map(|job| &job.patched).flat_map(|file| &file.applied) {
            run.note(applied.to_string());
        }
        findings.ok(self.write(&jobs, &destination, run.progress))
    }

    fn write(
        &self,
        jobs: &[RenderedJob],
        destination: &Destination,
        progress: &dyn Progress,
    ) -> Result<Written> {
        let instances = render::by_instance(jobs);
        let groups: IndexSet<&str> = instances.keys().map(|(group, _)| *group).collect();
        destination.replace(&groups, |staging| {
            let tree = directory::Tree::new(staging, &groups)
                .map_err(|error| Diagnostic::io("write", &self.out, &error))?;
            progress.begin("Writing instances", instances.len());
            let written = Vec::from_iter(&instances).par_iter().with_max_len(1).try_for_each(
                |((group, index), jobs)| {
                    let name = format!("{group}/{index}");
                    let written = match self.tar {
                        true => {
                            archive::pack(jobs).and_then(|bytes| tree.file(&format!("{name}.tgz"), &bytes))
                        }
                        false => tree.instance(&name, jobs),
                    };
                    progress.step();
                    written.map_err(|error| Diagnostic::io("write", self.out.join(name), &error))
                },
            );
            progress.end();
            written
        })?;
        let files = jobs.iter().map(|job| job.files(0).count() * job.results.len()).sum();
        Ok(Written { instances: instances.len(), files })
    }
}

/// The directories that a job's files are in, each after its parent.
fn directories<'a>(job: &'a RenderedJob) -> std::collections::BTreeSet<&'a str> {
    job.files(0)
        .flat_map(|file| file.path.match_indices('/').map(move |(slash, _)| &file.path[..slash]))
        .collect()
}

/// The mode that the BOSH agent gives a directory.
const DIRECTORY_MODE: u32 = 0o750;
