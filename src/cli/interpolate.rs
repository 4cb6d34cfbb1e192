//! `jobsmith interpolate`.

use camino::Utf8PathBuf;
use jobsmith::{Interpolation, Settings};
use serde::Serialize;

use super::inputs::Layering;
use super::progress::Bar;
use super::{Status, bosh_args, print};

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "\
Examples:
  jobsmith int manifest.yml -o scale.yml -v domain=example.com --vars-store creds.yml
  jobsmith int creds.yml --path /admin_password
  jobsmith int --settings jobsmith.yml --env prod"
)]
pub struct Args {
    /// The manifest, or - for standard input
    #[arg(required_unless_present = "settings")]
    manifest: Option<Utf8PathBuf>,
    /// Take the manifest, ops files and variables from this jobsmith.yml
    #[arg(long, value_name = "PATH")]
    settings: Option<Utf8PathBuf>,
    /// One of the environments in the settings
    #[arg(long, value_name = "NAME", requires = "settings")]
    env: Option<String>,
    /// Print only the value at this path, such as /instance_groups/name=web
    #[arg(long)]
    path: Option<String>,
    /// Fail if a variable has no value
    #[arg(long)]
    var_errs: bool,
    /// Fail if a supplied variable is not used
    #[arg(long)]
    var_errs_unused: bool,
    /// Wrap the result in JSON, as bosh does
    #[arg(long)]
    json: bool,
    /// End with `Succeeded`, as bosh does on a terminal
    #[arg(long)]
    tty: bool,
    /// Do not colour messages
    #[arg(long)]
    no_color: bool,
    #[command(flatten)]
    layering: Layering,
    #[command(flatten)]
    _ignored: bosh_args::Ignored,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    if args.no_color {
        anstream::ColorChoice::Never.write_global();
    }
    let Args { path, var_errs, var_errs_unused, layering, .. } = args;
    let mut interpolation = Interpolation { path, var_errs, var_errs_unused, ..Default::default() };
    if let Some(file) = &args.settings {
        let inputs = Settings::read(file)?.environment(args.env.as_deref())?.inputs();
        interpolation.manifest = inputs.manifest;
        interpolation.ops_files = inputs.ops_files;
        interpolation.variables = inputs.variables;
    }
    match &args.manifest {
        Some(manifest) => interpolation.manifest = bosh_args::from_home(manifest.as_str()),
        None if interpolation.manifest == "" => {
            super::misuse("name a MANIFEST, since the settings have no `manifest`")
        }
        None => {}
    }
    layering.add_to(&mut interpolation.variables);
    interpolation.ops_files.extend(layering.ops_files);
    let outcome = interpolation.run(&Bar::default());
    let status = print::remarks(&outcome);
    match outcome.value {
        Some(bytes) if args.json => print::result(bosh_json(Some(&bytes), vec!["Succeeded".into()])?)?,
        Some(bytes) if args.tty => print::result([&bytes, &b"\nSucceeded\n"[..]].concat())?,
        Some(bytes) => print::result(bytes)?,
        None if args.json => {
            let errors = outcome.diagnostics.iter().map(ToString::to_string);
            print::result(bosh_json(None, errors.chain(["Exit code 1".into()]).collect())?)?;
        }
        None => {}
    }
    Ok(status)
}

fn bosh_json(block: Option<&[u8]>, lines: Vec<String>) -> anyhow::Result<String> {
    let blocks = block.map(|bytes| [String::from_utf8_lossy(bytes)]);
    let mut out = Vec::new();
    let formatter = serde_json::ser::PrettyFormatter::with_indent(b"    ");
    serde_json::json!({"Tables": null, "Blocks": blocks, "Lines": lines})
        .serialize(&mut serde_json::Serializer::with_formatter(&mut out, formatter))?;
    // Go escapes these so that JSON is safe inside HTML.
    let escaped = ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter();
    Ok(escaped.fold(String::from_utf8(out)?, |text, unsafe_| {
        text.replace(unsafe_, &format!("\\u{:04x}", u32::from(unsafe_)))
    }))
}
