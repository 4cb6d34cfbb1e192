//! The top level of a deployment manifest.

use super::{Addon, InstanceGroup, report_duplicates};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::Name;
use crate::source::limits;
use crate::yaml::{Fields, Node};

pub(crate) struct Manifest {
    pub name: Name,
    pub features: Features,
    pub releases: Vec<ReleaseRef>,
    pub stemcells: Vec<Stemcell>,
    pub groups: Vec<InstanceGroup>,
    pub addons: Vec<Addon>,
    /// The global properties; null if there are none.
    pub properties: Node,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    pub dns_addresses: Option<bool>,
    pub short_dns_addresses: bool,
    pub link_dns_names: Option<bool>,
}

#[derive(Clone)]
pub(crate) struct ReleaseRef {
    pub name: Name,
    pub version: Option<Name>,
}

pub(crate) struct Stemcell {
    pub alias: Name,
    os: Option<Name>,
    name: Option<Name>,
}

impl Stemcell {
    /// The director looks a named stemcell up. Names are like `bosh-aws-xen-hvm-ubuntu-jammy-go_agent`.
    pub(super) fn has_os(&self, wanted: &str) -> bool {
        match (&self.os, &self.name) {
            (Some(os), _) => **os == wanted,
            (None, Some(name)) => name.trim_end_matches("-go_agent").ends_with(&format!("-{wanted}")),
            (None, None) => false,
        }
    }
}

impl Manifest {
    pub(crate) fn read(document: &Node, findings: &Findings) -> Option<Self> {
        let fields = Fields::of(document, "a manifest", findings)?;
        let manifest = Self {
            name: fields.required_text("name").unwrap_or_default(),
            features: fields.any("features").and_then(|node| features(node, findings)).unwrap_or_default(),
            releases: ReleaseRef::read_all(&fields, findings),
            stemcells: fields.list("stemcells").iter().filter_map(|node| stemcell(node, findings)).collect(),
            groups: fields
                .list("instance_groups")
                .iter()
                .filter_map(|node| InstanceGroup::read(node, findings))
                .collect(),
            addons: Addon::read_all(&fields, false, findings),
            properties: fields.map("properties").cloned().unwrap_or_default(),
        };
        fields.any("update").into_iter().for_each(|update| check_update(update, findings));
        fields.allow(&["variables", "tags", "manifest_version", "director_uuid"]);
        if document.get("cloud_provider").is_some() {
            // A manifest for `bosh create-env` holds what a cloud config otherwise would.
            fields.allow(&["cloud_provider", "networks", "resource_pools", "disk_pools"]);
        }
        fields.advise_unknown();
        if let Some((jobs, _)) = document.entry("jobs") {
            let error = Diagnostic::new(Rule::UnknownKey, "the director no longer takes a top-level `jobs`");
            findings.push(error.at(&jobs.origin).help("use `instance_groups`"));
        }
        report_duplicates("instance group", manifest.groups.iter().map(|group| &group.name), findings);
        report_duplicates(
            "stemcell alias",
            manifest.stemcells.iter().map(|stemcell| &stemcell.alias),
            findings,
        );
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
}

impl ReleaseRef {
    pub(super) fn read_all(parent: &Fields, findings: &Findings) -> Vec<Self> {
        let read = |node| {
            let fields = Fields::of(node, "a release", findings)?;
            let (name, version) = (fields.required_text("name"), fields.text("version"));
            fields.allow(&["url", "sha1", "stemcell", "exported_from"]);
            fields.advise_unknown();
            Some(Self { name: name?, version })
        };
        let releases: Vec<Self> = parent.list("releases").iter().filter_map(read).collect();
        report_duplicates("release", releases.iter().map(|release| &release.name), findings);
        releases
    }
}

fn features(node: &Node, findings: &Findings) -> Option<Features> {
    let fields = Fields::of(node, "`features`", findings)?;
    let link_dns_names = fields.bool("use_link_dns_names");
    let implied = |key| {
        let set = fields.bool(key);
        if set == Some(false) && link_dns_names == Some(true) {
            let error = Diagnostic::new(
                Rule::Manifest,
                format!("`use_link_dns_names` needs `{key}`, which is turned off"),
            );
            findings.push(error.at(&node.get(key).unwrap_or(node).origin));
        }
        set.or(link_dns_names)
    };
    let (dns_addresses, short) = (implied("use_dns_addresses"), implied("use_short_dns_addresses"));
    fields.allow(&[
        "randomize_az_placement",
        "converge_variables",
        "use_tmpfs_config",
        "use_tmpfs_job_config",
    ]);
    fields.advise_unknown();
    Some(Features { dns_addresses, short_dns_addresses: short.unwrap_or(false), link_dns_names })
}

fn stemcell(node: &Node, findings: &Findings) -> Option<Stemcell> {
    let fields = Fields::of(node, "a stemcell", findings)?;
    let (alias, os, name) = (fields.required_text("alias"), fields.text("os"), fields.text("name"));
    fields.allow(&["version"]);
    fields.advise_unknown();
    Some(Stemcell { alias: alias?, os, name })
}

pub(super) fn check_update(node: &Node, findings: &Findings) {
    if let Some(fields) = Fields::of(node, "`update`", findings) {
        fields.allow(&["canaries", "max_in_flight", "canary_watch_time", "update_watch_time", "serial"]);
        fields.allow(&["vm_strategy", "initial_deploy_az_update_strategy"]);
        fields.advise_unknown();
    }
}
