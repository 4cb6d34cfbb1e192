//! The parser's events, and its errors in a user's words. No other module knows the parser.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, mpsc};

use granit_parser::{ErrorKind, Event as Parsed, Options, Parser, ScalarStyle, ScanError, Span, StrInput};

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Origin, Source, limits, spawn_beside};

/// From this size on, parsing on one thread while building the tree on another repays its start.
const LARGE_BYTES: usize = 512 << 10;
const BATCH: usize = 2048;

pub(super) struct Event<'a> {
    pub kind: Kind<'a>,
    pub bytes: Range<usize>,
    pub anchor: Option<usize>,
}

pub(super) enum Kind<'a> {
    Scalar {
        text: Cow<'a, str>,
        plain: bool,
        tag: Option<Tag>,
    },
    List,
    Map,
    /// Of a list, a map or the text.
    End,
    Alias(usize),
    UnknownAlias,
    Failure(Box<Failure>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tag {
    Null,
    Bool,
    Int,
    Float,
    Binary,
    Timestamp,
    /// Any other of YAML's own.
    Standard,
    Custom,
}

pub(super) struct Failure(ScanError);

pub(super) type Events<'e, 'a> = &'e mut dyn Iterator<Item = Event<'a>>;

/// Gives `consume` the events of `text`. They stop at the first failure.
pub(super) fn with<'a, T>(text: &'a str, consume: impl FnOnce(Events<'_, 'a>) -> T) -> T {
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(4);
        let produce = move || {
            let mut events = events(text);
            loop {
                let mut batch = Vec::with_capacity(BATCH);
                batch.extend(events.by_ref().take(BATCH));
                if batch.is_empty() || sender.send(batch).is_err() {
                    return;
                }
            }
        };
        if text.len() >= LARGE_BYTES && spawn_beside(scope, produce).is_ok() {
            consume(&mut receiver.into_iter().flatten())
        } else {
            consume(&mut events(text))
        }
    })
}

fn events(text: &str) -> impl Iterator<Item = Event<'_>> {
    let mut options = Options::default();
    options.bom_inside_document_as_content = true;
    options.block_scalar_eof_without_line_feed = true;
    options.block_scalar_indent_at_least_one = true;
    options.emit_unresolved_aliases = true;
    options.flow_nesting_limit = limits::DEPTH + 1;
    options.block_nesting_limit = limits::DEPTH + 1;
    let parser: Parser<StrInput> = Parser::new_from_str_with_options(text, options);
    parser.filter_map(|parsed| match parsed {
        Ok((event, span)) => simplify(event, &span),
        Err(error) => {
            let bytes = Span::empty(*error.marker()).byte_range().unwrap_or(0..0);
            Some(Event { kind: Kind::Failure(Box::new(Failure(error))), bytes, anchor: None })
        }
    })
}

fn simplify<'a>(event: Parsed<'a>, span: &Span) -> Option<Event<'a>> {
    let (anchor, bytes) = (event.anchor_id(), span.byte_range().unwrap_or(0..0));
    let kind = match event {
        Parsed::Scalar { value, style, tag, .. } => {
            let plain = matches!(style, ScalarStyle::Plain { .. });
            let text = if plain && bytes.is_empty() { "".into() } else { value };
            Kind::Scalar { text, plain, tag: tag.map(|tag| Tag::of(&tag)) }
        }
        Parsed::SequenceStart { .. } => Kind::List,
        Parsed::MappingStart { .. } => Kind::Map,
        Parsed::SequenceEnd { .. } | Parsed::MappingEnd { .. } | Parsed::StreamEnd { .. } => Kind::End,
        Parsed::Alias { anchor_id, .. } => Kind::Alias(anchor_id),
        Parsed::UnresolvedAlias { .. } => Kind::UnknownAlias,
        _ => return None,
    };
    Some(Event { kind, bytes, anchor })
}

impl Tag {
    fn of(tag: &granit_parser::Tag) -> Self {
        match tag.suffix_in_namespace("tag:yaml.org,2002:").as_deref() {
            Some("null") => Tag::Null,
            Some("bool") => Tag::Bool,
            Some("int") => Tag::Int,
            Some("float") => Tag::Float,
            Some("binary") => Tag::Binary,
            Some("timestamp") => Tag::Timestamp,
            Some(_) => Tag::Standard,
            None => Tag::Custom,
        }
    }
}

