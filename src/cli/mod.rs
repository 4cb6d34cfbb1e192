//! Arguments and printing, a file for each command.

mod args;
mod bosh_args;
mod bosh_deploy;
mod certs;
mod completions;
mod diff;
mod explain;
mod fetch;
mod flags;
mod format;
mod init;
mod inputs;
mod interpolate;
mod lint;
mod lsp;
mod man;
mod ops;
mod patch;
mod print;
mod progress;
mod render;
mod spec;
mod test;
mod vars;

use clap::{CommandFactory, Parser, Subcommand};

/// Render and lint BOSH deployment manifests without a director
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Deferred, so that only the command that runs has its flags built.
#[derive(Subcommand)]
#[command(defer = true)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    /// Apply ops files and fill in variables, as `bosh interpolate` does
    #[command(visible_alias = "int")]
    Interpolate(interpolate::Args),
    /// Render the job directories of every instance
    Render(render::Args),
    /// Report every problem of a deployment, with no credentials and no director
    Lint(lint::Args),
    /// Run the job tests in a release's spec/ directory
    Test(test::Args),
    /// Show where a value, a flag or a link came from
    ///
    /// With none of --path, --job and --links, prints the interpolated manifest with the origin of each value.
    Explain(explain::Args),
    /// Show what a deploy will do to each instance, and which files change
    Diff(diff::Args),
    /// Get the job files of every release that the inputs pin
    Fetch(fetch::Args),
    /// List the variables, with their sources and uses
    Vars(vars::Args),
    /// List, renew and rotate the vars store's certificates
    Certs(certs::Args),
    /// Print an ops file
    Ops(ops::Args),
    /// Show a job's properties and links
    Spec(spec::Args),
    /// Serve an editor, on standard input and output
    Lsp(lsp::Args),
    /// Print an environment's arguments for `bosh deploy`
    Args(args::Args),
    /// Apply a kubeadm patches directory to one document
    Patch(patch::Args),
    /// Check the flags of a Kubernetes component, or learn those of a new version
    Flags(flags::Args),
    /// Write the bundled Kubernetes release, manifests and ops files, ready to render
    Init(init::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Write a man page for each command
    Man(man::Args),
}

/// How a command ended, once it has said so itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Fine = 0,
    Problems = 1,
}

pub fn run() -> Status {
    let result = match Cli::parse_from(bosh_args::normalized(std::env::args_os().collect())).command {
        Command::Interpolate(args) => interpolate::run(args),
        Command::Render(args) => render::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man(args) => man::run(args),
        Command::Init(args) => init::run(args),
        Command::Test(args) => test::run(args),
        Command::Fetch(args) => fetch::run(args),
        Command::Vars(args) => vars::run(args),
        Command::Certs(args) => certs::run(args),
        Command::Ops(args) => ops::run(args),
        Command::Spec(args) => spec::run(args),
        Command::Lsp(args) => lsp::run(args),
        Command::Args(args) => args::run(args),
        Command::Patch(args) => patch::run(args),
        Command::Flags(args) => flags::run(args),
    };
    result.unwrap_or_else(print::failure)
}

/// Ends the process as clap does for wrong usage.
fn misuse(message: &str) -> ! {
    Cli::command().error(clap::error::ErrorKind::MissingRequiredArgument, message).exit()
}
