//! Decides how each hole of a YAML draft is filled, and checks the result with the parser.

use std::ops::Range;

use super::events::{self, Event, Kind, Style};
use super::flow::{entries, flow, reads_as_itself};
use crate::diagnostic::Diagnostic;
use crate::engines::jinja::quoting::draft::{Draft, Edit, HOLE, Hole, Slot, StandIn, Written, substitute};
use crate::engines::jinja::quoting::json;
use crate::engines::jinja::quoting::language::Language;
use crate::engines::jinja::quoting::text::{indent_rest, indentation, is_one_line};
use crate::source::limits;
use crate::yaml::{self, Node};

/// What follows a hole that stands for the entries of a map, to make a map of it.
const STAND_IN_VALUE: &str = ": .";

/// The stand-in for the lines of a `to_yaml`. Returns `None` if the value is not written as a block.
pub(crate) fn stand_in(slot: &Slot) -> Option<StandIn> {
    if slot.spelling.as_ref()?.starts_with(['{', '[']) {
        return None;
    }
    match slot.node.value {
        yaml::Value::Map(_) => Some(StandIn { before: "", after: STAND_IN_VALUE }),
        yaml::Value::List(_) => Some(StandIn { before: "- ", after: "" }),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    /// Each scalar keeps its style where that looks right.
    AsWritten,
    /// Each value is on one line, in double quotes if it is text.
    Quoted,
}

/// What the parser must find at one step of the result.
enum Expected {
    Same(Kind),
    Text(String),
    /// A number, a boolean, null or binary data.
    OtherScalar,
}

pub(super) struct Plan<'d> {
    draft: &'d Draft,
    manner: Manner,
    edits: Vec<Edit<'d>>,
    expected: Vec<Expected>,
    /// The spaces that have been added to the lines of values.
    indented: usize,
}

impl<'d> Plan<'d> {
    pub(super) fn new(draft: &'d Draft, events: &[Event], manner: Manner) -> Written<Self> {
        let mut plan = Self { draft, manner, edits: Vec::new(), expected: Vec::new(), indented: 0 };
        let (mut done, mut remaining) = (0, events.iter());
        while let Some(event) = remaining.next() {
            let Kind::Scalar(style, decoded) = &event.kind else {
                plan.expected.push(Expected::Same(event.kind.clone()));
                continue;
            };
            let holes = draft.holes_in(&event.bytes);
            plan.outside_scalars(events, &(done..event.bytes.start))?;
            let previous_end = done;
            done = done.max(event.bytes.end);
            let Some(first) = holes.first() else {
                plan.expected.push(Expected::Same(event.kind.clone()));
                continue;
            };
            let is_alone = event.bytes == first.bytes && *style == Style::Plain;
            if first.stand_in.is_some() {
                let is_map = first.slot.node.as_map().is_some();
                let value = if is_map { remaining.next().map(|value| value.bytes.end) } else { None };
                let end = first.bytes.end + if is_map { STAND_IN_VALUE.len() } else { 0 };
                if !is_alone || value.is_some_and(|value| value != end) {
                    let cause = "more text follows the lines of `to_yaml`";
                    return Err(draft.not_understood(Language::Yaml, first.bytes.start, cause));
                }
                plan.lines(first, end)?;
            } else if decoded.matches(HOLE).count() != holes.len() {
                return Err(draft.not_understood(
                    Language::Yaml,
                    first.bytes.start,
                    "a scalar is not understood",
                ));
            } else if is_alone {
                plan.alone(first);
            } else if matches!(style, Style::Literal | Style::Folded) {
                plan.block(event, previous_end, *style, decoded)?;
            } else {
                plan.part_of_scalar(event, *style, decoded)?;
            }
        }
        plan.outside_scalars(events, &(done..draft.text.len()))?;
        Ok(plan)
    }

    /// Fills the holes in comments and in the names of anchors.
    fn outside_scalars(&mut self, events: &[Event], bytes: &Range<usize>) -> Written<()> {
        for hole in self.draft.holes_in(bytes) {
            let is_comment = events::is_in_comment(events, &self.draft.text, hole.bytes.start);
            self.edits.push(hole.edit(if is_comment {
                hole.slot.in_comment()?
            } else {
                hole.slot.unquotable()?
            }));
        }
        Ok(())
    }

