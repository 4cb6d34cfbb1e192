//! What is at an offset of a YAML file that may be half typed.
//!
//! The real parser gives nothing for a file with a mistake in it. This reads only the outline, by indentation and
//! brackets, so a mistake spoils no more than its own line. The answer is a [`Cursor`].

use std::ops::Range;

/// Put in the text at the offset, so that there is always a scalar there.
const MARK: char = '\u{1}';

/// A place in a document.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cursor {
    /// From the top to the map that has the key, or to the value.
    pub path: Vec<Step>,
    pub slot: Slot,
    /// The bytes of the scalar, less its quotes. It is empty where nothing is written yet.
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Key(String),
    Item(Item),
}

/// An item of a list.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Item {
    /// The offset of its dash or its first character.
    pub start: usize,
    /// Its keys that have a scalar, whether before the cursor or after it.
    pub fields: Vec<(String, String)>,
}

impl Item {
    pub(crate) fn field(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

/// What a scalar is to the collection around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot {
    Key,
    Value,
    /// A word on its own, which may yet get a colon.
    Either,
}

impl Cursor {
    /// Returns `None` in a comment, or between the parts of the syntax.
    pub(crate) fn at(text: &str, offset: usize) -> Option<Self> {
        let (before, after) = text.split_at_checked(offset)?;
        let text = format!("{before}{MARK}{after}");
        let mut outline = Outline { text: &text, mark: offset, ..Outline::default() };
        let mut start = text.len() - text.trim_start_matches('\u{feff}').len();
        for line in text[start..].split(['\n', '\r']) {
            outline.line(start..start + line.len());
            start += line.len() + 1;
        }
        let Found { frames, slot, bytes } = outline.found?;
        let step = |frame: Frame| match frame.kind {
            Kind::Key(key) => Some(Step::Key(key.replace(MARK, ""))),
            Kind::Item(number) => Some(Step::Item(outline.items[number].clone())),
            Kind::FlowMap | Kind::FlowList => None,
        };
        Some(Self {
            path: frames.into_iter().filter_map(step).collect(),
            slot,
            bytes: bytes.start..bytes.end - 1,
        })
    }
}

#[derive(Default)]
struct Outline<'a> {
    text: &'a str,
    mark: usize,
    frames: Vec<Frame<'a>>,
    items: Vec<Item>,
    /// The column that the lines of a block scalar are indented beyond.
    block: Option<usize>,
    found: Option<Found<'a>>,
}

struct Found<'a> {
    frames: Vec<Frame<'a>>,
    slot: Slot,
    bytes: Range<usize>,
}

#[derive(Clone, Copy)]
struct Frame<'a> {
    /// Inside brackets, that of the key or dash that they follow.
    column: usize,
    kind: Kind<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    Key(&'a str),
    /// By its position in `items`.
    Item(usize),
    FlowMap,
    FlowList,
}

impl<'a> Outline<'a> {
    fn line(&mut self, line: Range<usize>) {
        let mut at = self.after_spaces(line.start, line.end);
        let column = at - line.start;
        let rest = &self.text[at..line.end];
        if rest.is_empty() {
            return;
        } else if self.block.is_some_and(|parent| column > parent) {
            return self.scalar(at..line.end, Slot::Value);
        }
        self.block = None;
        if rest.starts_with('#') || rest.starts_with("---") {
            return;
        }
        if let Some(outermost) = self.frames.iter().position(is_flow) {
            if outermost == 0 || column > self.frames[outermost].column || rest.starts_with([']', '}']) {
                return self.flow(at, line.end);
            }
            // Its bracket has yet to be closed.
            self.frames.truncate(outermost);
        }
        while self.text[at..line.end]
            .strip_prefix('-')
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        {
            let column = at - line.start;
            // A key's list may be indented no further than the key.
            self.close(|frame| {
                frame.column > column || (frame.column == column && matches!(frame.kind, Kind::Item(_)))
            });
            self.open_item(at, column);
            at = self.after_spaces(at + 1, line.end);
        }
        let column = at - line.start;
        self.close(|frame| frame.column >= column);
        at = self.after_anchors(at, line.end);
        let (bytes, next) = self.token(at, line.end, false);
        if !self.text[at..].starts_with(['{', '[']) && self.text[next..line.end].starts_with(':') {
            self.scalar(bytes.clone(), Slot::Key);
            self.frames.push(Frame { column, kind: Kind::Key(&self.text[bytes]) });
            self.value(self.after_anchors(next + 1, line.end), line.end, Slot::Value);
        } else {
            self.value(at, line.end, Slot::Either);
        }
    }

