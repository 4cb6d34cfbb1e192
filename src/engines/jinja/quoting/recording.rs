//! The values that one run of a template has written.
//!
//! The engine's output is *marked text*: the template's own text, with a marker for each [`Item`].
//! Marked text that a macro or a `set` block captures becomes a [`Fragment`]. The template sees that
//! as an ordinary string with the values in it, and the [`Recording`] knows the string by its address.
//! Whatever else is made of the string is a new string, and so a value like any other.

use std::cell::Cell;
use std::sync::Arc;

use foldhash::HashMap;

use super::draft::{HOLE, Site};
use super::grammar::alone;
use super::language::Language;
use super::text::scalar_text;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::limits;
use crate::yaml::Node;

/// A marker is one character that Unicode reserves for internal use, then more of them as digits. No
/// filter that changes letters or splits at a separator can break one.
const DIGITS: std::ops::Range<char> = '\u{fde0}'..'\u{fdf0}';
const MARKER_DIGITS: usize = 6;

#[derive(Default)]
pub(crate) struct Recording {
    items: Vec<Item>,
    /// By the address of their text, which they keep alive.
    fragments: HashMap<usize, Arc<Fragment>>,
    /// The bytes that have been copied or parsed to make drafts. The engine's fuel does not cover that.
    work: Cell<usize>,
}

/// What a marker stands for.
#[derive(Clone)]
pub(crate) struct Item {
    pub content: Content,
    /// The `{{ … }}` that wrote it. One that a filter made belongs to whichever writes the filter's result.
    pub site: Option<Arc<Site>>,
    pub language: Language,
}

#[derive(Clone)]
pub(crate) enum Content {
    Value(Node),
    /// A value with the text that a filter such as `to_yaml` made of it.
    Spelled(Node, Arc<str>),
    /// A macro's lines that stand inside quotes or a block, and are text there.
    Lines(Node),
    Fragment(Arc<Fragment>),
}

pub(crate) struct Fragment {
    pub marked: String,
    /// The text with each value as it is.
    pub text: Arc<str>,
    /// The spaces that `indent` put before the first line.
    pub lead: usize,
}

pub(crate) enum Piece<'a> {
    Text(&'a str),
    Marker(usize),
}

/// The pieces of marked text, in order.
pub(crate) fn pieces(mut marked: &str) -> impl Iterator<Item = Result<Piece<'_>>> {
    std::iter::from_fn(move || {
        if marked.is_empty() {
            return None;
        }
        let Some(rest) = marked.strip_prefix(HOLE) else {
            let (text, rest) = marked.split_at(marked.find(HOLE).unwrap_or(marked.len()));
            marked = rest;
            return Some(Ok(Piece::Text(text)));
        };
        let mut digits = rest.chars();
        let number = (0..MARKER_DIGITS).try_fold(0, |number, _| {
            let digit = digits.next().filter(|digit| DIGITS.contains(digit))?;
            Some(number * 16 + (digit as usize - DIGITS.start as usize))
        });
        marked = digits.as_str();
        Some(number.map(Piece::Marker).ok_or_else(reserved))
    })
}

fn reserved() -> Diagnostic {
    Diagnostic::new(Rule::TemplateError, "text that is written as it is cannot hold U+FDD0")
}

impl Fragment {
    /// Whether it holds the text of a filter such as `to_yaml`, and no other value.
    pub(crate) fn is_spelled(&self, recording: &Recording) -> bool {
        let mut items = pieces(&self.marked).filter_map(|piece| match piece {
            Ok(Piece::Marker(number)) => recording.item(number).ok(),
            _ => None,
        });
        items.next().is_some_and(|item| matches!(item.content, Content::Spelled(..)))
            && items.next().is_none()
    }
}

impl Recording {
    /// Keeps an item, and returns its marker.
    pub(crate) fn mark(&mut self, item: Item) -> String {
        self.items.push(item);
        Self::marker(self.items.len() - 1)
    }

    pub(crate) fn marker(number: usize) -> String {
        let digit = |place: usize| char::from_u32(DIGITS.start as u32 + (number >> (4 * place) & 15) as u32);
        std::iter::once(HOLE).chain((0..MARKER_DIGITS).rev().filter_map(digit)).collect()
    }

    pub(crate) fn item(&self, number: usize) -> Result<&Item> {
        self.items.get(number).ok_or_else(reserved)
    }

    /// Counts work on drafts, which has the same limit as the template's own: a step is 64 bytes.
    pub(super) fn spend(&self, bytes: usize) -> Result<()> {
        self.work.set(self.work.get() + bytes);
        if self.work.get() > limits::JINJA_STEPS * 64 {
            return Err(Diagnostic::over_limit("quoting its values", limits::JINJA_STEPS, "steps"));
        }
        Ok(())
    }

    /// Marked text for a text that is to be written as it is.
    pub(crate) fn verbatim(text: &str) -> Result<String> {
        if text.contains(HOLE) { Err(reserved()) } else { Ok(text.to_owned()) }
    }

    /// A fragment of marked text. It is not yet known by its address.
    pub(crate) fn fragment(&self, marked: String) -> Result<Fragment> {
        let mut text = String::new();
        for piece in pieces(&marked) {
            let item = match piece? {
                Piece::Text(piece) => {
                    text.push_str(piece);
                    continue;
                }
                Piece::Marker(number) => self.item(number)?,
            };
            match &item.content {
                Content::Value(node) | Content::Lines(node) => match scalar_text(node) {
                    Ok(scalar) => text.push_str(scalar),
                    Err(_) => text.push_str(&alone(item.language, node)?),
                },
                Content::Spelled(_, spelling) => text.push_str(spelling),
                Content::Fragment(fragment) => text.push_str(&fragment.text),
            }
            if text.len() > limits::OUTPUT_BYTES {
                return Err(Diagnostic::over_limit("a value", limits::OUTPUT_BYTES, "bytes"));
            }
        }
        Ok(Fragment { marked, text: text.into(), lead: 0 })
    }

    /// Remembers a fragment, and returns the string by which it is known.
    pub(crate) fn remember(&mut self, fragment: Fragment) -> Arc<str> {
        let text = fragment.text.clone();
        self.fragments.insert(text.as_ptr() as usize, Arc::new(fragment));
        text
    }

    /// The fragment whose string this is.
    pub(crate) fn recall(&self, text: &str) -> Option<&Arc<Fragment>> {
        self.fragments.get(&(text.as_ptr() as usize)).filter(|fragment| fragment.text.len() == text.len())
    }
}
