//! Releases: job specs and their templates, from directories and tarballs.

mod job;

pub use job::{Consumed, Engine, Job, Property, Provided, Template};
