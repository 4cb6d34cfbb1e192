//! The director's planning: addons, placement, properties, links and DNS names.

mod dns;
mod model;

pub use dns::{GroupAddress, Query};
pub use model::{Group, Instance, Link, Output, Plan, PlannedJob, Task};
