//! `jobsmith patch`.

use camino::Utf8PathBuf;
use clap::builder::PossibleValuesParser;
use jobsmith::diagnostic::Findings;
use jobsmith::kubernetes::patches::{Patches, TARGETS};
use jobsmith::secrets::Secrets;
use jobsmith::source::Role;
use jobsmith::yaml;

use super::{Status, print};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  jobsmith patch kubelet.yml --target kubeletconfiguration --patches patches"
)]
pub struct Args {
    /// A static Pod or a component's configuration, in YAML or JSON
    file: Utf8PathBuf,
    /// What the document is; patches for other targets are left out
    #[arg(long, value_parser = PossibleValuesParser::new(TARGETS.map(|target| target.name)))]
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
    let document = yaml::load(&args.file, Role::Other)?;
    if document.as_map().is_none() {
        return Err(document.mismatch(args.file.as_str(), "a map").into());
    }
    let findings = Findings::default();
    let patches = Patches::load(&args.patches, &findings);
    if findings.errors() > 0 {
        return Ok(print::diagnostics(&findings.take(), &Secrets::default()));
    }
    let (patched, applied) = patches.apply(&args.target, document)?;
    applied.iter().for_each(print::note);
    if applied.is_empty() {
        print::note(format_args!("{} has no patch for {}", args.patches, args.target));
    }
    let status = print::diagnostics(&patches.doubts(&args.target, &patched)?, &Secrets::default());
    print::result(match args.format {
        Format::Yaml => yaml::write(&patched),
        Format::Json => format!("{:#}\n", patched.to_json()),
    })?;
    Ok(status)
}
