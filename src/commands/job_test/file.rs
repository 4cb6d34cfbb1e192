//! A file of job tests. A [`TestFile`] is as it was written, and a [`Scenario`] is one render of the job
//! with what must hold of it. The doc comments on fields are the descriptions in `schemas/job-test.json`.

use schemars::JsonSchema;

use super::expectation::Expectation;
use super::fixtures::Fixtures;
use super::setup::Setup;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Name, Origin};
use crate::yaml::{self, Fields, Node};

/// Tests of one job, for `jobsmith test`. What is set beside `tests` holds for each of them.
#[derive(JsonSchema)]
#[schemars(title = "jobsmith job tests", deny_unknown_fields)]
pub(super) struct TestFile {
    /// The job's name in the release.
    #[schemars(with = "String")]
    pub job: Name,
    #[schemars(flatten)]
    shared: Setup,
    #[schemars(length(min = 1))]
    tests: Vec<Test>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, extend("anyOf" = [{"required": ["expect"]}, {"required": ["cases"]}]))]
struct Test {
    /// The behaviour that the test shows.
    #[schemars(with = "String")]
    name: Name,
    #[schemars(flatten)]
    setup: Setup,
    /// All of these must hold, in every case.
    #[schemars(with = "Option<Vec<Expectation>>", length(min = 1))]
    expect: Vec<Expectation>,
    /// A table: the test is run once for each row.
    #[schemars(with = "Option<Vec<Case>>", length(min = 1))]
    cases: Vec<Case>,
}

/// What it gives is merged into what its test gives, and what it expects is added.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Case {
    /// It follows the test's name. The default is the case's properties, or else its number.
    #[schemars(with = "Option<String>")]
    name: Name,
    #[schemars(flatten)]
    setup: Setup,
    #[schemars(with = "Option<Vec<Expectation>>")]
    expect: Vec<Expectation>,
}

/// A test, or one of its cases, with all that it takes from its file and its fixtures.
pub(super) struct Scenario {
    pub name: Name,
    pub setup: Setup,
    pub expect: Vec<Expectation>,
}

impl TestFile {
    pub(super) fn read(document: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(document, "a file of job tests", findings)?;
        let (job, shared) = (fields.required_text("job"), Setup::read(&fields, findings));
        if is_empty(&fields, "tests") {
            findings.push(needs("a file of job tests needs a test under `tests`", &document.origin));
        }
        let tests = fields.list("tests").iter().filter_map(|node| Test::read(node, findings)).collect();
        fields.deny_unknown();
        Some(Self { job: job?, shared, tests })
    }

    pub(super) fn scenarios(&self, fixtures: &Fixtures, findings: &Findings) -> Vec<Scenario> {
        let shared = fixtures.layer(&self.shared, &Setup::default(), findings);
        let mut scenarios = Vec::new();
        for test in &self.tests {
            let setup = fixtures.layer(&test.setup, &shared, findings);
            for case in &test.cases {
                let name = Name {
                    value: format!("{} ({})", test.name, case.name),
                    origin: case.name.origin.clone(),
                };
                let setup = fixtures.layer(&case.setup, &setup, findings);
                scenarios.push(Scenario::new(name, setup, test.expect.iter().chain(&case.expect), findings));
            }
            if test.cases.is_empty() {
                scenarios.push(Scenario::new(test.name.clone(), setup, test.expect.iter(), findings));
            }
        }
        scenarios
    }
}

impl Test {
    fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "a test", findings)?;
        let (name, setup) = (fields.required_text("name"), Setup::read(&fields, findings));
        let (expect, expects_nothing) = (expectations(&fields, findings), is_empty(&fields, "expect"));
        match fields.raw("cases") {
            None if expects_nothing => {
                findings.push(needs("a test needs an expectation under `expect`", &node.origin))
            }
            Some(table) if is_empty(&fields, "cases") => {
                findings.push(needs("`cases` needs a case", &table.origin))
            }
            _ => {}
        }
        let rows = fields.list("cases").iter().zip(1..);
        let cases =
            rows.filter_map(|(node, number)| Case::read(node, number, expects_nothing, findings)).collect();
        fields.deny_unknown();
        Some(Self { name: name?, setup, expect, cases })
    }
}

impl Case {
    fn read(node: &Node, number: usize, must_expect: bool, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(node, "a case", findings)?;
        let (name, setup) = (fields.text("name"), Setup::read(&fields, findings));
        let expect = expectations(&fields, findings);
        if must_expect && is_empty(&fields, "expect") {
            findings
                .push(needs("a case needs an expectation under `expect`, or its test does", &node.origin));
        }
        fields.deny_unknown();
        let name = name.unwrap_or_else(|| Name {
            value: setup.properties.as_ref().map_or_else(|| format!("case {number}"), yaml::brief),
            origin: node.origin.clone(),
        });
        Some(Self { name, setup, expect })
    }
}

impl Scenario {
    fn new<'e>(
        name: Name,
        setup: Setup,
        expect: impl Iterator<Item = &'e Expectation>,
        findings: &Findings,
    ) -> Self {
        let expect =
            expect.filter_map(|expectation| findings.ok(expectation.with_defaults(&setup))).collect();
        Self { name, setup, expect }
    }

    /// Whether the file with this destination is to be rendered.
    pub(super) fn names(&self, destination: &str) -> bool {
        let is_named = |expectation: &Expectation| match &expectation.file {
            Some(file) => file.as_str() == destination,
            // An error that names no file may be that of any.
            None => expectation.is_about_an_error() && self.setup.templates.is_empty(),
        };
        self.expect.iter().any(is_named) || self.setup.lists(destination)
    }
}

fn expectations(fields: &Fields, findings: &Findings) -> Vec<Expectation> {
    fields.list("expect").iter().filter_map(|node| Expectation::read(node, findings)).collect()
}

/// A list that is absent or empty would pass for success.
fn is_empty(fields: &Fields, key: &'static str) -> bool {
    fields.any(key).is_none_or(|node| node.as_list().is_some_and(<[Node]>::is_empty))
}

fn needs(message: &str, origin: &Origin) -> Diagnostic {
    Diagnostic::new(Rule::MissingKey, message).at(origin)
}
