//! Replaces placeholders with values.
//!
//! A [`Substituter`] walks one document, keeps it within the size limits, and records each [`Use`].

use foldhash::{HashMap, HashSet};

use super::placeholder::{self, Placeholder};
use super::supplied::AS_TEXT;
use super::values::{Lookup, SUGGESTIONS, Values};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Origin, Role};
use crate::yaml::{Map, Node, Size, Value};

/// One placeholder in a document.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    /// With its subkeys.
    pub name: String,
    /// The string that holds it. What replaces that string has this origin at every level.
    pub origin: Origin,
    pub found: bool,
}

pub(super) struct Substituter<'a> {
    values: &'a Values,
    findings: &'a Findings,
    pub uses: Vec<Use>,
    /// The variables that are named in a form that stays as it is.
    pub left_alone: HashSet<String>,
    /// Each name's value and size, since most are used many times.
    known: HashMap<String, Known>,
    /// Of the document so far, with a value for each placeholder.
    size: Size,
    failures: usize,
    reported: HashSet<(String, Origin)>,
}

enum Known {
    Value(Node, Size),
    Missing,
    NoSubkey(Diagnostic),
}

impl<'a> Substituter<'a> {
    pub(crate) fn new(values: &'a Values, findings: &'a Findings) -> Self {
        Self {
            values,
            findings,
            uses: Vec::new(),
            left_alone: HashSet::default(),
            known: HashMap::default(),
            size: Size::default(),
            failures: 0,
            reported: HashSet::default(),
        }
    }

    /// Whether the document is within the limits. Once it is not, the rest stays as it is.
    pub(crate) fn fits(&self) -> bool {
        self.size.fits()
    }

    pub(crate) fn node(&mut self, node: &mut Node) {
        if !self.grow(Size::own(node), &node.origin) {
            return;
        }
        if let Some(items) = node.as_list_mut() {
            for item in items {
                self.node(item);
            }
        } else if let Some(map) = node.as_map_mut() {
            for (key, value) in map.iter_mut() {
                self.grow(Size::own(key), &key.origin);
                self.node(value);
            }
            if map.keys().any(|key| key.as_str().is_some_and(placeholder::is_in)) {
                self.keys(map);
            }
        } else if let Some(value) = node.as_str().and_then(|text| self.string(text, &node.origin)) {
            node.value = value;
        }
    }

    fn keys(&mut self, map: &mut Map) {
        for (mut key, value) in std::mem::take(map) {
            self.node(&mut key);
            if key.is_collection() {
                self.findings.push(key.mismatch("a variable that is used as a key", "a string"));
            } else if let Some((first, _)) = map.get_key_value(&key) {
                let error = Diagnostic::new(
                    Rule::DuplicateKey,
                    "with its variable filled in, this key is the same as another",
                );
                self.findings.push(error.at(&key.origin).note_at("the other key", &first.origin));
            } else {
                map.insert(key, value);
            }
        }
    }

    /// The new value of a string, if it changes. Inserted text is not scanned again.
    fn string(&mut self, text: &str, origin: &Origin) -> Option<Value> {
        memchr::memchr(b'(', text.as_bytes())?;
        if text.contains(' ') {
            self.left_alone.extend(placeholder::left_alone(text).map(|found| found.root().to_owned()));
        }
        if let Some(name) = placeholder::with_default(text) {
            let warning = Diagnostic::new(
                Rule::InlineDefault,
                format!("variables have no inline defaults, so (({name}:…)) stays as text"),
            );
            self.findings.push(
                warning
                    .at(origin)
                    .help(format!("write (({name})), and put the default in a vars file that comes first")),
            );
        }
        let (mut filled, mut done) = (Vec::new(), 0);
        for Placeholder { name, bytes } in placeholder::find(text) {
            let value = self.look_up(name, origin);
            if !self.fits() {
                return None;
            }
            let Some(value) = value else { continue };
            if bytes.len() == text.len() {
                self.warn_if_respelt(name, &value, origin);
                return Some(value.relocated(origin).value);
            }
            filled.extend_from_slice(&text.as_bytes()[done..bytes.start]);
            filled.extend_from_slice(self.embedded(name, &value, origin));
            done = bytes.end;
        }
        (done > 0).then(|| {
            filled.extend_from_slice(&text.as_bytes()[done..]);
            filled.into()
        })
    }

    fn embedded<'v>(&self, name: &str, value: &'v Node, origin: &Origin) -> &'v [u8] {
        match &value.value {
            Value::Binary(bytes) => return bytes,
            Value::String(_) => {}
            Value::Number(number) if number.is_integer() => {}
            Value::Number(_) | Value::Bool(_) => {
                let message =
                    format!("bosh refuses (({name})) inside a string, since it is {}", value.kind());
                self.findings.advise(
                    Diagnostic::new(Rule::JobsmithOnly, message)
                        .at(origin)
                        .help("quote the variable's value"),
                );
            }
            _ => {
                let message = format!("(({name})) is {}, so it cannot be part of a string", value.kind());
                self.findings
                    .push(Diagnostic::new(Rule::Variable, message).at(origin).suggest("", value.keys()));
            }
        }
        value.text().unwrap_or("").as_bytes()
    }

    /// `-v version=1.250` prints as it was typed, but whatever reads the result gets 1.25.
    fn warn_if_respelt(&self, name: &str, value: &Node, origin: &Origin) {
        if let Value::Number(number) = &value.value
            && value.origin.role() == Some(Role::Variable)
            && number.as_bosh_prints() != number.text()
        {
            let message = format!("(({name})) is a number here, and a director will not keep its spelling");
            self.findings.push(
                Diagnostic::new(Rule::SurprisingScalar, message)
                    .at(origin)
                    .note(format!(
                        "it comes from {}; a last zero is dropped, and a first makes it octal",
                        value.origin
                    ))
                    .help(AS_TEXT),
            );
        }
    }

    fn look_up(&mut self, name: &str, origin: &Origin) -> Option<Node> {
        if !self.known.contains_key(name) {
            let known = match self.values.look_up(name) {
                Lookup::Found(value) => Known::Value(value.clone(), Size::of(value)),
                Lookup::NoVariable => Known::Missing,
                Lookup::NoSubkey => {
                    self.failures += 1;
                    Known::NoSubkey(self.values.explain(name, self.failures <= SUGGESTIONS))
                }
            };
            self.known.insert(name.to_owned(), known);
        }
        let (value, size) = match &self.known[name] {
            Known::Value(value, size) => (Some(value.clone()), *size),
            Known::Missing => (None, Size { nodes: 1, bytes: 0 }),
            Known::NoSubkey(error) => {
                // A string that repeats the placeholder is reported once.
                if self.reported.insert((name.to_owned(), origin.clone())) {
                    self.findings.push(error.clone().at(origin));
                }
                return None;
            }
        };
        self.grow(size, origin);
        self.uses.push(Use { name: name.to_owned(), origin: origin.clone(), found: value.is_some() });
        value
    }

    /// Whether there is room for `size` more. The first time that there is not is an error.
    fn grow(&mut self, size: Size, origin: &Origin) -> bool {
        if self.fits() {
            self.size += size;
            if let Err(error) = self.size.check("with its variables filled in, the document") {
                self.findings.push(error.at(origin));
            }
        }
        self.fits()
    }
}
