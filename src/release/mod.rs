//! Releases: job specs and their templates, from directories and tarballs.

mod archive;
mod contents;
mod job;
mod library;
mod spec;

pub use job::{Consumed, Engine, Job, Property, Provided, Template};
pub use library::{Release, ReleaseSources, Releases};
