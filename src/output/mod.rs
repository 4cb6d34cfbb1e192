//! `render`: writes the files of every instance, whole or not at all.

mod archive;
mod destination;
mod directory;

use camino::Utf8PathBuf;
use indexmap::IndexSet;
use rayon::prelude::*;

use self::destination::Destination;
use crate::deployment::{Inputs, Purpose};
use crate::diagnostic::{Diagnostic, Result};
use crate::outcome::Outcome;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::render::{self, RenderedJob, Selector};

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

impl Render {
    /// Every instance, as directories.
    pub fn new(out: impl Into<Utf8PathBuf>) -> Self {
        Self { out: out.into(), only: Vec::new(), tar: false }
    }

    /// Generates the credentials that are missing, and renders. After an error, `out` is as it was.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<Written> {
        let mut pipeline = Pipeline::new(progress);
        let written = self.render(inputs, &mut pipeline, progress);
        pipeline.finish(written)
    }

    fn render(&self, inputs: &Inputs, pipeline: &mut Pipeline, progress: &dyn Progress) -> Option<Written> {
        let destination = pipeline.findings.ok(Destination::new(&self.out))?;
        let deployment = pipeline.load(inputs, Purpose::Deploy)?;
        let findings = &pipeline.findings;
        for selector in &self.only {
            findings.ok(selector.check(&deployment.plan));
        }
        let jobs =
            pipeline.renderer.render(&deployment, render::tasks(&deployment.plan, &self.only), findings);
        if findings.errors() > 0 {
            return None;
        }
        let patched = jobs.iter().flat_map(|job| &job.patched);
        pipeline.notes.extend(patched.flat_map(|file| &file.applied).map(ToString::to_string));
        findings.ok(self.write(&jobs, &destination, progress))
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
