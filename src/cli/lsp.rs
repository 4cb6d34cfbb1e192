//! `jobsmith lsp`.

use super::Status;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith lsp      # as the command of a language server, in an editor's settings")]
pub(super) struct Args {
    /// Some editors pass this. It is the only transport.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(super) fn run(_: Args) -> anyhow::Result<Status> {
    Ok(if crate::lsp::serve()? { Status::Fine } else { Status::Problems })
}
