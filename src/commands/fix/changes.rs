//! The fixes that have been taken so far, as new text for each file.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8PathBuf;
use indexmap::{IndexMap, IndexSet};

use super::ownership::Ownership;
use crate::diagnostic::{Edit, Fix, Outcome, Secrets};
use crate::source::Source;
use crate::workspace::Workspace;
use crate::yaml::{Editable, Obstacle};

#[derive(Clone, Default)]
pub(super) struct Changes {
    /// By real path.
    files: BTreeMap<Utf8PathBuf, ChangedFile>,
    /// The place and title of each fix.
    taken: Vec<String>,
    /// A line for each fix that the latest pass left.
    left: IndexSet<String>,
}

#[derive(Clone)]
pub(super) struct ChangedFile {
    pub real_path: Utf8PathBuf,
    /// The file as it is saved, and the secrets of the run that read it.
    pub saved: Arc<Source>,
    pub secrets: Secrets,
    pub text: String,
}

/// The edits of one pass to one file, by their first byte.
struct FileEdits<'a> {
    source: &'a Arc<Source>,
    editable: Option<Editable>,
    edits: BTreeMap<usize, &'a Edit>,
}

impl Changes {
    pub(super) fn files(&self) -> impl Iterator<Item = &ChangedFile> {
        self.files.values()
    }

    /// The number of fixes.
    pub(super) fn len(&self) -> usize {
        self.taken.len()
    }

    pub(super) fn notes(&self, verb: &str) -> Vec<String> {
        self.taken.iter().map(|fix| format!("{verb} {fix}")).chain(self.left.iter().cloned()).collect()
    }

    /// Takes the fixes of an outcome that may be applied, and gives the workspace the new texts.
    /// Returns whether there were any.
    pub(super) fn take_from(
        &mut self,
        outcome: &Outcome<bool>,
        ownership: &Ownership,
        workspace: &Workspace,
    ) -> bool {
        let before = self.taken.len();
        let mut pass = IndexMap::new();
        self.left.clear();
        for fix in outcome.diagnostics.iter().filter_map(|found| found.fix.as_ref()) {
            let Some(first) = fix.edits.first() else { continue };
            match admit(fix, ownership, &mut pass) {
                Ok(true) => self.taken.push(format!("{}: {}", first.origin, fix.title)),
                Ok(false) => {}
                Err(why) => drop(self.left.insert(format!("left {} unfixed, since {why}", first.origin))),
            }
        }
        for (real_path, file) in pass.into_iter().filter(|(_, file)| !file.edits.is_empty()) {
            let changed = self.files.entry(real_path.clone()).or_insert_with(|| ChangedFile {
                real_path,
                saved: file.source.clone(),
                secrets: outcome.secrets.clone(),
                text: String::new(),
            });
            changed.text = file.edited_text();
            workspace.set_unsaved(&changed.real_path, Some(&changed.text));
        }
        self.taken.len() > before
    }

    pub(super) fn go_back_to(&mut self, earlier: Self, why: String, workspace: &Workspace) {
        for path in self.files.keys() {
            workspace.set_unsaved(path, earlier.files.get(path).map(|file| file.text.as_str()));
        }
        *self = earlier;
        self.left.insert(why);
    }
}

/// Adds all of a fix's edits to the pass, or none. Returns false if the pass edits that text already,
/// as when two findings share a cause. If one of them remains, the next pass meets it again.
fn admit<'a>(
    fix: &'a Fix,
    ownership: &Ownership,
    pass: &mut IndexMap<Utf8PathBuf, FileEdits<'a>>,
) -> Result<bool, &'static str> {
    let mut admitted = Vec::new();
    for edit in &fix.edits {
        let source = edit.origin.source().ok_or("it is not in a file")?;
        let entry = pass.entry(ownership.check(source)?);
        admitted.push((entry.index(), edit));
        let file = entry.or_insert_with(|| FileEdits {
            source,
            editable: Editable::survey(source),
            edits: BTreeMap::new(),
        });
        if file.overlaps(edit) {
            return Ok(false);
        }
        file.editable.as_mut().ok_or("its file is not valid YAML")?.admit(edit).map_err(|obstacle| {
            match obstacle {
                Obstacle::Alias => "an alias repeats that text elsewhere",
                Obstacle::KeyTaken => "its map has the corrected key already",
            }
        })?;
    }
    for (file, edit) in admitted {
        pass[file].edits.insert(edit.origin.bytes().start, edit);
    }
    Ok(true)
}

impl FileEdits<'_> {
    fn overlaps(&self, edit: &Edit) -> bool {
        let bytes = edit.origin.bytes();
        self.edits
            .range(..=bytes.end)
            .next_back()
            .is_some_and(|(_, other)| other.origin.bytes().end >= bytes.start)
    }

    fn edited_text(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for edit in self.edits.values() {
            text += &self.source.text[copied..edit.origin.bytes().start];
            text += &edit.replacement;
            copied = edit.origin.bytes().end;
        }
        text + &self.source.text[copied..]
    }
}
