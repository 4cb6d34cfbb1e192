//! Prints a tree byte for byte as the bosh CLI does.
//!
//! The libyaml ports differ from Go's emitter on emoji and `|+` blocks. The departures here are
//! where bosh's output would not read back: a `<<` key is quoted, and U+2028 and U+2029 are escaped.

use std::fmt::Write as _;

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::scalar::looks_typed;
use super::{Node, Value};

const WIDTH: usize = 80;
const BINARY_WIDTH: usize = 70;
const LONGEST_SIMPLE_KEY: usize = 128;

/// The tree as a YAML document, in the order its maps have. See [`Node::sort_keys`].
pub(crate) fn write(node: &Node) -> String {
    write_within(node, usize::MAX).unwrap_or_default()
}

/// As [`write`], but returns `None` if the text is over `most` bytes. Indentation can multiply a tree's size.
pub(crate) fn write_within(node: &Node, most: usize) -> Option<String> {
    let mut writer = Writer { out: String::new(), column: 0, most };
    writer.node(node, 0);
    writer.new_line(0);
    (!writer.is_full()).then_some(writer.out)
}

/// A value on one line, for a message or a table.
pub(crate) fn brief(node: &Node) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match &node.value {
        Value::List(items) => format!("[{}]", join(items.iter().map(brief).collect())),
        Value::Map(map) => {
            format!(
                "{{{}}}",
                join(map.iter().map(|(key, value)| format!("{}: {}", brief(key), brief(value))).collect())
            )
        }
        Value::String(text) if !is_plain(text) => format!("{text:?}"),
        Value::Binary(bytes) => format!("({} bytes)", bytes.len()),
        _ => node.key_text().into_owned(),
    }
}

pub(super) fn is_plain(text: &str) -> bool {
    style(text) == Style::Plain
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

fn style(text: &str) -> Style {
    let ordinary = text.bytes().fold(true, |all, byte| all & byte.is_ascii_graphic());
    if !ordinary {
        let printable = text.bytes().fold(true, |all, byte| all & matches!(byte, b'\n' | b' '..=b'~'));
        if !(printable || text.chars().all(is_printable)) || text.contains(" \n") {
            return Style::Double;
        }
        if text.contains('\n') {
            return if text.ends_with(' ') { Style::Double } else { Style::Literal };
        }
    }
    if looks_typed(text) {
        return Style::Double;
    }
    let opens_syntax = match text.as_bytes() {
        [b'-' | b'?' | b':']
        | [b'-' | b'?' | b':', b' ', ..]
        | [b'-', b'-', b'-', ..]
        | [b'.', b'.', b'.', ..] => true,
        [first, ..] => b" #,[]{}&*!|>'\"%@`".contains(first),
        [] => false,
    };
    let holds_syntax = !ordinary && (text.contains(": ") || text.contains(" #"));
    if opens_syntax || holds_syntax || text.ends_with([' ', ':']) { Style::Single } else { Style::Plain }
}

fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}')
        && !matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

struct Writer {
    out: String,
    /// Characters on the current line.
    column: usize,
    most: usize,
}

impl Writer {
    /// Writes a node at the cursor. A collection's further lines are indented by `indent`.
    fn node(&mut self, node: &Node, indent: usize) {
        match &node.value {
            _ if self.is_full() => {}
            Value::List(items) if !items.is_empty() => {
                for (position, item) in items.iter().enumerate() {
                    if position > 0 {
                        self.new_line(indent);
                    }
                    self.push("- ");
                    self.node(item, indent + 2);
                }
            }
            Value::Map(map) if !map.is_empty() => {
                for (position, (key, value)) in map.iter().enumerate() {
                    if position > 0 {
                        self.new_line(indent);
                    }
                    self.entry(key, value, indent);
                }
            }
            _ => self.scalar(node, indent.max(2), true),
        }
    }

    fn entry(&mut self, key: &Node, value: &Node, indent: usize) {
        let text = key.key_text();
        let one_line = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
        let is_block =
            matches!(&key.value, Value::Binary(bytes) if bytes.len().div_ceil(3) * 4 >= BINARY_WIDTH);
        if text.len() > LONGEST_SIMPLE_KEY || is_block || (!one_line && text.contains(is_break)) {
            self.push("? ");
            self.node(key, indent + 2);
            self.new_line(indent);
            self.push(": ");
            return self.node(value, indent + 2);
        }
        self.scalar(key, indent + 2, false);
        self.push(":");
        let inner = if value.items().is_empty() { indent + 2 } else { indent };
        if inner == indent || value.as_map().is_some_and(|map| !map.is_empty()) {
            self.new_line(inner);
        } else {
            self.push(" ");
        }
        self.node(value, inner);
    }

