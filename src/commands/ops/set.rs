//! `ops set`: finds a job's entry in the manifest, and writes an operation for each property.
//!
//! Each operation is applied before the next is written, so that only the first to create a key has a `?`.

use std::sync::Arc;

use super::value;
use crate::bosh::ops::{self, Draft, Patcher, Pointer};
use crate::bosh::release::{Finder, Job, Pin, Releases};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::workspace::deployment::{Documents, Purpose};
use crate::workspace::{Inputs, Run};
use crate::yaml::{Fields, Map, Node};

/// A job's entry in an instance group or an addon.
struct Entry<'a> {
    path: String,
    /// With their placeholders.
    group: &'a Node,
    job: &'a Node,
    /// With its variables filled in.
    filled_job: &'a Node,
}

pub(super) fn drafts(
    job: &str,
    properties: &[(String, String)],
    inputs: &Inputs,
    run: &Run,
    findings: &Findings,
) -> Option<Vec<Draft>> {
    // Variables need no values here, and the deployment's warnings are for `lint` to give.
    let read = run.documents(&run.files, inputs, Purpose::Inspect);
    let documents =
        read.retain(|found| found.is_error() && !found.is(Rule::UndefinedVariable)).report(findings)?;
    let entry = findings.ok(locate(job, &documents))?;
    let spec = read_spec(&entry, &documents, inputs, findings)?;
    let manifest = &documents.written.manifest;

    let mut assignments = Vec::new();
    if let Some(shared) = shared_properties(&entry, manifest, &spec) {
        run.note(format!(
            "`{job}` took its properties from its group or the top of the manifest. A job with properties of its own gets no others, so the first operation copies them."
        ));
        assignments.push(("properties".to_owned(), shared));
    }
    for (name, text) in properties {
        let value = findings.ok(value::read(&spec, name, text));
        if let Some(value) = value {
            value::check(&spec, name, &value, findings);
            assignments.push((format!("properties.{name}"), value));
        }
        note_lost_default(&spec, name, entry.job, run);
    }
    if findings.errors() > 0 {
        return None;
    }

    let (mut patcher, mut drafts) = (Patcher::new(manifest.clone()), Vec::new());
    let pointer = findings.ok(Pointer::parse(&entry.path))?;
    for (dotted, value) in assignments {
        let keys: Vec<&str> = dotted.split('.').collect();
        let draft =
            findings.ok(assign(&entry.path, ops::get(patcher.document(), &pointer)?, &keys, &value))?;
        if !patcher.apply(&findings.ok(draft.to_operation())?, findings) {
            return None;
        }
        drafts.push(draft);
    }
    Some(drafts)
}

fn locate<'a>(name: &str, documents: &'a Documents) -> Result<Entry<'a>> {
    let list = |node: &'a Node, key: &str| node.get(key).map_or(&[][..], Node::items);
    let name_of = |item: &'a Node| item.get("name").and_then(Node::text).unwrap_or("");
    let mut known = Vec::new();
    for key in ["instance_groups", "addons"] {
        let groups = list(&documents.written.manifest, key);
        for (position, (group, filled_group)) in
            groups.iter().zip(list(&documents.filled.manifest, key)).enumerate()
        {
            let jobs = list(group, "jobs");
            for (job_position, (job, filled_job)) in jobs.iter().zip(list(filled_group, "jobs")).enumerate() {
                let filled_name = format!("{}/{}", name_of(filled_group), name_of(filled_job));
                if name == filled_name || name == format!("{}/{}", name_of(group), name_of(job)) {
                    let segments =
                        [ops::item_segment(groups, position), ops::item_segment(jobs, job_position)];
                    let path = format!("/{key}/{}", segments.join("/jobs/"));
                    return Ok(Entry { path, group, job, filled_job });
                }
                known.push(filled_name);
            }
        }
    }
    let error = Diagnostic::new(Rule::UnknownJob, format!("the manifest has no job `{name}`"));
    let suffix = format!("/{}", name.rsplit('/').next().unwrap_or(name));
    let homes: Vec<&String> = known.iter().filter(|known| known.ends_with(&suffix)).collect();
    Err(if homes.is_empty() { error.suggest(name, &known) } else { error.suggest(name, homes) }
        .note("a job is named as GROUP/JOB"))
}

