//! Shows the fixes to one file as a unified diff, which `git apply` takes unless it withholds a line.

use std::sync::Arc;

use similar::{Algorithm, ChangeTag, TextDiff};

use super::changes::ChangedFile;
use crate::diagnostic::Secrets;
use crate::source::{Files, Source, paths};

const CONTEXT_LINES: usize = 3;
const WITHHELD: &str = "(this line is withheld, since it may hold a secret)\n";

/// `files` and `secrets` are those of the run that read the fixed text.
pub(super) fn of(file: &ChangedFile, files: &Files, secrets: &Secrets) -> String {
    let saved = &file.saved;
    let fixed = files.text(saved.name.as_str().into(), saved.role).ok();
    // Fixes keep lines where they are. Under a misspelt key, only the fixed text shows a value to be secret.
    let is_public = |line: usize| {
        is_quotable(saved, line, &file.secrets)
            && fixed.as_ref().is_some_and(|fixed| is_quotable(fixed, line, secrets))
    };
    let name = paths::relative(saved.name.as_str().into(), ".".into());
    let mut text = format!("--- a/{name}\n+++ b/{name}\n");
    let diff = TextDiff::configure().algorithm(Algorithm::Patience).diff_lines(&saved.text, &file.text);
    for hunk in diff.unified_diff().context_radius(CONTEXT_LINES).iter_hunks() {
        text += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            text.push(match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            });
            if !change.old_index().into_iter().chain(change.new_index()).all(|index| is_public(index + 1)) {
                text += WITHHELD;
            } else if change.missing_newline() {
                text += &format!("{}\n\\ No newline at end of file\n", change.value());
            } else {
                text += change.value();
            }
        }
    }
    text
}

fn is_quotable(source: &Arc<Source>, line: usize, secrets: &Secrets) -> bool {
    let written = &source.text[source.line_bytes(line)];
    !source.role.is_secret() && secrets.line(source, line) == written
}
