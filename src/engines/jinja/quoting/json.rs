//! Writes values into JSON.
//!
//! A hole is either inside a string or a value of its own. `serde_json` then reads the result, so
//! that a value next to anything but a separator is refused.

use std::fmt::Write as _;

use serde::de::IgnoredAny;

use super::draft::{Draft, Edit, HOLE, Setting, Written};
use super::language::Language;
use super::text::{is_unsafe_in_yaml, unwritable};
use crate::diagnostic::Result;
use crate::yaml::{self, Node};

/// JSON that is YAML as well.
pub(crate) fn document(node: &Node, pretty: bool) -> Result<String> {
    let mut foreign = None;
    node.walk(&mut |part| match &part.value {
        yaml::Value::Binary(_) => foreign = Some(part),
        yaml::Value::Number(number) if !number.as_f64().is_finite() => foreign = Some(part),
        _ => {}
    });
    if let Some(part) = foreign {
        return Err(unwritable(part, "JSON cannot hold binary data or a number that is not finite"));
    }
    let json = if pretty { serde_json::to_string_pretty(node) } else { serde_json::to_string(node) };
    Ok(safe_for_yaml(&json.unwrap_or_default()))
}

/// A string in double quotes, which YAML and TOML read as JSON does.
pub(super) fn string(text: &str) -> String {
    safe_for_yaml(&serde_json::Value::from(text).to_string())
}

/// A text as it stands between double quotes.
pub(super) fn in_string(text: &str) -> String {
    let quoted = string(text);
    quoted[1..quoted.len() - 1].to_owned()
}

fn safe_for_yaml(json: &str) -> String {
    let mut escaped = String::new();
    for character in json.chars() {
        if is_unsafe_in_yaml(character) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Where a reader of JSON is, as far as strings go.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Outside,
    InString,
    AfterBackslash,
    /// In a `\u` escape that needs this many more digits.
    InEscape(u8),
}

impl Position {
    fn after(mut self, text: &str) -> Self {
        for byte in text.bytes() {
            self = match (self, byte) {
                (Self::Outside, b'"') | (Self::InEscape(1), _) => Self::InString,
                (Self::InString, b'"') => Self::Outside,
                (Self::InString, b'\\') => Self::AfterBackslash,
                (Self::AfterBackslash, b'u') => Self::InEscape(4),
                (Self::AfterBackslash, _) => Self::InString,
                (Self::InEscape(digits), _) => Self::InEscape(digits - 1),
                (Self::Outside | Self::InString, _) => self,
            };
        }
        self
    }
}

pub(super) fn setting(text: &str) -> Setting {
    if Position::Outside.after(text) == Position::Outside { Setting::Code } else { Setting::Quotes }
}

/// Whether the text is an object or a list.
pub(super) fn is_code(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
        && (text.contains('"') || text.contains(','))
        && [text.replace(HOLE, "0"), text.replace(HOLE, "\"\"")]
            .iter()
            .any(|text| first_error(text).is_none())
}

pub(super) fn edits(draft: &Draft) -> Written<Vec<Edit<'_>>> {
    let (mut edits, mut position, mut read) = (Vec::new(), Position::Outside, 0);
    for hole in &draft.holes {
        position = position.after(&draft.text[read..hole.bytes.start]);
        read = hole.bytes.end;
        let slot = &hole.slot;
        let is_key = draft.text[read..].trim_start().starts_with(':');
        edits.push(hole.edit(match (position, &slot.spelling) {
            (Position::InString, _) => in_string(slot.text()?),
            (Position::Outside, _) if is_key && !slot.node.is_collection() => string(&slot.node.key_text()),
            (Position::Outside, Some(spelling)) => spelling.to_string(),
            (Position::Outside, None) => slot.locate(document(&slot.node, false))?,
            _ => return Err(slot.follows_backslash()),
        }));
    }
    let filled = draft.fill(&edits);
    match first_error(&filled.text) {
        Some((offset, cause)) => Err(filled.not_understood(Language::Json, &edits, offset, cause)),
        None => Ok(edits),
    }
}

/// Where and why the text is not JSON. It may have several values, each starting a line.
fn first_error(text: &str) -> Option<(usize, &'static str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    while let Some(value) = values.next() {
        let end = values.byte_offset();
        match value {
            Err(error) => {
                let line_start =
                    text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
                let cause = if error.is_eof() { "something is not closed" } else { "the syntax is wrong" };
                return Some((line_start, cause));
            }
            Ok(_) if !text[end..].lines().next().unwrap_or_default().trim().is_empty() => {
                return Some((end, "more follows the value"));
            }
            Ok(_) => {}
        }
    }
    None
}
