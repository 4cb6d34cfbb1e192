//! Writes INI as git and Go's gcfg read it, which is how Kubernetes' cloud providers take settings.
//!
//! The grammar is a line at a time, so [`Position`] is all the state that a reader has.

use super::draft::{Draft, Edit, Setting, Written};
use super::language::Language;
use super::text::{items, scalar_text, unwritable};
use crate::diagnostic::Result;
use crate::yaml::Node;

/// A map of sections, each a map of settings. A list repeats its setting, and null leaves it out.
pub(crate) fn document(sections: &Node) -> Result<String> {
    if sections.as_map().is_none() {
        return Err(sections.mismatch("an INI file", "a map of sections"));
    }
    let mut written = Vec::new();
    for (name, settings) in sections.entries() {
        let mut lines = vec![header(name)?];
        if settings.as_map().is_none() && !settings.is_null() {
            return Err(settings.mismatch("an INI section", "a map"));
        }
        for (key, values) in settings.entries().filter(|(_, values)| !values.is_null()) {
            let key = identifier(scalar_text(key)?, key)?;
            for item in items(values) {
                lines.push(format!("{key} = {}", value(item)?));
            }
        }
        written.push(lines.join("\n"));
    }
    Ok(written.join("\n\n"))
}

/// `Global`, or with a subsection, `VirtualCenter "10.0.0.1"`.
fn header(node: &Node) -> Result<String> {
    let Some((section, rest)) = scalar_text(node)?.split_once(' ') else {
        return Ok(format!("[{}]", identifier(scalar_text(node)?, node)?));
    };
    let subsection = rest.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(rest);
    Ok(format!("[{} \"{}\"]", identifier(section, node)?, in_subsection(subsection, node)?))
}

fn identifier<'a>(name: &'a str, node: &Node) -> Result<&'a str> {
    if name.starts_with(char::is_alphabetic) && name.chars().all(|part| part.is_alphanumeric() || part == '-')
    {
        return Ok(name);
    }
    Err(unwritable(node, "an INI name is a letter, then letters, digits and `-`"))
}

/// The right-hand side of one setting.
pub(super) fn value(node: &Node) -> Result<String> {
    if node.is_collection() {
        return Err(unwritable(node, format!("INI cannot hold a nested value, and this is {}", node.kind()))
            .help("write a subsection as a section of its own: `Section \"name\"`"));
    }
    match node.as_str() {
        Some(text) => Ok(format!("\"{}\"", in_quotes(text, node)?)),
        None => scalar_text(node).map(str::to_owned),
    }
}

fn in_quotes(text: &str, node: &Node) -> Result<String> {
    if text.contains(['\0', '\r']) {
        return Err(unwritable(node, "INI cannot hold a NUL or a carriage return"));
    }
    Ok(text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\t', r"\t"))
}

fn in_subsection(text: &str, node: &Node) -> Result<String> {
    if text.contains(char::is_control) {
        return Err(unwritable(node, "the name of an INI section cannot hold a control character"));
    }
    in_quotes(text, node)
}

/// Where a reader of INI is.
#[derive(Clone, Copy, Default, PartialEq)]
struct Position {
    part: Part,
    quoted: bool,
    escaped: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    LineStart,
    Header,
    Name,
    Value,
    Comment,
}

impl Position {
    /// The position after `text`. The error is the offset of a line that ends inside quotes.
    fn after(mut self, text: &str) -> Result<Self, usize> {
        for (at, byte) in text.bytes().enumerate() {
            match (self.part, byte) {
                _ if self.escaped => self.escaped = false,
                (_, b'\n') if self.quoted => return Err(at),
                (_, b'\n') => self.part = Part::LineStart,
                (Part::Header | Part::Value, b'\\') => self.escaped = true,
                (Part::Header | Part::Value, b'"') => self.quoted = !self.quoted,
                _ if self.quoted => {}
                (_, b'#' | b';') => self.part = Part::Comment,
                (Part::LineStart, b'[') => self.part = Part::Header,
                (Part::Header, b']') => self.part = Part::LineStart,
                (Part::LineStart | Part::Name, b'=') => self.part = Part::Value,
                (Part::LineStart, _) if !byte.is_ascii_whitespace() => self.part = Part::Name,
                _ => {}
            }
        }
        Ok(self)
    }
}

pub(super) fn setting(text: &str) -> Setting {
    match Position::default().after(text) {
        Ok(position) if position.quoted || position.part == Part::Comment => Setting::Quotes,
        _ => Setting::Code,
    }
}

pub(super) fn edits(draft: &Draft) -> Written<Vec<Edit<'_>>> {
    let (mut edits, mut position, mut read) = (Vec::new(), Position::default(), 0);
    let unclosed = |at| draft.not_understood(Language::Ini, at, "a `\"` is not closed");
    for hole in &draft.holes {
        position = position.after(&draft.text[read..hole.bytes.start]).map_err(|at| unclosed(read + at))?;
        read = hole.bytes.end;
        let slot = &hole.slot;
        let ends_line = || draft.text[read..].lines().next().unwrap_or_default().trim().is_empty();
        edits.push(hole.edit(match (position.part, position.quoted) {
            _ if position.escaped => return Err(slot.follows_backslash()),
            (Part::Comment, _) => slot.in_comment()?,
            (Part::Header, true) => slot.locate(in_subsection(slot.text()?, &slot.node))?,
            (_, true) => slot.locate(in_quotes(slot.text()?, &slot.node))?,
            (Part::Value, false) => slot.locate(value(&slot.node))?,
            (Part::LineStart, false) if slot.spelling.is_some() && ends_line() => slot.text()?.to_owned(),
            _ => slot.unquotable()?,
        }));
    }
    let rest_of_line = draft.text[read..].split_inclusive('\n').next().unwrap_or_default();
    position.after(rest_of_line).map_err(|at| unclosed(read + at))?;
    Ok(edits)
}
