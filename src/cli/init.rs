//! `jobsmith init`.

use camino::Utf8PathBuf;

use super::{Status, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith init cluster && cd cluster && jobsmith render")]
pub struct Args {
    /// Where to write; no file in it is overwritten
    dir: Utf8PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let files = jobsmith::init(&args.dir)?;
    print::note(format_args!("Wrote {files} files to {}. Run `jobsmith render` there.", args.dir));
    Ok(Status::Fine)
}
