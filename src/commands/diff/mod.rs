//! `diff`: which files on which instances a change alters.

mod compare;
mod model;
mod show;
mod specs;
mod view;

use camino::Utf8PathBuf;

use self::compare::Side;
pub use self::model::{Change, Changes, Status};
use crate::diagnostic::Outcome;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result, Staged};
use crate::source::Files;
use crate::source::Progress;
use crate::workspace::Inputs;
use crate::workspace::Run;
use crate::workspace::deployment::{Deployment, Purpose};
use crate::workspace::{Revision, Workspace};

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

impl Diff {
    /// What the current `inputs` change. It needs no credentials and writes nothing.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<Changes> {
        self.run_in(&Workspace::new(), inputs, progress)
    }

    /// As [`Diff::run`], in a workspace that is kept.
    pub fn run_in(
        &self,
        workspace: &Workspace,
        inputs: &Inputs,
        progress: &dyn Progress,
    ) -> Outcome<Changes> {
        let run = Run::new(workspace, progress);
        let changes = Staged::run(|findings| self.compare(inputs, &run, findings));
        run.finish(changes)
    }

    fn compare(&self, inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Changes> {
        let (earlier, earlier_files) = findings.ok(self.earlier_inputs(inputs, run))?;
        let documents = run
            .documents(&run.files, inputs, Purpose::Inspect)
            .downgrade(Rule::UndefinedVariable)
            .report(findings)?;
        let new = run.plan(inputs, documents).downgrade(Rule::UndefinedVariable).report(findings)?;
        findings.ok(self.check_releases(&new));
        // Planned before anything is rendered, while Ruby starts.
        let Staged { value: old, diagnostics: mut old_problems, .. } = Staged::run(|findings| {
            let documents = run.documents(&earlier_files, &earlier, Purpose::CompareWith(&new.documents));
            let has_errors = documents.has_errors();
            let documents = documents.report(findings)?;
            if has_errors { None } else { run.plan(&earlier, documents).report(findings) }
        });

        let new = Side::render(&new, run).report(findings);
        if findings.errors() > 0 {
            return None;
        }
        let old = old.as_ref().map(|old| Side::render(old, run)).map(|rendered| {
            old_problems.extend(rendered.diagnostics);
            rendered.value
        });
        // The change may be the very fix for what was wrong before, so only unread input stops the run.
        old_problems.retain(|found| found.is_error() && !found.is(Rule::UndefinedVariable));
        let old = old
            .filter(|_| old_problems.iter().all(|found| found.unread.is_none() && !found.is(Rule::Release)));
        for found in old_problems {
            let found = found.note("this is in the inputs that the current ones are compared with");
            findings.push(if old.is_some() { found.into_warning() } else { found });
        }

        let (old, secrets) = (old?, run.secrets());
        let (mut changes, pending) = compare::sides(&old, &new, &secrets);
        changes.changes = show::changes(pending, [old.deployment, new.deployment], run);
        specs::compare(old.deployment, new.deployment, &secrets, &mut changes);
        changes.skipped = new.deployment.skipped.clone();
        Some(changes)
    }

    /// The earlier inputs, and the files to read them from.
    fn earlier_inputs(&self, current: &Inputs, run: &Run) -> Result<(Inputs, Files)> {
        let mut inputs = self.earlier.as_ref().unwrap_or(current).clone();
        for file in &self.without {
            let real = run.files.real_path(file).ok();
            let before = inputs.ops_files.len();
            inputs
                .ops_files
                .retain(|other| other != file && (real.is_none() || run.files.real_path(other).ok() != real));
            if inputs.ops_files.len() == before {
                run.files.metadata(file)?;
                let message = format!("{file} is not among the ops files, so it cannot be left out");
                return Err(Diagnostic::new(Rule::File, message)
                    .help(format!("to see what it would change, add `-o {file}`")));
            }
        }
        inputs
            .releases
            .paths
            .extend(self.old_releases.iter().map(|(name, path)| (Some(name.clone()), path.clone())));
        let files = match &self.revision {
            Some(revision) => revision.files(&mut inputs, run)?,
            None => run.files.clone(),
        };
        Ok((inputs, files))
    }

    /// Without the releases in question there would seem to be no changes.
    fn check_releases(&self, deployment: &Deployment) -> Result<()> {
        let Deployment { releases, manifest, .. } = deployment;
        if let Some((name, _)) = self.old_releases.iter().find(|(name, _)| releases.get(name).is_none()) {
            let error = Diagnostic::new(
                Rule::Release,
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
