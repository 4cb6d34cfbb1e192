//! `include_dir!` does not tell Cargo what it embeds.

fn main() {
    for directory in ["catalogs", "config", "jobs", "manifests", "ops-files", "spec", "templates"] {
        println!("cargo::rerun-if-changed={directory}");
    }
}
