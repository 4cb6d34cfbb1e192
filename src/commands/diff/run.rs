//! Loads, plans and renders the two sides of a diff, and decides which of their problems stop it.

use std::thread;

use camino::{Utf8Path, Utf8PathBuf};

use super::causes::Sides;
use super::comparison::Comparison;
use super::files::SameInputs;
use super::model::Changes;
use super::pairs;
use crate::diagnostic::{Diagnostic, Findings, Outcome, Result, Rule, Staged};
use crate::source::{Files, Progress, spawn_beside};
use crate::workspace::deployment::{Deployment, Documents, Purpose};
use crate::workspace::{Inputs, Revision, Run, Workspace, render};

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
        let changes = Staged::run(|findings| self.compare(inputs, None, &run, findings));
        run.finish(changes)
    }

    /// As [`Diff::run`], with the output of `bosh manifest` in place of the earlier manifest and ops files.
    pub fn run_against_manifest(
        &self,
        manifest: &Utf8Path,
        inputs: &Inputs,
        progress: &dyn Progress,
    ) -> Outcome<Changes> {
        let workspace = Workspace::new();
        let run = Run::new(&workspace, progress);
        let changes = Staged::run(|findings| self.compare(inputs, Some(manifest), &run, findings));
        run.finish(changes)
    }

    fn compare(
        &self,
        inputs: &Inputs,
        deployed: Option<&Utf8Path>,
        run: &Run,
        findings: &Findings,
    ) -> Option<Changes> {
        let (mut earlier, earlier_files) = findings.ok(self.earlier_inputs(inputs, run))?;
        if let Some(manifest) = deployed {
            earlier.manifest = manifest.to_owned();
            earlier.ops_files.clear();
        }
        let documents = run.documents(&run.files, inputs, Purpose::Inspect);
        let documents = documents.downgrade(Rule::UndefinedVariable).report(findings)?;
        let Staged { value: old, diagnostics: mut old_problems, .. } = thread::scope(|scope| {
            // Telling which values are secret is most of the work of a plan, so both sides do it at once.
            let _ = spawn_beside(scope, || documents.masking(None));
            let old = plan_earlier(&earlier, &earlier_files, &documents, run);
            if let Some(old) = &old.value {
                old.masking();
            }
            old
        });
        if let Some(manifest) = deployed
            && let Some(old) = &old
        {
            findings.ok(check_is_manifest(manifest, old))?;
        }
        let state = old.as_ref().map(|old| &old.plan.state);
        let new = Deployment::plan_after(state, inputs, documents, &|| run.renderer.ruby.warm());
        let new = new.downgrade(Rule::UndefinedVariable).report(findings)?;
        findings.ok(self.check_old_releases(&new));
        let new_jobs = run.renderer.render(&new, render::tasks(&new.plan, &[])).report(findings);
        if findings.errors() > 0 {
            return None;
        }

        let Some(old) = &old else {
            report_earlier(old_problems, true, findings);
            return None;
        };
        let (sides, pairs) = (Sides::new(old, &new), pairs::between(old, &new));
        let mut same_inputs = SameInputs::new(&sides);
        let old_jobs = run.renderer.render(old, same_inputs.old_tasks(&pairs));
        old_problems.extend(old_jobs.diagnostics);
        // The change may be the very fix for what was wrong before, so only unread input stops the run.
        let is_fatal =
            |found: &Diagnostic| found.is_error() && (found.unread.is_some() || found.is(Rule::Release));
        let stops = old_problems.iter().any(is_fatal);
        report_earlier(old_problems, stops, findings);
        if stops {
            return None;
        }
        let comparison = Comparison {
            sides: &sides,
            pairs: &pairs,
            rendered: [&old_jobs.value, &new_jobs],
            old_releases: self.old_releases.iter().map(|(name, _)| name.as_str()).collect(),
            revision: self.revision.as_ref().map(Revision::name),
            is_interpolated: deployed.is_some(),
        };
        Some(comparison.changes(&mut same_inputs, run))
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
                let help = format!("to see what it would change, add `-o {file}`");
                return Err(Diagnostic::new(Rule::File, message).help(help));
            }
        }
        let old_releases = self.old_releases.iter().map(|(name, path)| (Some(name.clone()), path.clone()));
        inputs.releases.paths.extend(old_releases);
        if !current.instances.is_empty() {
            inputs.instances.clear();
        }
        let files = match &self.revision {
            Some(revision) => revision.files(&mut inputs, run)?,
            None => run.files.clone(),
        };
        Ok((inputs, files))
    }

    /// Without the current release there is nothing to compare an old one with.
    fn check_old_releases(&self, deployment: &Deployment) -> Result<()> {
        let Deployment { releases, manifest, .. } = deployment;
        let Some((name, _)) = self.old_releases.iter().find(|(name, _)| releases.get(name).is_none()) else {
            return Ok(());
        };
        if let Some(listed) = manifest.releases.iter().find(|listed| *listed.name == *name) {
            return Err(deployment.needed_release(&listed.name));
        }
        let message = format!("there is no current release `{name}` to compare the old one with");
        let listed = manifest.releases.iter().map(|listed| listed.name.as_str());
        Err(Diagnostic::new(Rule::Release, message).suggest(name, listed))
    }
}

/// Plans the earlier inputs with the stand-ins of the `current` documents. The value is `None` if their
/// documents have an error.
fn plan_earlier(
    inputs: &Inputs,
    files: &Files,
    current: &Documents,
    run: &Run,
) -> Staged<Option<Deployment>> {
    Staged::run(|findings| {
        let documents = run.documents(files, inputs, Purpose::CompareWith(current));
        let has_errors = documents.has_errors();
        let mut documents = documents.report(findings)?;
        // What is live is what the earlier inputs made, however old their own list is.
        if !current.live.is_empty() {
            documents.live.clone_from(&current.live);
        }
        if has_errors { None } else { run.plan(inputs, documents).report(findings) }
    })
}

/// Any other YAML would pass for a deployment without instances, and everything would seem new.
fn check_is_manifest(path: &Utf8Path, old: &Deployment) -> Result<()> {
    if !old.manifest.name.is_empty() {
        return Ok(());
    }
    let error = Diagnostic::new(Rule::Manifest, format!("{path} is no manifest, since it has no `name`"));
    Err(error.help("--against takes the output of `bosh manifest`, a jobsmith.yml or a rendered directory"))
}

/// Reports the errors of the earlier inputs, as warnings unless they stop the run.
fn report_earlier(problems: Vec<Diagnostic>, stops: bool, findings: &Findings) {
    for found in problems.into_iter().filter(|found| found.is_error() && !found.is(Rule::UndefinedVariable)) {
        let found = found.note("this is in the inputs that the current ones are compared with");
        findings.push(if stops { found } else { found.into_warning() });
    }
}
