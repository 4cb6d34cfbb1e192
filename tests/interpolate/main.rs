//! `jobsmith interpolate`.

#[path = "../support/mod.rs"]
mod support;

mod advice;
mod files;
mod generate;
mod limits;
mod messages;
mod recorded;
mod secrets;
mod store;

use std::path::PathBuf;

/// The files of a directory beside this one, in order.
fn data_files(directory: &str) -> Vec<PathBuf> {
    let directory = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/interpolate").join(directory);
    let mut paths: Vec<_> = directory.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths.sort();
    paths
}
