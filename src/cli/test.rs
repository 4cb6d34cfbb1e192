//! `jobsmith test`.

use camino::Utf8PathBuf;
use jobsmith::diagnostic::count;
use jobsmith::report::{self, TestCase};
use jobsmith::secrets::Secrets;
use jobsmith::spec_test::{JobTests, TestResult};

use super::progress::Bar;
use super::{Status, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith test
  jobsmith test spec/kubelet.yml --filter labels
  jobsmith test ../my-release --format junit > report.xml")]
pub struct Args {
    /// A release's directory, or a directory or file of tests in it
    #[arg(value_name = "DIR", default_value = ".")]
    path: Utf8PathBuf,
    /// Run only the tests whose names hold this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Write what is rendered to the snapshots that are missing or differ
    #[arg(long)]
    update_snapshots: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Each failure with its source, then the counts
    #[default]
    Text,
    /// JUnit XML
    Junit,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let tests = JobTests { path: args.path, filter: args.filter, update_snapshots: args.update_snapshots };
    let outcome = tests.run(&Bar::default());
    let status = print::remarks(&outcome);
    let Some(report) = &outcome.value else { return Ok(status) };
    report.updated.iter().for_each(|path| print::note(format_args!("Wrote {path}")));
    let failed: Vec<_> = report.results.iter().filter(|result| !result.failures.is_empty()).collect();
    match args.format {
        Format::Text => {
            let failures: String = (failed.iter())
                .map(|result| {
                    format!("FAILED {}: {}\n{}", result.file, result.name, why(result, &outcome.secrets))
                })
                .collect();
            let passed = count(report.results.len() - failed.len(), "test");
            print::styled_result(&format!("{failures}{passed} passed, {} failed\n", failed.len()))?;
        }
        Format::Junit => {
            let case = |result: &TestResult| TestCase {
                class: result.file.to_string(),
                name: result.name.clone(),
                failure: (!result.failures.is_empty())
                    .then(|| anstream::adapter::strip_str(&why(result, &outcome.secrets)).to_string()),
            };
            print::result(report::junit("jobsmith test", &Vec::from_iter(report.results.iter().map(case))))?;
        }
    }
    Ok(if failed.is_empty() { status } else { Status::Problems })
}

fn why(result: &TestResult, secrets: &Secrets) -> String {
    report::render(&result.failures, report::Format::Text, secrets)
}
