//! A [`Part`] of a document, with the checks that Kubernetes' own validation makes of most fields.
//!
//! A part knows its path and its place, whether or not the document has it. So a check reads like the rule
//! that it makes: `rule.get("level").required().one_of(&LEVELS)`. A part that is, or lies within, a
//! `((variable))` with no value passes every check.

use foldhash::HashSet;

use super::fields::{is_zero, join};
use super::quantity::duration;
use super::quoting::quoted;
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, list, nearest};
use crate::source::Origin;
use crate::yaml::{self, Node};

#[derive(Clone)]
pub(crate) struct Part<'a> {
    /// `None` if the document lacks it, or has null.
    node: Option<&'a Node>,
    path: String,
    /// Its own place, or else that of the nearest part around it.
    origin: &'a Origin,
    is_unknown: bool,
    rule: Rule,
    findings: &'a Findings,
}

impl<'a> Part<'a> {
    /// A whole document, whose faults are findings of `rule`. They point at `place` if they have no other.
    pub(crate) fn root(document: &'a Node, place: &'a Origin, rule: Rule, findings: &'a Findings) -> Self {
        let around =
            Self { node: None, path: String::new(), origin: place, is_unknown: false, rule, findings };
        around.child(Some(document), String::new())
    }

    fn child(&self, node: Option<&'a Node>, path: String) -> Self {
        Self {
            node: node.filter(|node| !node.is_null()),
            path,
            origin: node.map_or(self.origin, |node| node.origin.or(self.origin)),
            is_unknown: self.is_unknown || node.and_then(Node::as_str).is_some_and(placeholder::is_in),
            ..*self
        }
    }

    pub(crate) fn get(&self, key: &str) -> Self {
        self.child(self.node.and_then(|node| node.get(key)), join(&self.path, key))
    }

    /// The items, if it is a list.
    pub(crate) fn items(&self) -> Vec<Self> {
        let items = self.node.map_or(&[][..], Node::items).iter().enumerate();
        items.map(|(index, item)| self.child(Some(item), format!("{}[{index}]", self.path))).collect()
    }

    /// The field `key` of each item.
    pub(crate) fn each(&self, key: &str) -> Vec<Self> {
        self.items().iter().map(|item| item.get(key)).collect()
    }

    /// `None` if it is absent or unknown.
    pub(crate) fn node(&self) -> Option<&'a Node> {
        if self.is_unknown { None } else { self.node }
    }

    pub(crate) fn origin(&self) -> &'a Origin {
        self.origin
    }

    /// `None` unless it is a string that is known and not empty.
    pub(crate) fn text(&self) -> Option<&'a str> {
        self.node()?.as_str().filter(|text| !text.is_empty())
    }

    /// The length of a duration.
    pub(crate) fn seconds(&self) -> Option<f64> {
        duration(self.text()?)
    }

    /// Whether the document has it, even as `""` or `{}`.
    pub(crate) fn is_present(&self) -> bool {
        self.node.is_some()
    }

    /// Whether it is present, and not empty, zero or false.
    pub(crate) fn is_set(&self) -> bool {
        self.node.is_some_and(|node| !is_zero(node))
    }

    pub(crate) fn is_unknown(&self) -> bool {
        self.is_unknown
    }

    /// Whether it is known not to be set.
    pub(crate) fn is_missing(&self) -> bool {
        !self.is_unknown && !self.is_set()
    }

    /// A finding that starts with the path and goes on with `problem`. It is not reported yet.
    pub(crate) fn finding(&self, problem: &str) -> Diagnostic {
        Diagnostic::new(self.rule, format!("`{}` {problem}", self.path))
            .at(self.origin)
            .about(Subject::Name(self.path.clone()))
    }

    pub(crate) fn report(&self, finding: Diagnostic) {
        self.findings.push(finding);
    }

    /// Reports `problem`, which follows the path in the message.
    pub(crate) fn refuse(&self, problem: &str) {
        self.report(self.finding(problem));
    }

    /// Refuses it if it is not set.
    pub(crate) fn required(&self) -> &Self {
        if self.is_missing() {
            self.refuse(if self.is_present() { "cannot be empty or zero" } else { "is missing" });
        }
        self
    }

    /// Refuses a text that does not fit. `expected` follows "must be" in the message.
    pub(crate) fn must_be(&self, expected: &str, fits: impl Fn(&str) -> bool) -> &Self {
        if self.text().is_some_and(|text| !fits(text)) {
            self.report(self.unexpected(expected));
        }
        self
    }

    /// Refuses a text that is none of `allowed`.
    pub(crate) fn one_of(&self, allowed: &[&str]) -> &Self {
        if let Some(text) = self.text()
            && !allowed.contains(&text)
        {
            let expected =
                if allowed.len() == 1 { list(allowed) } else { format!("one of {}", list(allowed)) };
            let mut refusal = self.unexpected(&expected);
            refusal.help = nearest(text, allowed).map(|near| format!("did you mean `{near}`?"));
            self.report(refusal.with_fix(yaml::edit::correct(self.origin, text, allowed)));
        }
        self
    }

    /// Refuses a map that has more than one of `keys`, and returns those that it has.
    pub(crate) fn at_most_one_of<'k>(&self, keys: &[&'k str]) -> Vec<&'k str> {
        let present: Vec<_> = keys.iter().copied().filter(|key| self.get(key).is_present()).collect();
        if present.len() > 1 {
            // In a patched Pod, only what the patch added has a place.
            let mut nodes = present.iter().filter_map(|key| self.node?.entry(key));
            let last =
                nodes.rfind(|(key, _)| key.origin.is_known()).map_or(self.origin, |(key, _)| &key.origin);
            self.report(self.finding(&format!("can have only one of {}", list(&present))).at(last));
        }
        present
    }

    /// Refuses each text that an earlier part has too.
    pub(crate) fn distinct(parts: &[Self]) {
        let mut seen = HashSet::default();
        for part in parts {
            if part.text().is_some_and(|text| !seen.insert(text)) {
                part.refuse("is the same as an earlier one");
            }
        }
    }

    fn unexpected(&self, expected: &str) -> Diagnostic {
        let found = self.node.and_then(quoted).map(|found| format!(", not {found}")).unwrap_or_default();
        self.finding(&format!("must be {expected}{found}"))
    }
}

/// Whether it is a label by RFC 1123, in lower case.
pub(crate) fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && has_label_shape(text)
}

/// Whether it is such labels with dots between. Kubernetes limits only the whole name's length.
pub(crate) fn is_dns_name(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(has_label_shape)
}

fn has_label_shape(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    !text.is_empty() && !text.starts_with('-') && !text.ends_with('-') && text.bytes().all(is_allowed)
}
