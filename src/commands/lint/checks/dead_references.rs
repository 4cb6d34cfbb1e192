//! DNS aliases and addon filters that match nothing. A director takes both without a word.

use std::collections::BTreeMap;

use foldhash::HashSet;
use wildmatch::WildMatch;

use super::nodes::{is_placed, items, text};
use super::rendered::{self, Text, operator_strings};
use super::spelling::misspelling_of;
use crate::bosh::ops::Action;
use crate::bosh::plan::dns_label;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::workspace::deployment::Deployment;
use crate::workspace::render::RenderedJob;
use crate::yaml::{Node, edit};

/// Checks the filters of the manifest's addons. Those of a runtime config are meant for many deployments.
pub(super) fn check_filters(deployment: &Deployment, findings: &Findings) {
    let manifest = &deployment.documents.filled.manifest;
    let groups = items(manifest, "instance_groups");
    let names = |list: &str| -> Vec<&str> {
        let entries = groups.iter().flat_map(|group| items(group, list));
        entries.filter_map(|entry| name_in(entry).text()).collect()
    };
    let addons = items(manifest, "addons");
    let mut jobs = names("jobs");
    jobs.extend(addons.iter().flat_map(|addon| items(addon, "jobs")).filter_map(|job| text(job, "name")));
    let criteria = [
        ("instance_groups", "is called", groups.iter().filter_map(|group| text(group, "name")).collect()),
        ("jobs", "has the job", jobs),
        ("networks", "is on the network", names("networks")),
        ("azs", "is in the zone", names("azs")),
        ("lifecycle", "has the lifecycle", vec!["service", "errand"]),
    ];
    for addon in addons {
        let mut is_explained = false;
        for side in ["include", "exclude"] {
            let Some(filter) = addon.get(side) else { continue };
            for (key, relation, known) in &criteria {
                let single =
                    filter.get(key).filter(|node| node.as_str().is_some_and(|text| !text.is_empty()));
                let listed: Vec<&Node> = items(filter, key).iter().chain(single).map(name_in).collect();
                let is_dead = |name: &Node| !known.contains(&&*name.key_text());
                let matches_none = side == "include" && listed.iter().all(|name| is_dead(name));
                for name in listed.iter().filter(|name| is_dead(name)) {
                    let written = name.key_text();
                    is_explained |= matches_none;
                    // A list may name what only some ops files add, so a dead name must look like a mistake.
                    if (matches_none || misspelling_of(&written, known).is_some())
                        && !was_removed(deployment, key, &written)
                    {
                        let message =
                            format!("this filter matches nothing: no instance group {relation} `{written}`");
                        let warning = Diagnostic::new(Rule::DeadFilter, message)
                            .at(&name.origin)
                            .suggest(&written, known);
                        findings.push(warning.with_fix(edit::correct(&name.origin, &written, known)));
                    }
                }
            }
        }
        if !is_explained {
            check_placement(deployment, addon, findings);
        }
    }
}

/// The name of an entry that is either a name or a map with one.
fn name_in(entry: &Node) -> &Node {
    entry.get("name").unwrap_or(entry)
}

/// Whether an operation removes the item of that name from a list called `list`.
fn was_removed(deployment: &Deployment, list: &str, name: &str) -> bool {
    deployment.documents.layers.operations.iter().any(|operation| {
        matches!(operation.action, Action::Remove)
            && operation
                .path
                .to_string()
                .replace('?', "")
                .rsplit_once("/name=")
                .is_some_and(|(parent, item)| parent.ends_with(list) && dns_label(item) == dns_label(name))
    })
}

/// Reports an addon that is placed nowhere, though no single name in its filter is to blame.
fn check_placement(deployment: &Deployment, addon: &Node, findings: &Findings) {
    let (Some((key, _)), Some(job)) = (addon.entry("include"), items(addon, "jobs").first()) else { return };
    if text(job, "release").is_some() && !is_placed(deployment, job) {
        let addon = text(addon, "name").unwrap_or("");
        let message = format!("the addon `{addon}` is placed nowhere: its filters match no instance group");
        findings.push(Diagnostic::new(Rule::DeadFilter, message).at(&key.origin));
    }
}

