//! ERB templates, through the real binary and whichever Ruby it finds.

mod api;
#[cfg(target_os = "linux")]
mod confinement;
mod create_env;
mod failures;
mod interpreter;
mod libraries;
mod plan;
mod project;
mod recorded;
mod reuse;
#[path = "../support/mod.rs"]
mod support;
mod workspace;
