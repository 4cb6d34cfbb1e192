//! Writes a value so that, where it stands, a reader of the language gets it back.

use std::fmt::Write as _;

use super::format::{Format, json, text, unwritable};
use super::ini;
use super::position::Position;
use crate::diagnostic::Result;
use crate::yaml::{self, Node};

pub(super) fn quote(node: &Node, format: Format, position: &Position) -> Result<String> {
    let refused = |place: &str, help: &str| {
        Err(unwritable(node, format!("the value has a character that cannot be written {place}")).help(help))
    };
    let whole = "let one `{{ … }}` write all of it, as in `{{ \"https://\" ~ host }}`";
    match (position, format) {
        (Position::Alone, Format::Text) => text(node).map(str::to_owned),
        (Position::Alone, Format::Shell) => words(node, |word| format!("'{}'", in_single_quotes(word))),
        (Position::Alone, Format::Json) => json(node, false),
        (Position::Alone, Format::Yaml) => flow_yaml(node),
        (Position::Alone, Format::Ini) => ini::value(node),
        (Position::Alone, Format::Unit) => words(node, |word| format!("\"{}\"", in_unit_quotes(word, false))),
        (&Position::Words { quoted: false, expands }, _) => {
            words(node, |word| format!("\"{}\"", in_unit_quotes(word, expands)))
        }
        (&Position::Words { quoted: true, expands }, _) => Ok(in_unit_quotes(argument(node)?, expands)),
        (Position::DoubleQuoted, Format::Shell) => Ok(escaped(argument(node)?, "\\$`\"")),
        (Position::SingleQuoted, Format::Shell) => Ok(in_single_quotes(argument(node)?)),
        (Position::DoubleQuoted, _) => {
            let quoted = format.quote(&Node::new(text(node)?, &node.origin))?;
            Ok(quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&quoted).to_owned())
        }
        (Position::SingleQuoted, _) => match text(node)? {
            text if is_one_line(text) => Ok(text.replace('\'', "''")),
            _ => refused("in single quotes", "remove the quotes; jobsmith quotes the value"),
        },
        (Position::Comment, _) => match text(node)? {
            text if is_one_line(text) && !text.ends_with('\\') => Ok(text.to_owned()),
            _ => refused("in a comment", "pass it through `to_json`"),
        },
        (Position::Bare, _) => match text(node)? {
            text if text.bytes().all(is_plain) => Ok(text.to_owned()),
            _ => refused("where nothing can be quoted", "letters, digits and `-_./:,+` can"),
        },
        (Position::HereDocument { delimiter, expands }, _) => match argument(node)? {
            text if text.split('\n').any(|line| line.trim_start_matches('\t') == delimiter) => {
                Err(unwritable(node, "a line of the value would end the here-document")
                    .help("use another delimiter"))
            }
            text => Ok(escaped(text, if *expands { "\\$`" } else { "" })),
        },
        (&Position::Joined { first, flow }, _) => match text(node)? {
            text if joins(text, first, flow) => Ok(text.to_owned()),
            _ => refused("in a part of an unquoted YAML value", whole),
        },
        (&Position::Block { indent }, _) => match text(node)? {
            text if text.split('\n').all(is_one_line) => Ok(text.replace('\n', &format!("\n{:indent$}", ""))),
            _ => refused("in a YAML block", "write `key: {{ value }}`"),
        },
        (Position::Line, _) => {
            let items = node.as_list().unwrap_or(std::slice::from_ref(node));
            match items.iter().map(text).collect::<Result<Vec<_>>>()?.join(" ") {
                line if is_one_line(&line) && !line.ends_with('\\') => Ok(line.replace('%', "%%")),
                _ => refused("in this setting of a unit", "it holds one line, which cannot end in `\\`"),
            }
        }
    }
}

fn argument(node: &Node) -> Result<&str> {
    match text(node)? {
        text if text.contains('\0') => Err(unwritable(node, "an argument cannot hold a NUL character")),
        text => Ok(text),
    }
}

/// One word, or one for each item of a list.
fn words(node: &Node, quote: impl Fn(&str) -> String) -> Result<String> {
    // `a=b` could be an assignment, and `-a=b` not.
    let is_bare = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| is_plain(byte) || byte == b'=' && word.starts_with('-'))
    };
    let word = |item| argument(item).map(|word| if is_bare(word) { word.to_owned() } else { quote(word) });
    let items = node.as_list().unwrap_or(std::slice::from_ref(node));
    Ok(items.iter().map(word).collect::<Result<Vec<_>>>()?.join(" "))
}

/// Whether a character means itself to a shell and to systemd.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_./:,+".contains(&byte)
}

/// Whether a text is free of line breaks, as any of the languages knows them, and of what YAML bans.
fn is_one_line(text: &str) -> bool {
    !text.contains(|part: char| part.is_control() && part != '\t' || super::format::is_unsafe_in_yaml(part))
}

fn joins(text: &str, first: bool, flow: bool) -> bool {
    let starts_badly = text.starts_with('#')
        || first
            && (text == "-"
                || text.starts_with("- ")
                || text.starts_with(|part| "?:,[]{}&*!|>'\"%@`".contains(part)));
    let ends_early = text.ends_with(':')
        || [": ", " #", "\t"].iter().any(|end| text.contains(end))
        || flow && text.contains([',', '[', ']', '{', '}', '?']);
    is_one_line(text) && text.trim() == text && !starts_badly && !ends_early
}

fn escaped(text: &str, special: &str) -> String {
    text.chars().flat_map(|part| special.contains(part).then_some('\\').into_iter().chain([part])).collect()
}

fn in_single_quotes(text: &str) -> String {
    text.replace('\'', r"'\''")
}

fn in_unit_quotes(text: &str, expands: bool) -> String {
    let mut quoted = String::new();
    for character in text.chars() {
        match character {
            '"' | '\'' | '\\' => quoted.extend(['\\', character]),
            '%' => quoted.push_str("%%"),
            '$' if expands => quoted.push_str("$$"),
            _ if character.is_ascii_control() => drop(write!(quoted, "\\x{:02x}", u32::from(character))),
            _ => quoted.push(character),
        }
    }
    quoted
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
