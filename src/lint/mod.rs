//! `lint`: the pipeline with stand-ins for credentials, and rules over what it makes.

mod baseline;
mod blame;
mod documents;
pub(crate) mod kubernetes;
mod passed_flags;
pub(crate) mod properties;
pub mod rules;
mod scalars;
mod shell;
mod variables;

use std::collections::BTreeMap;

use camino::Utf8PathBuf;

use crate::deployment::{Deployment, Inputs, Purpose};
use crate::diagnostic::{Diagnostic, Findings, Result, Severity};
use crate::outcome::Outcome;
use crate::pipeline::{self, Pipeline};
use crate::progress::Progress;
use crate::render;
use crate::settings::{Level, Settings};
use crate::silence::{self, Silencer};
use crate::source::Role;
use crate::yaml::{self, Node};

/// Finds the problems of a deployment. It needs no credentials and writes no store.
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
}

impl Lint {
    /// The options that a `jobsmith.yml` sets.
    pub fn from_settings(settings: &Settings) -> Result<Self> {
        let lint = &settings.lint;
        if let Some(file) = settings.file().filter(|_| !lint.rules.is_empty()) {
            let document = yaml::load(file, Role::Other)?;
            for (name, _) in document.dig("lint.rules").into_iter().flat_map(Node::entries) {
                rules::find(&name.key_text()).map_err(|error| error.at(&name.origin))?;
            }
        }
        Ok(Self {
            rules: lint.rules.clone(),
            strict: lint.strict,
            baseline: lint.baseline.as_ref().map(|path| settings.path(path)),
            update_baseline: false,
            kubernetes_version: lint.kubernetes_version.clone(),
            catalogs: lint.catalogs.as_ref().map(|path| settings.path(path)),
        })
    }

    /// The findings are the outcome's diagnostics. Its value is whether the deployment passes.
    pub fn run(&self, inputs: &Inputs, progress: &dyn Progress) -> Outcome<bool> {
        let mut pipeline = Pipeline::new(progress);
        let deployment = pipeline.load(inputs, Purpose::Inspect);
        if let Some(deployment) = &deployment {
            self.check(deployment, &mut pipeline);
        }
        // If the run broke off, most was never checked, and nothing may make that look like a pass.
        let complete = !pipeline.findings.has_unread();
        let mut found = pipeline.findings.take();
        found.extend(pipeline.findings.take_advice());
        if let Some(deployment) = deployment.filter(|_| complete) {
            blame::operator(&deployment, &mut found);
            pipeline::tidy(&mut found);
            self.apply_levels(&mut found);
            if let Some(path) = &self.baseline {
                let sift = if self.update_baseline { baseline::record } else { baseline::subtract };
                pipeline
                    .notes
                    .extend(pipeline.findings.ok(sift(path, &mut found, &pipeline.secrets)).flatten());
            }
        }
        found.into_iter().for_each(|found| pipeline.findings.push(found));
        let mut outcome = pipeline.finish(None);
        outcome.value = Some(!outcome.diagnostics.iter().any(|found| self.strict || found.is_error()));
        outcome
    }

    fn check(&self, deployment: &Deployment, pipeline: &mut Pipeline) {
        let findings = &pipeline.findings;
        // Ruby is starting meanwhile.
        properties::check(deployment, findings);
        scalars::check(deployment, findings);
        variables::check(deployment, findings);
        check_directives(deployment, findings);
        let jobs = pipeline.renderer.render(deployment, render::tasks(&deployment.plan, &[]), findings);
        documents::check(&jobs, findings);
        passed_flags::check(&jobs, findings);
        pipeline.notes.extend(findings.ok(kubernetes::check(self, deployment, &jobs, findings)).flatten());
    }

    fn apply_levels(&self, found: &mut Vec<Diagnostic>) {
        let mut silencer = Silencer::default();
        found.retain_mut(|found| {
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
        for mut unknown in directive.rules.iter().filter_map(|rule| rules::find(rule).err()) {
            unknown.severity = Severity::Warning;
            findings.push(unknown.at(&directive.origin));
        }
    }
}