    fn value(&mut self, at: usize, end: usize, slot: Slot) {
        match self.text[at..end].chars().next() {
            None | Some('#') => {}
            Some('{' | '[') => self.flow(at, end),
            Some('|' | '>') => self.block = Some(self.column()),
            Some(_) => self.scalar(self.token(at, end, false).0, slot),
        }
    }

    fn flow(&mut self, mut at: usize, end: usize) {
        let column = self.column();
        loop {
            at = self.after_anchors(at, end);
            let Some(first) = self.text[at..end].chars().next().filter(|first| *first != '#') else { return };
            let innermost = self.frames.iter().rposition(is_flow);
            if let ']' | '}' | ',' = first {
                let Some(innermost) = innermost else { return };
                self.frames.truncate(innermost + usize::from(first == ','));
                at += 1;
                continue;
            }
            let top = self.frames.last().map(|frame| frame.kind);
            if top == Some(Kind::FlowList) {
                self.open_item(at, column);
            }
            if let '{' | '[' = first {
                self.frames
                    .push(Frame { column, kind: if first == '{' { Kind::FlowMap } else { Kind::FlowList } });
                at += 1;
                continue;
            }
            let (bytes, next) = self.token(at, end, true);
            let is_key = self.text[next..end].starts_with(':');
            self.scalar(
                bytes.clone(),
                if is_key || top == Some(Kind::FlowMap) { Slot::Key } else { Slot::Value },
            );
            if is_key {
                self.frames.push(Frame { column, kind: Kind::Key(&self.text[bytes]) });
            }
            at = (next + usize::from(is_key)).max(at + first.len_utf8());
        }
    }

    /// The scalar that starts at `at`, less its quotes, and where the text goes on after it.
    fn token(&self, at: usize, end: usize, in_flow: bool) -> (Range<usize>, usize) {
        let rest = &self.text[at..end];
        if let Some(quote) = rest.chars().next().filter(|first| ['"', '\''].contains(first)) {
            let close = rest[1..].find(quote).map_or(end, |length| at + 1 + length);
            return (at + 1..close, self.after_spaces((close + 1).min(end), end));
        }
        let is_gap = |rest: &str| {
            rest.is_empty() || rest.starts_with(' ') || (in_flow && rest.starts_with([',', ']', '}']))
        };
        let ends = |(index, character): &(usize, char)| match character {
            ':' => is_gap(&rest[index + 1..]),
            '#' => rest[..*index].ends_with(' '),
            ',' | ']' | '}' => in_flow,
            _ => false,
        };
        let length = rest.char_indices().find(ends).map_or(rest.len(), |(index, _)| index);
        (at..at + rest[..length].trim_end().len(), at + length)
    }

    fn scalar(&mut self, bytes: Range<usize>, slot: Slot) {
        if bytes.contains(&self.mark) {
            self.found = Some(Found { frames: self.frames.clone(), slot, bytes: bytes.clone() });
        }
        let mut above =
            self.frames.iter().rev().filter(|frame| frame.kind != Kind::FlowMap).map(|frame| frame.kind);
        if let (Slot::Value, Some(Kind::Key(key)), Some(Kind::Item(number))) =
            (slot, above.next(), above.next())
        {
            self.items[number].fields.push((key.replace(MARK, ""), self.text[bytes].replace(MARK, "")));
        }
    }

    fn open_item(&mut self, start: usize, column: usize) {
        self.frames.push(Frame { column, kind: Kind::Item(self.items.len()) });
        self.items.push(Item { start, fields: Vec::new() });
    }

    fn close(&mut self, is_over: impl Fn(&Frame) -> bool) {
        while self.frames.pop_if(|frame| is_over(frame)).is_some() {}
    }

    fn column(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.column)
    }

    fn after_spaces(&self, at: usize, end: usize) -> usize {
        end - self.text[at..end].trim_start_matches([' ', '\t']).len()
    }

    /// Passes over spaces, anchors and tags.
    fn after_anchors(&self, at: usize, end: usize) -> usize {
        let mut at = self.after_spaces(at, end);
        while self.text[at..end].starts_with(['&', '!']) {
            at = self.after_spaces(self.text[at..end].find(' ').map_or(end, |length| at + length), end);
        }
        at
    }
}

fn is_flow(frame: &Frame) -> bool {
    matches!(frame.kind, Kind::FlowMap | Kind::FlowList)
}
