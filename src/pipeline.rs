//! One run of the stages, and all that it has to report.

use foldhash::HashSet;

use crate::deployment::{Deployment, Documents, Inputs, Purpose};
use crate::diagnostic::{Diagnostic, Findings, Severity};
use crate::outcome::Outcome;
use crate::progress::Progress;
use crate::render::Renderer;
use crate::secrets::Secrets;
use crate::silence::Silencer;

pub struct Pipeline<'p> {
    pub findings: Findings,
    pub renderer: Renderer<'p>,
    pub secrets: Secrets,
    pub notes: Vec<String>,
    progress: &'p dyn Progress,
}

impl<'p> Pipeline<'p> {
    pub fn new(progress: &'p dyn Progress) -> Self {
        let (findings, secrets, notes) = Default::default();
        Self { findings, renderer: Renderer::new(progress), secrets, notes, progress }
    }

    /// Applies operations and fills in variables.
    pub fn documents(&mut self, inputs: &Inputs, purpose: Purpose) -> Option<Documents> {
        if inputs.show_secrets {
            self.secrets = Secrets::revealed();
        }
        let documents = Documents::read(inputs, purpose, self.progress, &self.findings)?;
        self.secrets.extend(documents.secrets());
        // Every variable of a vars file that did not parse would seem to be missing.
        (!self.findings.has_unread()).then_some(documents)
    }

    pub fn load(&mut self, inputs: &Inputs, purpose: Purpose) -> Option<Deployment> {
        let documents = self.documents(inputs, purpose)?;
        self.plan(inputs, documents)
    }

    /// Plans the deployment, and starts Ruby if it will be needed to render it.
    pub fn plan(&mut self, inputs: &Inputs, documents: Documents) -> Option<Deployment> {
        let deployment = Deployment::plan(inputs, documents, &|| self.renderer.ruby.warm(), &self.findings)?;
        self.notes.extend_from_slice(&deployment.skipped);
        Some(deployment)
    }

    /// Makes the findings so far warnings where `lenient` says so.
    pub fn excuse(&self, lenient: impl Fn(&Diagnostic) -> bool) {
        for mut found in self.findings.take() {
            if lenient(&found) {
                found.severity = Severity::Warning;
            }
            self.findings.push(found);
        }
    }

    /// Ends the run with its findings, each once and in the order of their files and lines.
    pub fn finish<T>(mut self, value: Option<T>) -> Outcome<T> {
        let mut diagnostics = self.findings.take();
        let mut silencer = Silencer::default();
        diagnostics.retain(|found| found.is_error() || !silencer.silences(found));
        tidy(&mut diagnostics);
        self.notes.extend(self.renderer.ruby.unconfined());
        let notes = self.notes.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect();
        Outcome { value, diagnostics, notes, secrets: self.secrets }
    }
}

/// Stages run in parallel, and meet a line once for each use of it.
pub fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = HashSet::default();
    diagnostics.retain(|found| {
        seen.insert((found.origin.to_string(), found.origin.bytes(), found.headline(), found.notes.clone()))
    });
    diagnostics.sort_by_cached_key(|found| {
        (found.origin.file().to_owned(), found.origin.bytes().start, found.rule, found.headline())
    });
}
