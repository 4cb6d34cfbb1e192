//! An instance group of a manifest, and the networks that it is on.

use super::ip::IpRange;
use super::job::JobEntry;
use crate::bosh::release::{check_directory_name, report_duplicates};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::source::{Located, Name};
use crate::yaml::{Fields, Node};

/// What a network can be the default for, sorted.
const ROLES: [&str; 3] = ["addressable", "dns", "gateway"];

#[derive(Default)]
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
    pub migrated_from: Vec<MigratedFrom>,
    /// Whether its own `update` asks for `create-swap-delete`; `None` if it does not say.
    pub swaps_vms: Option<bool>,
    /// Whether it stands for the jobs that `bosh create-env` runs on the operator's machine.
    pub is_cloud_provider: bool,
    /// The group as it is written.
    pub node: Node,
}

/// A former group whose instances this one takes over.
pub(crate) struct MigratedFrom {
    pub name: Name,
    /// The zone of its instances, if they have none yet.
    pub az: Option<Name>,
}

pub(crate) enum Disk {
    Megabytes(usize),
    Type(Name),
    /// The name and type of each of `persistent_disks`.
    Named(Vec<(Name, Name)>),
}

impl Default for Disk {
    fn default() -> Self {
        Self::Megabytes(0)
    }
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
        if let Some(wrong) = &lifecycle
            && !["service", "errand"].contains(&wrong.as_str())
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
            networks: read_networks(&fields, &name, findings),
            stemcell: fields.text("stemcell"),
            vm_type: fields.text("vm_type"),
            vm_extensions: fields.texts("vm_extensions"),
            disk: disk(&fields, &name, findings),
            properties: fields.map("properties").cloned().unwrap_or_default(),
            migrated_from: migrated_from(&fields),
            swaps_vms: read_swaps_vms(&fields, findings),
            is_cloud_provider: false,
            node: node.clone(),
            name,
        };

        fields.allow(&["env", "tags", "state", "instance_states", "persistent_disk_pool"]);
        // Rendering needs neither a stemcell nor a VM, but a director does.
        let (resources, pool) = (fields.any("vm_resources"), fields.any("resource_pool"));
        let lacking = [
            ("`stemcell`", group.stemcell.is_none()),
            ("`vm_type` or `vm_resources`", group.vm_type.is_none() && resources.is_none()),
        ];
        for (key, is_lacking) in lacking {
            if is_lacking && pool.is_none() {
                let error = Diagnostic::new(Rule::MissingKey, format!("{what} needs {key}"));
                findings.advise(error.at(&group.name.origin).about(Subject::Name(key.into())));
            }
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

    /// The position of the network that the group's address is on.
    pub(crate) fn default_network(&self) -> Option<usize> {
        let claiming = |role| self.networks.iter().position(|network| network.default.contains(&role));
        claiming("addressable").or_else(|| claiming("gateway")).or((!self.networks.is_empty()).then_some(0))
    }
}

/// Reads the `update` of a manifest or a group, and returns whether its `vm_strategy` is `create-swap-delete`.
pub(super) fn read_swaps_vms(parent: &Fields, findings: &Findings) -> Option<bool> {
    let fields = Fields::of(parent.any("update")?, "`update`", findings)?;
    let strategy = fields.any("vm_strategy");
    fields.allow(&["canaries", "max_in_flight", "canary_watch_time", "update_watch_time", "serial"]);
    fields.allow(&["initial_deploy_az_update_strategy"]);
    fields.advise_unknown();
    Some(strategy?.as_str() == Some("create-swap-delete"))
}

/// Rendering goes on past an entry of the wrong shape, which `lint` reports.
fn migrated_from(fields: &Fields) -> Vec<MigratedFrom> {
    let name = |entry: &Node, key| entry.get(key).filter(|node| node.text().is_some()).map(Node::to_name);
    let entries = fields.any("migrated_from").map_or(&[][..], Node::items);
    let read = |entry| Some(MigratedFrom { name: name(entry, "name")?, az: name(entry, "az") });
    entries.iter().filter_map(read).collect()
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

pub(super) fn read_networks(fields: &Fields, group: &Name, findings: &Findings) -> Vec<NetworkUse> {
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
    for role in ROLES {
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
