//! `fetch` and the cache, against servers on loopback and repositories on disk.

mod cache;
mod faults;
mod git;
mod network;
mod project;
mod server;
#[path = "../support/mod.rs"]
mod support;
mod tarballs;
