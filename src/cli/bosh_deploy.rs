//! `jobsmith init --from`: reads the arguments of a `bosh deploy`.

use camino::{Utf8Path, Utf8PathBuf};
use clap::Parser;
use jobsmith::{Inputs, ReleaseSources};

use super::inputs::Layering;
use super::{Status, bosh_args, print};

/// The commands of bosh that take a manifest, operations and variables.
const COMMANDS: [&str; 5] = ["deploy", "d", "create-env", "interpolate", "int"];

#[derive(Parser)]
#[command(name = "jobsmith init DIR --from --", no_binary_name = true, args_override_self = true)]
struct Deploy {
    /// The manifest, which `bosh` and its command may precede
    #[arg(required = true, value_name = "MANIFEST")]
    words: Vec<String>,
    #[command(flatten)]
    layering: Layering,
    /// A cloud config; repeatable
    #[arg(long, value_name = "PATH", help_heading = "Not in bosh")]
    cloud_config: Vec<Utf8PathBuf>,
    /// A runtime config; repeatable
    #[arg(long, value_name = "PATH", help_heading = "Not in bosh")]
    runtime_config: Vec<Utf8PathBuf>,
    /// A release directory or tarball; repeatable
    #[arg(long, value_name = "[NAME=]PATH", help_heading = "Not in bosh")]
    release: Vec<String>,
    /// A directory of releases; repeatable
    #[arg(long, value_name = "DIR", help_heading = "Not in bosh")]
    releases_dir: Vec<Utf8PathBuf>,
    #[command(flatten)]
    _global: bosh_args::Ignored,
    // These say how to deploy, and not what.
    #[arg(long, hide = true, action = clap::ArgAction::Count, aliases = [
        "recreate-persistent-disks", "fix", "fix-releases", "dry-run", "no-redact", "force-latest-variables",
        "skip-upload-releases", "tty", "json", "no-color", "var-errs", "var-errs-unused",
    ])]
    recreate: u8,
    #[arg(long, hide = true, aliases = ["max-in-flight", "state", "recreate-vms-created-before"])]
    canaries: Vec<String>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true)]
    skip_drain: Vec<String>,
}

/// Writes the settings for `args` into `directory`.
pub fn init_from(directory: &Utf8Path, args: &[String]) -> anyhow::Result<Status> {
    let deploy = Deploy::parse_from(args);
    let is_command = |word: &String| COMMANDS.contains(&word.as_str());
    let manifest = match deploy.words.as_slice() {
        [manifest] => manifest,
        [command, manifest] | [_, command, manifest] if is_command(command) => manifest,
        _ => super::misuse("give the arguments of one `bosh deploy`, with one manifest"),
    };
    let mut inputs = Inputs::new(bosh_args::from_home(manifest));
    deploy.layering.add_to(&mut inputs.variables);
    inputs.ops_files = deploy.layering.ops_files;
    inputs.cloud_configs = deploy.cloud_config;
    inputs.runtime_configs = deploy.runtime_config;
    inputs.releases.paths = deploy.release.iter().map(|text| ReleaseSources::named(text)).collect();
    inputs.releases.directories = deploy.releases_dir;
    let outcome = jobsmith::init_from(directory, &inputs);
    let status = print::remarks(&outcome);
    if let Some(path) = outcome.value {
        print::note(format_args!("Wrote {path}. Run `jobsmith fetch` and `jobsmith lint` beside it."));
    }
    Ok(status)
}