    /// Writes the entries of a `to_yaml`, each starting in the column of the first.
    fn lines(&mut self, hole: &'d Hole, end: usize) -> Written<()> {
        let slot = &hole.slot;
        let start = hole.bytes.start - hole.stand_in.map_or(0, |stand_in| stand_in.before.len());
        let text = match self.manner {
            Manner::AsWritten => yaml::write(&slot.node),
            Manner::Quoted => entries(&slot.node).join("\n"),
        };
        let column = self.draft.line_before(start).len();
        self.count_indentation(slot, &text, column)?;
        let text = indent_rest(text.strip_suffix('\n').unwrap_or(&text), column);
        self.edits.push(Edit { bytes: start..end, text, slot });
        self.expect_contents(&slot.node);
        Ok(())
    }

    /// Indentation can multiply a value's size, so it is bounded before it is written.
    fn count_indentation(&mut self, slot: &Slot, text: &str, width: usize) -> Written<()> {
        self.indented += text.matches('\n').count() * width;
        if self.indented > limits::OUTPUT_BYTES {
            return slot.locate(Err(Diagnostic::over_limit("its result", limits::OUTPUT_BYTES, "bytes")));
        }
        Ok(())
    }

    /// Writes a value that is a whole scalar of the draft.
    fn alone(&mut self, hole: &'d Hole) {
        let slot = &hole.slot;
        let text = match &slot.spelling {
            Some(spelling) if self.manner == Manner::AsWritten && stand_in(slot).is_none() => {
                spelling.to_string()
            }
            _ => flow(&slot.node),
        };
        self.edits.push(hole.edit(text));
        self.expect(&slot.node);
    }

    /// Writes a plain or quoted scalar that has values in it.
    fn part_of_scalar(&mut self, event: &Event, style: Style, decoded: &str) -> Written<()> {
        let (holes, pattern) = (self.draft.holes_in(&event.bytes), &self.draft.text[event.bytes.clone()]);
        let texts = holes.iter().map(|hole| hole.slot.text()).collect::<Written<Vec<_>>>()?;
        let whole = substitute(decoded, &texts);
        let is_one_line = texts.iter().all(|text| is_one_line(text));
        let escaped = |escape: fn(&str) -> String| texts.iter().map(|text| escape(text)).collect::<Vec<_>>();
        let text = match style {
            Style::Plain if is_number(&whole, holes) => whole.clone(),
            _ if self.manner == Manner::Quoted => json::string(&whole),
            Style::DoubleQuoted => substitute(pattern, &escaped(json::in_string)),
            Style::SingleQuoted if is_one_line => {
                substitute(pattern, &escaped(|text| text.replace('\'', "''")))
            }
            Style::Plain if is_one_line && can_be_plain(&whole, event.in_flow) => substitute(pattern, &texts),
            _ => json::string(&whole),
        };
        self.edits.push(Edit { bytes: event.bytes.clone(), text, slot: &holes[0].slot });
        self.expected.push(Expected::Text(whole));
        Ok(())
    }

    /// Writes a `|` or `>` scalar that has values in it. Its header comes after `previous_end`.
    fn block(&mut self, event: &Event, previous_end: usize, style: Style, decoded: &str) -> Written<()> {
        let draft = self.draft;
        let holes = draft.holes_in(&event.bytes);
        let header = header(&draft.text, previous_end..event.bytes.start);
        let margin = draft.line_before(event.bytes.start).len();
        let mut texts = Vec::new();
        for hole in holes {
            let text = hole.slot.text()?;
            if text.contains('\n') {
                self.count_indentation(&hole.slot, text, indentation(draft.line_before(hole.bytes.start)))?;
            }
            texts.push(text_in_block(draft, hole, margin)?);
        }
        let whole = chomped(substitute(decoded, &texts), decoded, &draft.text[header.clone()]);

        let starts_with_space = whole.trim_start_matches('\n').starts_with([' ', '\t'])
            && decoded.trim_start_matches('\n').starts_with(HOLE);
        let fits = |text: &String| {
            let folds = style == Style::Folded && text.trim_end_matches('\n').contains('\n');
            !folds && text.split('\n').all(is_one_line)
        };
        if self.manner == Manner::AsWritten && !starts_with_space && texts.iter().all(fits) {
            for (hole, text) in holes.iter().zip(&texts) {
                self.edits.push(hole.edit(match hole.slot.site.is_indented {
                    true => indent_rest(text, margin),
                    false => text.replace('\n', &format!("\n{:margin$}", "")),
                }));
            }
        } else {
            let end = event.bytes.start + draft.text[event.bytes.clone()].trim_end_matches([' ', '\n']).len();
            // The header goes, and with it any comment on its line.
            self.edits.truncate(self.edits.partition_point(|edit| edit.bytes.start < header.start));
            self.edits.push(Edit {
                bytes: header.start..end,
                text: json::string(&whole),
                slot: &holes[0].slot,
            });
        }
        self.expected.push(Expected::Text(whole));
        Ok(())
    }

