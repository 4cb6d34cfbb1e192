//! `jobsmith init`.

use camino::Utf8PathBuf;

use super::{Status, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith init cluster && cd cluster && jobsmith render
  jobsmith init . --from -- cf-deployment.yml -o scale.yml -v system_domain=example.com")]
pub struct Args {
    /// Where to write; no file in it is overwritten
    dir: Utf8PathBuf,
    /// Write only a jobsmith.yml, from the arguments of a `bosh deploy` after `--`
    #[arg(long, requires = "args")]
    from: bool,
    /// The arguments of `bosh deploy`
    #[arg(last = true, requires = "from")]
    args: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    if args.from {
        return super::bosh_deploy::init_from(&args.dir, &args.args);
    }
    let files = jobsmith::init(&args.dir)?;
    print::note(format_args!("Wrote {files} files to {}. Run `jobsmith render` there.", args.dir));
    Ok(Status::Fine)
}
