//! An instance group.

use super::deployment::check_update;
use super::{IpRange, JobEntry, report_duplicates};
use crate::bosh::release::check_directory_name;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::{Located, Name};
use crate::yaml::{Fields, Node};

pub(crate) struct InstanceGroup {
    pub name: Name,
    pub instances: Located<usize>,
    pub errand: bool,
    pub azs: Vec<Name>,
    pub jobs: Vec<JobEntry>,
    pub networks: Vec<NetworkUse>,
    pub stemcell: Option<Name>,
    pub vm_type: Option<Name>,
    pub vm_extensions: Vec<Name>,
    pub disk: Disk,
    /// Null if there are none.
    pub properties: Node,
}

pub(crate) enum Disk {
    Megabytes(usize),
    Type(Name),
    /// The name and type of each of `persistent_disks`.
    Named(Vec<(Name, Name)>),
}

pub(crate) struct NetworkUse {
    pub name: Name,
    pub static_ips: Option<Located<Vec<Located<IpRange>>>>,
    /// What the network is the default for, sorted.
    pub default: Vec<&'static str>,
    pub nic_group: Option<Name>,
}

impl InstanceGroup {
    pub(super) fn read(node: &Node, findings: &Findings) -> Option<Self> {
        let what = node
            .get("name")
            .and_then(Node::text)
            .map_or("an instance group".into(), |name| format!("the instance group `{name}`"));
        let fields = Fields::of(node, &what, findings)?;
        let name = fields.required_text("name")?;
        findings.ok(check_directory_name("an instance group", &name))?;
        fields.require("jobs");
        let lifecycle = fields.text("lifecycle");
        if let Some(wrong) =
            lifecycle.as_ref().filter(|lifecycle| !["service", "errand"].contains(&lifecycle.as_str()))
        {
            findings.push(
                Diagnostic::new(Rule::Manifest, "`lifecycle` must be `service` or `errand`")
                    .at(&wrong.origin),
            );
        }
        let group = Self {
            instances: fields
                .require("instances")
                .and_then(|fields| fields.count("instances"))
                .unwrap_or_default(),
            errand: lifecycle.is_some_and(|lifecycle| lifecycle.value == "errand"),
            azs: fields.texts("azs"),
            jobs: fields.list("jobs").iter().filter_map(|job| JobEntry::read(job, false, findings)).collect(),
            networks: networks(&fields, &name, findings),
            stemcell: fields.text("stemcell"),
            vm_type: fields.text("vm_type"),
            vm_extensions: fields.texts("vm_extensions"),
            disk: disk(&fields, &name, findings),
            properties: fields.map("properties").cloned().unwrap_or_default(),
            name,
        };
        fields.any("update").into_iter().for_each(|update| check_update(update, findings));
        fields.allow(&["env", "migrated_from", "tags", "state", "instance_states", "persistent_disk_pool"]);
        // Rendering needs neither a stemcell nor a VM, but a director does.
        let (resources, pool) = (fields.any("vm_resources"), fields.any("resource_pool"));
        let lacking = [
            ("`stemcell`", group.stemcell.is_none()),
            ("`vm_type` or `vm_resources`", group.vm_type.is_none() && resources.is_none()),
        ];
        for (key, _) in lacking.iter().filter(|(_, lacks)| *lacks && pool.is_none()) {
            findings.advise(
                Diagnostic::new(Rule::MissingKey, format!("{what} needs {key}")).at(&group.name.origin),
            );
        }
        if let (Some(vm_type), Some(_)) = (&group.vm_type, resources) {
            findings.push(
                Diagnostic::new(Rule::Manifest, format!("{what} has both `vm_type` and `vm_resources`"))
                    .at(&vm_type.origin),
            );
        }
        fields.advise_unknown();
        Some(group)
    }

    /// The network that the group's address is on.
    pub(crate) fn default_network(&self) -> Option<&NetworkUse> {
        let claiming = |role| self.networks.iter().find(|network| network.default.contains(&role));
        claiming("addressable").or_else(|| claiming("gateway")).or(self.networks.first())
    }
}

fn disk(fields: &Fields, group: &Name, findings: &Findings) -> Disk {
    let named = |node| {
        let fields = Fields::of(node, "a persistent disk", findings)?;
        fields.required_text("name").zip(fields.required_text("type"))
    };
    let mut given = [
        fields.count("persistent_disk").map(|size| Disk::Megabytes(size.value)),
        fields.text("persistent_disk_type").map(Disk::Type),
        fields
            .any("persistent_disks")
            .map(|_| Disk::Named(fields.list("persistent_disks").iter().filter_map(named).collect())),
    ]
    .into_iter()
    .flatten();
    let disk = given.next().unwrap_or(Disk::Megabytes(0));
    if given.next().is_some() {
        let message = format!(
            "`{group}` may have only one of `persistent_disk`, `persistent_disk_type` and `persistent_disks`"
        );
        findings.push(Diagnostic::new(Rule::Manifest, message).at(&group.origin));
    }
    if let Disk::Named(disks) = &disk {
        report_duplicates("persistent disk", disks.iter().map(|(name, _)| name), findings);
    }
    disk
}

fn networks(fields: &Fields, group: &Name, findings: &Findings) -> Vec<NetworkUse> {
    let error = |message: String| findings.push(Diagnostic::new(Rule::Network, message).at(&group.origin));
    let listed = fields.list("networks");
    if listed.is_empty() {
        error(format!("the instance group `{group}` needs at least one entry in `networks`"));
    }
    let mut networks: Vec<_> = listed.iter().filter_map(|node| network(node, findings)).collect();
    report_duplicates("network", networks.iter().map(|network| &network.name), findings);
    if let [only] = networks.as_mut_slice() {
        only.default.retain(|role| *role == "addressable");
        only.default.extend(["dns", "gateway"]);
    }
    for role in ["addressable", "dns", "gateway"] {
        match networks.iter().filter(|network| network.default.contains(&role)).count() {
            0 if role != "addressable" && networks.len() > 1 => {
                error(format!(
                    "the instance group `{group}` has several networks, so one must list `{role}` under `default`"
                ));
            }
            2.. => {
                error(format!("the instance group `{group}` has more than one default network for `{role}`"))
            }
            _ => {}
        }
    }
    networks
}

fn network(node: &Node, findings: &Findings) -> Option<NetworkUse> {
    const ROLES: [&str; 3] = ["addressable", "dns", "gateway"];
    let fields = Fields::of(node, "an instance group's network", findings)?;
    let claimed = fields.texts("default");
    for wrong in claimed.iter().filter(|role| !ROLES.contains(&role.as_str())) {
        let error = Diagnostic::new(Rule::Network, format!("a network cannot be the default for `{wrong}`"));
        findings.push(error.at(&wrong.origin).suggest(wrong, ROLES));
    }
    let network = NetworkUse {
        name: fields.required_text("name")?,
        static_ips: fields
            .any("static_ips")
            .map(|ips| Located { value: IpRange::read_all(ips, findings), origin: ips.origin.clone() }),
        default: ROLES.into_iter().filter(|role| claimed.iter().any(|claim| claim.value == *role)).collect(),
        nic_group: fields.text("nic_group"),
    };
    fields.advise_unknown();
    Some(network)
}
