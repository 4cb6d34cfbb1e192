//! One run of a command in a workspace.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexSet;

use super::deployment::{Deployment, Documents, Purpose};
use super::render::Renderer;
use super::{Inputs, Workspace};
use crate::diagnostic::silence::Silencer;
use crate::diagnostic::{Outcome, Secrets, Staged, tidy};
use crate::source::{Files, Progress, lock};

/// The stages that commands are made of. Each returns its own diagnostics; the run keeps only what
/// [`Run::finish`] needs besides.
pub(crate) struct Run<'w> {
    /// The files as they are now.
    pub files: Files,
    pub renderer: Renderer<'w>,
    pub progress: &'w dyn Progress,
    /// Those that were read, for the places of their secrets.
    documents: Mutex<Vec<Documents>>,
    shows_secrets: AtomicBool,
    notes: Mutex<IndexSet<String>>,
    skipped: Mutex<IndexSet<String>>,
}

impl<'w> Run<'w> {
    pub(crate) fn new(workspace: &'w Workspace, progress: &'w dyn Progress) -> Self {
        let (documents, shows_secrets, notes, skipped) = Default::default();
        let renderer = Renderer::new(&workspace.ruby, progress);
        Self { files: workspace.files(), renderer, progress, documents, shows_secrets, notes, skipped }
    }

    /// Applies operations and fills in variables. `files` is `self.files`, or those of a revision.
    pub(crate) fn documents(
        &self,
        files: &Files,
        inputs: &Inputs,
        purpose: Purpose,
    ) -> Staged<Option<Documents>> {
        if inputs.show_secrets {
            self.show_secrets();
        }
        let mut read = Documents::read(files, inputs, purpose, self.progress);
        for line in read.value.iter().flat_map(|documents| &documents.variables.notes) {
            self.note(line);
        }
        lock(&self.documents).extend(read.value.clone());
        // Every variable of a vars file that was not read would seem to be missing.
        if read.has_unread() {
            read.value = None;
        }
        read
    }

    /// Plans the deployment, and starts Ruby if it will be needed to render it.
    pub(crate) fn plan(&self, inputs: &Inputs, documents: Documents) -> Staged<Option<Deployment>> {
        Deployment::plan(inputs, documents, &|| self.renderer.ruby.warm())
    }

    /// Reads and plans the deployment as it is now, and notes what that had to skip.
    pub(crate) fn load(&self, inputs: &Inputs, purpose: Purpose) -> Staged<Option<Deployment>> {
        Staged::run(|findings| {
            let documents = self.documents(&self.files, inputs, purpose).report(findings)?;
            let deployment = self.plan(inputs, documents).report(findings)?;
            for line in &deployment.skipped {
                self.skip(line);
            }
            Some(deployment)
        })
    }

    /// Adds a line about the run itself.
    pub(crate) fn note(&self, line: impl Into<String>) {
        lock(&self.notes).insert(line.into());
    }

    /// Says what was not checked, and why. Every format shows it.
    pub(crate) fn skip(&self, line: impl Into<String>) {
        let line = line.into();
        self.note(&line);
        lock(&self.skipped).insert(line);
    }

    /// Lets excerpts show what looks like a secret.
    pub(crate) fn show_secrets(&self) {
        self.shows_secrets.store(true, Ordering::Relaxed);
    }

    /// The secrets of the documents that have been read.
    pub(crate) fn secrets(&self) -> Secrets {
        let mut secrets =
            if self.shows_secrets.load(Ordering::Relaxed) { Secrets::revealed() } else { Secrets::default() };
        for masking in lock(&self.documents).iter().filter_map(|documents| documents.masking(None)) {
            secrets.extend(masking.secrets().clone());
        }
        secrets
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.progress.cancellation().is_cancelled()
    }

    /// Ends the run with a command's result. Its advice is dropped, and so are warnings that a comment silences.
    pub(crate) fn finish<T>(self, result: Staged<Option<T>>) -> Outcome<T> {
        self.renderer.ruby.end_run();
        if self.is_cancelled() {
            return Outcome::new(None, Vec::new());
        }
        let (mut diagnostics, mut silencer) = (result.diagnostics, Silencer::default());
        diagnostics.retain(|found| found.is_error() || !silencer.silences(found));
        tidy(&mut diagnostics);
        if let Some(line) = self.renderer.ruby.unconfined() {
            self.note(line);
        }
        let secrets = if diagnostics.is_empty() { Secrets::default() } else { self.secrets() };
        let lines = |lines: &Mutex<IndexSet<String>>| lock(lines).iter().cloned().collect();
        Outcome {
            value: result.value,
            diagnostics,
            notes: lines(&self.notes),
            skipped: lines(&self.skipped),
            secrets,
        }
    }
}
