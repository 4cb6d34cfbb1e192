//! Typed views of a deployment manifest, a cloud config and a runtime config.

mod addon;
mod cloud_config;
mod deployment;
mod group;
mod ip;
mod job;
mod live;
mod references;

pub(crate) use addon::{Addon, RuntimeConfig};
pub(crate) use cloud_config::{CloudConfig, Network, NetworkKind, Subnet};
pub(crate) use deployment::{Manifest, ReleaseRef};
pub(crate) use group::{Disk, InstanceGroup, NetworkUse};
pub(crate) use ip::{IpRange, IpSet};
pub(crate) use job::{Consume, JobEntry, Provide};
pub(crate) use live::LiveInstance;
pub(crate) use references::check_references;

pub(crate) use crate::bosh::release::report_duplicates;
