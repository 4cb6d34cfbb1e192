//! `lint`: the pipeline with stand-ins for credentials, and rules over what it makes.

mod baseline;
pub(crate) mod checks;
mod environments;
pub(crate) mod kubernetes;

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::environments::Environment;
use super::lint_release;
use crate::bosh::release::cache_directory;
use crate::diagnostic::silence::{self, Silencer};
use crate::diagnostic::{Diagnostic, Findings, Outcome, Result, Rule, Severity, Staged, count, tidy};
use crate::source::{Progress, paths};
use crate::workspace::deployment::{Deployment, Purpose};
use crate::workspace::settings::Level;
use crate::workspace::{Inputs, Run, Settings, Workspace, render};
use crate::yaml::Node;

/// Finds the problems of a deployment. It needs no credentials and writes no store.
///
/// If the inputs' manifest is a release directory or tarball, it checks that release on its own.
#[derive(Clone, Debug, Default)]
pub struct Lint {
    /// Severities in place of the defaults, by rule.
    pub rules: BTreeMap<String, Level>,
    /// Warnings fail too.
    pub strict: bool,
    /// A file of known findings, which are not reported.
    pub baseline: Option<Utf8PathBuf>,
    /// Write the present findings to the baseline, in place of reading it.
    pub update_baseline: bool,
    /// The Kubernetes version to check every job with `k8s-args` against.
    pub kubernetes_version: Option<String>,
    /// A directory of catalogues, beside those that are built in.
    pub catalogs: Option<Utf8PathBuf>,
    /// Files and directories that others maintain. Warnings in them are counted, and not listed.
    pub vendored: Vec<Utf8PathBuf>,
}

/// What was found, before the options apply to it.
#[derive(Default)]
struct Found {
    diagnostics: Vec<Diagnostic>,
    /// Whether all of the input could be read.
    is_complete: bool,
}

/// These warn of the operator's releases and credentials, at the line of whoever names them.
const NEVER_VENDORED: [Rule; 4] =
    [Rule::MissingRelease, Rule::ReleaseVersion, Rule::CertificateExpiring, Rule::CertificateStale];

impl Lint {
    /// The options that a `jobsmith.yml` sets.
    pub fn from_settings(settings: &Settings) -> Result<Self> {
        let lint = &settings.lint;
        for (name, _) in settings.document.dig("lint.rules").into_iter().flat_map(Node::entries) {
            Rule::named(&name.key_text()).map_err(|error| error.at(&name.origin))?;
        }
        Ok(Self {
            rules: lint.rules.clone(),
            strict: lint.strict,
            baseline: lint.baseline.as_ref().map(|path| settings.path(path)),
            update_baseline: false,
            vendored: lint.vendored.iter().map(|path| settings.path(path)).collect(),
            kubernetes_version: lint.kubernetes_version.clone(),
            catalogs: lint.catalogs.as_ref().map(|path| settings.path(path)),
        })
    }

