//! `jobsmith man`.

use anyhow::Context;
use camino::Utf8PathBuf;
use clap::CommandFactory;

use super::{Cli, Status};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith man ~/.local/share/man/man1")]
pub struct Args {
    /// Where to write them
    dir: Utf8PathBuf,
}

pub fn run(Args { dir }: Args) -> anyhow::Result<Status> {
    let written = std::fs::create_dir_all(&dir).and_then(|()| clap_mangen::generate_to(Cli::command(), &dir));
    written.with_context(|| format!("cannot write to {dir}"))?;
    Ok(Status::Fine)
}
