//! `lint --fix`: applies the fixes that findings carry.
//!
//! Fixes go into unsaved text first, and lint runs again over that, since mending one mistake often
//! shows the next. [`Changes`] holds the edited texts. They are written, or shown as a diff, only at the end.

mod changes;
mod diff;
mod ownership;
mod write;

use foldhash::HashMap;

use self::changes::Changes;
use self::ownership::Ownership;
use super::lint::{Environment, Lint};
use crate::diagnostic::{Diagnostic, Edit, Outcome, Rule, count};
use crate::source::{Files, Progress};
use crate::workspace::Workspace;
use crate::yaml::Editable;

/// A path is corrected one segment in each pass, and few have more segments than this.
const PASSES: usize = 10;

/// What [`Lint::fix`] would do.
pub struct FixPreview {
    /// A unified diff. A line that holds a secret is withheld.
    pub diff: String,
    /// The findings of the files as they are, with a note for each fix.
    pub outcome: Outcome<bool>,
}

impl Lint {
    /// Applies the fixes that are certain to the user's own files, and reports the findings that remain.
    /// A note tells of each fix.
    pub fn fix(&self, environments: &[Environment], progress: &dyn Progress) -> Outcome<bool> {
        let workspace = Workspace::new();
        let Passes { changes, first, last } = self.try_fixes(&workspace, environments, progress);
        if progress.cancellation().is_cancelled() {
            return Outcome::new(None, Vec::new());
        }
        if let Err(error) = write::all(changes.files()) {
            return Outcome::new(Some(false), vec![error]);
        }
        let mut outcome = if self.update_baseline {
            self.run_all(&workspace, environments, progress)
        } else {
            last.unwrap_or(first)
        };
        outcome.notes.extend(changes.notes("fixed"));
        outcome
    }

    /// As [`Lint::fix`], but writes nothing.
    pub fn preview_fixes(&self, environments: &[Environment], progress: &dyn Progress) -> FixPreview {
        let workspace = Workspace::new();
        let Passes { changes, first: mut outcome, last } = self.try_fixes(&workspace, environments, progress);
        let secrets = &last.as_ref().unwrap_or(&outcome).secrets;
        let diff = changes.files().map(|file| diff::of(file, &workspace.files(), secrets)).collect();
        outcome.notes.extend(changes.notes("would fix"));
        FixPreview { diff, outcome }
    }

    fn try_fixes(
        &self,
        workspace: &Workspace,
        environments: &[Environment],
        progress: &dyn Progress,
    ) -> Passes {
        // A baseline that is about to be rewritten hides nothing, and must not be written half way.
        let baseline = if self.update_baseline { None } else { self.baseline.clone() };
        let lint = Self { baseline, update_baseline: false, ..self.clone() };
        let ownership = Ownership::new(self, environments, workspace.files());
        let first = lint.run_all(workspace, environments, progress);
        let (mut changes, mut last) = (Changes::default(), None);
        // The latest changes with which every operation applies.
        let mut sound = None;
        for _ in 0..PASSES {
            let outcome = last.as_ref().unwrap_or(&first);
            if !has_failed_operation(outcome) {
                sound = Some(changes.clone());
            }
            if !changes.take_from(outcome, &ownership, workspace) {
                break;
            }
            last = Some(lint.run_all(workspace, environments, progress));
        }
        // An ops file that cannot be edited may rely on a misspelt name.
        if let Some(sound) = sound
            && last.as_ref().is_some_and(has_failed_operation)
        {
            let undone = count(changes.len() - sound.len(), "finding");
            changes.go_back_to(
                sound,
                format!("left {undone} unfixed, since an operation would fail afterwards"),
                workspace,
            );
            last = Some(lint.run_all(workspace, environments, progress));
        }
        Passes { changes, first, last }
    }
}

struct Passes {
    changes: Changes,
    /// The findings before any fix.
    first: Outcome<bool>,
    /// The findings with `changes`, unless nothing was tried.
    last: Option<Outcome<bool>>,
}

fn has_failed_operation(outcome: &Outcome<bool>) -> bool {
    outcome.diagnostics.iter().any(|found| found.is(Rule::Operation))
}

/// Drops the fixes that [`Lint::fix`] would not apply, were each the only one.
pub(crate) fn keep_admissible(
    lint: &Lint,
    environments: &[Environment],
    files: Files,
    found: &mut [Diagnostic],
) {
    let ownership = Ownership::new(lint, environments, files);
    let mut surveyed = HashMap::default();
    let mut admits = |edit: &Edit| {
        let source = edit.origin.source()?;
        ownership.check(source).ok()?;
        let editable = surveyed.entry(source.name.clone()).or_insert_with(|| Editable::survey(source));
        editable.as_mut()?.admit(edit).ok()
    };
    for found in found {
        found.fix.take_if(|fix| fix.edits.iter().any(|edit| admits(edit).is_none()));
    }
}