fn read_spec(entry: &Entry, documents: &Documents, inputs: &Inputs, findings: &Findings) -> Option<Arc<Job>> {
    let fields = Fields::of(entry.filled_job, "a job", findings)?;
    let (job, release) = (fields.required_text("name")?, fields.required_text("release")?);
    let mut pins = Pin::read_all(&documents.filled.manifest, &inputs.release_sources);
    pins.retain(|pin| *pin.name == *release);
    pins.push(Pin::named(&release));
    let finder = Finder::new(&documents.files, &inputs.releases, &inputs.manifest, findings);
    let releases = Releases::find(&finder, &pins, findings);
    findings
        .ok(releases.get(&release).ok_or_else(|| releases.missing(&release).into_error()))?
        .job(&job, findings)
}

/// What a job without `properties` gets from its group and from the manifest's top level, if anything.
fn shared_properties(entry: &Entry, manifest: &Node, spec: &Job) -> Option<Node> {
    if entry.job.get("properties").is_some() {
        return None;
    }
    let mut shared = Node::from(Map::default());
    for layer in [manifest, entry.group].into_iter().filter_map(|owner| owner.get("properties")) {
        if !layer.is_null() {
            shared = shared.merged(layer);
        }
    }
    declared_part(&shared, "", spec)
}

/// The part of `given` that the job reads. A placeholder may stand for a map, so it is kept whole.
fn declared_part(given: &Node, prefix: &str, spec: &Job) -> Option<Node> {
    if given.as_map().is_none() {
        return Some(given.clone());
    }
    let mut kept = Map::default();
    for (key, value) in given.entries() {
        let name = format!("{prefix}{}", key.key_text());
        let inner = format!("{name}.");
        if spec.property(&name).is_some() {
            kept.insert(key.clone(), value.clone());
        } else if spec.properties.iter().any(|property| property.name.starts_with(&inner)) {
            kept.extend(declared_part(value, &inner, spec).map(|part| (key.clone(), part)));
        }
    }
    (!kept.is_empty()).then(|| kept.into())
}

fn note_lost_default(spec: &Job, name: &str, entry: &Node, run: &Run) {
    if let Some(property) = value::enclosing(spec, name)
        && property.default.as_ref().is_some_and(|default| default.entries().next().is_some())
        && entry.dig(&format!("properties.{}", property.name)).is_none_or(Node::is_null)
    {
        run.note(format!("setting a key inside `{}` replaces the whole of its default", property.name));
    }
}

/// The operation that puts `value` at `keys` inside `node`, which is at `path`.
fn assign(path: &str, node: &Node, keys: &[&str], value: &Node) -> Result<Draft> {
    let nested =
        |keys: &[&str]| keys.iter().rev().fold(value.clone(), |inner, key| Node::map([(*key, inner)]));
    let draft = match (keys, node.as_map()) {
        // A path cannot pass through null.
        _ if keys.is_empty() || node.is_null() => Draft::replace(path.to_owned(), &nested(keys)),
        ([key, rest @ ..], Some(map)) => match map.get_key_value(*key) {
            Some((key, inner)) => match Draft::path_of(path, key) {
                Some(path) => return assign(&path, inner, rest, value),
                None => None,
            },
            None => Draft::add(path, map, &Node::from(*key), &nested(rest)),
        },
        _ => {
            let message = format!("`{path}` is {}, so an operation cannot set a key inside it", node.kind());
            return Err(Diagnostic::new(Rule::Operation, message)
                .at(&node.origin)
                .help("set the whole of it; if it is a ((variable)), change the variable"));
        }
    };
    draft.ok_or_else(|| {
        Diagnostic::new(Rule::Operation, format!("no operation that bosh takes can set this at `{path}`"))
            .help("set the whole map around it")
    })
}
