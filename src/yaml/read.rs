//! Builds the tree from the parser's events.
//!
//! A [`Reader`] expands aliases and merge keys as it goes, and counts what they add against the
//! limits. It refuses text that bosh would read only by losing some of it.

use std::hash::BuildHasher;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use camino::Utf8Path;
use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::map::raw_entry_v1::{RawEntryApiV1, RawEntryMut};

use super::events::{self, Event, Events, Kind, Tag};
use super::{Map, Node, Size, Value, ruby, scalar};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Staged};
use crate::source::{Files, Origin, Role, Source, limits};

/// Reads a file of one document.
pub(crate) fn load(files: &Files, path: &Utf8Path, role: Role) -> Result<Node> {
    load_staged(files, path, role).value
}

/// As [`load`], for a file that bosh may read too. Syntax that it would refuse becomes advice.
pub(crate) fn load_with_advice(
    files: &Files,
    path: &Utf8Path,
    role: Role,
    findings: &Findings,
) -> Option<Node> {
    findings.ok(load_staged(files, path, role).report(findings))
}

fn load_staged(files: &Files, path: &Utf8Path, role: Role) -> Staged<Result<Node>> {
    files.derive(format!("{role:?} {path}"), |files| {
        Staged::run(|advice| parse_with_advice(&files.text(path, role)?, advice))
    })
}

/// Parses one document. Empty text is null, and a second document that is not empty is an error.
pub(crate) fn parse(source: &Arc<Source>) -> Result<Node> {
    parse_with_advice(source, &Findings::default())
}

/// As [`parse`], for a file that bosh may read too. Syntax that it would refuse becomes advice.
pub(crate) fn parse_with_advice(source: &Arc<Source>, advice: &Findings) -> Result<Node> {
    let mut documents = documents(source, advice).map_err(Diagnostic::unread)?.into_iter();
    let first = documents.next().unwrap_or_else(|| Node::new(Value::Null, &source.at(0..0)));
    match documents.find(|document| !document.is_null()) {
        Some(second) if source.role != Role::Spec => {
            Err(Diagnostic::new(Rule::Yaml, "a second YAML document starts here, and bosh would ignore it")
                .at(&second.origin)
                .note_at("the first document", &first.origin)
                .help("remove the `---` between them, or put each in a file of its own")
                .unread())
        }
        _ => Ok(first),
    }
}

/// Parses every document of a stream.
pub(crate) fn parse_all(source: &Arc<Source>) -> Result<Vec<Node>> {
    documents(source, &Findings::default()).map_err(Diagnostic::unread)
}

fn documents(source: &Arc<Source>, advice: &Findings) -> Result<Vec<Node>> {
    events::refuse_control_characters(source)?;
    events::with(&source.text, |events| {
        let mut reader = Reader {
            source,
            events,
            advice,
            has_syntax_advice: false,
            anchors: HashMap::default(),
            size: Size::default(),
            deepest: 0,
            aliased: 0,
            items: Vec::new(),
            recent: vec![None; (source.text.len() / 32).clamp(1, 4096)],
        };
        let mut documents: Vec<Node> = Vec::new();
        while let Some(event) = reader.next() {
            if let Kind::Failure(failure) = &event.kind {
                return Err(
                    failure.explain(&source.at(event.bytes), documents.last().map(|root| &root.origin))
                );
            }
            documents.push(reader.node(event, Place::default())?);
        }
        Ok(documents)
    })
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// Inside `[]` or `{}`.
    flow: bool,
}

struct Reader<'e, 'a> {
    source: &'a Arc<Source>,
    events: Events<'e, 'a>,
    advice: &'e Findings,
    /// A file is told only once that bosh would refuse its syntax.
    has_syntax_advice: bool,
    /// Each anchored value with its size and its depth.
    anchors: HashMap<usize, (Node, Size, usize)>,
    size: Size,
    /// The greatest depth in the value being read.
    deepest: usize,
    aliased: usize,
    /// What the open collections hold so far. Each is then allocated once, at its final size.
    items: Vec<Node>,
    /// Unquoted strings by their hash. Most are repeats, which can share one allocation.
    recent: Vec<Option<Arc<str>>>,
}

