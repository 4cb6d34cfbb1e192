//! `jobsmith diff`.

use camino::Utf8PathBuf;
use jobsmith::{Diff, Revision};

use super::inputs::{self, Assignment};
use super::progress::Bar;
use super::{Status, print};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("earlier").required(true).multiple(true),
    after_help = "\
Examples:
  jobsmith diff --rev main --format markdown
  jobsmith diff -o ops-files/audit-logging.yml --without ops-files/audit-logging.yml
  jobsmith diff --old-release routing=routing-0.300.0.tgz"
)]
pub struct Args {
    /// Compare with the same files at a git revision
    #[arg(long, group = "earlier")]
    rev: Option<String>,
    /// Compare with the same inputs less this ops file; repeatable
    #[arg(long, value_name = "FILE", group = "earlier")]
    without: Vec<Utf8PathBuf>,
    /// Compare with another version of a release; repeatable
    #[arg(long, value_name = "NAME=PATH", value_parser = Assignment, group = "earlier")]
    old_release: Vec<(String, String)>,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Exit with 1 if there are changes
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// For a pull request comment
    Markdown,
    Json,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (inputs, settings) = args.deployment.read()?;
    let revision = args.rev.map(|name| Revision::open(&name, &inputs.manifest)).transpose()?;
    let old_settings = revision.as_ref().zip(settings.file()).map(|(revision, file)| revision.settings(file));
    let diff = Diff {
        earlier: old_settings
            .transpose()?
            .flatten()
            .map(|settings| args.deployment.added_to(&settings.environment(args.deployment.env.as_deref())?))
            .transpose()?,
        revision,
        without: args.without,
        old_releases: args.old_release.into_iter().map(|(name, path)| (name, path.into())).collect(),
    };
    let outcome = diff.run(&inputs, &Bar::default());
    let status = print::remarks(&outcome);
    let Some(changes) = outcome.value else { return Ok(Status::Problems) };
    match args.format {
        Format::Text => print::styled_result(&changes.text())?,
        Format::Markdown => print::result(changes.markdown())?,
        Format::Json => print::json(&changes)?,
    }
    Ok(if args.exit_code && !changes.is_empty() { Status::Problems } else { status })
}
