//! The text that a template wrote, with a hole wherever it wrote a value.
//!
//! A [`Draft`] is what each language parses. It answers with an [`Edit`] for each hole, or with a
//! [`Refusal`].

use std::ops::Range;
use std::sync::Arc;

use super::language::Language;
use super::text::{is_one_line, is_plain, scalar_text};
use crate::diagnostic::{Diagnostic, Rule};
use crate::source::Origin;
use crate::yaml::Node;

/// Stands for a value. Unicode reserves this character for a program's internal use, and no parser
/// gives it a meaning.
pub(crate) const HOLE: char = '\u{fdd0}';

/// A `{{ … }}` of a template.
#[derive(Debug)]
pub(crate) struct Site {
    pub origin: Origin,
    /// Whether it uses the `indent` filter, and so lays out its own lines.
    pub is_indented: bool,
    /// Whether it ends with the `safe` filter.
    pub is_safe: bool,
}

/// A value that a template wrote.
#[derive(Clone)]
pub(crate) struct Slot {
    pub node: Node,
    /// The text that a filter such as `to_yaml` made of the value.
    pub spelling: Option<Arc<str>>,
    /// Whether further lines are to start below the first, as those of a macro's text are.
    pub keeps_layout: bool,
    pub site: Arc<Site>,
}

/// A slot with the bytes of its [`HOLE`].
pub(crate) struct Hole {
    pub bytes: Range<usize>,
    pub slot: Slot,
    /// What is around it, if it is for the lines of a whole document.
    pub stand_in: Option<StandIn>,
}

/// What makes a hole for the lines of a document into one such line, so that the draft can be parsed.
#[derive(Clone, Copy, Default)]
pub(crate) struct StandIn {
    pub before: &'static str,
    pub after: &'static str,
}

#[derive(Default)]
pub(crate) struct Draft {
    pub text: String,
    pub holes: Vec<Hole>,
}

/// What replaces some bytes of a draft that hold at least one hole.
pub(crate) struct Edit<'d> {
    pub bytes: Range<usize>,
    pub text: String,
    pub slot: &'d Slot,
}

/// A draft with its edits made.
pub(crate) struct Filled {
    pub text: String,
    /// Where the text of each edit is.
    pub inserted: Vec<Range<usize>>,
}

/// Why a value cannot be written, and the `{{ … }}` that tried.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub why: Diagnostic,
    pub at: Origin,
}

pub(crate) type Written<T> = Result<T, Refusal>;

/// What surrounds the end of a text, as far as it bears on writing more of the language there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Setting {
    /// What comes next is read as the language.
    Code,
    /// The same, inside YAML's `[]` or `{}`.
    Flow,
    /// Quotes, a comment or a here-document.
    Quotes,
    /// A YAML block scalar.
    Block,
}

impl Slot {
    /// The value as a part of a longer text.
    pub(crate) fn text(&self) -> Written<&str> {
        match &self.spelling {
            Some(spelling) => Ok(spelling),
            None => self.locate(scalar_text(&self.node)),
        }
    }

    /// The value's text, which must stay on the line of a comment.
    pub(crate) fn in_comment(&self) -> Written<String> {
        match self.text()? {
            text if is_one_line(text) && !text.ends_with('\\') => Ok(text.to_owned()),
            _ => Err(self.unwritable("in a comment", "pass it through `to_json`")),
        }
    }

    /// The value's text, where the language has no way to escape it.
    pub(crate) fn unquotable(&self) -> Written<String> {
        match self.text()? {
            text if text.bytes().all(is_plain) => Ok(text.to_owned()),
            _ => Err(self.unwritable("where nothing can be quoted", "letters, digits and `-_./:,+` can")),
        }
    }

    /// Puts a problem with the value at the `{{ … }}` that wrote it.
    pub(crate) fn locate<T>(&self, result: Result<T, Diagnostic>) -> Written<T> {
        result.map_err(|why| Refusal { why, at: self.site.origin.clone() })
    }

    pub(crate) fn refuse(&self, why: impl Into<String>, help: &str) -> Refusal {
        let why = Diagnostic::new(Rule::TemplateError, why).at(&self.node.origin).help(help);
        Refusal { why, at: self.site.origin.clone() }
    }

