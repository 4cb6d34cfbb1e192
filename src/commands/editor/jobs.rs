//! The names that releases give: jobs, their properties and links, and the settings of Kubernetes programs.

use std::sync::Arc;

use indexmap::IndexMap;

use super::known::{Known, place};
use crate::bosh::plan::PlannedJob;
use crate::bosh::release::{Job, Property};
use crate::diagnostic::{Findings, code_block};
use crate::kubernetes::flags::Catalogs;
use crate::source::{Name, Role};
use crate::workspace::deployment::Deployment;
use crate::yaml::position::{Item, Slot, Step};
use crate::yaml::{self, Node};

/// Returns `None` if `path` is no place for such a name. `shape` is the path with `-` for each item.
pub(super) fn names(
    deployment: &Deployment,
    path: &[Step],
    shape: &[&str],
    slot: Slot,
) -> Option<Vec<Known>> {
    let item = |position: usize| if let Step::Item(item) = &path[position] { Some(item) } else { None };
    let group = if let ["instance_groups", "-", ..] = shape { item(1)?.field("name") } else { None };
    let is_key = slot != Slot::Value;
    let of_group = deployment.plan.jobs().filter(|(own, _)| group.is_none_or(|name| *own.name == name));
    let (entry, below) = match shape {
        ["instance_groups" | "addons", "-", "jobs", "-", below @ ..] => (item(3)?, below),
        ["instance_groups", "-", "properties", below @ ..] | ["properties", below @ ..] if is_key => {
            let all = of_group.flat_map(|(_, job)| properties(deployment, &job.spec, Some(job), below));
            return Some(
                all.map(|known| (known.label.clone(), known))
                    .collect::<IndexMap<_, _>>()
                    .into_values()
                    .collect(),
            );
        }
        _ => return None,
    };
    if below == ["name"] {
        return Some(jobs_of_releases(deployment, entry));
    }
    let name = entry.field("name")?;
    let planned = of_group.map(|(_, job)| job).find(|job| *job.spec.name == name);
    let spec = || planned.map(|job| job.spec.clone()).or_else(|| spec_of(deployment, entry, name));
    Some(match below {
        ["properties", ..] if !is_key => Vec::new(),
        ["properties", below @ ..] => properties(deployment, &*spec()?, planned, below),
        ["consumes"] if is_key => consumed_links(Some(deployment), &*spec()?, group),
        ["provides"] if is_key => spec()?
            .provides
            .iter()
            .map(|link| Known::new(&*link.name).detail(&*link.kind).at(&link.name.origin))
            .collect(),
        ["consumes", link, "from"] => {
            providers(deployment, &spec()?.consumes.iter().find(|own| *own.name == *link)?.kind)
        }
        _ => return None,
    })
}

fn release_names<'a>(deployment: &'a Deployment, entry: &'a Item) -> impl Iterator<Item = &'a str> {
    let listed = deployment
        .manifest
        .releases
        .iter()
        .chain(deployment.runtime.iter().flat_map(|config| &config.releases));
    let named = entry.field("release").filter(|name| !name.is_empty());
    listed.map(|release| release.name.as_str()).filter(move |name| named.is_none_or(|named| named == *name))
}

fn spec_of(deployment: &Deployment, entry: &Item, job: &str) -> Option<Arc<Job>> {
    let name = Name { value: job.to_owned(), ..Name::default() };
    release_names(deployment, entry)
        .find_map(|release| deployment.releases.get(release)?.job(&name, &Findings::default()))
}

fn jobs_of_releases(deployment: &Deployment, entry: &Item) -> Vec<Known> {
    let mut names = Vec::new();
    for release in release_names(deployment, entry) {
        for job in deployment.releases.get(release).into_iter().flat_map(|release| release.job_names()) {
            // Only the job that is written there is read.
            let spec = if entry.field("name") == Some(job) { spec_of(deployment, entry, job) } else { None };
            let origin = spec.map(|spec| spec.name.origin.clone()).unwrap_or_default();
            names.push(Known::new(job).detail(format!("a job of {release}")).at(&origin));
        }
    }
    names
}

/// The keys of the map at `below` in a job's properties.
fn properties(
    deployment: &Deployment,
    spec: &Job,
    planned: Option<&PlannedJob>,
    below: &[&str],
) -> Vec<Known> {
    let prefix: String = below.iter().map(|key| format!("{key}.")).collect();
    let mut names = IndexMap::new();
    for declared in &spec.properties {
        let Some(rest) = declared.name.strip_prefix(&prefix) else { continue };
        let known = match rest.split_once('.') {
            Some((key, _)) => Known::new(key).detail("a map").at(&declared.name.origin),
            None => {
                let given = planned
                    .and_then(|job| job.given.dig(&declared.name))
                    .map(|value| deployment.shown(value));
                Known { label: rest.to_owned(), ..property(declared, given.as_ref()) }
            }
        };
        names.entry(known.label.clone()).or_insert(known);
    }
    if names.is_empty() {
        kubernetes_keys(deployment, spec, planned, below)
    } else {
        names.into_values().collect()
    }
}

