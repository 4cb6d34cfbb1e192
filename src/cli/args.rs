//! `jobsmith args`.

use super::{Status, inputs, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  eval \"bosh -d cf deploy $(jobsmith args --env prod)\"
  jobsmith args --env prod --format json")]
pub struct Args {
    /// How to print the arguments
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// One line, quoted for a shell
    Text,
    /// A list of strings
    Json,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let words = jobsmith::bosh_args(&args.deployment.read()?.0)?;
    match args.format {
        Format::Text => print::result(shlex::try_join(words.iter().map(String::as_str))? + "\n")?,
        Format::Json => print::json(&words)?,
    }
    Ok(Status::Fine)
}
