//! A YAML text as a flat list of [`Event`]s, each with its bytes and, for a scalar, its style.

use std::ops::Range;

use granit_parser::{ErrorKind, Event as Parsed, Options, Parser, ScalarStyle, ScanError, StructureStyle};

use crate::engines::jinja::quoting::draft::{HOLE, Setting};
use crate::source::limits;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
}

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Document,
    List,
    Map,
    End,
    Alias,
    Scalar(Style, String),
}

pub(super) struct Event {
    pub kind: Kind,
    /// Those of a block scalar start at its first line of text, after the header.
    pub bytes: Range<usize>,
    /// Whether it is inside `[]` or `{}`.
    pub in_flow: bool,
}

pub(super) fn parse(text: &str) -> Result<Vec<Event>, ScanError> {
    let mut options = Options::default();
    options.block_scalar_eof_without_line_feed = true;
    options.block_scalar_indent_at_least_one = true;
    // A value may be the name of an anchor, so a draft's aliases need not match.
    options.emit_unresolved_aliases = true;
    options.flow_nesting_limit = 2 * limits::DEPTH;
    options.block_nesting_limit = 2 * limits::DEPTH;
    let (mut events, mut open_are_flow) = (Vec::new(), Vec::new());
    for parsed in Parser::new_from_str_with_options(text, options) {
        let (event, span) = parsed?;
        let in_flow = open_are_flow.last() == Some(&true);
        let kind = match event {
            Parsed::DocumentStart { .. } => Kind::Document,
            Parsed::SequenceStart { style, .. } | Parsed::MappingStart { style, .. } => {
                open_are_flow.push(in_flow || matches!(style, StructureStyle::Flow));
                if matches!(event, Parsed::SequenceStart { .. }) { Kind::List } else { Kind::Map }
            }
            Parsed::SequenceEnd { .. } | Parsed::MappingEnd { .. } => {
                open_are_flow.pop();
                Kind::End
            }
            Parsed::Alias { .. } | Parsed::UnresolvedAlias { .. } => Kind::Alias,
            Parsed::Scalar { value, style, .. } => Kind::Scalar(Style::of(style), value.into_owned()),
            _ => continue,
        };
        events.push(Event { kind, bytes: span.byte_range().unwrap_or(0..0), in_flow });
    }
    Ok(events)
}

pub(super) fn offset_of(error: &ScanError) -> usize {
    error.marker().byte_offset().unwrap_or(0)
}

impl Style {
    fn of(style: ScalarStyle) -> Self {
        match style {
            ScalarStyle::SingleQuoted { .. } => Self::SingleQuoted,
            ScalarStyle::DoubleQuoted { .. } => Self::DoubleQuoted,
            ScalarStyle::Literal { .. } => Self::Literal,
            ScalarStyle::Folded { .. } => Self::Folded,
            _ => Self::Plain,
        }
    }
}

pub(crate) fn setting(text: &str) -> Setting {
    let probe = format!("{text}{HOLE}");
    let events = match parse(&probe) {
        Ok(events) => events,
        Err(error) => {
            return match error.kind() {
                ErrorKind::UnclosedQuotedScalar => Setting::Quotes,
                ErrorKind::UnclosedFlowCollection { .. }
                | ErrorKind::UnexpectedEofFlowSequence
                | ErrorKind::UnexpectedEofFlowMapping
                | ErrorKind::UnexpectedEofImplicitFlowMapping => Setting::Flow,
                _ => Setting::Code,
            };
        }
    };
    let holder = events.iter().rev().find_map(|event| match event.kind {
        Kind::Scalar(style, _) if event.bytes.contains(&text.len()) => Some(style),
        _ => None,
    });
    match holder {
        Some(Style::Literal | Style::Folded) => Setting::Block,
        None if is_in_comment(&events, &probe, text.len()) => Setting::Quotes,
        _ => Setting::Code,
    }
}

/// Whether a byte that is in no scalar is in a comment, and not in an anchor or a tag.
pub(super) fn is_in_comment(events: &[Event], text: &str, offset: usize) -> bool {
    let earlier = &events[..events.partition_point(|event| event.bytes.start < offset)];
    let last_scalar = earlier.iter().rfind(|event| matches!(event.kind, Kind::Scalar(..)));
    let between = &text[last_scalar.map_or(0, |event| event.bytes.end.min(offset))..offset];
    let line = between.rsplit('\n').next().unwrap_or_default();
    line.starts_with('#') || line.contains(" #") || line.contains("\t#")
}

/// Whether the text is a map or a list, other than one value in brackets.
pub(crate) fn is_code(text: &str) -> bool {
    let is_collection = |event: &Event| matches!(event.kind, Kind::List | Kind::Map);
    text.trim() != format!("[{HOLE}]") && parse(text).is_ok_and(|events| events.iter().any(is_collection))
}
