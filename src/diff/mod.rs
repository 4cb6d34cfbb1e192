//! `diff`: which files on which instances a change alters.

mod compare;
mod model;
mod revision;
mod show;
mod specs;
mod view;

use camino::Utf8PathBuf;

pub use self::model::{Change, Changes, Status};
pub use self::revision::Revision;
use crate::deployment::{Deployment, Inputs, Purpose};
use crate::diagnostic::{Diagnostic, Result};
use crate::outcome::Outcome;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::render::{self, RenderedJob};

/// How the earlier inputs differ from the current ones.
#[derive(Default)]
pub struct Diff {
    /// The earlier inputs, if they are not made from the current ones.
    pub earlier: Option<Inputs>,
    /// Read their files as they were at this git revision.
    pub revision: Option<Revision>,
    /// Leave these ops files out.
    pub without: Vec<Utf8PathBuf>,
    /// Use these releases, by name.
    pub old_releases: Vec<(String, Utf8PathBuf)>,
}

/// One of the two deployments.
struct Side<'a> {
    deployment: &'a Deployment,
    jobs: Vec<RenderedJob<'a>>,
}

impl Diff {
    /// What the current `inputs` change. It needs no credentials and writes nothing.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<Changes> {
        let mut pipeline = Pipeline::new(progress);
        let changes = self.compare(inputs, &mut pipeline);
        pipeline.finish(changes)
    }

    fn compare(&self, inputs: &Inputs, pipeline: &mut Pipeline) -> Option<Changes> {
        let earlier = pipeline.findings.ok(self.earlier_inputs(inputs, &mut pipeline.notes))?;
        let new = pipeline.load(inputs, Purpose::Inspect)?;
        pipeline.findings.ok(self.check_releases(&new));
        pipeline.excuse(|found| found.rule == "undefined-variable");
        let own = pipeline.findings.take();
        // Planned before anything is rendered, while Ruby starts.
        let documents = pipeline.documents(&earlier, Purpose::CompareWith(&new.documents));
        let documents = documents.filter(|_| pipeline.findings.errors() == 0);
        let old = documents.and_then(|documents| pipeline.plan(&earlier, documents));
        let mut theirs = pipeline.findings.take();
        own.into_iter().for_each(|found| pipeline.findings.push(found));

        let render = |deployment| Side {
            deployment,
            jobs: pipeline.renderer.render(
                deployment,
                render::tasks(&deployment.plan, &[]),
                &pipeline.findings,
            ),
        };
        let new = render(&new);
        if pipeline.findings.errors() > 0 {
            return None;
        }
        let own = pipeline.findings.take();
        let old = old.as_ref().map(render);
        theirs.extend(pipeline.findings.take());
        // The change may be the very fix for what was wrong before, so only unread input stops the run.
        let stops = old.is_none()
            || theirs
                .iter()
                .any(|found| found.is_error() && ["file", "release", "ruby"].contains(&found.rule));
        for found in theirs.into_iter().filter(|found| found.is_error() && found.rule != "undefined-variable")
        {
            let found = self.revision.iter().fold(found, |found, revision| revision.relabel(found));
            pipeline
                .findings
                .push(found.note("this is in the inputs that the current ones are compared with"));
        }
        pipeline.excuse(|_| !stops);
        own.into_iter().for_each(|found| pipeline.findings.push(found));

        let old = old.filter(|_| !stops)?;
        let (mut changes, pending) = compare::sides(&old, &new, pipeline);
        changes.changes = show::changes(pending, [old.deployment, new.deployment], pipeline);
        specs::compare(old.deployment, new.deployment, &pipeline.secrets, &mut changes);
        changes.skipped = new.deployment.skipped.clone();
        pipeline.notes.retain(|note| !changes.skipped.contains(note));
        Some(changes)
    }

    fn earlier_inputs(&self, current: &Inputs, notes: &mut Vec<String>) -> Result<Inputs> {
        if current.manifest == "-" {
            return Err(Diagnostic::io("compare", "standard input", &"it can be read only once"));
        }
        let mut inputs = self.earlier.as_ref().unwrap_or(current).clone();
        for file in &self.without {
            let real = file.canonicalize().map_err(|error| Diagnostic::io("read", file, &error))?;
            let before = inputs.ops_files.len();
            inputs.ops_files.retain(|other| other.canonicalize().ok().as_ref() != Some(&real));
            if inputs.ops_files.len() == before {
                let error = Diagnostic::error(
                    "file",
                    format!("{file} is not among the ops files, so it cannot be left out"),
                );
                return Err(error.help(format!("to see what it would change, add `-o {file}`")));
            }
        }
        if let Some(revision) = &self.revision {
            revision.relocate(&mut inputs, notes)?;
        }
        inputs
            .releases
            .paths
            .extend(self.old_releases.iter().map(|(name, path)| (Some(name.clone()), path.clone())));
        Ok(inputs)
    }

    /// Without the releases in question there would seem to be no changes.
    fn check_releases(&self, deployment: &Deployment) -> Result<()> {
        let Deployment { releases, manifest, .. } = deployment;
        if let Some((name, _)) = self.old_releases.iter().find(|(name, _)| releases.get(name).is_none()) {
            let error = Diagnostic::error(
                "release",
                format!("there is no current release `{name}` to compare the old one with"),
            );
            return Err(match manifest.releases.iter().find(|listed| *listed.name == *name) {
                Some(listed) => Deployment::absent(&listed.name),
                None => error.suggest(name, manifest.releases.iter().map(|listed| listed.name.as_str())),
            });
        }
        deployment.needs_some_release("there are no files to compare")
    }
}
