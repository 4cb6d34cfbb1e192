//! Real etcd and Kubernetes, started from what jobsmith renders. Each test has hosts of its own.

#[path = "../support/mod.rs"]
mod support;

mod cluster;
mod control_plane;
mod etcd;
mod host;
mod second_day;
mod site;
mod upgrade;
