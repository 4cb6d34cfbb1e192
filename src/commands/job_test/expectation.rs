//! What a test expects. The doc comments on fields are the descriptions in `schemas/job-test.json`.

use regex::Regex;
use schemars::JsonSchema;

use super::pattern;
use super::section::Section;
use super::setup::Setup;
use crate::bosh::ops::Pointer;
use crate::bosh::release::check_directory_name;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::{Located, Name, Origin};
use crate::yaml::{Fields, Node};

const PROCESS_PARTS: [&str; 5] = ["executable", "args", "flags", "env", "volumes"];

/// An error, or at least one thing that holds of a `file` or of a part of the `process`.
#[derive(Clone, JsonSchema)]
#[schemars(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(extend("minProperties" = 1, "not" = {"required": ["file", "process"]}))]
pub(super) struct Expectation {
    /// A rendered file, by its path below the job's directory.
    #[schemars(with = "Option<String>")]
    pub file: Option<Name>,
    /// A part of a native job's process.
    #[schemars(with = "Option<String>", extend("enum" = PROCESS_PARTS))]
    pub process: Option<Name>,
    /// Rendering fails, and a message or its advice has this text.
    #[schemars(with = "Option<String>")]
    pub error: Option<Name>,
    /// Rendering fails, and a message or its advice matches this regular expression.
    #[schemars(with = "Option<String>")]
    pub error_matches: Option<Located<Regex>>,
    /// Looks at one value of a YAML or JSON file, or of the process, by a path as in an ops file.
    #[schemars(with = "Option<String>")]
    pub path: Option<Located<Pointer>>,
    pub section: Option<Section>,
    /// The whole text or value.
    #[schemars(with = "Option<serde_json::Value>")]
    pub equals: Option<Node>,
    /// Pieces of a text, items of a list in their order, or keys or entries of a map.
    #[schemars(with = "Option<serde_json::Value>")]
    pub contains: Option<Node>,
    /// As `contains`, but none of them may be there.
    #[schemars(with = "Option<serde_json::Value>")]
    pub omits: Option<Node>,
    /// A whole line, or a list of them in any order. White space at either end of a line is ignored.
    #[schemars(with = "Option<serde_json::Value>")]
    pub lines: Option<Node>,
    /// As `lines`, but none of them may be there.
    #[schemars(with = "Option<serde_json::Value>")]
    pub omits_lines: Option<Node>,
    /// Every line that is not blank, in order. An empty list means that the text is blank.
    #[schemars(with = "Option<serde_json::Value>")]
    pub only_lines: Option<Node>,
    /// A regular expression, in which `^` and `$` match at each line.
    #[schemars(with = "Option<String>")]
    pub matches: Option<Located<Regex>>,
    /// A regular expression that matches nowhere.
    #[schemars(with = "Option<String>")]
    pub omits_match: Option<Located<Regex>>,
    /// The name of a file in `snapshots/`, beside the test's file, that holds the whole text.
    #[schemars(with = "Option<String>")]
    pub snapshot: Option<Name>,
    /// Whether the file, the path or the section is there at all.
    pub exists: Option<bool>,
    #[schemars(skip)]
    pub origin: Origin,
}

