//! `jobsmith patch`.

use camino::Utf8PathBuf;
use clap::builder::PossibleValuesParser;
use jobsmith::Patch;

use super::{Status, print};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  jobsmith patch kubelet.yml --target kubeletconfiguration --patches patches"
)]
pub struct Args {
    /// A static Pod or a component's configuration, in YAML or JSON
    file: Utf8PathBuf,
    /// What the document is; patches for other targets are left out
    #[arg(long, value_parser = PossibleValuesParser::new(Patch::targets()))]
    target: String,
    /// A directory of files named TARGET[SUFFIX][+strategic|+merge|+json].yaml or .json
    #[arg(long, value_name = "DIR")]
    patches: Utf8PathBuf,
    /// How to print the result
    #[arg(long, value_enum, default_value = "yaml")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let mut outcome = Patch { file: args.file, target: args.target, patches: args.patches }.run();
    for line in std::mem::take(&mut outcome.notes) {
        print::note(line);
    }
    let status = print::remarks(&outcome);
    match (outcome.value, args.format) {
        (Some(patched), Format::Yaml) => print::result(patched.yaml())?,
        (Some(patched), Format::Json) => print::json(&patched.json())?,
        (None, _) => {}
    }
    Ok(status)
}