/// Whether the text opens with a string. The bosh CLI never looks at what follows one.
pub(crate) fn opens_with_string(text: &str) -> bool {
    match events(text).next().map(|event| event.kind) {
        Some(Kind::Scalar { text, plain, tag: None }) => {
            !plain || matches!(super::resolve(&text), super::Value::String(_))
        }
        Some(Kind::Scalar { tag, .. }) => {
            matches!(tag, Some(Tag::Standard | Tag::Custom | Tag::Timestamp | Tag::Binary))
        }
        Some(Kind::Failure(failure)) => match failure.0.kind() {
            ErrorKind::InvalidTrailingSingleQuotedScalar | ErrorKind::InvalidTrailingDoubleQuotedScalar => {
                text.starts_with(['"', '\''])
            }
            _ => false,
        },
        _ => false,
    }
}

impl Failure {
    /// `root` is the last document, if the failure comes after its end.
    pub(crate) fn explain(&self, origin: &Origin, root: Option<&Origin>) -> Diagnostic {
        let error = match (self.0.kind(), root) {
            (ErrorKind::RecursionLimitExceeded, _) => {
                Diagnostic::over_limit("the nesting", limits::DEPTH, "levels")
            }
            (ErrorKind::ExpectedDocumentStart | ErrorKind::InvalidDocumentEnd, Some(root)) => {
                Diagnostic::new(
                    Rule::Yaml,
                    "this text is after the end of the document, and bosh would ignore it",
                )
                .note_at("the document starts here", root)
                .help("check the indentation of the first line, and for a stray bracket or `...`")
            }
            (ErrorKind::UnexpectedCharacter { .. }, _) => {
                Diagnostic::new(Rule::Yaml, "invalid YAML: a value cannot start with this character")
                    .help("quote it")
            }
            _ => Diagnostic::new(Rule::Yaml, format!("invalid YAML: {}", self.0.info())),
        };
        match self.remedy(origin) {
            Some(remedy) => error.help(remedy),
            None => error,
        }
        .at(origin)
    }

    fn remedy(&self, origin: &Origin) -> Option<&'static str> {
        let source = origin.source()?;
        let bytes = source.line_bytes(origin.line());
        let line = &source.text[bytes.clone()];
        // A line that reads as plain text runs on, so its mistake shows on the next.
        let above = source.text[..bytes.start].trim_end().lines().next_back().unwrap_or("");
        let either = |test: fn(&str) -> bool| test(line) || test(above);
        Some(match self.0.kind() {
            ErrorKind::TabInPlainScalar | ErrorKind::TabInIndentation => "indent with spaces, not tabs",
            _ if line.trim_start_matches(' ').starts_with('\t') => "indent with spaces, not tabs",
            _ if either(|line| line.contains('\u{a0}')) => {
                "this line or the one above has a no-break space (U+00A0); use ordinary spaces"
            }
            _ if line.starts_with("```") => "remove the Markdown fence",
            _ if either(|line| line.trim_start().starts_with("//")) => "a comment starts with `#`, not `//`",
            _ if ["<<<<<<< ", "=======", ">>>>>>> "].iter().any(|marker| line.starts_with(marker)) => {
                "this is the marker of a merge conflict"
            }
            ErrorKind::CommentNotSeparated => "put a space before the `#`",
            ErrorKind::PlainScalarStartsWithDashFlowIndicator => "quote the `-`",
            ErrorKind::UnknownQuotedScalarEscape => {
                "inside double quotes a backslash is written `\\\\`, and `'` needs none"
            }
            ErrorKind::MappingValueNotAllowed => "quote a value that holds `: `, or check the indentation",
            _ => return None,
        })
    }
}

/// The parser lets these through, and the bosh CLI does not.
pub(super) fn refuse_control_characters(source: &Arc<Source>) -> Result<()> {
    let is_control =
        |byte: u8| (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r') | (byte == 0x7f);
    // Without an early exit the scan is vectorised.
    if !source.text.bytes().fold(false, |found, byte| found | is_control(byte)) {
        return Ok(());
    }
    let at = source.text.bytes().position(is_control).unwrap_or(0);
    let message = format!("YAML cannot hold the control character U+{:04X}", source.text.as_bytes()[at]);
    Err(Diagnostic::new(Rule::Yaml, message)
        .at(&source.at(at..at + 1))
        .help("remove it, and save the file as UTF-8"))
}
