//! Lints the bundled deployment with an ops file on top, and prints a line for each finding.
//!
//! `cargo run --example lint -- ops-files/nftables.yml`

use jobsmith::{Lint, Settings};

fn main() -> Result<(), jobsmith::Diagnostic> {
    let settings = Settings::read(concat!(env!("CARGO_MANIFEST_DIR"), "/jobsmith.yml").into())?;
    let mut inputs = settings.inputs();
    inputs.ops_files.extend(std::env::args().skip(1).map(Into::into));

    let outcome = Lint::from_settings(&settings)?.run(&inputs, &());
    for finding in &outcome.diagnostics {
        println!("{}", outcome.secrets.mask(&format!("{finding} [{}]", finding.rule)));
    }
    println!("passes: {}", outcome.value == Some(true));
    Ok(())
}
