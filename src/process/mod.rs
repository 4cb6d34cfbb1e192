//! A native job's process: its flags and environment.

mod env;
mod flags;
mod model;
mod ownership;
mod render;
mod resolve;
mod volumes;

pub use flags::read_flags;
pub use model::{Config, Kind, Process, Setting, Volume};
pub use render::render;
pub use resolve::{patch_targets, resolve, resolve_partly};