    pub(crate) fn unwritable(&self, place: &str, help: &str) -> Refusal {
        self.refuse(format!("the value has a character that cannot be written {place}"), help)
    }

    pub(crate) fn follows_backslash(&self) -> Refusal {
        self.refuse("the value follows a backslash, which would change it", "write two backslashes for one")
    }
}

impl Hole {
    pub(crate) fn edit(&self, text: String) -> Edit<'_> {
        Edit { bytes: self.bytes.clone(), text, slot: &self.slot }
    }
}

impl Draft {
    pub(crate) fn push_hole(&mut self, slot: Slot, stand_in: Option<StandIn>) {
        let StandIn { before, after } = stand_in.unwrap_or_default();
        self.text.push_str(before);
        let start = self.text.len();
        self.text.push(HOLE);
        self.holes.push(Hole { bytes: start..self.text.len(), slot, stand_in });
        self.text.push_str(after);
    }

    pub(crate) fn holes_in(&self, bytes: &Range<usize>) -> &[Hole] {
        let first = self.holes.partition_point(|hole| hole.bytes.start < bytes.start);
        &self.holes[first..self.holes.partition_point(|hole| hole.bytes.start < bytes.end).max(first)]
    }

    /// The line that holds `offset`, up to there.
    pub(crate) fn line_before(&self, offset: usize) -> &str {
        self.text[..offset].rsplit('\n').next().unwrap_or_default()
    }

    /// Makes the edits, which are in order.
    pub(crate) fn fill(&self, edits: &[Edit]) -> Filled {
        let (mut filled, mut copied) = (Filled { text: String::new(), inserted: Vec::new() }, 0);
        for edit in edits {
            filled.text.push_str(&self.text[copied..edit.bytes.start]);
            let start = filled.text.len();
            filled.text.push_str(&edit.text);
            filled.inserted.push(start..filled.text.len());
            copied = edit.bytes.end;
        }
        filled.text.push_str(&self.text[copied..]);
        filled
    }

    /// Refuses a draft that its language's parser stopped at, near `offset`.
    pub(crate) fn not_understood(&self, language: Language, offset: usize, cause: &str) -> Refusal {
        let places: Vec<_> = self.holes.iter().map(|hole| (hole.bytes.start, &hole.slot)).collect();
        not_understood(language, &self.text, &places, offset, cause)
    }
}

impl Filled {
    /// As [`Draft::not_understood`], for the text with its values in it.
    pub(crate) fn not_understood(
        &self,
        language: Language,
        edits: &[Edit],
        offset: usize,
        cause: &str,
    ) -> Refusal {
        let places: Vec<_> =
            self.inserted.iter().zip(edits).map(|(bytes, edit)| (bytes.start, edit.slot)).collect();
        not_understood(language, &self.text, &places, offset, cause)
    }
}

/// The refusal points at the last value on or before the line of `offset`, else at the first.
fn not_understood(
    language: Language,
    text: &str,
    places: &[(usize, &Slot)],
    offset: usize,
    cause: &str,
) -> Refusal {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let line = 1 + memchr::memchr_iter(b'\n', before).count();
    let line_end = before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len());
    let nearest = places.iter().rfind(|(at, _)| *at <= line_end).or(places.first());
    let why =
        Diagnostic::new(Rule::TemplateError, format!("what it writes cannot be read as {}", language.name()))
            .note(format!("on line {line} of the result, {cause}"))
            .help(
                "correct the text around this value, or end the value with `| safe` if it is meant as code",
            );
    Refusal { why, at: nearest.map(|(_, slot)| slot.site.origin.clone()).unwrap_or_default() }
}

/// Puts a text in each hole of `pattern`.
pub(crate) fn substitute(pattern: &str, texts: &[impl AsRef<str>]) -> String {
    let mut texts = texts.iter();
    let mut result = String::new();
    for piece in pattern.split(HOLE) {
        result.push_str(piece);
        result.push_str(texts.next().map_or("", AsRef::as_ref));
    }
    result
}
