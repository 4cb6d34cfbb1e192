//! `jobsmith spec`.

use jobsmith::Spec;

use super::format::Format;
use super::{Status, inputs, print};

#[derive(clap::Args)]
#[command(mut_arg("manifest", |manifest| manifest.long("manifest")), after_help = "\
Examples:
  jobsmith spec routing/gorouter timeout
  jobsmith spec ~/src/routing-release/gorouter 'router.*_port'
  jobsmith spec routing-0.316.0.tgz")]
pub(super) struct Args {
    /// A release by its name, directory or tarball, and one of its jobs. Without a job, list them
    #[arg(value_name = "RELEASE[/JOB]")]
    subject: String,
    /// Show only the names that hold this text. With a * it must match the whole name
    pattern: Option<String>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let (inputs, _) = args.deployment.read_optional()?;
    let outcome = Spec { subject: args.subject, pattern: args.pattern }.run(&inputs);
    let status = print::remarks(&outcome);
    let Some(declarations) = outcome.value else { return Ok(Status::Problems) };
    match args.format {
        Format::Text => print::result(declarations.text())?,
        Format::Json => print::json(&declarations)?,
    }
    Ok(status)
}
