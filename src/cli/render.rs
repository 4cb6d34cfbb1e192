//! `jobsmith render`.

use camino::Utf8PathBuf;
use jobsmith::Render;

use super::progress::Bar;
use super::{Status, inputs, print};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jobsmith render
  jobsmith render -o ops-files/local.yml --only control-plane/0 --tar
  jobsmith render cf.yml --cloud-config cloud.yml --releases-dir releases --vars-store creds.yml")]
pub struct Args {
    /// Where to write GROUP/INDEX/jobs/JOB; what an earlier render wrote is replaced [default: rendered]
    #[arg(long, value_name = "DIR")]
    out: Option<Utf8PathBuf>,
    /// Render only this group or instance, and leave the others as they are; repeatable
    #[arg(long, value_name = "GROUP[/INDEX]")]
    only: Vec<String>,
    /// Write a reproducible GROUP/INDEX.tgz for each instance
    #[arg(long)]
    tar: bool,
    #[command(flatten)]
    deployment: inputs::Deployment,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (inputs, settings) = args.deployment.read()?;
    let only = args.only.iter().map(|text| text.as_str().into()).collect();
    let render = Render { out: args.out.unwrap_or_else(|| settings.out()), only, tar: args.tar };
    let outcome = render.run(&inputs, &Bar::default());
    let status = print::remarks(&outcome);
    if let Some(written) = outcome.value {
        print::note(format_args!("Rendered {written} to {}", render.out));
    }
    Ok(status)
}
