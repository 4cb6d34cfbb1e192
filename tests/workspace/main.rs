//! How inputs are read: through a workspace, at a revision, in environments, and as version 0.1.0 stored them.

#[path = "../commands/fixture.rs"]
#[allow(dead_code)]
mod fixture;
#[path = "../support/mod.rs"]
mod support;

mod environments;
mod masking;
mod released;
mod reports;
mod reuse;
mod revisions;
mod unread;
