//! Arguments and printing, a file for each command.

mod bosh_args;
mod completions;
mod diff;
mod explain;
mod flags;
mod init;
mod inputs;
mod interpolate;
mod lint;
mod man;
mod patch;
mod print;
mod progress;
mod render;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Render and lint BOSH deployment manifests without a director
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Interpolate(interpolate::Args),
    Render(render::Args),
    Lint(lint::Args),
    Test(test::Args),
    Explain(explain::Args),
    Diff(diff::Args),
    Patch(patch::Args),
    Flags(flags::Args),
    Init(init::Args),
    Completions(completions::Args),
    Man(man::Args),
}

/// How a command ended, once it has said so itself.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Fine,
    Problems,
}

pub fn run() -> ExitCode {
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
        Command::Patch(args) => patch::run(args),
        Command::Flags(args) => flags::run(args),
    };
    match result.unwrap_or_else(print::failure) {
        Status::Fine => ExitCode::SUCCESS,
        Status::Problems => ExitCode::FAILURE,
    }
}

/// Ends the process as clap does for wrong usage.
fn misuse(message: &str) -> ! {
    Cli::command().error(clap::error::ErrorKind::MissingRequiredArgument, message).exit()
}
