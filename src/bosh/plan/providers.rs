//! The links that a deployment provides: those of its jobs, of its named disks, and its manual links.

use super::dns::{self, Ids};
use super::group_jobs::GroupJob;
use super::properties;
use crate::bosh::manifest::{Consume, Disk, Manifest, Provide};
use crate::bosh::release::{Consumed, report_duplicates};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Name, Origin};
use crate::yaml::{Node, edit};

pub(super) struct Provider {
    /// The position of its group in the manifest.
    pub group: usize,
    /// The job; for a disk, the group.
    pub owner: String,
    /// After `as`.
    pub name: String,
    pub kind: String,
    pub supply: Supply,
    pub shared: bool,
    pub origin: Origin,
}

pub(super) enum Supply {
    /// With the link's properties.
    Job(Node),
    Disk,
    /// Set to `nil`.
    Blocked,
    /// A manual link, which counts as a provider of its own consumer.
    Manual,
}

impl Provider {
    /// `group/job`, or `group/disk`.
    pub(super) fn describe(&self, manifest: &Manifest) -> String {
        let owner = if matches!(self.supply, Supply::Disk) { "disk" } else { &self.owner };
        format!("{}/{owner}", manifest.groups[self.group].name)
    }

    /// The name under which the link has its DNS number.
    pub(super) fn group_name(&self) -> String {
        format!("{}-{}", self.name, self.kind)
    }
}

/// In the order that the director numbers them.
pub(super) fn collect(manifest: &Manifest, jobs: &[GroupJob], findings: &Findings) -> Vec<Provider> {
    let mut providers = Vec::new();
    let mut rest = jobs.iter().peekable();
    for (position, group) in manifest.groups.iter().enumerate() {
        while let Some(job) = rest.next_if(|job| job.group == position && !job.from_addon) {
            providers.extend(of_job(job, findings));
        }
        if let Disk::Named(disks) = &group.disk {
            providers.extend(
                disks.iter().map(|(name, _)| provider(position, &group.name, name, "disk", Supply::Disk)),
            );
        }
    }
    providers.extend(rest.flat_map(|job| of_job(job, findings)));
    providers
}

fn provider(group: usize, owner: &Name, name: &Name, kind: &str, supply: Supply) -> Provider {
    let (owner, origin) = (owner.value.clone(), owner.origin.clone());
    Provider { group, owner, name: name.value.clone(), kind: kind.to_owned(), supply, shared: false, origin }
}

fn of_job(job: &GroupJob, findings: &Findings) -> Vec<Provider> {
    let (Some(spec), entry) = (&job.spec, &job.entry) else { return Vec::new() };
    let declared = || entry.custom_providers.iter().chain(&spec.provides);
    if !entry.custom_providers.is_empty() {
        report_duplicates(
            "provided link",
            spec.provides.iter().chain(&entry.custom_providers).map(|link| &link.name),
            findings,
        );
    }
    advise_unknown(
        &entry.name,
        "provide",
        entry.provides.iter().map(|(name, _)| name),
        declared().map(|link| &link.name).collect(),
        findings,
    );
    advise_unknown(
        &entry.name,
        "consume",
        entry.consumes.iter().map(|(name, _)| name),
        spec.consumes.iter().map(|link| &link.name).collect(),
        findings,
    );

    let provided = declared().map(|link| {
        let supply = Supply::Job(properties::of_link(link, spec, &job.given, findings));
        let plain = provider(job.group, &entry.name, &link.name, &link.kind, supply);
        match entry.provides.iter().find(|(name, _)| **name == *link.name) {
            Some((name, Provide::Blocked)) => {
                Provider { supply: Supply::Blocked, origin: name.origin.clone(), ..plain }
            }
            Some((name, Provide::As { alias, shared })) => Provider {
                name: alias.as_ref().unwrap_or(name).value.clone(),
                shared: *shared,
                origin: name.origin.clone(),
                ..plain
            },
            None => plain,
        }
    });
    let is_manual = |link: &&Consumed| {
        entry.consumes.iter().any(|(name, how)| **name == *link.name && matches!(how, Consume::Manual(_)))
    };
    let manual = spec
        .consumes
        .iter()
        .filter(is_manual)
        .map(|link| provider(job.group, &entry.name, &link.name, &link.kind, Supply::Manual));
    provided.chain(manual).collect()
}

/// The director ignores an entry for a link that the spec lacks. That is only an error if a link that the
/// entry leaves unconfigured was surely meant; otherwise the release may just have dropped the link.
fn advise_unknown<'a>(
    job: &Name,
    verb: &str,
    written: impl Iterator<Item = &'a Name>,
    declared: Vec<&Name>,
    findings: &Findings,
) {
    let written: Vec<&Name> = written.collect();
    let is_among = |names: &[&Name], name: &Name| names.iter().any(|other| ***other == **name);
    let unconfigured = || declared.iter().filter(|name| !is_among(&written, name)).map(|name| name.as_str());
    for name in written.iter().filter(|name| !is_among(&declared, name)) {
        let message = format!("the job `{job}` does not {verb} a link `{name}`, so this entry is ignored");
        let found = Diagnostic::new(Rule::UnknownLink, message)
            .at(&name.origin)
            .suggest(name, declared.iter().map(|known| known.as_str()))
            .with_fix(edit::correct(&name.origin, name, unconfigured()));
        let is_misspelt = edit::certain_match(name, unconfigured()).is_some();
        findings.advise(if is_misspelt { found } else { found.into_warning() });
    }
}

/// The text of a job's `.bosh/links.json`.
pub(super) fn links_json<'a>(
    deployment: &str,
    providers: impl Iterator<Item = &'a Provider>,
    ids: &Ids,
) -> String {
    let id = |provider: &Provider| {
        ids.groups.get(&dns::group_key(deployment, true, &provider.group_name())).unwrap_or(0).to_string()
    };
    let mut entries: Vec<_> = providers.map(|provider| (id(provider), provider)).collect();
    // As text, so that "10" comes before "4".
    entries.sort_by(|(a, _), (b, _)| a.cmp(b));
    let entry = |(id, provider): &(String, &Provider)| serde_json::json!({"name": provider.name, "type": provider.kind, "group": id});
    format!("{:#}\n", entries.iter().map(entry).collect::<serde_json::Value>())
}
