//! The languages that templates are written in.

use std::fmt::Write as _;

use minijinja::{AutoEscape, Error, Output, State, Value};

use super::position::Position;
use super::quote::quote;
use super::to_node;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::yaml::{self, Node};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    Text,
    Shell,
    Yaml,
    Json,
    Ini,
    Unit,
}

const NAMES: [(Format, &str); 5] = [
    (Format::Shell, "shell"),
    (Format::Yaml, "yaml"),
    (Format::Json, "json"),
    (Format::Ini, "ini"),
    (Format::Unit, "unit"),
];

impl Format {
    pub(super) const COUNT: usize = NAMES.len() + 1;

    /// The language of a template, by its `#!` line, else its name, else its destination.
    pub(super) fn of(name: &str, destination: &str, text: &str) -> Self {
        if let Some(line) = text.strip_prefix("#!").and_then(|rest| rest.lines().next()) {
            let shell = line.split_whitespace().any(|word| word.ends_with("sh"));
            return if shell { Format::Shell } else { Format::Text };
        }
        let by_extension = |path: &str| match path.trim_end_matches(".j2").rsplit_once('.')?.1 {
            "sh" | "bash" | "env" => Some(Format::Shell),
            "yml" | "yaml" => Some(Format::Yaml),
            "json" => Some(Format::Json),
            "ini" => Some(Format::Ini),
            "service" | "socket" | "timer" => Some(Format::Unit),
            _ => None,
        };
        let otherwise = if destination.starts_with("bin/") { Format::Shell } else { Format::Text };
        by_extension(name).or_else(|| by_extension(destination)).unwrap_or(otherwise)
    }

    /// The language that the template is writing at this moment.
    pub(super) fn current(state: &State) -> Self {
        match state.auto_escape() {
            AutoEscape::Json => Format::Json,
            AutoEscape::Custom(custom) => {
                NAMES.iter().find(|(_, name)| name == custom).map_or(Format::Text, |(format, _)| *format)
            }
            _ => Format::Text,
        }
    }

    /// The value on one line, or as words, such that a reader of this language gets it back.
    pub(super) fn quote(self, node: &Node) -> Result<String> {
        quote(node, self, &Position::Alone)
    }
}

impl From<Format> for AutoEscape {
    fn from(format: Format) -> Self {
        let named = NAMES.iter().find(|(known, _)| *known == format);
        named.map_or(AutoEscape::None, |(_, name)| AutoEscape::Custom((*name).into()))
    }
}

/// The value of a `{{ … }}`, quoted for its position.
pub(super) fn place(state: &State, value: &Value, position: Option<&Position>) -> Result<Value, Error> {
    let Some(position) = position.filter(|_| !value.is_undefined()) else { return Ok(value.clone()) };
    match position {
        Position::Alone => Ok(value.clone()),
        // A macro's text, or that of a filter such as `to_ini`, is in the file's language already.
        Position::Bare | Position::Joined { .. } | Position::Line | Position::Words { quoted: false, .. }
            if value.is_safe() =>
        {
            Ok(value.clone())
        }
        _ => Ok(Value::from_safe_string(quote(&to_node(state, value)?, Format::current(state), position)?)),
    }
}

/// Writes the value of `{{ … }}`.
pub(super) fn print(out: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    let format = Format::current(state);
    match value.as_str() {
        Some(text) if value.is_safe() || format == Format::Text => out.write_str(text)?,
        // Only `a if b` without an `else` gets here undefined, and it stands for nothing.
        _ if value.is_undefined() => {}
        _ => out.write_str(&format.quote(&to_node(state, value)?)?)?,
    }
    Ok(())
}

pub(super) fn unwritable(node: &Node, why: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Rule::TemplateError, why).at(&node.origin)
}

/// A scalar as text. Null is empty, as in ERB.
pub(super) fn text(node: &Node) -> Result<&str> {
    node.text().or(node.is_null().then_some("")).ok_or_else(|| {
        unwritable(node, format!("{} cannot be printed as text", node.kind()))
            .help("give a string, or pass it through `join`, `to_yaml`, `to_json` or `base64`")
    })
}

/// Whether YAML takes a character that JSON allows for a line break, or refuses it.
pub(super) fn is_unsafe_in_yaml(character: char) -> bool {
    matches!(character, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// JSON that is YAML as well.
pub(super) fn json(node: &Node, pretty: bool) -> Result<String> {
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
    let mut escaped = String::new();
    for character in json.unwrap_or_default().chars() {
        if is_unsafe_in_yaml(character) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    Ok(escaped)
}
