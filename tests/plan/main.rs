//! The deploy plan of `diff`, placement on a second deploy, and manifests for `create-env`.

#[path = "../support/mod.rs"]
mod support;

mod against;
mod create_env;
mod false_alarms;
mod fixture;
mod hosts;
mod placement;
mod readable;
mod reasons;
mod recorded;
