//! Habits from the bosh CLI's command line.

use std::ffi::OsString;

use camino::Utf8PathBuf;
use clap::CommandFactory;
use clap::error::ErrorKind;

// bosh's global options. They mean nothing to `interpolate`, there or here.
#[derive(clap::Args)]
pub struct Ignored {
    #[arg(short = 'n', long, hide = true)]
    non_interactive: bool,
    #[arg(long, hide = true)]
    sha2: bool,
    #[arg(
        short = 'd',
        long,
        hide = true,
        short_alias = 'e',
        aliases = ["environment", "ca-cert", "client", "client-secret", "config", "parallel", "column"],
    )]
    deployment: Vec<String>,
}

pub fn normalized(mut args: Vec<OsString>) -> Vec<OsString> {
    // bosh takes its global options before the command too.
    let command = args.iter().position(|arg| arg == "int" || arg == "interpolate");
    if let Some(command) = command.filter(|at| *at > 1 && args[1].as_encoded_bytes().starts_with(b"-")) {
        args[1..=command].rotate_right(1);
    }
    // bosh silently reads `-vars-file=x` as the variable `ars-file`.
    const LONG: [&str; 9] = [
        "var",
        "var-file",
        "var-string",
        "var-errs",
        "var-errs-unused",
        "vars-file",
        "vars-env",
        "vars-store",
        "ops-file",
    ];
    let options = args
        .iter()
        .take_while(|arg| *arg != "--")
        .filter_map(|arg| arg.to_str()?.strip_prefix('-')?.split('=').next());
    if let Some(name) = options.into_iter().find(|name| LONG.contains(name)) {
        super::Cli::command()
            .error(ErrorKind::UnknownArgument, format!("`-{name}` needs two dashes: `--{name}`"))
            .exit();
    }
    args
}

/// bosh expands a leading `~/` itself, since a shell does not in `--vars-store=~/creds.yml`.
pub fn from_home(path: &str) -> Utf8PathBuf {
    let home = || Utf8PathBuf::try_from(std::env::home_dir()?).ok();
    path.strip_prefix("~/")
        .and_then(|rest| Some(home()?.join(rest.trim_start_matches('/'))))
        .unwrap_or(path.into())
}
