//! Builds the tree from the parser's events. This is the only module that knows the parser.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use camino::Utf8Path;
use foldhash::HashMap;
use granit_parser::{Event, Options, Parser, ScalarStyle, ScanError, Span, StrInput, Tag};

use super::{Map, Node, Value, ruby, scalar};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Origin, Role, Source};
use crate::{files, limits};

/// Reads a file of one document.
pub fn load(path: &Utf8Path, role: Role) -> Result<Node> {
    parse(&files::read(path, role)?)
}

/// Parses one document. Empty text is null, and a second document that is not empty is an error.
pub fn parse(source: &Arc<Source>) -> Result<Node> {
    let mut documents = parse_all(source)?.into_iter();
    let first = documents.next().unwrap_or_else(|| Node::new(Value::Null, &source.at(0..0)));
    match documents.find(|document| !document.is_null()) {
        Some(second) if source.role != Role::Spec => {
            Err(Diagnostic::error("yaml", "a second YAML document starts here, and bosh would ignore it")
                .at(&second.origin)
                .note_at("the first document", &first.origin)
                .help("remove the `---` between them, or put each in a file of its own"))
        }
        _ => Ok(first),
    }
}

/// Parses every document of a stream.
pub fn parse_all(source: &Arc<Source>) -> Result<Vec<Node>> {
    refuse_control_characters(source)?;
    let mut options = Options::default();
    options.set_emit_comments(false);
    options.bom_inside_document_as_content = true;
    options.block_scalar_eof_without_line_feed = true;
    options.block_scalar_indent_at_least_one = true;
    options.emit_unresolved_aliases = true;
    options.flow_nesting_limit = limits::DEPTH + 1;
    options.block_nesting_limit = limits::DEPTH + 1;
    let parser = Parser::new_from_str_with_options(&source.text, options);
    let mut reader =
        Reader { source, parser, anchors: HashMap::default(), size: Size::default(), aliased: 0 };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => return Ok(documents),
            (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
            (event, origin) => documents.push(reader.node(event, origin, 0)?),
        }
    }
}

fn refuse_control_characters(source: &Arc<Source>) -> Result<()> {
    let is_control =
        |byte: u8| (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r') | (byte == 0x7f);
    // Without an early exit the scan is vectorised.
    if !source.text.bytes().fold(false, |found, byte| found | is_control(byte)) {
        return Ok(());
    }
    let at = source.text.bytes().position(is_control).unwrap_or(0);
    let message = format!("YAML cannot hold the control character U+{:04X}", source.text.as_bytes()[at]);
    Err(Diagnostic::error("yaml", message)
        .at(&source.at(at..at + 1))
        .help("remove it, and save the file as UTF-8"))
}

/// A scalar's text, and whether it is unquoted.
fn scalar_text<'e>(event: &'e Event) -> (&'e str, bool) {
    event.scalar().map_or(("", true), |(text, style)| (text, matches!(style, ScalarStyle::Plain { .. })))
}

