//! `jobsmith vars`.

use super::Status;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> anyhow::Result<Status> {
    anyhow::bail!("`vars` is not built yet")
}