/// A property by its whole name. `given` is the value that the manifest gives it, fit to show.
pub(super) fn property(declared: &Property, given: Option<&Node>) -> Known {
    let default = declared.default.as_ref().map(|default| format!("default: {}", yaml::brief(default)));
    let mut documentation = declared.description.clone().unwrap_or_default();
    if let Some(given) = given.filter(|given| given.origin.role().is_some_and(|role| role != Role::Spec)) {
        documentation +=
            &format!("\n\nSet at {}:\n\n{}", place(&given.origin), code_block("yaml", &yaml::brief(given)));
    }
    let known =
        Known::new(&*declared.name).detail(default.unwrap_or("no default".into())).at(&declared.name.origin);
    Known { documentation, ..known }
}

fn kubernetes_keys(
    deployment: &Deployment,
    spec: &Job,
    planned: Option<&PlannedJob>,
    below: &[&str],
) -> Vec<Known> {
    let component =
        spec.process.as_ref().and_then(|process| process.get("catalog")?.text()).unwrap_or(&spec.name);
    let version = planned.and_then(|job| {
        let linked = job.links.iter().filter_map(|(_, link)| link.data.get("properties"));
        [&job.properties]
            .into_iter()
            .chain(linked)
            .find_map(|given| given.get("kubernetes-version")?.text()?.parse().ok())
    });
    let path: Vec<&str> = below.iter().copied().filter(|key| *key != "-").collect();
    let keys = Catalogs::new(&deployment.documents.files, None).keys_at(component, version, &path);
    let known = keys.unwrap_or_default().into_iter().map(|key| Known {
        documentation: key.description,
        deprecated: key.deprecated,
        ..Known::new(key.name).detail(key.detail)
    });
    known.collect()
}

/// The links that a job consumes, each defined where its provider is, if that is known.
pub(super) fn consumed_links(deployment: Option<&Deployment>, spec: &Job, group: Option<&str>) -> Vec<Known> {
    let known = spec.consumes.iter().map(|link| {
        let detail = format!("{}, {}", link.kind, if link.optional { "optional" } else { "required" });
        let known = Known::new(&*link.name).detail(detail).at(&link.name.origin);
        match deployment.and_then(|deployment| provider(deployment, spec, group, &link.name)) {
            Some((name, job)) => {
                Known { documentation: format!("Provided by `{name}`."), ..known.at(&job.origin) }
            }
            None => known,
        }
    });
    known.collect()
}

/// The job that provides a link to the job of `spec`, with its name as `group/job`.
pub(super) fn provider<'a>(
    deployment: &'a Deployment,
    spec: &Job,
    group: Option<&str>,
    link: &str,
) -> Option<(&'a str, &'a PlannedJob)> {
    let is_consumer = |name: &str| {
        name.rsplit_once('/')
            .is_some_and(|(own, job)| job == *spec.name && group.is_none_or(|group| group == own))
    };
    let wiring =
        deployment.plan.wiring.iter().find(|wiring| wiring.link == link && is_consumer(&wiring.consumer))?;
    let name = wiring.provider.as_deref()?;
    let (_, job) = deployment
        .plan
        .jobs()
        .find(|(group, job)| name.rsplit_once('/') == Some((&group.name, &job.spec.name)))?;
    Some((name, job))
}

/// The names that links of one type go by.
fn providers(deployment: &Deployment, kind: &str) -> Vec<Known> {
    let groups = deployment.documents.filled.manifest.get("instance_groups").map_or(&[][..], Node::items);
    let entries: Vec<&Node> =
        groups.iter().filter_map(|group| group.get("jobs")).flat_map(Node::items).collect();
    let mut names = Vec::new();
    for (group, job) in deployment.plan.jobs() {
        for link in job.spec.provides.iter().filter(|link| *link.kind == kind) {
            let entry =
                entries.iter().find(|entry| entry.get("name").is_some_and(|name| name.origin == job.origin));
            let alias = entry.and_then(|entry| entry.get("provides")?.get(&link.name)?.get("as")?.text());
            let known = Known::new(alias.unwrap_or(&link.name))
                .detail(format!("from {}/{}", group.name, job.spec.name));
            names.push(known.at(&job.origin));
        }
    }
    names
}
