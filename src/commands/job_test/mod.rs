//! `test`: runs the job tests in a release's `spec/`.
//!
//! Each file of tests is read into scenarios, one for each test or case. A trial renders the job for a
//! scenario, and the verdict holds the result to what the scenario expects.

mod compare;
mod deployment;
mod discover;
mod expectation;
mod file;
mod fixtures;
mod pattern;
mod results;
mod section;
mod setup;
mod snapshots;
mod trial;
mod verdict;

use camino::{Utf8Path, Utf8PathBuf};

use self::file::{Scenario, TestFile};
use self::fixtures::Fixtures;
pub use self::results::{TestReport, TestResult};
use self::snapshots::Snapshots;
use self::trial::Trial;
use crate::diagnostic::{Diagnostic, Findings, Outcome, Rule, Staged, tidy};
use crate::source::{Files, Name, Progress, Role};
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
            match read(&run.files, &release, path) {
                Err(problems) => record("the file is valid", problems),
                Ok((job, scenarios)) => {
                    let is_wanted = |name: &str| self.filter.as_ref().is_none_or(|text| name.contains(text));
                    for scenario in scenarios.iter().filter(|scenario| is_wanted(&scenario.name)) {
                        let trial = Trial::run(&release, &job, scenario, run);
                        record(&scenario.name, verdict::failures(scenario, &trial, &mut snapshots));
                    }
                }
            }
            progress.step();
        }
        progress.end();
        if results.is_empty()
            && let Some(text) = self.filter.as_ref()
        {
            findings.push(Diagnostic::new(Rule::JobTest, format!("no test's name holds `{text}`")));
            return None;
        }
        Some(TestReport { results, updated: snapshots.updated })
    }
}

/// The job that a file tests and its scenarios, or all that is wrong with the file.
fn read(
    files: &Files,
    release: &Utf8Path,
    path: &Utf8Path,
) -> Result<(Name, Vec<Scenario>), Vec<Diagnostic>> {
    let read = Staged::run(|findings| {
        let file = TestFile::read(&findings.ok(yaml::load(files, path, Role::Manifest))?, findings)?;
        let scenarios = file.scenarios(&Fixtures::new(files, release), findings);
        Some((file.job, scenarios))
    });
    match read.value {
        Some(value) if read.diagnostics.is_empty() => Ok(value),
        _ => Err(read.diagnostics),
    }
}
