//! Arguments and printing, a file for each command.

mod flags;
mod patch;
mod print;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Render and lint BOSH deployment manifests without a director
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Patch(patch::Args),
    Flags(flags::Args),
}

/// How a command ended, once it has said so itself.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Fine,
    Problems,
}

pub fn run() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Patch(args) => patch::run(args),
        Command::Flags(args) => flags::run(args),
    };
    match result.unwrap_or_else(print::failure) {
        Status::Fine => ExitCode::SUCCESS,
        Status::Problems => ExitCode::FAILURE,
    }
}
