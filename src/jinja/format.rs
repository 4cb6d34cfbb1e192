//! The languages that templates are written in, and how a value is quoted in each.

use std::fmt::Write as _;

use minijinja::{AutoEscape, Error, Output, State, Value};

use super::{ini, to_node};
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
        let words = |quote: fn(&str) -> String| {
            let items = node.as_list().unwrap_or(std::slice::from_ref(node));
            let word = |item| match text(item)? {
                text if text.contains('\0') => {
                    Err(unwritable(item, "an argument cannot hold a NUL character"))
                }
                text if is_bare(text) => Ok(text.to_owned()),
                text => Ok(quote(text)),
            };
            Ok(items.iter().map(word).collect::<Result<Vec<_>>>()?.join(" "))
        };
        match self {
            Format::Text => text(node).map(str::to_owned),
            Format::Shell => words(|text| format!("'{}'", text.replace('\'', r"'\''"))),
            Format::Unit => words(unit_word),
            Format::Json => json(node, false),
            Format::Yaml => flow_yaml(node),
            Format::Ini => ini::value(node),
        }
    }
}

impl From<Format> for AutoEscape {
    fn from(format: Format) -> Self {
        let named = NAMES.iter().find(|(known, _)| *known == format);
        named.map_or(AutoEscape::None, |(_, name)| AutoEscape::Custom((*name).into()))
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
    Diagnostic::error("template-error", why).at(&node.origin)
}

/// A scalar as text. Null is empty, as in ERB.
pub(super) fn text(node: &Node) -> Result<&str> {
    node.text().or(node.is_null().then_some("")).ok_or_else(|| {
        unwritable(node, format!("{} cannot be printed as text", node.kind()))
            .help("give a string, or pass it through `join`, `to_yaml`, `to_json` or `base64`")
    })
}

/// Whether a word means itself to a shell and to systemd. `a=b` could be an assignment; `-a=b` not.
fn is_bare(word: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./:,+".contains(&byte);
    !word.is_empty() && word.bytes().all(|byte| plain(byte) || byte == b'=' && word.starts_with('-'))
}

fn unit_word(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '%' => quoted.push_str("%%"),
            _ if character.is_ascii_control() => drop(write!(quoted, "\\x{:02x}", u32::from(character))),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// JSON that is YAML as well, which takes some characters for line breaks and refuses others.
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
        match character {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                let _ = write!(escaped, "\\u{:04x}", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    Ok(escaped)
}

/// YAML that stands wherever a value may, at any indentation.
fn flow_yaml(node: &Node) -> Result<String> {
    let simple = |text: &str| {
        text.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '/')
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
    };
    Ok(match &node.value {
        yaml::Value::List(items) => {
            format!("[{}]", items.iter().map(flow_yaml).collect::<Result<Vec<_>>>()?.join(", "))
        }
        yaml::Value::Map(map) => {
            let entry = |(key, value)| Ok(format!("{}: {}", flow_yaml(key)?, flow_yaml(value)?));
            format!("{{{}}}", map.iter().map(entry).collect::<Result<Vec<_>>>()?.join(", "))
        }
        yaml::Value::String(text) if !simple(text) => json(node, false)?,
        yaml::Value::Binary(_) => format!("!!binary {}", super::filters::base64(node)?),
        _ => yaml::brief(node),
    })
}
