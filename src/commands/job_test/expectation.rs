//! What a test expects.

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;

use crate::bosh::ops::Pointer;
use crate::bosh::release::check_directory_name;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::source::{Located, Name, Origin};
use crate::yaml::{Fields, Node};

const PROCESS_PARTS: [&str; 5] = ["executable", "args", "flags", "env", "volumes"];

/// An `error` alone, or a `file` or a part of the `process` with at least one thing to hold of it.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[schemars(extend("oneOf" = [{"required": ["file"]}, {"required": ["process"]}, {"required": ["error"]}]))]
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
    /// Looks at one value of a YAML or JSON file, or of the process, by a path as in an ops file.
    #[schemars(with = "Option<String>")]
    pub path: Option<Located<Pointer>>,
    /// The whole text or value.
    #[schemars(with = "Option<serde_json::Value>")]
    pub equals: Option<Node>,
    /// Pieces of a text, items of a list in their order, or keys or entries of a map.
    #[schemars(with = "Option<serde_json::Value>")]
    pub contains: Option<Node>,
    /// As `contains`, but none of them may be there.
    #[schemars(with = "Option<serde_json::Value>")]
    pub omits: Option<Node>,
    /// A regular expression, in which `^` and `$` match at each line.
    #[schemars(with = "Option<String>")]
    pub matches: Option<Located<Regex>>,
    /// The name of a file in `snapshots/`, beside the test's file, that holds the whole text.
    #[schemars(with = "Option<String>")]
    pub snapshot: Option<Name>,
    /// Whether the file or the path is there at all.
    pub exists: Option<bool>,
    #[schemars(skip)]
    pub origin: Origin,
}

impl Expectation {
    pub(crate) fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "an expectation", findings)?;
        let problems = findings.errors();
        let expectation = Self {
            file: fields.text("file"),
            process: fields.text("process").and_then(|part| findings.ok(process_part(part))),
            error: fields.text("error"),
            path: fields.text("path").and_then(|path| findings.ok(parsed(path, Pointer::parse))),
            equals: fields.raw("equals").cloned(),
            contains: fields.any("contains").cloned(),
            omits: fields.any("omits").cloned(),
            matches: fields.text("matches").and_then(|pattern| findings.ok(parsed(pattern, regex))),
            snapshot: fields.text("snapshot"),
            exists: fields.bool("exists"),
            origin: node.origin.clone(),
        };
        fields.deny_unknown();
        if let Some(name) = &expectation.snapshot {
            findings.ok(check_directory_name("a snapshot", name));
        }
        (findings.errors() == problems).then_some(())?;
        findings.ok(expectation.check_shape())?;
        Some(expectation)
    }

    fn check_shape(&self) -> Result<()> {
        let count = |given: &[bool]| given.iter().filter(|given| **given).count();
        let subjects = count(&[self.file.is_some(), self.process.is_some(), self.error.is_some()]);
        let (equals, contains, omits) =
            (self.equals.is_some(), self.contains.is_some(), self.omits.is_some());
        let checks = count(&[equals, contains, omits, self.matches.is_some(), self.snapshot.is_some()]);
        let is_empty = |node: &Node| {
            node.as_str() == Some("")
                || node.is_collection() && node.items().is_empty() && node.entries().next().is_none()
        };
        let problem = match (&self.error, self.exists) {
            _ if subjects != 1 => "needs exactly one of `file`, `process` and `error`",
            (Some(_), _) if checks > 0 || self.exists.is_some() || self.path.is_some() => {
                "of an `error` takes no other key"
            }
            (None, None) if checks == 0 => {
                "needs one of `equals`, `contains`, `omits`, `matches`, `snapshot` and `exists`"
            }
            (None, Some(false)) if checks > 0 => "with `exists: false` has nothing else to look at",
            _ if self.contains.iter().chain(&self.omits).any(is_empty) => {
                "with an empty `contains` or `omits` checks nothing"
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::new(Rule::JobTest, format!("an expectation {problem}")).at(&self.origin))
    }
}

fn process_part(part: Name) -> Result<Name> {
    if PROCESS_PARTS.contains(&part.as_str()) {
        return Ok(part);
    }
    let unknown = Diagnostic::new(Rule::JobTest, format!("`{part}` is not a part of a process"));
    Err(unknown.at(&part.origin).suggest(&part, PROCESS_PARTS))
}

fn parsed<T>(text: Name, parse: impl Fn(&str) -> Result<T>) -> Result<Located<T>> {
    Ok(Located { value: parse(&text).map_err(|error| error.at(&text.origin))?, origin: text.origin })
}

fn regex(pattern: &str) -> Result<Regex> {
    let built = RegexBuilder::new(pattern).multi_line(true).build();
    built.map_err(|error| {
        Diagnostic::new(Rule::JobTest, "this is not a regular expression").note(error.to_string())
    })
}
