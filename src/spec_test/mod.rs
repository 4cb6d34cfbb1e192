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

pub use self::file::TestFile;
use self::snapshots::Snapshots;
use self::trial::Trial;
use crate::diagnostic::{Diagnostic, Findings};
use crate::outcome::Outcome;
use crate::pipeline::{Pipeline, tidy};
use crate::progress::Progress;
use crate::secrets::Secrets;
use crate::source::Role;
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

impl JobTests {
    /// All the tests at `path`.
    pub fn new(path: impl Into<Utf8PathBuf>) -> Self {
        Self { path: path.into(), filter: None, update_snapshots: false }
    }

    /// Runs the tests. Finding none is an error.
    pub fn run(&self, progress: &dyn Progress) -> Outcome<TestReport> {
        let mut pipeline = Pipeline::new(&());
        // A test's values stand in its file for all to read.
        pipeline.secrets = Secrets::revealed();
        let report = self.report(&pipeline, progress);
        pipeline.finish(report)
    }

    fn report(&self, pipeline: &Pipeline, progress: &dyn Progress) -> Option<TestReport> {
        let (release, paths) = pipeline.findings.ok(discover::find(&self.path))?;
        let (mut results, mut snapshots) = (Vec::new(), Snapshots::new(self.update_snapshots));
        progress.begin("Running tests", paths.len());
        for path in &paths {
            let mut record = |name: &str, mut failures| {
                tidy(&mut failures);
                results.push(TestResult { file: path.clone(), name: name.to_owned(), failures });
            };
            let problems = Findings::default();
            let file = problems
                .ok(yaml::load(path, Role::Manifest))
                .and_then(|node| TestFile::read(&node, &problems));
            match file.filter(|_| problems.is_empty()) {
                None => record("the file is valid", problems.take()),
                Some(file) => {
                    let is_wanted = |name: &str| self.filter.as_ref().is_none_or(|text| name.contains(text));
                    for test in file.tests.iter().filter(|test| is_wanted(&test.name)) {
                        let setup = test.setup.over(&file.shared);
                        let trial = Trial::run(&release, &file.job, &setup, &pipeline.renderer);
                        record(&test.name, verdict::failures(test, &trial, &mut snapshots));
                    }
                }
            }
            progress.step();
        }
        progress.end();
        if let Some(text) = self.filter.as_ref().filter(|_| results.is_empty()) {
            pipeline.findings.push(Diagnostic::error("job-test", format!("no test's name holds `{text}`")));
            return None;
        }
        Some(TestReport { results, updated: snapshots.updated })
    }
}
