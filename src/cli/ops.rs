//! `jobsmith ops`.

use camino::Utf8PathBuf;
use jobsmith::OpsFile;

use super::{Status, inputs, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith ops diff cf.yml cf-edited.yml > ops/mine.yml
  jobsmith ops set router/gorouter router.drain_wait=60")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
    /// How to print the ops file
    #[arg(long, value_enum, default_value_t = Format::Yaml, global = true)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the ops file that turns one manifest into another
    Diff(Diff),
    /// Print the ops file that sets properties of a job, checked against its spec
    Set(Box<Set>),
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith ops diff cf.yml cf-edited.yml > ops/mine.yml
  jobsmith int cf.yml -o scale.yml | jobsmith ops diff - cf-edited.yml")]
struct Diff {
    /// The manifest that the operations will apply to, or - for standard input
    old: Utf8PathBuf,
    /// The manifest that they should give, or - for standard input
    new: Utf8PathBuf,
}

#[derive(clap::Args)]
#[command(mut_arg("manifest", |manifest| manifest.long("manifest")), after_help = "\
Examples:
  jobsmith ops set router/gorouter router.drain_wait=60 'router.status.password=((status_password))'
  jobsmith ops set web/nginx 'hosts=[a.example.com, b.example.com]' --manifest web.yml --release .")]
struct Set {
    /// The job, after its instance group or addon
    #[arg(value_name = "GROUP/JOB")]
    job: String,
    /// A dotted name and its value. A value that starts with [, { or a quote is YAML
    #[arg(value_name = "PROPERTY=VALUE", required = true, value_parser = inputs::Assignment)]
    properties: Vec<(String, String)>,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let outcome = match args.command {
        Command::Diff(Diff { old, new }) => OpsFile::between(&old, &new),
        Command::Set(set) => {
            let (inputs, _) = set.deployment.read_optional()?;
            if inputs.manifest == "" {
                super::misuse("pass --manifest PATH, or run where a jobsmith.yml names the manifest");
            }
            OpsFile::setting(&set.job, &set.properties, &inputs)
        }
    };
    let status = print::remarks(&outcome);
    let Some(file) = outcome.value else { return Ok(Status::Problems) };
    match args.format {
        Format::Yaml => print::result(file.text())?,
        Format::Json => print::json(&file)?,
    }
    Ok(status)
}
