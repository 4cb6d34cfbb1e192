//! What each language answers about a text, in one place.

use super::draft::{Draft, Edit, Setting, Slot, StandIn, Written};
use super::language::Language;
use super::{ini, json, shell, toml, unit, yaml};
use crate::diagnostic::Result;
use crate::yaml::Node;

/// What fills each hole of the draft.
pub(super) fn edits(language: Language, draft: &Draft) -> Written<Vec<Edit<'_>>> {
    if draft.holes.is_empty() {
        return Ok(Vec::new());
    }
    match language {
        Language::Shell => shell::edits(draft),
        Language::Yaml => yaml::edits(draft),
        Language::Json => json::edits(draft),
        Language::Toml => toml::edits(draft),
        Language::Ini => ini::edits(draft),
        Language::Unit => unit::edits(draft),
    }
}

/// What surrounds the end of a text.
pub(super) fn setting(language: Language, text: &str) -> Setting {
    match language {
        Language::Shell => shell::setting(text),
        Language::Yaml => yaml::setting(text),
        Language::Json => json::setting(text),
        Language::Toml => toml::setting(text),
        Language::Ini => ini::setting(text),
        Language::Unit => unit::setting(text),
    }
}

/// Whether a text is a command or a document of the language, and not just a piece of text.
pub(super) fn is_code(language: Language, text: &str) -> bool {
    match language {
        Language::Shell => shell::is_code(text),
        Language::Yaml => yaml::is_code(text),
        Language::Json => json::is_code(text),
        Language::Toml => toml::is_code(text),
        Language::Ini | Language::Unit => text.contains('='),
    }
}

/// The stand-in for a value that a filter made into lines, if it starts a line after `before`.
pub(super) fn stand_in(language: Language, before: &str, slot: &Slot) -> Option<StandIn> {
    let starts_line = |skipped: &[char]| {
        let rest = before.trim_end_matches(skipped);
        rest.is_empty() || rest.ends_with('\n')
    };
    match language {
        Language::Yaml if yaml::block_column(before).is_some() => yaml::stand_in(slot),
        Language::Toml if starts_line(&[' ', '\t']) => toml::stand_in(slot),
        _ => None,
    }
}

/// A value as it is written with nothing around it.
pub(crate) fn alone(language: Language, node: &Node) -> Result<String> {
    match language {
        Language::Shell => shell::quote(node),
        Language::Yaml => Ok(yaml::flow(node)),
        Language::Json => json::document(node, false),
        Language::Toml => toml::inline(node),
        Language::Ini => ini::value(node),
        Language::Unit => unit::quote(node),
    }
}