    fn expect(&mut self, node: &Node) {
        match &node.value {
            yaml::Value::String(text) => self.expected.push(Expected::Text(text.to_string())),
            yaml::Value::List(_) | yaml::Value::Map(_) => {
                self.expected.push(Expected::Same(if node.as_map().is_some() {
                    Kind::Map
                } else {
                    Kind::List
                }));
                self.expect_contents(node);
                self.expected.push(Expected::Same(Kind::End));
            }
            _ => self.expected.push(Expected::OtherScalar),
        }
    }

    fn expect_contents(&mut self, node: &Node) {
        for part in node.items().iter().chain(node.entries().flat_map(|(key, value)| [key, value])) {
            self.expect(part);
        }
    }

    /// The edits, if the parser reads their result as it should.
    pub(super) fn verified(self) -> Written<Vec<Edit<'d>>> {
        let filled = self.draft.fill(&self.edits);
        let refuse = |at, cause: &str| filled.not_understood(Language::Yaml, &self.edits, at, cause);
        let found =
            events::parse(&filled.text).map_err(|error| refuse(events::offset_of(&error), &error.info()))?;
        let differs = |(event, expected): &(&Event, &Expected)| match (&event.kind, expected) {
            (kind, Expected::Same(same)) => kind != same,
            (Kind::Scalar(_, text), Expected::Text(expected)) => text != expected,
            (kind, _) => !matches!((kind, expected), (Kind::Scalar(..), Expected::OtherScalar)),
        };
        let first_difference =
            found.iter().zip(&self.expected).find(differs).map(|(event, _)| event.bytes.start);
        match first_difference.or((found.len() != self.expected.len()).then_some(filled.text.len())) {
            Some(at) => Err(refuse(at, "a value would change the structure")),
            None => Ok(self.edits),
        }
    }
}

/// Whether numbers and the template's own text make up a number, as in `-{{ n }}`, that loses no digit.
fn is_number(whole: &str, holes: &[Hole]) -> bool {
    let is_text = |hole: &Hole| hole.slot.node.as_str().is_some_and(|text| !text.is_empty());
    if holes.iter().any(is_text) {
        return false;
    }
    match yaml::resolve(whole) {
        yaml::Value::Number(number) => number.is_integer() || !whole.ends_with('0') || whole.ends_with(".0"),
        yaml::Value::Bool(_) => holes.iter().any(|hole| hole.slot.node.as_bool().is_some()),
        _ => false,
    }
}

fn can_be_plain(text: &str, in_flow: bool) -> bool {
    reads_as_itself(text) && !(in_flow && text.contains([',', '[', ']', '{', '}', '?']))
}

/// The `|` or `>` of a block scalar with its indicators, in the bytes between the scalar before it
/// and its first line of text.
fn header(text: &str, between: Range<usize>) -> Range<usize> {
    let before = text[between.clone()].trim_end();
    let mut start = between.start + before.rfind('\n').map_or(0, |at| at + 1);
    for word in text[start..between.start + before.len()].split([' ', '\t']) {
        if word.starts_with(['|', '>']) {
            return start..start + word.len();
        }
        start += word.len() + 1;
    }
    between.end..between.end
}

/// The text that a value adds to a block whose lines start at `margin`.
fn text_in_block(draft: &Draft, hole: &Hole, margin: usize) -> Written<String> {
    let text = hole.slot.text()?;
    if !text.contains('\n') {
        return Ok(text.to_owned());
    }
    if hole.slot.site.is_indented {
        // The `indent` filter has added the margin, or as much of it as the template's author thought.
        let rest = text.split('\n').skip(1).filter(|line| !line.is_empty());
        let added = rest.map(indentation).min().unwrap_or(0).min(margin);
        return Ok(text.replace(&format!("\n{:added$}", ""), "\n"));
    }
    if hole.slot.keeps_layout {
        return Ok(indent_rest(
            text,
            indentation(draft.line_before(hole.bytes.start)).saturating_sub(margin),
        ));
    }
    Ok(text.to_owned())
}

/// Ends a block's text as its header says: `+` keeps every line break, `-` none, and otherwise one.
fn chomped(mut whole: String, decoded: &str, header: &str) -> String {
    if !header.contains('+') {
        let ended_line = decoded.ends_with('\n') || whole.ends_with('\n');
        whole.truncate(whole.trim_end_matches('\n').len());
        if ended_line && !header.contains('-') && !whole.is_empty() {
            whole.push('\n');
        }
    }
    whole
}