/// How large a tree is with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, (Node, Size)>,
    size: Size,
    aliased: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Origin)> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.origin(&span))),
            Some(Err(error)) => Err(self.syntax_error(&error)),
            None => {
                Err(Diagnostic::error("yaml", "the YAML ends early").at(&self.source.at_line(usize::MAX)))
            }
        }
    }

    fn origin(&self, span: &Span) -> Origin {
        self.source.at(span.byte_range().unwrap_or(0..0))
    }

    fn syntax_error(&self, error: &ScanError) -> Diagnostic {
        let origin = self.origin(&Span::empty(*error.marker()));
        // The parser's words can quote the character that it stopped at, but no more than that.
        let diagnostic = Diagnostic::error("yaml", format!("invalid YAML: {}", error.info())).at(&origin);
        let line = &self.source.text[self.source.line_bytes(origin.line())];
        if line.trim_start_matches(' ').starts_with('\t') {
            diagnostic.help("indent with spaces, not tabs")
        } else if line.starts_with('\u{a0}') || line.contains(" \u{a0}") {
            diagnostic.help("this line has a no-break space (U+00A0); use ordinary spaces")
        } else {
            diagnostic
        }
    }

    fn node(&mut self, event: Event<'a>, origin: Origin, depth: usize) -> Result<Node> {
        let anchor = event.anchor_id();
        let before = self.size;
        self.size.depth = depth;
        self.size.nodes += 1;
        self.check_size(&origin)?;
        let value = match event {
            Event::Alias { anchor_id, .. } => {
                let node = self.alias(anchor_id, &origin)?;
                self.size.depth = self.size.depth.max(before.depth);
                return Ok(node);
            }
            Event::UnresolvedAlias { name, .. } => return Err(self.unknown_anchor(&name).at(&origin)),
            Event::SequenceStart { .. } => self.list(depth)?,
            Event::MappingStart { .. } => self.map(depth)?,
            _ => {
                let (text, plain) = scalar_text(&event);
                self.size.bytes += text.len();
                let text = if plain && origin.bytes().is_empty() { "" } else { text };
                self.scalar(text, plain, event.tag()).map_err(|error| error.at(&origin))?
            }
        };
        let node = Node { value, origin };
        if let Some(anchor) = anchor {
            let Size { nodes, bytes, depth: deepest } = self.size;
            let size =
                Size { nodes: nodes - before.nodes, bytes: bytes - before.bytes, depth: deepest - depth };
            self.anchors.insert(anchor, (node.clone(), size));
        }
        self.size.depth = self.size.depth.max(before.depth);
        Ok(node)
    }

    fn check_size(&self, origin: &Origin) -> Result<()> {
        let (what, limit, unit) = match self.size {
            Size { depth, .. } if depth > limits::DEPTH => ("the nesting", limits::DEPTH, "levels"),
            Size { nodes, .. } if nodes > limits::NODES => ("the document", limits::NODES, "values"),
            Size { bytes, .. } if bytes > limits::EXPANDED_BYTES => {
                ("the expanded text", limits::EXPANDED_BYTES, "bytes")
            }
            Size { nodes, .. } if nodes > 1000 && self.aliased * 100 > nodes * 99 => {
                ("the share of values that come from aliases", 99, "percent")
            }
            _ => return Ok(()),
        };
        Err(limits::exceeded(what, limit, unit).at(origin))
    }

    /// A copy keeps the origins of the anchored text, which is where to edit it.
    fn alias(&mut self, anchor: usize, origin: &Origin) -> Result<Node> {
        let Some((node, size)) = self.anchors.get(&anchor) else {
            return Err(Diagnostic::error("yaml", "this alias is inside the value that it names").at(origin));
        };
        self.size.nodes += size.nodes;
        self.size.bytes += size.bytes;
        self.size.depth += size.depth;
        self.aliased += size.nodes;
        self.check_size(origin)?;
        Ok(node.clone())
    }

    fn unknown_anchor(&self, name: &str) -> Diagnostic {
        if self.source.role.is_secret() {
            // A password that starts with `*` ends up here.
            return Diagnostic::error("yaml", "a value that starts with `*` is read as an alias")
                .help("quote it");
        }
        Diagnostic::error("yaml", format!("no anchor `&{name}` is defined above this alias"))
            .help("anchors do not cross files: define it in this file, or use a ((variable))")
    }

    fn scalar(&self, text: &str, plain: bool, tag: Option<&Tag>) -> Result<Value> {
        let resolve = if self.source.role == Role::Spec { ruby::resolve } else { scalar::resolve };
        let Some(tag) = tag else {
            return Ok(if plain { resolve(text) } else { text.into() });
        };
        let name = tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default();
        let value = match (&*name, resolve(text)) {
            ("null", value @ Value::Null) | ("bool", value @ Value::Bool(_)) => Some(value),
            ("int", Value::Number(number)) if number.is_integer() => Some(number.into()),
            ("float", Value::Number(number)) if number.is_integer() => Some(number.as_f64().into()),
            ("float", value @ Value::Number(_)) => Some(value),
            ("binary", _) => BASE64_STANDARD.decode(text.replace(['\n', '\r'], "")).ok().map(Value::from),
            ("timestamp", _) => scalar::is_timestamp(text).then(|| text.into()),
            ("null" | "bool" | "int" | "float", _) => None,
            _ if text.is_empty() && self.source.role == Role::VarsFile && name.is_empty() => None,
            _ => Some(text.into()),
        };
        value.ok_or_else(|| {
            Diagnostic::error("yaml", "this value does not fit its `!` tag")
                .help("if the `!` is part of the text, quote it")
        })
    }

    fn list(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => return Ok(items.into()),
                (event, origin) => items.push(self.node(event, origin, depth + 1)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Value> {
        let mut map = Map::default();
        let mut merged = Map::default();
        loop {
            let (event, origin) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                return Ok(map.into());
            }
            let is_merge = scalar_text(&event) == ("<<", true) && event.tag().is_none();
            let key = self.key(event, origin, depth)?;
            let (event, origin) = self.next()?;
            let mut value = self.node(event, origin, depth + 1)?;
            if value.is_null() && value.origin.bytes().is_empty() {
                value.origin = key.origin.clone();
            }
            if is_merge {
                self.merge(&mut map, &mut merged, &key, &value)?;
                continue;
            }
            let overrides_merged = !merged.is_empty() && merged.swap_remove(&key).is_some();
            match map.entry(key.clone()) {
                indexmap::map::Entry::Vacant(entry) => drop(entry.insert(value)),
                indexmap::map::Entry::Occupied(mut entry) if overrides_merged || self.last_key_wins() => {
                    entry.insert(value);
                    let index = entry.index();
                    let _ = map.replace_index(index, key);
                }
                indexmap::map::Entry::Occupied(entry) => return Err(self.duplicate(entry.key(), &key)),
            }
        }
    }

    fn key(&mut self, event: Event<'a>, origin: Origin, depth: usize) -> Result<Node> {
        let mut key = self.node(event, origin, depth + 1)?;
        if key.is_collection() {
            return Err(Diagnostic::error("yaml", format!("{} cannot be a key", key.kind()))
                .at(&key.origin)
                .help("quote a value that starts with `{` or `[`"));
        }
        if key.origin.bytes().is_empty() {
            return Err(Diagnostic::error("yaml", "the key before this `:` is missing").at(&key.origin));
        }
        // The name of a variable keeps its spelling: `y`, `010`.
        if depth == 0 && self.source.role == Role::VarsFile && key.as_str().is_none() {
            key.value = key.origin.text().into();
        }
        Ok(key)
    }

    /// A spec is someone else's file, and the director takes the last of its repeated keys.
    fn last_key_wins(&self) -> bool {
        self.source.role == Role::Spec
    }

    fn merge(&self, map: &mut Map, merged: &mut Map, merge_key: &Node, value: &Node) -> Result<()> {
        let parts = value.as_list().unwrap_or(std::slice::from_ref(value));
        if let Some(wrong) = parts.iter().find(|part| part.as_map().is_none()) {
            let message = format!("`<<` merges a map or a list of maps, not {}", wrong.kind());
            return Err(Diagnostic::error("yaml", message).at(&merge_key.origin));
        }
        // Earlier maps of the list win, so they go in last.
        for (key, value) in parts.iter().rev().flat_map(Node::entries) {
            let written =
                map.get_key_value(key).filter(|_| !merged.contains_key(key) && !self.last_key_wins());
            if let Some((above, _)) = written.filter(|(_, old)| *old != value) {
                let message =
                    format!("this merge would overwrite `{}`, which is set above it", key.key_text());
                return Err(Diagnostic::error("duplicate-key", message)
                    .at(&merge_key.origin)
                    .note_at("set here", &above.origin)
                    .help("put `<<` first in the map"));
            }
            map.insert(key.clone(), value.clone());
            merged.insert(key.clone(), Node::default());
        }
        Ok(())
    }

    fn duplicate(&self, first: &Node, second: &Node) -> Diagnostic {
        let name = second.key_text();
        let help = if first.origin.text() != second.origin.text() && first.as_str().is_none() {
            format!("YAML reads both as `{name}`; quote them")
        } else if self.source.role == Role::OpsFile && matches!(&*name, "type" | "path") {
            "each operation starts with `- `".to_owned()
        } else {
            "only the last would count; remove one, or join them".to_owned()
        };
        Diagnostic::error("duplicate-key", format!("the key `{name}` is set twice"))
            .at(&second.origin)
            .note_at("first set here", &first.origin)
            .help(help)
    }
}
