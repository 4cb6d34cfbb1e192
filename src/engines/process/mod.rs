//! A native job's process: its flags and environment.

mod env;
mod flags;
mod model;
mod ownership;
mod render;
mod resolve;
mod volumes;

pub(crate) use flags::read_flags;
pub(crate) use model::{Config, Kind, Process, Setting, Volume};
pub(crate) use render::render;
pub(crate) use resolve::{patch_targets, resolve, resolve_partly};
