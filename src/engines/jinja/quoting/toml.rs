//! Writes values into TOML.
//!
//! `toml_parser` says which key, value or comment holds each hole. A string keeps its kind of quotes
//! if it decodes to the right text with them, and otherwise becomes a basic string.

use std::ops::Range;

use toml::de::DeTable;
use toml_parser::decoder::Encoding;
use toml_parser::lexer::TokenKind;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{ParseError, Source};

use super::draft::{Draft, Edit, HOLE, Hole, Setting, Slot, StandIn, Written, substitute};
use super::json;
use super::language::Language;
use super::text::{scalar_text, unwritable};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::limits;
use crate::yaml::{self, Node};

/// What follows a hole that stands for the lines of a `to_toml`, to make one such line of it.
const STAND_IN_VALUE: &str = "=0";

/// A map as a file: its plain entries, and then a table for each map or list of maps.
pub(crate) fn document(node: &Node) -> Result<String> {
    if node.as_map().is_none() {
        return Err(node.mismatch("a TOML file", "a map"));
    }
    let mut text = String::new();
    write_table(node, "", &mut text)?;
    Ok(text.trim_matches('\n').to_owned())
}

fn write_table(table: &Node, path: &str, text: &mut String) -> Result<()> {
    let is_table = |node: &Node| node.as_map().is_some();
    let needs_header =
        |node: &Node| is_table(node) || !node.items().is_empty() && node.items().iter().all(is_table);
    for (name, value) in entries(table).filter(|(_, value)| !needs_header(value)) {
        text.push_str(&entry(name, value)?);
        text.push('\n');
    }
    for (name, value) in entries(table).filter(|(_, value)| needs_header(value)) {
        let path = format!("{path}{}", key(scalar_text(name)?));
        let header = if is_table(value) { format!("\n[{path}]\n") } else { format!("\n[[{path}]]\n") };
        for table in value.as_list().unwrap_or(std::slice::from_ref(value)) {
            if text.len() > limits::OUTPUT_BYTES {
                return Err(Diagnostic::over_limit("a TOML file", limits::OUTPUT_BYTES, "bytes"));
            }
            text.push_str(&header);
            write_table(table, &format!("{path}."), text)?;
        }
    }
    Ok(())
}

/// TOML has no null, so an entry that is null is left out.
fn entries(map: &Node) -> impl Iterator<Item = (&Node, &Node)> {
    map.entries().filter(|(_, value)| !value.is_null())
}

fn entry(name: &Node, value: &Node) -> Result<String> {
    Ok(format!("{} = {}", key(scalar_text(name)?), inline(value)?))
}

fn each_entry(map: &Node) -> Result<Vec<String>> {
    entries(map).map(|(name, value)| entry(name, value)).collect()
}

fn key(name: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_bare && !name.is_empty() { name.to_owned() } else { json::string(name) }
}

/// A value on one line.
pub(super) fn inline(node: &Node) -> Result<String> {
    Ok(match &node.value {
        yaml::Value::Null => {
            return Err(unwritable(node, "TOML has no null").help("leave the line out with `{% if … %}`"));
        }
        yaml::Value::Binary(_) => return Err(unwritable(node, "TOML cannot hold binary data")),
        yaml::Value::Bool(value) => value.to_string(),
        yaml::Value::String(text) => json::string(text),
        yaml::Value::Number(number) if number.is_integer() => {
            node.as_i64().ok_or_else(|| unwritable(node, "a TOML integer has at most 64 bits"))?.to_string()
        }
        yaml::Value::Number(number) => toml::Value::Float(number.as_f64()).to_string(),
        yaml::Value::List(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Result<Vec<_>>>()?.join(", "))
        }
        yaml::Value::Map(_) => format!("{{{}}}", each_entry(node)?.join(", ")),
    })
}

pub(super) fn setting(text: &str) -> Setting {
    let text = format!("{text}{HOLE}");
    let last = Source::new(&text).lex().filter(|token| token.kind() != TokenKind::Eof).last();
    if last.is_some_and(|token| token.kind() == TokenKind::Atom) { Setting::Code } else { Setting::Quotes }
}

/// Whether the text has a key and its value.
pub(super) fn is_code(text: &str) -> bool {
    parse(text).is_ok_and(|events| events.iter().any(|event| event.kind() == EventKind::KeyValSep))
}

/// Whether `to_toml` may write table headers between these two parts of a file. Below another header
/// they would leave that table, and they would take in a key that follows.
fn has_room_for_tables(before: &str, after: &str) -> bool {
    let is_header = |line: &str| line.trim_start().starts_with('[');
    let next = after.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    next.is_none_or(is_header) && !before.lines().rev().any(is_header)
}

