//! Native jobs: Jinja templates, the `process`, the bundled release and `jobsmith test`.

#[path = "../support/mod.rs"]
mod support;

mod bundled;
mod errors;
mod flags;
mod job;
mod job_tests;
mod launcher;
mod quoting;
mod schemas;
mod templates;