    /// The findings are the outcome's diagnostics. Its value is whether the deployment passes.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<bool> {
        self.run_in(&Workspace::new(), inputs, progress)
    }

    /// As [`Lint::run`], in a workspace that is kept.
    pub fn run_in(&self, workspace: &Workspace, inputs: &Inputs, progress: &dyn Progress) -> Outcome<bool> {
        self.run_all(workspace, &[Environment { name: String::new(), inputs: inputs.clone() }], progress)
    }

    /// As [`Lint::run_in`], for several environments. A finding that they share is reported once.
    pub fn run_all(
        &self,
        workspace: &Workspace,
        environments: &[Environment],
        progress: &dyn Progress,
    ) -> Outcome<bool> {
        let run = Run::new(workspace, progress);
        let found = environments::find_in_all(environments, |inputs| self.find(inputs, &run));
        self.conclude(run, found.diagnostics, found.is_complete)
    }

    /// Ends a run with what the options leave of `found`. `is_complete` says whether all input was read.
    pub(crate) fn conclude(&self, run: Run, mut found: Vec<Diagnostic>, is_complete: bool) -> Outcome<bool> {
        self.apply_levels(&mut found);
        self.count_vendored(&mut found, &run);
        if let Err(error) = self.apply_baseline(&mut found, is_complete, &run) {
            found.push(error);
        }
        let passes = !found.iter().any(|found| self.strict || found.is_error());
        run.finish(Staged { value: Some(passes), diagnostics: found, advice: Vec::new() })
    }

    /// Whether a file is one that others maintain: it is in `vendored`, or in a fetched release.
    pub fn is_vendored(&self, file: &Utf8Path) -> bool {
        let file = paths::absolute(file);
        self.vendored.iter().chain(&cache_directory()).any(|top| file.starts_with(paths::absolute(top)))
    }

    fn find(&self, inputs: &Inputs, run: &Run) -> Found {
        if lint_release::is_release(&inputs.manifest, &run.files) {
            let checked = Staged::run(|findings| lint_release::check(&inputs.manifest, run, findings));
            let is_complete = !checked.has_unread();
            let mut diagnostics = [checked.diagnostics, checked.advice].concat();
            tidy(&mut diagnostics);
            return Found { diagnostics, is_complete };
        }
        let checked = Staged::run(|findings| {
            let deployment = run.load(inputs, Purpose::Inspect).report(findings)?;
            self.check(&deployment, run, findings);
            Some(deployment)
        });
        let mut found = [checked.diagnostics, checked.advice].concat();
        let is_complete = checked.value.is_some() && found.iter().all(|found| found.unread.is_none());
        match &checked.value {
            Some(deployment) => checks::blame_operator(deployment, &mut found),
            // The run broke off, and nothing may make that look like a pass.
            None => {
                found = found
                    .into_iter()
                    .map(|found| if found.is_error() { found.unread() } else { found })
                    .collect()
            }
        }
        tidy(&mut found);
        Found { diagnostics: found, is_complete }
    }

    fn check(&self, deployment: &Deployment, run: &Run, findings: &Findings) {
        let before_render =
            |deployment: &Deployment| Staged::run(|findings| checks::before_render(deployment, findings));
        deployment.checked(before_render).report(findings);
        check_directives(deployment, findings);
        let tasks = render::tasks(&deployment.plan, &[]);
        let jobs = run.renderer.render(deployment, tasks.clone()).report(findings);
        if run.is_cancelled() {
            return;
        }
        let checked = deployment.hide_secrets(self.check_files(deployment, &jobs, run), &tasks, |twin| {
            let jobs = run.renderer.render(twin, render::tasks(&twin.plan, &[])).value;
            self.check_files(twin, &jobs, run).into_findings()
        });
        for line in checked.report(findings) {
            run.skip(line);
        }
    }

    /// The value is what had to be skipped.
    fn check_files(
        &self,
        deployment: &Deployment,
        jobs: &[render::RenderedJob],
        run: &Run,
    ) -> Staged<Vec<String>> {
        Staged::run(|findings| {
            checks::after_render(deployment, run, jobs, findings);
            findings.ok(kubernetes::check(self, deployment, jobs, findings)).into_iter().flatten().collect()
        })
    }

    /// Takes out the warnings that lie wholly in vendored files.
    fn count_vendored(&self, found: &mut Vec<Diagnostic>, run: &Run) {
        let before = found.len();
        found.retain(|found| {
            let places = found.notes.iter().map(|(_, origin)| origin).filter(|origin| origin.is_known());
            found.is_error()
                || NEVER_VENDORED.iter().any(|rule| found.is(*rule))
                || !found.origin.is_known()
                || !places.chain([&found.origin]).all(|place| self.is_vendored(place.file().into()))
        });
        if found.len() < before {
            run.note(format!("{} in vendored files not listed", count(before - found.len(), "warning")));
        }
    }

    fn apply_baseline(&self, found: &mut Vec<Diagnostic>, is_complete: bool, run: &Run) -> Result<()> {
        match &self.baseline {
            Some(path) if !self.update_baseline => baseline::subtract(path, found, is_complete, run),
            Some(path) if is_complete && !run.is_cancelled() => baseline::record(path, found, run),
            Some(path) => {
                run.note(format!("left {path} as it was, since not all of the input could be read"));
                Ok(())
            }
            None => Ok(()),
        }
    }

    fn apply_levels(&self, found: &mut Vec<Diagnostic>) {
        let mut silencer = Silencer::default();
        found.retain_mut(|found| {
            if found.unread.is_some() {
                return true;
            }
            match self.rules.get(found.rule) {
                Some(Level::Off) => return false,
                Some(Level::Error) => found.severity = Severity::Error,
                Some(Level::Warning) => found.severity = Severity::Warning,
                None => {}
            }
            !silencer.silences(found)
        });
    }
}

/// A comment with a misspelt rule would silence nothing, and not say why.
fn check_directives(deployment: &Deployment, findings: &Findings) {
    let layers = &deployment.documents.layers;
    let origins = layers.operations.iter().map(|operation| &operation.origin).chain([&layers.base.origin]);
    let mut sources: Vec<_> = origins.filter_map(|origin| origin.source()).collect();
    sources.dedup_by(|a, b| std::sync::Arc::ptr_eq(a, b));
    for directive in sources.into_iter().flat_map(silence::directives) {
        for unknown in directive.rules.iter().filter_map(|rule| Rule::named(rule).err()) {
            findings.push(unknown.into_warning().at(&directive.origin));
        }
    }
}
