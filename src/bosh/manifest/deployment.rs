//! The top level of a deployment manifest, and the tool that will deploy it.

use super::addon::Addon;
use super::group::{InstanceGroup, read_swaps_vms};
use super::job::ReleaseRef;
use super::stemcell::Stemcell;
use crate::bosh::release::report_duplicates;
use crate::diagnostic::{Diagnostic, Findings, Rule, nearest};
use crate::source::{Name, limits};
use crate::yaml::{Fields, Node, edit};

const KEYS: [&str; 12] = [
    "addons",
    "director_uuid",
    "features",
    "instance_groups",
    "manifest_version",
    "name",
    "properties",
    "releases",
    "stemcells",
    "tags",
    "update",
    "variables",
];

/// Keys that belong in a cloud config or an instance group. At the top of a manifest they are surely misplaced.
const KEYS_OF_OTHERS: &str = "azs compilation disk_pools disk_types env instances jobs lifecycle migrated_from networks \
    persistent_disk persistent_disk_type persistent_disks resource_pools stemcell vm_extensions vm_resources vm_type vm_types";

/// What deploys a manifest. It decides which rules hold, and what templates are given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Deployer {
    #[default]
    Director,
    /// `bosh create-env`, for a manifest that has a `cloud_provider`.
    CreateEnv,
    /// The manifest has native jobs, whose files the operator copies to hosts.
    Neither,
}

#[derive(Default)]
pub(crate) struct Manifest {
    pub name: Name,
    pub is_for_create_env: bool,
    pub features: Features,
    pub releases: Vec<ReleaseRef>,
    pub stemcells: Vec<Stemcell>,
    pub groups: Vec<InstanceGroup>,
    pub addons: Vec<Addon>,
    /// The global properties; null if there are none.
    pub properties: Node,
    /// Whether `update` asks for `create-swap-delete`. A group can override it.
    pub swaps_vms: bool,
    /// The whole manifest.
    pub node: Node,
}

#[derive(Clone, Default)]
pub(crate) struct Features {
    pub dns_addresses: Option<bool>,
    pub short_dns_addresses: bool,
    pub link_dns_names: Option<bool>,
    /// `use_tmpfs_config`, which the director copies into the `env` of every group.
    pub tmpfs_config: Option<Node>,
}

impl Manifest {
    /// Reads a manifest for a director. Returns `None` if it is not a map or has too many instances.
    pub(crate) fn read(document: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(document, "a manifest", findings)?;
        let manifest = Self {
            name: fields.required_text("name").unwrap_or_default(),
            is_for_create_env: false,
            features: fields.any("features").and_then(|node| features(node, findings)).unwrap_or_default(),
            releases: ReleaseRef::read_all(&fields, findings),
            stemcells: (fields.list("stemcells").iter())
                .filter_map(|node| Stemcell::read(node, findings))
                .collect(),
            groups: (fields.list("instance_groups").iter())
                .filter_map(|node| InstanceGroup::read(node, findings))
                .collect(),
            addons: Addon::read_all(&fields, false, findings),
            properties: fields.map("properties").cloned().unwrap_or_default(),
            swaps_vms: read_swaps_vms(&fields, findings).unwrap_or(false),
            node: document.clone(),
        };
        advise_unknown_keys(document, &KEYS, findings);
        if let Some((jobs, _)) = document.entry("jobs") {
            let error = Diagnostic::new(Rule::UnknownKey, "the director no longer takes a top-level `jobs`");
            findings.push(error.at(&jobs.origin).help("use `instance_groups`"));
        }
        report_duplicates("instance group", manifest.groups.iter().map(|group| &group.name), findings);
        let aliases = manifest.stemcells.iter().map(|stemcell| &stemcell.alias);
        report_duplicates("stemcell alias", aliases, findings);

        let mut total = 0_usize;
        for instances in manifest.groups.iter().map(|group| &group.instances) {
            total = total.saturating_add(instances.value);
            if total > limits::INSTANCES {
                findings.push(
                    Diagnostic::over_limit("the deployment", limits::INSTANCES, "instances")
                        .at(&instances.origin),
                );
                return None;
            }
        }
        Some(manifest)
    }

    pub(crate) fn stemcell_of(&self, group: &InstanceGroup) -> Option<&Stemcell> {
        let alias = group.stemcell.as_ref()?;
        self.stemcells.iter().find(|stemcell| *stemcell.alias == **alias)
    }
}

/// Reports the top-level keys that are not `known`. One that is like no real key may just hold anchors, and
/// is a warning.
pub(super) fn advise_unknown_keys(document: &Node, known: &[&str], findings: &Findings) {
    for (key, _) in document.entries() {
        let name = key.key_text();
        if known.contains(&&*name) {
            continue;
        }
        let found = Diagnostic::new(Rule::UnknownKey, format!("`{name}` is not a key of a manifest"))
            .at(&key.origin)
            .suggest(&name, known)
            .with_fix(edit::correct(&key.origin, &name, known));
        let is_mistake =
            nearest(&name, known).is_some() || KEYS_OF_OTHERS.split(' ').any(|other| other == name);
        findings.advise(if is_mistake { found } else { found.into_warning() });
    }
}

fn features(node: &Node, findings: &Findings) -> Option<Features> {
    let fields = Fields::of(node, "`features`", findings)?;
    let link_dns_names = fields.bool("use_link_dns_names");
    let implied = |key| {
        let set = fields.bool(key);
        if set == Some(false) && link_dns_names == Some(true) {
            let message = format!("`use_link_dns_names` needs `{key}`, which is turned off");
            findings.push(Diagnostic::new(Rule::Manifest, message).at(&node.get(key).unwrap_or(node).origin));
        }
        set.or(link_dns_names)
    };
    let features = Features {
        dns_addresses: implied("use_dns_addresses"),
        short_dns_addresses: implied("use_short_dns_addresses").unwrap_or(false),
        link_dns_names,
        tmpfs_config: fields.any("use_tmpfs_config").cloned(),
    };
    fields.allow(&["randomize_az_placement", "converge_variables", "use_tmpfs_job_config"]);
    fields.advise_unknown();
    Some(features)
}
