//! A file of job tests. The doc comments here are the descriptions in `schemas/job-test.json`.

use schemars::JsonSchema;

use super::expectation::Expectation;
use super::setup::Setup;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::Name;
use crate::yaml::{Fields, Node};

/// Tests of one job, for `jobsmith test`. What is set beside `tests` holds for each of them.
#[derive(JsonSchema)]
#[schemars(title = "jobsmith job tests", deny_unknown_fields)]
pub(crate) struct TestFile {
    /// The job's name in the release.
    #[schemars(with = "String")]
    pub(super) job: Name,
    #[schemars(flatten)]
    pub(super) shared: Setup,
    #[schemars(length(min = 1))]
    pub(super) tests: Vec<Test>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(super) struct Test {
    /// The behaviour that the test shows.
    #[schemars(with = "String")]
    pub name: Name,
    #[schemars(flatten)]
    pub setup: Setup,
    /// All of these must hold.
    #[schemars(length(min = 1))]
    pub expect: Vec<Expectation>,
}

impl TestFile {
    pub(super) fn read(document: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(document, "a file of job tests", findings)?;
        let (job, shared) = (fields.required_text("job"), Setup::read(&fields, findings));
        let tests = some_of(&fields, "tests", document, "a file of job tests needs a test", findings);
        let tests = tests.iter().filter_map(|node| Test::read(node, findings)).collect();
        fields.deny_unknown();
        Some(Self { job: job?, shared, tests })
    }
}

impl Test {
    fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "a test", findings)?;
        let (name, setup) = (fields.required_text("name"), Setup::read(&fields, findings));
        let expect = some_of(&fields, "expect", node, "a test needs an expectation", findings);
        let expect = expect.iter().filter_map(|node| Expectation::read(node, findings)).collect();
        fields.deny_unknown();
        Some(Self { name: name?, setup, expect })
    }
}

/// A list that would pass for success if it were empty.
fn some_of<'a>(
    fields: &Fields<'a>,
    key: &'static str,
    parent: &Node,
    need: &str,
    findings: &Findings,
) -> &'a [Node] {
    if fields.any(key).is_none_or(|node| node.as_list().is_some_and(<[Node]>::is_empty)) {
        findings.push(Diagnostic::new(Rule::MissingKey, format!("{need} under `{key}`")).at(&parent.origin));
    }
    fields.list(key)
}
