//! `jobsmith completions`.

use clap::CommandFactory;

use super::{Cli, Status, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith completions bash > ~/.local/share/bash-completion/completions/jobsmith
  jobsmith completions fish > ~/.config/fish/completions/jobsmith.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "jobsmith", &mut script);
    print::result(script)?;
    Ok(Status::Fine)
}
