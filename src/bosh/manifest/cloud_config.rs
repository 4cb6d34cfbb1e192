//! The cloud config: zones, networks, VM types, VM extensions and disk types, each under its name.

use indexmap::IndexMap;

use super::network::{Network, cloud_properties};
use crate::bosh::release::report_duplicates;
use crate::diagnostic::Findings;
use crate::source::{Located, Name};
use crate::yaml::{Fields, Node};

/// In the order written. Of two with one name, the first.
pub(crate) type ByName<T> = IndexMap<String, T, foldhash::fast::RandomState>;

#[derive(Default)]
pub(crate) struct CloudConfig {
    pub azs: ByName<CloudEntry>,
    pub networks: ByName<Network>,
    pub vm_types: ByName<CloudEntry>,
    pub vm_extensions: ByName<CloudEntry>,
    pub disk_types: ByName<DiskType>,
}

/// A zone, a VM type or a VM extension.
pub(crate) struct CloudEntry {
    pub name: Name,
    pub cloud_properties: Node,
}

pub(crate) struct DiskType {
    pub name: Name,
    pub megabytes: Located<usize>,
    pub cloud_properties: Node,
}

impl CloudConfig {
    /// Several documents add up, as named configs do on a director.
    pub(crate) fn read(documents: &[&Node], findings: &Findings) -> Self {
        let configs: Vec<Fields> = documents
            .iter()
            .filter_map(|document| Fields::of(document, "a cloud config", findings))
            .collect();
        let each = |key, what| {
            let items = configs.iter().flat_map(move |config| config.list(key));
            items.filter_map(move |item| Fields::of(item, what, findings))
        };
        let entries = |key, one, kind| {
            let entries = each(key, one).filter_map(|fields| CloudEntry::read(&fields));
            by_name(kind, entries, |entry| &entry.name, findings)
        };
        let disk_types = each("disk_types", "a disk type").filter_map(|fields| DiskType::read(&fields));
        let networks = each("networks", "a network").filter_map(|fields| Network::read(&fields, findings));
        Self {
            azs: entries("azs", "an availability zone", "availability zone"),
            vm_types: entries("vm_types", "a VM type", "VM type"),
            vm_extensions: entries("vm_extensions", "a VM extension", "VM extension"),
            disk_types: by_name("disk type", disk_types, |disk| &disk.name, findings),
            networks: by_name("network", networks, |network| &network.name, findings),
        }
    }

    pub(crate) fn network(&self, name: &str) -> Option<&Network> {
        self.networks.get(name)
    }
}

impl CloudEntry {
    fn read(fields: &Fields) -> Option<Self> {
        let cloud_properties = fields.any("cloud_properties").cloned().unwrap_or_default();
        Some(Self { name: fields.required_text("name")?, cloud_properties })
    }
}

impl DiskType {
    pub(super) fn read(fields: &Fields) -> Option<Self> {
        Some(Self {
            name: fields.required_text("name")?,
            megabytes: fields.require("disk_size")?.count("disk_size")?,
            cloud_properties: cloud_properties(fields),
        })
    }
}

/// Indexes `items`, and reports each name that is used twice.
pub(super) fn by_name<T>(
    kind: &str,
    items: impl Iterator<Item = T>,
    name: impl Fn(&T) -> &Name,
    findings: &Findings,
) -> ByName<T> {
    let items: Vec<T> = items.collect();
    report_duplicates(kind, items.iter().map(&name), findings);
    let mut index = ByName::default();
    for item in items {
        index.entry(name(&item).value.clone()).or_insert(item);
    }
    index
}
