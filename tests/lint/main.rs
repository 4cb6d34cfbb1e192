//! The rules that `lint` adds: each finds its mistake at the line that made it, and nothing in what is right.

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod director;
mod fixture;
mod monit;
mod releases;
mod secrets;
