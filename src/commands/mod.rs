//! The commands. Each is a type that holds its options, with a `run` that returns an
//! [`Outcome`](crate::Outcome). Those that read a deployment also have `run_in`, for a workspace that is kept.

pub(crate) mod bosh_args;
pub(crate) mod certs;
pub(crate) mod diff;
pub(crate) mod editor;
pub(crate) mod explain;
pub(crate) mod fetch;
pub(crate) mod fix;
pub(crate) mod flags;
pub(crate) mod init;
pub(crate) mod interpolate;
pub(crate) mod job_test;
pub(crate) mod lint;
pub(crate) mod lint_release;
pub(crate) mod ops;
pub(crate) mod patch;
pub(crate) mod render;
pub(crate) mod spec;
pub(crate) mod vars;
