//! Reads a map field by field. Each wrong field is reported and skipped, so one hides no other.

use std::cell::RefCell;

use super::{Node, edit};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Located, Name};

/// A typed view of one map. A null field counts as absent.
pub(crate) struct Fields<'a> {
    node: &'a Node,
    /// What the map is, for messages: "an instance group".
    what: &'a str,
    findings: &'a Findings,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Fields<'a> {
    /// Reports an error and returns `None` if `node` is not a map.
    pub(crate) fn of(node: &'a Node, what: &'a str, findings: &'a Findings) -> Option<Self> {
        if node.as_map().is_none() {
            findings.push(node.mismatch(what, "a map"));
            return None;
        }
        Some(Self { node, what, findings, asked: RefCell::default() })
    }

    /// The field as it is, null included.
    pub(crate) fn raw(&self, key: &'static str) -> Option<&'a Node> {
        self.asked.borrow_mut().push(key);
        self.node.get(key)
    }

    pub(crate) fn any(&self, key: &'static str) -> Option<&'a Node> {
        self.raw(key).filter(|node| !node.is_null())
    }

    /// Reports the field if it is absent: `fields.require("name")?.text("name")?`.
    pub(crate) fn require(&self, key: &'static str) -> Option<&Self> {
        if self.any(key).is_none() {
            let message = format!("{} needs `{key}`", self.what);
            self.findings.push(Diagnostic::new(Rule::MissingKey, message).at(&self.node.origin));
            return None;
        }
        Some(self)
    }

    /// A string, or a number as it was written.
    pub(crate) fn text(&self, key: &'static str) -> Option<Name> {
        self.any(key).and_then(|node| self.name(key, node))
    }

    pub(crate) fn required_text(&self, key: &'static str) -> Option<Name> {
        self.require(key)?.text(key)
    }

    /// A list of strings; empty if the field is absent.
    pub(crate) fn texts(&self, key: &'static str) -> Vec<Name> {
        self.list(key).iter().filter_map(|item| self.name(key, item)).collect()
    }

    pub(crate) fn bool(&self, key: &'static str) -> Option<bool> {
        self.typed(key, "true or false", Node::as_bool)
    }

    /// A whole number that is not negative.
    pub(crate) fn count(&self, key: &'static str) -> Option<Located<usize>> {
        self.typed(key, "a whole number, 0 or more", |node| {
            Some(Located { value: node.as_i64()?.try_into().ok()?, origin: node.origin.clone() })
        })
    }

    /// The items of a list; none if the field is absent.
    pub(crate) fn list(&self, key: &'static str) -> &'a [Node] {
        self.typed(key, "a list", Node::as_list).unwrap_or(&[])
    }

    /// A field that is a map.
    pub(crate) fn map(&self, key: &'static str) -> Option<&'a Node> {
        self.typed(key, "a map", |node| node.as_map().map(|_| node))
    }

    /// Marks keys that are valid but mean nothing to rendering.
    pub(crate) fn allow(&self, keys: &[&'static str]) {
        self.asked.borrow_mut().extend(keys);
    }

    /// Makes every key that was not asked for an error.
    pub(crate) fn deny_unknown(&self) {
        self.findings.extend(self.unknown());
    }

    /// Leaves every key that was not asked for to `lint`, since BOSH ignores it.
    pub(crate) fn advise_unknown(&self) {
        for unknown in self.unknown() {
            self.findings.advise(unknown);
        }
    }

    fn unknown(&self) -> Vec<Diagnostic> {
        let mut asked = self.asked.borrow_mut();
        asked.sort_unstable();
        asked.dedup();
        let unknown = self.node.entries().filter(|(key, _)| !asked.contains(&&*key.key_text()));
        unknown
            .map(|(key, _)| {
                let name = key.key_text();
                Diagnostic::new(Rule::UnknownKey, format!("`{name}` is not a key of {}", self.what))
                    .at(&key.origin)
                    .suggest(&name, asked.iter())
                    .with_fix(edit::correct(&key.origin, &name, asked.iter()))
            })
            .collect()
    }

    fn name(&self, key: &str, node: &Node) -> Option<Name> {
        let text = if node.as_bool().is_some() { None } else { node.text() };
        let name = text.map(|text| Name { value: text.to_owned(), origin: node.origin.clone() });
        self.findings.ok(name.ok_or_else(|| node.mismatch(&format!("`{key}` of {}", self.what), "a string")))
    }

    fn typed<T>(&self, key: &'static str, expected: &str, read: impl Fn(&'a Node) -> Option<T>) -> Option<T> {
        let node = self.any(key)?;
        self.findings
            .ok(read(node).ok_or_else(|| node.mismatch(&format!("`{key}` of {}", self.what), expected)))
    }
}

impl Node {
    /// The error that `what` is this node where it must be `expected`. It never quotes the value.
    pub fn mismatch(&self, what: &str, expected: &str) -> Diagnostic {
        let error =
            Diagnostic::new(Rule::WrongType, format!("{what} must be {expected}, not {}", self.kind()));
        match self.as_str().is_some_and(|text| text.contains(":\u{a0}")) {
            true => error.help("a no-break space (U+00A0) follows the colon; use an ordinary space"),
            false => error,
        }
        .at(&self.origin)
    }
}
