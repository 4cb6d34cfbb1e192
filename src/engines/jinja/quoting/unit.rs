//! Writes values into a systemd unit.
//!
//! systemd first joins continued lines and drops comments, and then reads each setting in its own
//! way: as words with quotes, or whole. [`Reader`] does the same, up to each hole.

use std::fmt::Write as _;

use super::draft::{Draft, Edit, HOLE, Hole, Setting, Written};
use super::text::{ends_in_escape, is_one_line, items, scalar_text, words};
use crate::diagnostic::Result;
use crate::yaml::Node;

/// One word, or one for each item of a list, for a setting in which `$` means itself.
pub(crate) fn quote(node: &Node) -> Result<String> {
    quote_words(node, false)
}

fn quote_words(node: &Node, expands: bool) -> Result<String> {
    words(node, |word| format!("\"{}\"", in_quotes(word, expands)))
}

fn in_quotes(text: &str, expands: bool) -> String {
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

/// What is known of the setting that is being read.
#[derive(Default)]
struct Reader {
    /// The text before `=`.
    name: String,
    has_value: bool,
    /// The first word of the value, which in a command is the program.
    first_word: String,
    is_past_first_word: bool,
    quote: Option<char>,
    escaped: bool,
    in_comment: bool,
    /// Whether this line of the file has more than white space so far.
    line_has_text: bool,
}

impl Reader {
    fn read(&mut self, text: &str) {
        for character in text.chars() {
            if !self.line_has_text && !character.is_whitespace() {
                self.line_has_text = true;
                self.in_comment = matches!(character, '#' | ';');
            }
            if character == '\n' {
                self.end_line();
            } else if !self.in_comment {
                self.step(character);
            }
        }
    }

    /// A comment may stand between the lines of a continued setting.
    fn end_line(&mut self) {
        if self.in_comment || self.escaped {
            (self.in_comment, self.escaped, self.line_has_text) = (false, false, false);
            self.step(' ');
        } else {
            *self = Self::default();
        }
    }

    fn step(&mut self, character: char) {
        if std::mem::take(&mut self.escaped) {
            return;
        }
        match character {
            '\\' => self.escaped = true,
            '=' if !self.has_value => self.has_value = true,
            _ if !self.has_value => self.name.push(character),
            '"' | '\'' if self.quote.is_none() => self.quote = Some(character),
            _ if self.quote == Some(character) => self.quote = None,
            ' ' | '\t' if self.quote.is_none() => self.is_past_first_word = !self.first_word.is_empty(),
            _ if !self.is_past_first_word => self.first_word.push(character),
            _ => {}
        }
    }

    fn has_words(&self) -> bool {
        let name = self.name.trim();
        self.has_value && (name.starts_with("Exec") || name == "Environment" || name.ends_with("Paths"))
    }

    /// Whether `$` starts a variable. It does in a command's arguments, unless the prefix `:` says not.
    fn expands(&self) -> bool {
        let has_prefix =
            self.first_word.chars().take_while(|sign| "-@:+!".contains(*sign)).any(|sign| sign == ':');
        self.name.trim().starts_with("Exec") && self.is_past_first_word && !has_prefix
    }
}

pub(super) fn setting(text: &str) -> Setting {
    let mut reader = Reader::default();
    reader.read(text);
    if reader.in_comment || reader.has_words() && reader.quote.is_some() {
        Setting::Quotes
    } else {
        Setting::Code
    }
}

pub(super) fn edits(draft: &Draft) -> Written<Vec<Edit<'_>>> {
    let (mut edits, mut reader, mut read) = (Vec::new(), Reader::default(), 0);
    for hole in &draft.holes {
        reader.read(&draft.text[read..hole.bytes.start]);
        let text = write(draft, hole, &reader)?;
        if !reader.line_has_text && text.trim_start().starts_with(['#', ';']) {
            let help = "systemd would take the line for a comment; put the value on the line before";
            return Err(hole.slot.unwritable("at the start of a line of a unit", help));
        }
        reader.read(&text);
        read = hole.bytes.end;
        edits.push(hole.edit(text));
    }
    Ok(edits)
}

fn write(draft: &Draft, hole: &Hole, reader: &Reader) -> Written<String> {
    let (slot, before) = (&hole.slot, &draft.text[..hole.bytes.start]);
    let is_unpaired = |sign: char| before.chars().rev().take_while(|found| *found == sign).count() % 2 == 1;
    if reader.in_comment {
        return slot.in_comment();
    }
    if ends_in_escape(before) {
        return Err(slot.follows_backslash());
    }
    if is_unpaired('%') || reader.expands() && is_unpaired('$') {
        return Err(
            slot.refuse("the value would be read as a part of the `%` or `$` before it", "double that sign")
        );
    }
    if !reader.has_value {
        return slot.unquotable();
    }
    if !reader.has_words() {
        return whole_setting(draft, hole);
    }
    match reader.quote {
        None => slot.locate(quote_words(&slot.node, reader.expands())),
        Some(_) if slot.text()?.contains('\0') => {
            Err(slot.unwritable("in a unit", "systemd cannot hold NUL"))
        }
        Some(_) => Ok(in_quotes(slot.text()?, reader.expands())),
    }
}

/// A value in a setting that has no quotes or escapes.
fn whole_setting(draft: &Draft, hole: &Hole) -> Written<String> {
    let slot = &hole.slot;
    if let Some(words) = &slot.spelling {
        return Ok(words.to_string());
    }
    let line = slot.locate(items(&slot.node).iter().map(scalar_text).collect::<Result<Vec<_>>>())?.join(" ");
    // Another value next to this one may be empty.
    let is_skipped = |character: char| matches!(character, ' ' | '\t' | HOLE);
    let is_first = draft.text[..hole.bytes.start].trim_end_matches(is_skipped).ends_with('=');
    let after = draft.text[hole.bytes.end..].trim_start_matches(is_skipped);
    let is_last = after.is_empty() || after.starts_with('\n');
    let loses_spaces = is_first && line.starts_with([' ', '\t']) || is_last && line.ends_with([' ', '\t']);
    if !is_one_line(&line) || line.ends_with('\\') || loses_spaces {
        let help = "it holds one line, which cannot end in `\\` or have white space at either end";
        return Err(slot.unwritable("in this setting of a unit", help));
    }
    Ok(line.replace('%', "%%"))
}
