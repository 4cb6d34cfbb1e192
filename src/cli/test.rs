//! `jobsmith test`.

use camino::Utf8PathBuf;
use jobsmith::JobTests;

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
    /// One JSON object
    Json,
    /// JUnit XML
    Junit,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let tests = JobTests { path: args.path, filter: args.filter, update_snapshots: args.update_snapshots };
    let outcome = tests.run(&Bar::default());
    let status = print::remarks(&outcome);
    let Some(report) = &outcome.value else { return Ok(status) };
    for path in &report.updated {
        print::note(format_args!("Wrote {path}"));
    }
    match args.format {
        Format::Text => print::styled_result(&report.text())?,
        Format::Json => print::result(report.json())?,
        Format::Junit => print::result(report.junit())?,
    }
    Ok(if report.passed() { status } else { Status::Problems })
}
