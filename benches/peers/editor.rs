//! `editor`.

use crate::measure::Bench;

/// `cloud_foundry` is empty if its arguments were not given.
pub fn run(_bench: &Bench, _cloud_foundry: &[String]) {}
