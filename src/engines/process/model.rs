//! A [`Process`] as it is started on one instance, and the [`Setting`]s, [`Volume`]s and [`Config`] in it.

use crate::kubernetes::Version;
use crate::source::{Name, Origin};
use crate::yaml::Node;

/// What a job runs, with the job's settings and the operator's combined.
#[derive(Clone, Debug, Default)]
pub(crate) struct Process {
    /// The absolute path on the host.
    pub executable: String,
    /// The words before the flags, such as k3s's `server`.
    pub subcommand: Vec<String>,
    /// The name of the flag catalogue that describes the program.
    pub catalog: Option<String>,
    /// The program's version as it was written, without a leading `v`.
    pub version: Option<String>,
    /// Where `version` was written, which may be on the job at the other end of a link.
    pub version_origin: Origin,
    /// `version`, if it came from a `kubernetes-version` property.
    pub kubernetes_version: Option<Version>,
    /// In the order of the command line. A flag that is repeated is here once for each time.
    pub flags: Vec<Setting>,
    pub env: Vec<Setting>,
    /// What a static Pod mounts.
    pub volumes: Vec<Volume>,
    pub config: Option<Config>,
}

/// One flag or environment variable.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// Without a leading `--`.
    pub name: String,
    /// `None` for a bare `--flag`.
    pub value: Option<String>,
    pub kind: Kind,
    /// Where the name was written: in the spec, or by the operator if they had any part in it.
    pub origin: Origin,
    /// Where the value was written, which may be a vars file.
    pub value_origin: Origin,
}

/// Who decides a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// The job, since the operator has not.
    Default,
    Operator,
    /// The job alone.
    Owned,
    /// The job sets some keys, and the operator may add others.
    Merged,
}

/// The program's configuration file.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    /// The property that the operator writes it in.
    pub property: String,
    /// The rendered file, below the job's directory.
    pub destination: String,
}

/// A directory or file of the host, mounted in a static Pod.
#[derive(Clone, Debug)]
pub(crate) struct Volume {
    pub name: String,
    pub host_path: String,
    pub mount_path: String,
    pub read_only: bool,
    pub path_type: String,
}

impl Setting {
    pub(super) fn new(name: &Name, value: Option<String>, kind: Kind, value_origin: &Origin) -> Self {
        let (origin, value_origin) = (name.origin.clone(), value_origin.clone());
        Self { name: name.value.clone(), value, kind, origin, value_origin }
    }

    /// The setting as a command-line argument.
    pub(crate) fn argument(&self) -> String {
        match &self.value {
            Some(value) => format!("--{}={value}", self.name),
            None => format!("--{}", self.name),
        }
    }
}

impl Process {
    /// Everything after the executable.
    pub(crate) fn arguments(&self) -> Vec<String> {
        self.subcommand.iter().cloned().chain(self.flags.iter().map(Setting::argument)).collect()
    }

    /// What templates see as `process`.
    pub(crate) fn to_node(&self) -> Node {
        let by_name = |settings: &[Setting]| {
            Node::map(settings.iter().map(|setting| (setting.name.as_str(), setting.value.as_deref().into())))
        };
        let volumes = self.volumes.iter().map(|volume| {
            Node::map([
                ("name", volume.name.as_str().into()),
                ("hostPath", volume.host_path.as_str().into()),
                ("mountPath", volume.mount_path.as_str().into()),
                ("readOnly", volume.read_only.into()),
                ("pathType", volume.path_type.as_str().into()),
            ])
        });
        Node::map([
            ("executable", self.executable.as_str().into()),
            ("version", self.version.as_deref().into()),
            ("args", Node::list(self.arguments())),
            ("flags", by_name(&self.flags)),
            ("env", by_name(&self.env)),
            ("volumes", Node::list(volumes)),
        ])
    }
}
