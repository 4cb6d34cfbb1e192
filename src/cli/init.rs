//! `jobsmith init`: writes the bundled Kubernetes release into a directory, or upgrades one that it wrote.

use std::fmt::Write;

use camino::{Utf8Path, Utf8PathBuf};
use jobsmith::Upgrade;

use super::format::Format;
use super::{Status, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith init cluster && cd cluster && jobsmith render
  jobsmith init cluster --upgrade
  jobsmith init . --from -- cf-deployment.yml -o scale.yml -v system_domain=example.com")]
pub struct Args {
    /// Where to write; no file of yours in it is overwritten
    dir: Utf8PathBuf,
    /// Write only a jobsmith.yml, from the arguments of a `bosh deploy` after `--`
    #[arg(long, requires = "args")]
    from: bool,
    /// The arguments of `bosh deploy`
    #[arg(last = true, requires = "from")]
    args: Vec<String>,
    /// Bring a directory that `init` wrote up to this version. A file that you have edited is kept, and the new
    /// one is written beside it as NAME.new
    #[arg(long, conflicts_with = "from")]
    upgrade: bool,
    /// How to list what --upgrade did
    #[arg(long, value_enum, default_value_t = Format::Text, requires = "upgrade")]
    format: Format,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    if args.from {
        return super::bosh_deploy::init_from(&args.dir, &args.args);
    }
    if args.upgrade {
        let upgrade = jobsmith::upgrade(&args.dir)?;
        match args.format {
            Format::Text => print::result(listing(&upgrade)?)?,
            Format::Json => print::json(&upgrade)?,
        }
        summarize(&upgrade, &args.dir);
        return Ok(Status::Fine);
    }
    let files = jobsmith::init(&args.dir)?;
    print::note(format_args!("Wrote {files} files to {}. Run `jobsmith render` there.", args.dir));
    Ok(Status::Fine)
}

fn listing(upgrade: &Upgrade) -> anyhow::Result<String> {
    let mut text = String::new();
    for (verb, names) in
        [("updated", &upgrade.updated), ("added", &upgrade.added), ("removed", &upgrade.removed)]
    {
        for name in names {
            writeln!(text, "{verb:8} {name}")?;
        }
    }
    for name in &upgrade.deleted {
        writeln!(text, "skipped  {name}: you deleted it")?;
    }
    for name in &upgrade.obsolete {
        writeln!(text, "kept     {name}: this version no longer has it")?;
    }
    for name in &upgrade.to_merge {
        writeln!(text, "kept     {name}: you edited it; this version's is {name}.new")?;
    }
    Ok(text)
}

fn summarize(upgrade: &Upgrade, directory: &Utf8Path) {
    let changed = upgrade.updated.len() + upgrade.added.len() + upgrade.removed.len();
    if changed > 0 {
        print::note(format_args!(
            "Changed {changed} of the files in {directory}; run `jobsmith lint` there before you render."
        ));
    } else if upgrade.to_merge.is_empty() {
        print::note(format_args!("{directory} is up to date."));
    }
    if !upgrade.to_merge.is_empty() {
        print::note(
            "warning: the files that you edited lack this version's changes, which other files may rely on. \
             Merge each NAME.new into its file, then delete it.",
        );
    }
}
