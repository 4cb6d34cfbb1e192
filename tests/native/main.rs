//! Native jobs: Jinja templates, the `process`, the bundled release and `jobsmith test`.

#[path = "../support/mod.rs"]
mod support;

mod bundled;
mod errors;
mod flags;
mod generated;
mod job;
mod job_tests;
mod launcher;
mod placement;
mod quoting;
mod schemas;
mod templates;
