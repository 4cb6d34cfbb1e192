//! Names that must exist.

use foldhash::HashSet;

use super::{CloudConfig, Disk, Manifest, NetworkKind, RuntimeConfig};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::Name;

pub(super) fn report_unknown<'a>(
    what: &str,
    used: impl IntoIterator<Item = &'a Name>,
    known: impl IntoIterator<Item = &'a Name>,
    owner: &str,
    report: &dyn Fn(Diagnostic),
) {
    let known: Vec<&str> = known.into_iter().map(|name| name.as_str()).collect();
    let set: HashSet<&str> = known.iter().copied().collect();
    for name in used.into_iter().filter(|name| !set.contains(name.as_str())) {
        report(
            Diagnostic::new(Rule::UnknownReference, format!("{owner} has no {what} `{name}`"))
                .at(&name.origin)
                .suggest(name, &known),
        );
    }
}

/// Checks what a manifest refers to, in itself and in the cloud config if there is one.
pub(crate) fn check_references(
    manifest: &Manifest,
    runtime: &[RuntimeConfig],
    cloud: Option<&CloudConfig>,
    findings: &Findings,
) {
    let groups = || manifest.groups.iter();
    // Rendering needs no list of releases, stemcells or VM types, so leaving a whole list out is for lint.
    let check = |what, used: Vec<&Name>, known: Vec<&Name>, owner| {
        let absent = known.is_empty() && !["network", "availability zone", "disk type"].contains(&what);
        report_unknown(what, used, known, owner, &|error| {
            if absent { findings.advise(error) } else { findings.push(error) }
        });
    };
    let addons = manifest.addons.iter().chain(runtime.iter().flat_map(|config| &config.addons));
    let jobs = groups().flat_map(|group| &group.jobs).chain(addons.flat_map(|addon| &addon.jobs));
    let releases = manifest.releases.iter().chain(runtime.iter().flat_map(|config| &config.releases));
    check(
        "release",
        jobs.map(|job| &job.release).collect(),
        releases.map(|release| &release.name).collect(),
        "the manifest",
    );
    let aliases = manifest.stemcells.iter().map(|stemcell| &stemcell.alias).collect();
    check(
        "stemcell",
        groups().filter_map(|group| group.stemcell.as_ref()).collect(),
        aliases,
        "the manifest",
    );

    let Some(cloud) = cloud else { return };
    let owner = "the cloud config";
    check(
        "availability zone",
        groups().flat_map(|group| &group.azs).collect(),
        cloud.azs.iter().collect(),
        owner,
    );
    check(
        "VM type",
        groups().filter_map(|group| group.vm_type.as_ref()).collect(),
        cloud.vm_types.iter().collect(),
        owner,
    );
    check(
        "VM extension",
        groups().flat_map(|group| &group.vm_extensions).collect(),
        cloud.vm_extensions.iter().collect(),
        owner,
    );
    let disk_types = groups().flat_map(|group| match &group.disk {
        Disk::Megabytes(_) => Vec::new(),
        Disk::Type(name) => vec![name],
        Disk::Named(disks) => disks.iter().map(|(_, kind)| kind).collect(),
    });
    check("disk type", disk_types.collect(), cloud.disk_types.iter().map(|(name, _)| name).collect(), owner);
    let networks = groups().flat_map(|group| &group.networks).map(|network| &network.name);
    check("network", networks.collect(), cloud.networks.iter().map(|network| &network.name).collect(), owner);
    check_zones(manifest, cloud, findings);
}

fn check_zones(manifest: &Manifest, cloud: &CloudConfig, findings: &Findings) {
    for (group, used) in
        manifest.groups.iter().flat_map(|group| group.networks.iter().map(move |used| (group, used)))
    {
        let Some(network) = cloud.network(&used.name) else { continue };
        if network.kind == NetworkKind::Vip {
            if let Some(role) = used.default.first() {
                let message = format!(
                    "the vip network `{}` cannot be the default for `{role}` of the instance group `{}`",
                    used.name, group.name
                );
                let error = Diagnostic::new(Rule::Network, message).at(&used.name.origin);
                findings.push(error.help("make a manual or dynamic network the default"));
            }
            continue;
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
        for az in group
            .azs
            .iter()
            .filter(|az| !zones.contains(&az.as_str()) && cloud.azs.iter().any(|known| **known == ***az))
        {
            let message = format!(
                "the network `{}` of the instance group `{}` has no subnet in the zone `{az}`",
                used.name, group.name
            );
            findings.push(
                Diagnostic::new(Rule::Network, message)
                    .at(&az.origin)
                    .note_at("the network", &network.name.origin),
            );
        }
    }
}
