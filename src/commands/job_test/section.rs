//! A [`Section`] is the part of a text below one of its lines, such as `global` or `[Service]`.

use regex::Regex;
use schemars::JsonSchema;

use super::pattern;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Located, Name};
use crate::yaml::{Fields, Node};

/// Looks at the lines below a heading: those that are indented more, or after `[name]`, those up to the
/// next such line. A list names a section inside another.
#[derive(Clone, JsonSchema)]
#[schemars(inline, extend("anyOf" = [
    {"type": "string"},
    {"type": "object", "additionalProperties": false, "required": ["from", "until"], "properties": {
        "from": {"type": "string", "description": "The heading."},
        "until": {"type": "string", "description": "A regular expression for the line after the section."},
    }},
    {"type": "array", "minItems": 1, "items": {"type": ["string", "object"]}},
]))]
pub(super) struct Section(#[schemars(with = "serde_json::Value")] Vec<Heading>);

#[derive(Clone)]
pub(super) struct Heading {
    pub line: Name,
    /// What ends the section, in place of the usual.
    until: Option<Located<Regex>>,
}

impl Section {
    pub(super) fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let parts = node.as_list().unwrap_or(std::slice::from_ref(node));
        let headings: Vec<_> =
            parts.iter().map(|part| Heading::read(part, findings)).collect::<Option<_>>()?;
        if headings.is_empty() || headings.iter().any(|heading| heading.line.trim().is_empty()) {
            findings.push(Diagnostic::new(Rule::JobTest, "a `section` needs a heading").at(&node.origin));
            return None;
        }
        Some(Self(headings))
    }

    /// From the outermost section to the innermost.
    pub(super) fn headings(&self) -> &[Heading] {
        &self.0
    }
}

impl Heading {
    fn read(node: &Node, findings: &Findings) -> Option<Self> {
        if node.text().is_some() {
            return Some(Self { line: node.to_name(), until: None });
        }
        let fields = Fields::of(node, "a section", findings)?;
        let (line, until) = (fields.required_text("from"), fields.required_text("until"));
        fields.deny_unknown();
        Some(Self { line: line?, until: Some(findings.ok(pattern::compile(until?))?) })
    }

    /// The lines below this heading, or `None` if the text lacks it. If it is there twice, so are they.
    pub(super) fn lines_in(&self, text: &str) -> Option<String> {
        let (mut section, mut heading) = (None::<String>, None::<&str>);
        for line in text.split_inclusive('\n') {
            match (heading, &mut section) {
                (Some(heading), Some(section)) if !self.is_end(heading, line) => section.push_str(line),
                _ if line.trim() == self.line.trim() => {
                    heading = Some(line);
                    section.get_or_insert_default();
                }
                _ => heading = None,
            }
        }
        section
    }

    fn is_end(&self, heading: &str, line: &str) -> bool {
        let (indentation, content) = (|line: &str| line.len() - line.trim_start().len(), line.trim());
        match &self.until {
            Some(until) => until.is_match(line.trim_end_matches(['\n', '\r'])),
            None if is_bracketed(heading) => is_bracketed(line),
            // A comment may stand in the margin.
            None => {
                !content.is_empty() && !content.starts_with('#') && indentation(line) <= indentation(heading)
            }
        }
    }
}

fn is_bracketed(line: &str) -> bool {
    line.trim().starts_with('[') && line.trim().ends_with(']')
}
