//! `test`: runs the job tests in a release's `spec/`.

mod compare;
mod discover;
mod expectation;
mod file;
mod setup;
mod snapshots;
mod trial;
mod verdict;

use camino::Utf8PathBuf;

use self::file::TestFile;
use self::snapshots::Snapshots;
use self::trial::Trial;
use crate::diagnostic::Outcome;
use crate::diagnostic::Rule;
use crate::diagnostic::Secrets;
use crate::diagnostic::report::{self, Format, TestCase, Verdict};
use crate::diagnostic::{Diagnostic, Findings, Staged, count, tidy};
use crate::source::Progress;
use crate::source::Role;
use crate::workspace::{Run, Workspace};
use crate::yaml;

/// Runs job tests.
#[derive(Clone, Debug)]
pub struct JobTests {
    /// A release's directory, or a directory or file of tests in it.
    pub path: Utf8PathBuf,
    /// Run only the tests whose names hold this text.
    pub filter: Option<String>,
    /// Write what is rendered to the snapshots that are missing or differ.
    pub update_snapshots: bool,
}

/// What a run of tests came to.
#[non_exhaustive]
pub struct TestReport {
    /// Each test, in the order of files and lines. A file that cannot be read counts as one.
    pub results: Vec<TestResult>,
    /// The snapshots that were written.
    pub updated: Vec<Utf8PathBuf>,
}

/// One test.
#[non_exhaustive]
pub struct TestResult {
    /// The file that it is in.
    pub file: Utf8PathBuf,
    /// Its name.
    pub name: String,
    /// Why it failed; nothing if it passed.
    pub failures: Vec<Diagnostic>,
}

impl TestReport {
    /// Whether every test passed.
    pub fn passed(&self) -> bool {
        self.results.iter().all(|result| result.failures.is_empty())
    }

    /// Each failure with its source, and then the counts. It has colour codes.
    pub fn text(&self) -> String {
        let failed: Vec<_> = self.results.iter().filter(|result| !result.failures.is_empty()).collect();
        let failures: String = failed
            .iter()
            .map(|result| format!("FAILED {}: {}\n{}", result.file, result.name, result.why()))
            .collect();
        format!(
            "{failures}{} passed, {} failed\n",
            count(self.results.len() - failed.len(), "test"),
            failed.len()
        )
    }

    /// The results as JUnit XML.
    pub fn junit(&self) -> String {
        let case = |result: &TestResult| TestCase {
            class: result.file.to_string(),
            name: result.name.clone(),
            verdict: match result.failures.is_empty() {
                true => Verdict::Passed,
                false => Verdict::Failed(anstream::adapter::strip_str(&result.why()).to_string()),
            },
        };
        report::junit("jobsmith test", &Vec::from_iter(self.results.iter().map(case)))
    }
}

impl TestResult {
    fn why(&self) -> String {
        report::render(&self.failures, &[], Format::Text, &Secrets::revealed())
    }
}

impl JobTests {
    /// The JSON Schema of a file of tests.
    pub fn schema() -> serde_json::Value {
        schemars::schema_for!(TestFile).to_value()
    }

    /// All the tests at `path`.
    pub fn new(path: impl Into<Utf8PathBuf>) -> Self {
        Self { path: path.into(), filter: None, update_snapshots: false }
    }

    /// Runs the tests. Finding none is an error.
    pub fn run(&self, progress: &dyn Progress) -> Outcome<TestReport> {
        let workspace = Workspace::new();
        let run = Run::new(&workspace, &());
        // A test's values stand in its file for all to read.
        run.show_secrets();
        let report = Staged::run(|findings| self.report(&run, progress, findings));
        run.finish(report)
    }

    fn report(&self, run: &Run, progress: &dyn Progress, findings: &Findings) -> Option<TestReport> {
        let (release, paths) = findings.ok(discover::find(&run.files, &self.path))?;
        let (mut results, mut snapshots) = (Vec::new(), Snapshots::new(&run.files, self.update_snapshots));
        progress.begin("Running tests", paths.len());
        for path in &paths {
            let mut record = |name: &str, mut failures| {
                tidy(&mut failures);
                results.push(TestResult { file: path.clone(), name: name.to_owned(), failures });
            };
            let problems = Findings::default();
            let file = problems
                .ok(yaml::load(&run.files, path, Role::Manifest))
                .and_then(|node| TestFile::read(&node, &problems));
            match file.filter(|_| problems.is_empty()) {
                None => record("the file is valid", problems.take()),
                Some(file) => {
                    let is_wanted = |name: &str| self.filter.as_ref().is_none_or(|text| name.contains(text));
                    for test in file.tests.iter().filter(|test| is_wanted(&test.name)) {
                        let setup = test.setup.over(&file.shared);
                        let trial = Trial::run(&release, &file.job, &setup, run);
                        record(&test.name, verdict::failures(test, &trial, &mut snapshots));
                    }
                }
            }
            progress.step();
        }
        progress.end();
        if let Some(text) = self.filter.as_ref().filter(|_| results.is_empty()) {
            findings.push(Diagnostic::new(Rule::JobTest, format!("no test's name holds `{text}`")));
            return None;
        }
        Some(TestReport { results, updated: snapshots.updated })
    }
}
