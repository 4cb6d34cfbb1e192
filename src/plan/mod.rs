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

pub use build::{Inputs, plan};
pub use dns::{GroupAddress, Query};
pub use model::{Group, Instance, Link, Output, Plan, PlannedJob, Task, Wiring};
pub use properties::merged;
