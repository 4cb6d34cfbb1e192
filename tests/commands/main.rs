//! `render`, `lint`, `explain`, `diff` and the rest of the command line, run as a user runs them.

#[path = "../support/mod.rs"]
mod support;

mod diff;
mod explain;
mod faults;
mod fixture;
mod lint;
mod lint_in_ci;
mod manual;
mod project;
mod render;
mod secrets;