/// Checks the aliases that jobs give BOSH DNS. An alias is dead only if all of its targets are.
pub(super) fn check_aliases(deployment: &Deployment, jobs: &[RenderedJob], findings: &Findings) {
    const ALIASES: &str = "dns/aliases.json";
    let mut checked = HashSet::default();
    let has_aliases =
        |job: &&RenderedJob| job.task.job.spec.templates.iter().any(|file| file.destination == ALIASES);
    for file in jobs.iter().filter(has_aliases).flat_map(rendered::distinct) {
        if file.path() != ALIASES || !checked.insert((&file.job.origin, file.text)) {
            continue;
        }
        let aliases: BTreeMap<String, Vec<String>> = serde_json::from_str(file.text).unwrap_or_default();
        for (domain, targets) in &aliases {
            let dead: Option<Vec<_>> =
                targets.iter().map(|target| DeadTarget::of(deployment, target)).collect();
            let Some(dead) = dead.filter(|dead| !dead.is_empty()) else { continue };
            // Ops files that remove a group leave its alias behind, which is harmless unless something uses it.
            let is_left_over =
                dead.iter().any(|target| was_removed(deployment, "instance_groups", target.group));
            let user = user_of(jobs, domain);
            if !is_left_over
                || user.is_some_and(|user| {
                    operator_strings(user.job).iter().any(|(text, _)| text.contains(domain))
                })
            {
                findings.push(dead_alias(&file, domain, &dead[0], user));
            }
        }
    }
}

struct DeadTarget<'a> {
    group: &'a str,
    reason: &'static str,
}

impl<'a> DeadTarget<'a> {
    /// Returns `None` if the target, `QUERY.GROUP.NETWORK.DEPLOYMENT.bosh`, resolves or is not for this deployment.
    fn of(deployment: &Deployment, target: &'a str) -> Option<Self> {
        let parts: Vec<&str> = target.trim_end_matches('.').split('.').collect();
        let [_, group, network, owner, "bosh"] = parts[..] else { return None };
        if owner != dns_label(&deployment.manifest.name) {
            let first_name = text(&deployment.documents.layers.base, "name").map(dns_label);
            let reason = "an operation has given the deployment another name";
            return (first_name.as_deref() == Some(owner)).then_some(Self { group, reason });
        }
        let (groups, networks) = (WildMatch::new(group), WildMatch::new(network));
        let entries = deployment.manifest.groups.iter();
        let named: Vec<_> = entries.filter(|entry| groups.matches(&dns_label(&entry.name))).collect();
        if named.is_empty() {
            return Some(Self { group, reason: "the deployment has no such instance group" });
        }
        let is_on_network = named
            .iter()
            .flat_map(|entry| &entry.networks)
            .any(|used| networks.matches(&dns_label(&used.name)));
        (!is_on_network).then_some(Self { group, reason: "that instance group is not on that network" })
    }
}

/// A rendered file, other than a list of aliases or a certificate, that names `domain`.
fn user_of<'a>(jobs: &'a [RenderedJob], domain: &str) -> Option<Text<'a>> {
    let domain = domain.trim_start_matches(['_', '*', '.']);
    jobs.iter()
        .flat_map(rendered::distinct)
        .find(|file| !file.path().starts_with("dns/") && file.text.contains(domain))
}

fn dead_alias(file: &Text, domain: &str, target: &DeadTarget, user: Option<Text>) -> Diagnostic {
    let values = operator_strings(file.job);
    let written = values.iter().find(|(text, _)| *text == domain).map(|(_, node)| &node.origin);
    let name = match written {
        Some(origin) if origin.text().contains(domain) => format!("the DNS alias `{domain}`"),
        _ => format!("the DNS alias {}", file.quote(domain, "here")),
    };
    let mut warning = Diagnostic::new(Rule::DeadAlias, format!("{name} resolves to nothing"))
        .at(written.unwrap_or(&file.job.origin))
        .about(Subject::Name(name));
    let group = values.iter().find(|(text, node)| {
        dns_label(text) == target.group && written.is_none_or(|domain| !node.origin.is_above(domain))
    });
    warning = match group {
        Some((_, group)) => warning.note_at(target.reason, &group.origin),
        None => warning.note(format!("for its first target, {}", target.reason)),
    };
    match user {
        Some(user) => warning.note_at(format!("the job `{}` uses it", user.job.spec.name), &user.job.origin),
        None => warning,
    }
}