/// The stand-in for the lines of a `to_toml`. Returns `None` for any other value.
pub(super) fn stand_in(slot: &Slot) -> Option<StandIn> {
    let is_document = slot.node.as_map().is_some() && !slot.spelling.as_ref()?.starts_with('{');
    is_document.then_some(StandIn { before: "", after: STAND_IN_VALUE })
}

fn parse(text: &str) -> Result<Vec<Event>, ParseError> {
    let tokens = Source::new(text).lex().into_vec();
    let (mut events, mut error) = (Vec::new(), None::<ParseError>);
    parse_document(&tokens, &mut RecursionGuard::new(&mut events, limits::DEPTH as u32), &mut error);
    error.map_or(Ok(events), Err)
}

pub(super) fn edits(draft: &Draft) -> Written<Vec<Edit<'_>>> {
    let events = parse(&draft.text).map_err(|error| {
        let at = error.unexpected().or(error.context()).map_or(0, |span| span.start());
        draft.not_understood(Language::Toml, at, error.description())
    })?;
    let (mut edits, mut has_tables) = (Vec::new(), false);
    for event in &events {
        let bytes = event.span().start()..event.span().end();
        let holes = draft.holes_in(&bytes);
        let Some(first) = holes.first() else { continue };
        let (pattern, slot) = (&draft.text[bytes.clone()], &first.slot);
        if event.kind() == EventKind::Comment {
            for hole in holes {
                edits.push(hole.edit(hole.slot.in_comment()?));
            }
        } else if let Some(encoding) = event.encoding() {
            edits.push(Edit { text: string(pattern, encoding, holes)?, bytes, slot });
        } else if first.stand_in.is_some() {
            let end = first.bytes.end + STAND_IN_VALUE.len();
            let fits = !has_tables && has_room_for_tables(&draft.text[..bytes.start], &draft.text[end..]);
            let text =
                if fits { slot.text()?.to_owned() } else { slot.locate(each_entry(&slot.node))?.join("\n") };
            has_tables |= text.lines().any(|line| line.starts_with('['));
            edits.push(Edit { bytes: bytes.start..end, text, slot });
        } else if event.kind() == EventKind::SimpleKey {
            edits.push(Edit { text: key(&joined(pattern, holes)?), bytes, slot });
        } else {
            edits.push(Edit { text: unquoted_value(draft, &bytes, holes)?, bytes, slot });
        }
    }
    let filled = draft.fill(&edits);
    if let Err(error) = DeTable::parse(&filled.text) {
        let at = error.span().map_or(0, |span| span.start);
        return Err(filled.not_understood(Language::Toml, &edits, at, error.message()));
    }
    Ok(edits)
}

fn joined(pattern: &str, holes: &[Hole]) -> Written<String> {
    Ok(substitute(pattern, &holes.iter().map(|hole| hole.slot.text()).collect::<Written<Vec<_>>>()?))
}

fn unquoted_value(draft: &Draft, bytes: &Range<usize>, holes: &[Hole]) -> Written<String> {
    let slot = &holes[0].slot;
    if *bytes == holes[0].bytes {
        // The JSON of a string, a number or a list of them is TOML too.
        return match &slot.spelling {
            Some(spelling) if spelling.parse::<toml::Value>().is_ok() => Ok(spelling.to_string()),
            _ => slot.locate(inline(&slot.node)),
        };
    }
    match holes.iter().find(|hole| !matches!(hole.slot.node.value, yaml::Value::Number(_))) {
        None => joined(&draft.text[bytes.clone()], holes),
        Some(hole) => {
            Err(hole.slot.refuse("the value is a part of a TOML value without quotes", "add the quotes"))
        }
    }
}

/// A string with its values in it.
fn string(pattern: &str, encoding: Encoding, holes: &[Hole]) -> Written<String> {
    let texts = holes.iter().map(|hole| hole.slot.text()).collect::<Written<Vec<_>>>()?;
    let Some(decoded) = decode(pattern).filter(|decoded| decoded.matches(HOLE).count() == holes.len()) else {
        return Err(holes[0]
            .slot
            .refuse("the string around the value is not TOML", "look at its backslashes"));
    };
    let expected = substitute(&decoded, &texts);
    let escape = |text: &&str| match encoding {
        Encoding::BasicString => json::in_string(text),
        Encoding::MlBasicString => text.split('\n').map(json::in_string).collect::<Vec<_>>().join("\n"),
        Encoding::LiteralString | Encoding::MlLiteralString => (*text).to_owned(),
    };
    let in_place = substitute(pattern, &texts.iter().map(escape).collect::<Vec<_>>());
    // Some readers turn CRLF into LF, even in a string.
    let is_right = !in_place.contains('\r') && decode(&in_place).is_some_and(|decoded| decoded == expected);
    Ok(if is_right { in_place } else { json::string(&expected) })
}

fn decode(string: &str) -> Option<String> {
    string.parse::<toml::Value>().ok()?.as_str().map(str::to_owned)
}
