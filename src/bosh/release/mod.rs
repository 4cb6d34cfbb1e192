//! Releases: job specs and their templates, from directories and tarballs.

mod archive;
mod contents;
mod job;
mod library;
mod names;
mod spec;
mod version;

pub(crate) use job::{Consumed, Engine, Job, Property, Provided, Template};
pub use library::ReleaseSources;
pub(crate) use library::{Release, Releases};
pub(crate) use names::{check_directory_name, report_duplicates};
