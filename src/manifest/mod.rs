//! Typed views of a deployment manifest, a cloud config and a runtime config.

mod addon;
mod cloud_config;
mod deployment;
mod group;
mod ip;
mod job;
mod live;
mod references;

pub use addon::{Addon, RuntimeConfig};
pub use cloud_config::{CloudConfig, Network, NetworkKind, Subnet};
pub use deployment::{Features, Manifest, ReleaseRef};
pub use group::{Disk, InstanceGroup, NetworkUse};
pub use ip::{IpRange, IpSet};
pub use job::{Consume, JobEntry, Provide};
pub use live::LiveInstance;
pub use references::check_references;

pub use crate::release::report_duplicates;
