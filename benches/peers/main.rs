//! Times jobsmith beside its peers, and prints the tables of `docs/benchmarks.md`.

mod editor;
mod fetch;
mod growth;
mod interpolate;
mod measure;
mod plan;
mod render;
mod secrets;

use camino::Utf8PathBuf;
use clap::Parser;
use measure::Bench;

/// A table whose inputs are not given is skipped.
#[derive(Parser)]
struct Args {
    /// The bosh CLI
    #[arg(long, value_name = "PATH")]
    bosh: Option<Utf8PathBuf>,
    /// A checkout of cloudfoundry/cf-deployment
    #[arg(long, value_name = "DIR")]
    cf_deployment: Option<Utf8PathBuf>,
    /// Run only the rows whose names hold this text
    #[arg(long, value_name = "TEXT", default_value = "")]
    filter: String,
    /// Where to write, which decides the file system that is measured
    #[arg(long, value_name = "DIR", default_value = env!("CARGO_TARGET_TMPDIR"))]
    scratch: Utf8PathBuf,
    /// The arguments that make `jobsmith render` render Cloud Foundry, with absolute paths
    #[arg(last = true)]
    cloud_foundry: Vec<String>,
}

fn main() {
    // Cargo adds this one.
    let args = Args::parse_from(std::env::args().filter(|arg| arg != "--bench"));
    let bench = Bench::new(&args.scratch, args.filter);
    let absolute = |path: Utf8PathBuf| path.canonicalize_utf8().expect("the path exists");
    match args.bosh.map(absolute).zip(args.cf_deployment.map(absolute)) {
        Some((bosh, checkout)) => interpolate::run(&bench, bosh.as_str(), &checkout),
        None => eprintln!("Skipped interpolate, which needs --bosh and --cf-deployment"),
    }
    render::bundled(&bench);
    match args.cloud_foundry.is_empty() {
        true => eprintln!("Skipped Cloud Foundry, whose arguments follow a second --"),
        false => render::cloud_foundry(&bench, &args.cloud_foundry),
    }
    plan::run(&bench, &args.cloud_foundry);
    editor::run(&bench, &args.cloud_foundry);
    fetch::run(&bench, &args.cloud_foundry);
    secrets::run(&bench);
    growth::run(&bench);
}