    fn scalar(&mut self, node: &Node, indent: usize, fold: bool) {
        match &node.value {
            Value::List(_) => self.push("[]"),
            Value::Map(_) => self.push("{}"),
            Value::Binary(bytes) => self.binary(bytes, indent),
            // Unquoted, this key would be read back as a merge.
            Value::String(text) if !fold && &**text == "<<" => self.push("\"<<\""),
            Value::String(text) => match style(text) {
                Style::Plain => self.words(text, indent, fold),
                Style::Single => {
                    self.push("'");
                    self.words(&text.replace('\'', "''"), indent, fold);
                    self.push("'");
                }
                Style::Double => self.double_quoted(text, indent, fold),
                Style::Literal => self.literal(text, indent),
            },
            _ => self.push(&node.key_text()),
        }
    }

    /// Past the width, the next lone space becomes a line break.
    fn words(&mut self, text: &str, indent: usize, fold: bool) {
        if text.is_ascii() && (!fold || self.column + text.len() <= WIDTH || !text.contains(' ')) {
            return self.push(text);
        }
        let mut previous = ' ';
        for (at, character) in text.char_indices() {
            let lone = character == ' '
                && previous != ' '
                && text.as_bytes().get(at + 1).is_some_and(|next| *next != b' ');
            if fold && lone && self.column > WIDTH {
                self.new_line(indent);
            } else {
                self.push_char(character);
            }
            previous = character;
        }
    }

    fn double_quoted(&mut self, text: &str, indent: usize, fold: bool) {
        // Go looks for a byte order mark at the start of the string, not at each character.
        let escape_all = text.starts_with('\u{feff}');
        self.push("\"");
        let mut previous = ' ';
        for (at, character) in text.char_indices() {
            if self.is_full() {
                return;
            } else if escape_all
                || !is_printable(character)
                || is_break(character)
                || matches!(character, '"' | '\\')
            {
                self.escape(character);
            } else if character == ' '
                && fold
                && previous != ' '
                && self.column > WIDTH
                && at + 1 < text.len()
            {
                self.new_line(indent);
                if text[at + 1..].starts_with(' ') {
                    self.push("\\");
                }
            } else {
                self.push_char(character);
            }
            previous = character;
        }
        self.push("\"");
    }

    fn escape(&mut self, character: char) {
        const ESCAPED: &str = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{a0}\u{2028}\u{2029}";
        const LETTERS: &str = "0abtnvfre\"\\N_LP";
        let start = self.out.len();
        let letter = ESCAPED.chars().zip(LETTERS.chars()).find(|(escaped, _)| *escaped == character);
        let _ = match (letter, u32::from(character)) {
            (Some((_, letter)), _) => write!(self.out, "\\{letter}"),
            (_, code @ ..=0xff) => write!(self.out, "\\x{code:02X}"),
            (_, code @ ..=0xffff) => write!(self.out, "\\u{code:04X}"),
            (_, code) => write!(self.out, "\\U{code:08X}"),
        };
        self.column += self.out.len() - start;
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.push(if text.starts_with([' ', '\n']) { "|2" } else { "|" });
        self.push(match text.strip_suffix('\n') {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with('\n') => "+",
            Some(_) => "",
        });
        for line in text.split_terminator('\n') {
            self.out.push('\n');
            self.column = 0;
            if !line.is_empty() {
                self.new_line(indent);
                self.push(line);
            }
        }
        self.out.push('\n');
        self.column = 0;
    }

    fn binary(&mut self, bytes: &[u8], indent: usize) {
        self.push("!!binary ");
        let encoded = BASE64_STANDARD.encode(bytes);
        if encoded.len() < BINARY_WIDTH {
            return self.push(&encoded);
        }
        let lines: String = encoded
            .as_bytes()
            .chunks(BINARY_WIDTH)
            .map(|line| String::from_utf8_lossy(line) + "\n")
            .collect();
        self.literal(&lines, indent);
    }

    fn is_full(&self) -> bool {
        self.out.len() > self.most
    }

    fn new_line(&mut self, indent: usize) {
        const SPACES: &str = "                                ";
        if self.is_full() {
            return;
        }
        if self.column > 0 {
            self.out.push('\n');
        }
        for _ in 0..indent / SPACES.len() {
            self.out.push_str(SPACES);
        }
        self.out.push_str(&SPACES[..indent % SPACES.len()]);
        self.column = indent;
    }

    /// For ASCII, or where the column no longer matters.
    fn push(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.len();
    }

    fn push_char(&mut self, character: char) {
        self.out.push(character);
        self.column += 1;
    }
}
