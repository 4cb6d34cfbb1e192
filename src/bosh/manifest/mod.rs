//! Typed views of a deployment manifest, a cloud config, a runtime config and a list of live instances.
//!
//! Each view is read from a YAML tree whose variables are filled in. A wrong field is reported and
//! skipped, so that one mistake hides no other. [`Vm`] and [`PersistentDisk`] are what an instance
//! group's names resolve to in the cloud config.

mod addon;
mod cloud_config;
mod create_env;
mod deployment;
mod group;
mod ip;
mod job;
mod live;
mod machine;
mod network;
mod references;
mod stemcell;

pub(crate) use addon::{AddonTarget, RuntimeConfig};
pub(crate) use cloud_config::CloudConfig;
pub(crate) use create_env::{is_for_create_env, read_for_create_env};
pub(crate) use deployment::{Deployer, Manifest};
pub(crate) use group::{Disk, InstanceGroup, NetworkUse};
pub(crate) use ip::{IpRange, IpSet, parse_cidr};
pub(crate) use job::{Consume, JobEntry, Provide};
pub(crate) use live::{HeldAddress, LiveInstance};
pub(crate) use machine::{PersistentDisk, Vm};
pub(crate) use network::{Network, NetworkKind, Subnet};
pub(crate) use references::check_references;
pub(crate) use stemcell::Stemcell;
