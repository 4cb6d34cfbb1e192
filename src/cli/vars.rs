//! `jobsmith vars`.

use jobsmith::Vars;

use super::format::Format;
use super::{Status, inputs, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith vars
  jobsmith vars --env prod --missing
  jobsmith vars cf.yml -o operations/use-external-dbs.yml --format json")]
pub(super) struct Args {
    /// List only the variables that are used and have no value
    #[arg(long)]
    missing: bool,
    /// How to print the list
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let (inputs, _) = args.deployment.read()?;
    let mut vars = Vars::default();
    vars.missing = args.missing;
    let outcome = vars.run(&inputs, &());
    let status = print::remarks(&outcome);
    if let Some(list) = &outcome.value {
        args.format.print(list, jobsmith::VariableList::text)?;
        if list.variables.is_empty() {
            print::note(if args.missing { "No variable is missing" } else { "There are no variables" });
        }
    }
    Ok(status)
}
