//! The results of a run of tests, and the formats that they are printed in.

use camino::Utf8PathBuf;
use serde_json::{Value, json};

use crate::diagnostic::report::{self, Format, TestCase, Verdict};
use crate::diagnostic::{Diagnostic, Secrets, count};

/// What a run of tests came to.
#[non_exhaustive]
pub struct TestReport {
    /// Each test, in the order of files and lines. A file that cannot be read counts as one.
    pub results: Vec<TestResult>,
    /// The snapshots that were written.
    pub updated: Vec<Utf8PathBuf>,
}

/// One test, or one of its cases.
#[non_exhaustive]
pub struct TestResult {
    /// The file that it is in.
    pub file: Utf8PathBuf,
    /// Its name.
    pub name: String,
    /// Why it failed. It is empty if the test passed.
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

    /// The results as one JSON object. Each failure is a finding, as `lint` prints it.
    pub fn json(&self) -> String {
        let test = |result: &TestResult| {
            let findings = report::render(&result.failures, &[], Format::Json, &Secrets::revealed());
            let failures = serde_json::from_str::<Value>(&findings).unwrap_or_default()["findings"].take();
            json!({"file": result.file, "name": result.name, "passed": result.failures.is_empty(), "failures": failures})
        };
        let tests: Vec<_> = self.results.iter().map(test).collect();
        format!("{:#}\n", json!({"passed": self.passed(), "tests": tests, "updated": self.updated}))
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
