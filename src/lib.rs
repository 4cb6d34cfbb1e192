//! Renders and lints BOSH deployment manifests without a director.

pub mod diagnostic;
pub mod erb;
pub mod files;
pub mod interpolate;
pub mod jinja;
pub mod kubernetes;
pub mod limits;
pub mod manifest;
pub mod ops;
pub mod plan;
pub mod process;
pub mod progress;
pub mod release;
pub mod report;
pub mod scratch;
pub mod secrets;
pub mod source;
pub mod vars;
pub mod yaml;
