//! The VM and the persistent disks that an instance group asks for, with their names looked up.
//!
//! A director compares these from one deploy to the next. It goes by what a name resolves to, and
//! never by the name. Without a cloud config the names are all there is, so they are kept too.

use super::cloud_config::{ByName, CloudConfig, CloudEntry};
use super::deployment::Manifest;
use super::group::{Disk, InstanceGroup};
use super::stemcell::Stemcell;
use crate::source::{Located, Name};
use crate::yaml::{Map, Node};

/// What the VMs of one instance group in one zone are made from. A change to any of it needs a new VM.
#[derive(Default)]
pub(crate) struct Vm {
    pub stemcell: Option<Stemcell>,
    pub env: Node,
    /// Those of the zone, the VM type and the extensions, merged. `None` without a cloud config.
    pub cloud_properties: Option<Node>,
    pub vm_type: Option<Name>,
    pub extensions: Vec<Name>,
    /// `vm_resources`, from which the CPI derives cloud properties; null if there are none.
    pub resources: Node,
}

impl Vm {
    pub(crate) fn of(
        manifest: &Manifest,
        group: &InstanceGroup,
        az: Option<&str>,
        cloud: Option<&CloudConfig>,
    ) -> Self {
        let own = group.node.get("env").filter(|env| env.as_map().is_some());
        let mut env = own.cloned().unwrap_or_else(|| Map::default().into());
        if let Some(tmpfs) = &manifest.features.tmpfs_config {
            let flag = || Node::map([("tmpfs", tmpfs.clone())]);
            let bosh = Node::map([("job_dir", flag()), ("agent", Node::map([("settings", flag())]))]);
            env = Node::map([("bosh", bosh)]).merged(&env);
        }
        Self {
            stemcell: manifest.stemcell_of(group).cloned(),
            env,
            cloud_properties: cloud.map(|cloud| merged_cloud_properties(group, az, cloud)),
            vm_type: group.vm_type.clone(),
            extensions: group.vm_extensions.clone(),
            resources: group.node.get("vm_resources").cloned().unwrap_or_default(),
        }
    }

    pub(crate) fn has_same_stemcell(&self, other: &Self) -> bool {
        match (&self.stemcell, &other.stemcell) {
            (Some(one), Some(other)) => one.is_same(other),
            (one, other) => one.is_none() && other.is_none(),
        }
    }

    pub(crate) fn has_same_extensions(&self, other: &Self) -> bool {
        self.extensions.iter().map(|name| name.as_str()).eq(other.extensions.iter().map(|name| name.as_str()))
    }

    pub(crate) fn has_same_cloud_properties(&self, other: &Self) -> bool {
        match (&self.cloud_properties, &other.cloud_properties) {
            (Some(one), Some(other)) => one == other,
            _ => self.vm_type.as_deref() == other.vm_type.as_deref() && self.has_same_extensions(other),
        }
    }

    /// Whether a VM made from `other` can stay.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.has_same_stemcell(other)
            && self.has_same_cloud_properties(other)
            && self.env == other.env
            && self.resources == other.resources
    }
}

/// A later top-level key replaces an earlier one whole.
fn merged_cloud_properties(group: &InstanceGroup, az: Option<&str>, cloud: &CloudConfig) -> Node {
    let mut merged = Map::default();
    let mut add = |entries: &ByName<CloudEntry>, name: Option<&str>| {
        if let Some(entry) = name.and_then(|name| entries.get(name)) {
            merged.extend(entry.cloud_properties.entries().map(|(key, value)| (key.clone(), value.clone())));
        }
    };
    add(&cloud.azs, az);
    add(&cloud.vm_types, group.vm_type.as_ref().map(|name| name.as_str()));
    for extension in &group.vm_extensions {
        add(&cloud.vm_extensions, Some(extension));
    }
    merged.into()
}

pub(crate) struct PersistentDisk {
    /// `None` for the plain disk, which the director mounts and whose data it copies.
    pub name: Option<Name>,
    /// Its disk type, unless the group gives a size.
    pub kind: Option<Name>,
    /// `None` if its type is not known.
    pub megabytes: Option<Located<usize>>,
    pub cloud_properties: Node,
}

impl PersistentDisk {
    pub(crate) fn all_of(group: &InstanceGroup, cloud: Option<&CloudConfig>) -> Vec<Self> {
        let no_properties = || Node::from(Map::default());
        let of_type = |name: Option<&Name>, kind: &Name| {
            let known = cloud.and_then(|cloud| cloud.disk_types.get(kind.as_str()));
            Self {
                name: name.cloned(),
                kind: Some(kind.clone()),
                megabytes: known.map(|known| known.megabytes.clone()),
                cloud_properties: known.map_or_else(no_properties, |known| known.cloud_properties.clone()),
            }
        };
        let mut disks = match &group.disk {
            Disk::Megabytes(size) => {
                let written = group.node.get("persistent_disk").unwrap_or(&group.node);
                let megabytes = Some(Located { value: *size, origin: written.origin.clone() });
                vec![Self { name: None, kind: None, megabytes, cloud_properties: no_properties() }]
            }
            Disk::Type(kind) => vec![of_type(None, kind)],
            Disk::Named(disks) => disks.iter().map(|(name, kind)| of_type(Some(name), kind)).collect(),
        };
        disks.retain(|disk| disk.megabytes.as_deref() != Some(&0));
        disks
    }

    /// Whether a disk made from `other` can stay.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (&self.megabytes, &other.megabytes) {
            (Some(one), Some(two)) => **one == **two && self.cloud_properties == other.cloud_properties,
            _ => self.kind.as_deref() == other.kind.as_deref(),
        }
    }
}
