//! Baselines of version 1, whose entries hold a file's name, a rule and a message.
//!
//! Messages are reworded, but the names that they quote stay. So an entry hides the finding that still has its
//! words, or else one whose own data holds a name that the entry quotes. `--update-baseline` ends the guessing.

use camino::Utf8Path;
use serde::Deserialize;

use super::identity::{Identifier, Identity};
use crate::diagnostic::Diagnostic;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    file: String,
    rule: String,
    message: String,
    count: usize,
}

/// Takes the known findings out of `found`, and returns how many did not occur.
pub(super) fn subtract(
    mut entries: Vec<Entry>,
    found: &mut Vec<Diagnostic>,
    identifier: &mut Identifier,
) -> usize {
    let by_words = |entry: &Entry, found: &Diagnostic, _: &Identity| entry.message == found.message;
    for matches in [by_words, Entry::quotes_data_of] {
        found.retain(|found| {
            let identity = identifier.identify(found);
            let known =
                entries.iter_mut().find(|entry| entry.may_be(found) && matches(entry, found, &identity));
            known.map(|entry| entry.count -= 1).is_none()
        });
    }
    entries.iter().fold(0, |left, entry| left.saturating_add(entry.count))
}

impl Entry {
    /// A finding that is now blamed on another line keeps its old place in a note.
    fn may_be(&self, found: &Diagnostic) -> bool {
        let mut places = [&found.origin].into_iter().chain(found.notes.iter().map(|(_, origin)| origin));
        self.count > 0
            && self.rule == found.rule
            && found.unread.is_none()
            && places.any(|origin| Utf8Path::new(origin.file()).file_name().unwrap_or("") == self.file)
    }

    fn quotes_data_of(&self, found: &Diagnostic, identity: &Identity) -> bool {
        let in_backquotes = self.message.split('`').skip(1).step_by(2);
        let placeholders = self.message.split("((").skip(1).filter_map(|rest| Some(rest.split_once("))")?.0));
        let quoted: Vec<&str> = in_backquotes.chain(placeholders).map(bare).collect();
        let names = match &found.subject {
            Some(subject) => subject.names(),
            None => {
                // An operation's value goes by the last key of its path.
                let key = identity.at.trim_end_matches("]/value").trim_end_matches('?').rsplit('/').next();
                let file = Utf8Path::new(&identity.file).file_name();
                [Some(identity.text.as_str()), key, file].into_iter().flatten().collect()
            }
        };
        // A message gives a key with its parents, as in `a.b`, and a placeholder without the text around it.
        let is_quoted = |name: &str| {
            quoted.iter().any(|quoted| {
                *quoted == bare(name)
                    || quoted.ends_with(&format!(".{name}"))
                    || name.contains(&format!("(({quoted}))"))
            })
        };
        quoted.is_empty() || names.into_iter().any(is_quoted)
    }
}

/// A name without a flag's dashes or YAML's quotes.
fn bare(name: &str) -> &str {
    name.trim_matches(['"', '\'']).trim_start_matches("--")
}
