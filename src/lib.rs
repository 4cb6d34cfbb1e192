//! Renders and lints BOSH deployment manifests without a director.

pub mod deployment;
pub mod diagnostic;
pub mod erb;
pub mod files;
pub mod interpolate;
pub mod jinja;
pub mod kubernetes;
pub mod limits;
pub mod manifest;
pub mod ops;
pub mod outcome;
pub mod output;
pub mod pipeline;
pub mod plan;
pub mod process;
pub mod progress;
pub mod release;
pub mod render;
pub mod report;
pub mod scratch;
pub mod secrets;
pub mod settings;
pub mod source;
pub mod starter;
pub mod vars;
pub mod yaml;
