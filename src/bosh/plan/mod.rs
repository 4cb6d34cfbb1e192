//! The director's planning: addons, placement, properties, links and DNS names.

mod addresses;
mod build;
mod context;
mod dns;
mod links;
mod model;
mod placement;
mod properties;
mod providers;
mod roster;
mod schema;
mod static_ips;

pub(crate) use build::{Inputs, plan};
pub(crate) use dns::{GroupAddress, Query};
pub(crate) use model::{Group, Instance, Link, Plan, PlannedJob, Task, Wiring};
pub(crate) use properties::merged;
