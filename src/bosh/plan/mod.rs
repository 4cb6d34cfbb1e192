//! Planning, as the director does it: addons, placement, addresses, properties, links and DNS names.
//!
//! [`plan`] turns typed manifests and their releases into a [`Plan`], which holds all that templates
//! are given. It places the deployment on top of the instances that exist, if any are known, so the
//! plan also says which of those stay and which are deleted.

mod addresses;
mod build;
mod context;
mod create_env;
mod dns;
mod existing;
mod group_jobs;
mod link_data;
mod links;
mod model;
mod placement;
mod properties;
mod providers;
mod schema;
mod slot;
mod spread;
mod static_ips;
mod zones;

pub(crate) use build::{Inputs, plan};
pub(crate) use dns::{Query, label as dns_label};
pub(crate) use existing::DirectorState;
pub(crate) use group_jobs::GroupJob;
pub(crate) use model::{Group, Instance, Link, Plan, PlannedJob, Task, Wiring};
