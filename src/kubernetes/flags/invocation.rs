//! One start of a program: its flags, configuration file and environment, each with its origin.

use crate::kubernetes::Version;
use crate::source::Origin;
use crate::yaml::Node;

/// What a program is started with.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// The name of a catalogue, such as `kubelet`.
    pub component: String,
    /// The version of Kubernetes; the newest known if there is none. etcd always takes its own newest.
    pub version: Option<Version>,
    /// Where to point when no one setting is at fault.
    pub origin: Origin,
    /// In the order of the command line.
    pub flags: Vec<Flag>,
    /// The configuration file. Without it, a `--config` among the flags names a file that is not known.
    pub config: Option<Node>,
    pub env: Vec<Flag>,
    /// Whether there are no flags but these, so that one that is absent is missing.
    pub complete: bool,
}

/// A flag or an environment variable.
#[derive(Clone, Debug, Default)]
pub struct Flag {
    /// Without a leading `--`.
    pub name: String,
    /// Nothing for a bare `--flag`. A value with a `((variable))` in it is not judged.
    pub value: Option<String>,
    pub origin: Origin,
    /// The value as it was written. If it is a list or a map, findings point at its parts.
    pub written: Node,
    /// The job emits it, so the operator cannot be asked to change it.
    pub by_job: bool,
}
