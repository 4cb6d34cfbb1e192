//! The properties of jobs and links: what the manifest gives, narrowed to what a spec declares and
//! completed with its defaults.

use crate::bosh::release::{Job, Property, Provided};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Name;
use crate::yaml::{Map, Node};

/// The declared properties: the given value unless it is null, else the default, else null.
pub(super) fn of_job(job: &Job, given: &Node, findings: &Findings) -> Node {
    declared(job, job.properties.iter(), given, sort_maps, findings)
}

/// As [`of_job`], but `create-env` takes the names in sorted order and sorts the maps inside lists too.
pub(super) fn for_create_env(job: &Job, given: &Node, findings: &Findings) -> Node {
    let mut sorted: Vec<&Property> = job.properties.iter().collect();
    sorted.sort_by_key(|property| property.name.as_str());
    declared(job, sorted.into_iter(), given, sort_all_maps, findings)
}

fn declared<'a>(
    job: &Job,
    in_order: impl Iterator<Item = &'a Property>,
    given: &Node,
    sort: fn(&mut Node),
    findings: &Findings,
) -> Node {
    let mut properties = Node::from(Map::default());
    for property in in_order {
        let mut found = Some(given);
        for key in property.name.split('.') {
            let Some(parent) = found.filter(|parent| !parent.is_null()) else { break };
            if parent.as_map().is_none() {
                let what =
                    format!("the value around the property `{}` of the job `{}`", property.name, job.name);
                findings
                    .push(parent.mismatch(&what, "a map").note_at("declared here", &property.name.origin));
            }
            found = parent.get(key);
        }
        let value = found.filter(|value| !value.is_null()).or(property.default.as_ref());
        let mut value = value.cloned().unwrap_or_else(|| Node::new(None::<bool>, &property.name.origin));
        sort(&mut value);
        set(&mut properties, &property.name, value);
    }
    properties
}

/// The properties of a link. Unlike a job's, a given null stands and maps keep their order.
pub(super) fn of_link(provided: &Provided, job: &Job, given: &Node, findings: &Findings) -> Node {
    let mut properties = Node::from(Map::default());
    for name in &provided.properties {
        let declared = || job.property(name);
        match given.dig(name).cloned().or_else(|| Some(declared()?.default.clone().unwrap_or_default())) {
            Some(value) => set(&mut properties, name, value),
            None => {
                let message = format!(
                    "the link `{}` of the job `{}` lists the property `{name}`, which is neither declared nor set",
                    provided.name, job.name
                );
                findings.push(
                    Diagnostic::new(Rule::Link, message)
                        .at(&name.origin)
                        .suggest(name, job.properties.iter().map(|property| property.name.as_str())),
                );
            }
        }
    }
    properties
}

/// Bytewise, through maps but never into lists.
fn sort_maps(node: &mut Node) {
    if let Some(map) = node.as_map_mut() {
        for value in map.values_mut() {
            sort_maps(value);
        }
        map.sort_by(|a, _, b, _| a.as_i64().cmp(&b.as_i64()).then_with(|| a.key_text().cmp(&b.key_text())));
    }
}

fn sort_all_maps(node: &mut Node) {
    if let Some(map) = node.as_map_mut() {
        map.sort_by(|a, _, b, _| a.key_text().cmp(&b.key_text()));
        for value in map.values_mut() {
            sort_all_maps(value);
        }
    }
    for item in node.as_list_mut().into_iter().flatten() {
        sort_all_maps(item);
    }
}

fn set(root: &mut Node, name: &Name, value: Node) {
    let mut node = root;
    for key in name.split('.').take(crate::source::limits::DEPTH) {
        if node.as_map().is_none() {
            *node = Node::new(Map::default(), &name.origin);
        }
        let Some(map) = node.as_map_mut() else { return };
        node = map.entry(Node::new(key, &name.origin)).or_default();
    }
    *node = value;
}