impl<'a> Reader<'_, 'a> {
    /// The next event of the open collection.
    fn next(&mut self) -> Option<Event<'a>> {
        self.events.next().filter(|event| !matches!(event.kind, Kind::End))
    }

    fn node(&mut self, event: Event<'a>, place: Place) -> Result<Node> {
        let origin = self.source.at(event.bytes);
        let (before, deepest_before) = (self.size, std::mem::replace(&mut self.deepest, place.depth));
        self.size.nodes += 1;
        self.check_size(&origin)?;
        let inner =
            || Place { depth: place.depth + 1, flow: place.flow || origin.text().starts_with(['[', '{']) };
        let node = match event.kind {
            Kind::Scalar { text, plain, tag } => {
                self.size.bytes += text.len();
                self.check_spelling(&origin, plain, place)?;
                Node { value: self.scalar(&text, plain, tag).map_err(|error| error.at(&origin))?, origin }
            }
            Kind::List => Node { value: self.list(inner())?, origin },
            Kind::Map => {
                let inner = inner();
                self.map(inner, origin)?
            }
            Kind::Alias(anchor) => self.alias(anchor, &origin)?,
            Kind::UnknownAlias => return Err(self.unknown_anchor(&origin)),
            Kind::Failure(failure) => return Err(failure.explain(&origin, None)),
            Kind::End => Node::default(),
        };
        if let Some(anchor) = event.anchor {
            self.anchors.insert(anchor, (node.clone(), self.size - before, self.deepest - place.depth));
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn check_size(&self, origin: &Origin) -> Result<()> {
        let checked = if self.deepest > limits::DEPTH {
            Err(Diagnostic::over_limit("the nesting", limits::DEPTH, "levels"))
        } else if self.anchors.len() > limits::ANCHORS {
            Err(Diagnostic::over_limit("the file", limits::ANCHORS, "anchors"))
        } else if self.size.nodes > 1000 && self.aliased * 100 > self.size.nodes * 99 {
            Err(Diagnostic::over_limit("the share of values that come from aliases", 99, "percent"))
        } else {
            self.size.check("the document")
        };
        checked.map_err(|error| error.at(origin))
    }

    /// Looks for what the bosh CLI, which has YAML 1.1's grammar, would refuse or read another way.
    fn check_spelling(&mut self, origin: &Origin, plain: bool, place: Place) -> Result<()> {
        let written = origin.text();
        if !written.is_ascii()
            && self.source.role != Role::Spec
            && (written.contains("\u{2028} ") || written.contains("\u{2029} "))
        {
            let message = "this text has a Unicode line separator, and bosh would drop the spaces after it";
            return Err(Diagnostic::new(Rule::Yaml, message)
                .at(origin)
                .help("remove U+2028 or U+2029, or write it `\\L` or `\\P` inside double quotes"));
        }
        if !self.has_syntax_advice
            && let Some((what, help)) = scalar::refused_by_bosh(written, plain && place.flow)
        {
            self.has_syntax_advice = true;
            self.advice.advise(
                Diagnostic::new(Rule::JobsmithOnly, format!("bosh refuses {what}")).at(origin).help(help),
            );
        }
        Ok(())
    }

    /// A copy keeps the origins of the anchored text, which is where to edit it.
    fn alias(&mut self, anchor: usize, origin: &Origin) -> Result<Node> {
        let Some((node, size, depth)) = self.anchors.get(&anchor) else {
            return Err(
                Diagnostic::new(Rule::Yaml, "this alias is inside the value that it names").at(origin)
            );
        };
        self.size += *size;
        self.deepest += depth;
        self.aliased += size.nodes;
        self.check_size(origin)?;
        Ok(node.clone())
    }

    fn unknown_anchor(&self, alias: &Origin) -> Diagnostic {
        // A password that starts with `*` ends up here, so the message does not repeat the name.
        let error =
            Diagnostic::new(Rule::Yaml, "no anchor of this name is defined above this alias").at(alias);
        if self.source.role == Role::OpsFile {
            error.help("anchors do not cross files: define it in this file, or use a ((variable))")
        } else {
            error.help("if the `*` is part of the text, quote it")
        }
    }

    fn scalar(&mut self, text: &str, plain: bool, tag: Option<Tag>) -> Result<Value> {
        let resolve = if self.source.role == Role::Spec { ruby::resolve } else { scalar::resolve };
        let Some(tag) = tag else {
            return Ok(if plain { self.unquoted(text, resolve) } else { text.into() });
        };
        let value = match (tag, resolve(text)) {
            (Tag::Null, value @ Value::Null) | (Tag::Bool, value @ Value::Bool(_)) => Some(value),
            (Tag::Int, Value::Number(number)) if number.is_integer() => Some(number.into()),
            (Tag::Float, Value::Number(number)) if number.is_integer() => Some(number.as_f64().into()),
            (Tag::Float, value @ Value::Number(_)) => Some(value),
            (Tag::Binary, _) => BASE64_STANDARD.decode(text.replace(['\n', '\r'], "")).ok().map(Value::from),
            (Tag::Timestamp, _) => scalar::is_timestamp(text).then(|| text.into()),
            (Tag::Null | Tag::Bool | Tag::Int | Tag::Float, _) => None,
            (Tag::Custom, _) if text.is_empty() && self.source.role == Role::VarsFile => None,
            _ => Some(text.into()),
        };
        value.ok_or_else(|| {
            Diagnostic::new(Rule::Yaml, "this value does not fit its `!` tag")
                .help("if the `!` is part of the text, quote it")
        })
    }

    fn unquoted(&mut self, text: &str, resolve: fn(&str) -> Value) -> Value {
        let slot = FixedState::default().hash_one(text) as usize % self.recent.len();
        if let Some(same) = self.recent[slot].as_ref().filter(|recent| ***recent == *text) {
            return Value::String(same.clone());
        }
        let value = resolve(text);
        if let Value::String(string) = &value
            && string.len() == text.len()
        {
            self.recent[slot] = Some(string.clone());
        }
        value
    }

    fn list(&mut self, place: Place) -> Result<Value> {
        let start = self.items.len();
        while let Some(event) = self.next() {
            let item = self.node(event, place)?;
            self.items.push(item);
        }
        Ok(self.items.drain(start..).collect::<Vec<_>>().into())
    }

    fn map(&mut self, place: Place, origin: Origin) -> Result<Node> {
        let start = self.items.len();
        while let Some(event) = self.next() {
            let mut key = self.key(event, place)?;
            let Some(event) = self.next() else { break };
            let mut value = self.node(event, place)?;
            if value.is_null() && value.origin.bytes().is_empty() {
                if place.flow && self.takes_colon(&mut key) && origin.text() != "{" {
                    self.next();
                    return Ok(key);
                }
                value.origin = key.origin.clone();
            }
            self.items.extend([key, value]);
        }
        let mut items = std::mem::take(&mut self.items);
        let map = self.entries(items.drain(start..))?;
        self.items = items;
        Ok(Node { value: map.into(), origin })
    }

    /// In YAML 1.1 a colon that no space follows is part of the text, as in `[fe80::, C:]`.
    fn takes_colon(&self, key: &mut Node) -> bool {
        let bytes = key.origin.bytes();
        let after = self.source.text.as_bytes().get(bytes.end..bytes.end + 2);
        let takes =
            matches!(after, Some([b':', b',' | b']' | b'}'])) && !key.origin.text().starts_with(['"', '\'']);
        if takes {
            let origin = self.source.at(bytes.start..bytes.end + 1);
            *key = Node::new(origin.text(), &origin);
        }
        takes
    }

    /// Makes a map of keys that alternate with their values.
    fn entries(&self, mut items: impl ExactSizeIterator<Item = Node>) -> Result<Map> {
        let mut map = Map::with_capacity_and_hasher(items.len() / 2, Default::default());
        let mut merged = Map::default();
        while let (Some(key), Some(value)) = (items.next(), items.next()) {
            if key.as_str() == Some("<<") && key.origin.text() == "<<" {
                self.merge(&mut map, &mut merged, &key, &value)?;
                continue;
            }
            let overrides_merged = !merged.is_empty() && merged.swap_remove(&key).is_some();
            let hash = map.hasher().hash_one(&key);
            match map.raw_entry_mut_v1().from_key_hashed_nocheck(hash, &key) {
                RawEntryMut::Vacant(entry) => drop(entry.insert_hashed_nocheck(hash, key, value)),
                RawEntryMut::Occupied(mut entry) => {
                    if !overrides_merged && !self.last_key_wins() {
                        self.check_repeat(entry.get_key_value(), (&key, &value))?;
                    }
                    entry.insert_key(key);
                    entry.insert(value);
                }
            }
        }
        Ok(map)
    }

    fn key(&mut self, event: Event<'a>, place: Place) -> Result<Node> {
        let mut key = self.node(event, place)?;
        if key.is_collection() {
            return Err(Diagnostic::new(Rule::Yaml, format!("{} cannot be a key", key.kind()))
                .at(&key.origin)
                .help("quote a value that starts with `{` or `[`"));
        }
        if key.is_null() && key.origin.bytes().is_empty() {
            return Err(Diagnostic::new(Rule::Yaml, "the key before this `:` is missing").at(&key.origin));
        }
        // The name of a variable keeps its spelling: `y`, `010`.
        if place.depth == 1 && self.source.role == Role::VarsFile && key.as_str().is_none() {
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
            return Err(Diagnostic::new(Rule::Yaml, message).at(&merge_key.origin));
        }
        // Earlier maps of the list win, so they go in last.
        for (key, value) in parts.iter().rev().flat_map(Node::entries) {
            let written =
                map.get_key_value(key).filter(|_| !merged.contains_key(key) && !self.last_key_wins());
            if let Some((above, _)) = written.filter(|(_, old)| *old != value) {
                let message =
                    format!("this merge would overwrite `{}`, which is set above it", key.key_text());
                return Err(Diagnostic::new(Rule::DuplicateKey, message)
                    .at(&merge_key.origin)
                    .note_at("set here", &above.origin)
                    .help("put `<<` first in the map"));
            }
            map.insert(key.clone(), value.clone());
            merged.insert(key.clone(), Node::default());
        }
        Ok(())
    }

    /// Lets a key be written twice in a file that bosh reads, if taking the last loses nothing.
    fn check_repeat(&self, (first, old): (&Node, &Node), (second, new): (&Node, &Node)) -> Result<()> {
        let is_for_bosh =
            matches!(self.source.role, Role::Manifest | Role::OpsFile | Role::VarsFile | Role::Variable);
        // `y` and `on` are two keys to their author.
        let is_same_key = first.as_str().is_some() || first.origin.text() == second.origin.text();
        if !(is_for_bosh && is_same_key && is_restated(old, new)) {
            return Err(self.duplicate(first, second));
        }
        self.advice.advise(
            Diagnostic::new(Rule::RepeatedKey, format!("the key `{}` is written twice", first.key_text()))
                .at(&first.origin)
                .note_at("only this one counts", &second.origin)
                .help("remove the first, which adds nothing"),
        );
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
        Diagnostic::new(Rule::DuplicateKey, format!("the key `{name}` is set twice"))
            .at(&second.origin)
            .note_at("first set here", &first.origin)
            .help(help)
    }
}

/// Whether `new` says all that `old` does.
fn is_restated(old: &Node, new: &Node) -> bool {
    match (old.as_map(), new.as_map()) {
        (Some(old), Some(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| is_restated(old, new)))
        }
        _ => old.is_blank() || old.is_identical(new),
    }
}
