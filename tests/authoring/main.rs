//! The commands for those who write ops files and releases.

#[path = "../support/mod.rs"]
mod support;

mod fix;
mod idle_operations;
mod lint_release;
mod ops_diff;
mod ops_set;
mod reading;
mod shop;
mod spec;
