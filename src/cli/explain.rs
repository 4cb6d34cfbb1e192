//! `jobsmith explain`.

use jobsmith::{Explain, Notation};

use super::progress::Bar;
use super::{Status, inputs, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith explain --path /instance_groups/name=worker/instances
  jobsmith explain --job worker/kubelet --set-only
  jobsmith explain --ops
  jobsmith explain --links --format mermaid")]
pub struct Args {
    /// The history of the value at this path
    #[arg(long, group = "subject")]
    path: Option<String>,
    /// A job's properties, command line, environment and patches
    #[arg(long, value_name = "GROUP[/INDEX]/JOB", group = "subject")]
    job: Option<String>,
    /// With --job, leave out defaults and all else that you did not set
    #[arg(long, requires = "job")]
    set_only: bool,
    /// Who consumes what from whom, and why
    #[arg(long, group = "subject")]
    links: bool,
    /// The operations that do nothing, or that a later one undoes
    #[arg(long, group = "subject")]
    ops: bool,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    Json,
    /// A Mermaid flowchart of --links
    Mermaid,
    /// A Graphviz graph of --links
    Dot,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (inputs, _) = args.deployment.read()?;
    let subject = args
        .path
        .map(Explain::Path)
        .or(args.job.map(Explain::Job))
        .or(args.links.then_some(Explain::Links))
        .or(args.ops.then_some(Explain::Operations));
    let outcome = subject.unwrap_or(Explain::Manifest).run(&inputs, &Bar::default());
    let status = print::remarks(&outcome);
    let Some(mut answer) = outcome.value else { return Ok(Status::Problems) };
    if args.set_only {
        answer.keep_only_set();
    }
    let graph =
        |notation| answer.graph(notation).unwrap_or_else(|| super::misuse("only --links has a graph"));
    match args.format {
        Format::Text => print::result(answer.text())?,
        Format::Json => print::json(&answer)?,
        Format::Mermaid => print::result(graph(Notation::Mermaid))?,
        Format::Dot => print::result(graph(Notation::Dot))?,
    }
    Ok(status)
}
