//! Releases: job specs and their templates, from directories and tarballs.

mod archive;
mod contents;
mod duplicates;
mod job;
mod library;
mod spec;
mod version;

pub use duplicates::report_duplicates;
pub use job::{Consumed, Engine, Job, Property, Provided, Template};
pub use library::{Release, ReleaseSources, Releases};
