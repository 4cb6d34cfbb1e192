//! Checks that the names a manifest uses exist, in the manifest itself and in the cloud config.

use foldhash::HashSet;

use super::addon::RuntimeConfig;
use super::cloud_config::CloudConfig;
use super::deployment::Manifest;
use super::group::{Disk, InstanceGroup, NetworkUse};
use super::network::{Network, NetworkKind};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Name;

/// An error for each of `used` that is not among `known`. `owner` is where it should be defined.
pub(super) fn unknown_names<'a>(
    what: &str,
    used: impl IntoIterator<Item = &'a Name>,
    known: impl IntoIterator<Item = &'a String>,
    owner: &str,
) -> impl Iterator<Item = Diagnostic> {
    let known: Vec<&String> = known.into_iter().collect();
    let set: HashSet<&String> = known.iter().copied().collect();
    used.into_iter().filter(move |name| !set.contains(&name.value)).map(move |name| {
        Diagnostic::new(Rule::UnknownReference, format!("{owner} has no {what} `{name}`"))
            .at(&name.origin)
            .suggest(name, &known)
    })
}

/// As [`unknown_names`], for a list that rendering can do without. If the whole list is left out,
/// only `lint` says so.
fn check_optional_list<'a>(
    what: &str,
    used: impl IntoIterator<Item = &'a Name>,
    known: Vec<&'a String>,
    owner: &str,
    findings: &Findings,
) {
    let is_left_out = known.is_empty();
    for error in unknown_names(what, used, known, owner) {
        if is_left_out {
            findings.advise(error);
        } else {
            findings.push(error);
        }
    }
}

/// Checks what a manifest for a director refers to, in itself and in the cloud config if there is one.
pub(crate) fn check_references(
    manifest: &Manifest,
    runtime: &[RuntimeConfig],
    cloud: Option<&CloudConfig>,
    findings: &Findings,
) {
    let groups = || manifest.groups.iter();
    let addons = manifest.addons.iter().chain(runtime.iter().flat_map(|config| &config.addons));
    let jobs = groups().flat_map(|group| &group.jobs).chain(addons.flat_map(|addon| &addon.jobs));
    let releases = manifest.releases.iter().chain(runtime.iter().flat_map(|config| &config.releases));
    let releases = releases.map(|release| &release.name.value).collect();
    check_optional_list("release", jobs.map(|job| &job.release), releases, "the manifest", findings);
    let aliases = manifest.stemcells.iter().map(|stemcell| &stemcell.alias.value).collect();
    let stemcells = groups().filter_map(|group| group.stemcell.as_ref());
    check_optional_list("stemcell", stemcells, aliases, "the manifest", findings);

    let Some(cloud) = cloud else { return };
    let owner = "the cloud config";
    let vm_types = groups().filter_map(|group| group.vm_type.as_ref());
    check_optional_list("VM type", vm_types, cloud.vm_types.keys().collect(), owner, findings);
    let extensions = groups().flat_map(|group| &group.vm_extensions);
    check_optional_list("VM extension", extensions, cloud.vm_extensions.keys().collect(), owner, findings);

    let subnets = cloud.networks.values().flat_map(|network| &network.subnets);
    let zones = subnets.flat_map(|subnet| &subnet.azs).chain(groups().flat_map(|group| &group.azs));
    findings.extend(unknown_names("availability zone", zones, cloud.azs.keys(), owner));
    let disk_types = groups().flat_map(|group| match &group.disk {
        Disk::Megabytes(_) => Vec::new(),
        Disk::Type(name) => vec![name],
        Disk::Named(disks) => disks.iter().map(|(_, kind)| kind).collect(),
    });
    findings.extend(unknown_names("disk type", disk_types, cloud.disk_types.keys(), owner));
    let networks = groups().flat_map(|group| &group.networks).map(|used| &used.name);
    findings.extend(unknown_names("network", networks, cloud.networks.keys(), owner));
    for group in groups() {
        for used in &group.networks {
            if let Some(network) = cloud.network(&used.name) {
                check_network_use(group, used, network, cloud, findings);
            }
        }
    }
}

/// A vip network cannot be a default, and any other must reach each of the group's zones.
fn check_network_use(
    group: &InstanceGroup,
    used: &NetworkUse,
    network: &Network,
    cloud: &CloudConfig,
    findings: &Findings,
) {
    if network.kind == NetworkKind::Vip {
        if let Some(role) = used.default.first() {
            let message = format!(
                "the vip network `{}` cannot be the default for `{role}` of the instance group `{}`",
                used.name, group.name
            );
            let error = Diagnostic::new(Rule::Network, message).at(&used.name.origin);
            findings.push(error.help("make a manual or dynamic network the default"));
        }
        return;
    }
    let zones: Vec<&str> =
        network.subnets.iter().flat_map(|subnet| &subnet.azs).map(|az| az.as_str()).collect();
    if group.azs.is_empty() && !zones.is_empty() {
        let message = format!(
            "the instance group `{}` needs `azs`, since the network `{}` has zones",
            group.name, used.name
        );
        findings.push(Diagnostic::new(Rule::Network, message).at(&used.name.origin).suggest("", &zones));
    }
    for az in &group.azs {
        if !zones.contains(&az.as_str()) && cloud.azs.contains_key(az.as_str()) {
            let message = format!(
                "the network `{}` of the instance group `{}` has no subnet in the zone `{az}`",
                used.name, group.name
            );
            let error = Diagnostic::new(Rule::Network, message).at(&az.origin);
            findings.push(error.note_at("the network", &network.name.origin));
        }
    }
}