impl Expectation {
    pub(super) fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "an expectation", findings)?;
        let problems = findings.errors();
        let pattern = |key| fields.text(key).and_then(|text| findings.ok(pattern::compile(text)));
        let lines = |key| fields.any(key).and_then(|lines| findings.ok(checked_lines(key, lines)));
        let expectation = Self {
            file: fields.text("file"),
            process: fields.text("process").and_then(|part| findings.ok(process_part(part))),
            error: fields.text("error"),
            error_matches: pattern("error-matches"),
            path: fields.text("path").and_then(|path| findings.ok(pointer(path))),
            section: fields.any("section").and_then(|section| Section::read(section, findings)),
            equals: fields.raw("equals").cloned(),
            contains: fields.any("contains").cloned(),
            omits: fields.any("omits").cloned(),
            lines: lines("lines"),
            omits_lines: lines("omits-lines"),
            only_lines: lines("only-lines"),
            matches: pattern("matches"),
            omits_match: pattern("omits-match"),
            snapshot: fields.text("snapshot"),
            exists: fields.bool("exists"),
            origin: node.origin.clone(),
        };
        fields.deny_unknown();
        if let Some(name) = &expectation.snapshot {
            findings.ok(check_directory_name("a snapshot", name));
        }
        if findings.errors() > problems {
            return None;
        }
        findings.ok(expectation.check_shape())?;
        Some(expectation)
    }

    /// The expectation with the `file` and `section` of its test, if it has no subject of its own.
    pub(super) fn with_defaults(&self, setup: &Setup) -> Result<Self> {
        let mut own = self.clone();
        if own.file.is_some() || own.process.is_some() {
            return Ok(own);
        }
        own.file.clone_from(&setup.file);
        if own.is_about_an_error() {
            return Ok(own);
        }
        if own.file.is_none() {
            return Err(self.problem("needs exactly one of `file`, `process` and `error`"));
        }
        if own.section.is_none() && own.path.is_none() {
            own.section.clone_from(&setup.section);
        }
        Ok(own)
    }

    pub(super) fn is_about_an_error(&self) -> bool {
        self.error.is_some() || self.error_matches.is_some()
    }

    /// Whether a text must be read as YAML to be compared.
    pub(super) fn compares_data(&self) -> bool {
        self.equals.as_ref().is_some_and(Node::is_collection)
            || self.contains.iter().chain(&self.omits).any(|node| node.as_map().is_some())
    }

    fn check_shape(&self) -> Result<()> {
        let pieces = [&self.contains, &self.omits, &self.lines, &self.omits_lines];
        let has_check = pieces.into_iter().chain([&self.equals, &self.only_lines]).any(Option::is_some)
            || self.matches.is_some()
            || self.omits_match.is_some()
            || self.snapshot.is_some();
        let narrows = self.path.is_some() || self.section.is_some();
        let is_empty = |node: &Node| {
            node.as_str() == Some("")
                || node.is_collection() && node.items().is_empty() && node.entries().next().is_none()
        };
        Err(self.problem(match (self.is_about_an_error(), self.exists) {
            (is_error, _) if self.process.is_some() && (is_error || self.file.is_some()) => {
                "needs exactly one of `file`, `process` and `error`"
            }
            (true, exists) if has_check || narrows || exists.is_some() => {
                "of an error takes no other key but `file`"
            }
            (false, None) if !has_check => {
                "needs one of `equals`, `contains`, `lines`, `matches` or another check"
            }
            (false, Some(false)) if has_check => "with `exists: false` has nothing else to look at",
            _ if pieces.into_iter().flatten().any(is_empty) => "with an empty text or list checks nothing",
            _ => return Ok(()),
        }))
    }

    fn problem(&self, what: &str) -> Diagnostic {
        Diagnostic::new(Rule::JobTest, format!("an expectation {what}")).at(&self.origin)
    }
}

/// Lines must be text. Without quotes, one such as `port: 80` would be a map.
fn checked_lines(key: &str, lines: &Node) -> Result<Node> {
    for line in lines.as_list().unwrap_or(std::slice::from_ref(lines)) {
        let Some(text) = line.text() else {
            return Err(line.mismatch(&format!("a line of `{key}`"), "a string").help("put it in quotes"));
        };
        if text.trim().is_empty() {
            return Err(Diagnostic::new(Rule::JobTest, "a blank line checks nothing").at(&line.origin));
        }
    }
    Ok(lines.clone())
}

fn process_part(part: Name) -> Result<Name> {
    if PROCESS_PARTS.contains(&part.as_str()) {
        return Ok(part);
    }
    let unknown = Diagnostic::new(Rule::JobTest, format!("`{part}` is not a part of a process"));
    Err(unknown.at(&part.origin).suggest(&part, PROCESS_PARTS))
}

fn pointer(path: Name) -> Result<Located<Pointer>> {
    Ok(Located { value: Pointer::parse(&path).map_err(|error| error.at(&path.origin))?, origin: path.origin })
}
