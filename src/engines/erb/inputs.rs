//! What a job's templates are given, encoded for the workers and numbered by content.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;

use super::{json, lock};
use crate::bosh::plan::{Instance, Link, PlannedJob, Task};
use crate::bosh::release::{Engine, Template};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Role;
use crate::yaml::Node;
use crate::yaml::ruby::as_director_reads;

/// Bytes, and a number that equal bytes share.
#[derive(Clone)]
pub(crate) struct Text {
    pub id: usize,
    pub bytes: Arc<[u8]>,
}

/// Numbers every text that a pool has met.
#[derive(Default)]
pub(crate) struct Catalog(Mutex<foldhash::HashMap<Arc<[u8]>, usize>>);

impl Catalog {
    fn text(&self, bytes: impl Into<Arc<[u8]>>) -> Text {
        let mut known = lock(&self.0);
        let next = known.len();
        let entry = known.entry(bytes.into());
        Text { bytes: entry.key().clone(), id: *entry.or_insert(next) }
    }
}

/// An ERB template of a job.
pub(crate) struct Script<'a> {
    pub template: &'a Template,
    /// What Ruby calls the file: `job/template`, as in the director.
    pub filename: String,
    /// Stands for the filename and the source together.
    pub id: (usize, usize),
}

/// All that a task's instances share.
pub(crate) struct JobInputs<'a> {
    pub planned: &'a PlannedJob,
    pub scripts: Vec<Script<'a>>,
    pub properties: Text,
    pub links: Vec<(&'a str, Text)>,
    /// The keys of `spec`, with the values that an instance has unless it has its own.
    pub spec: IndexMap<Cow<'a, str>, Vec<u8>>,
}

/// Equal for jobs that differ at most in the values of `spec`, and in their links' DNS names.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct JobKey {
    scripts: Vec<(usize, usize)>,
    properties: usize,
    links: Vec<(String, usize)>,
    spec: Vec<String>,
}

impl JobInputs<'_> {
    pub(crate) fn key(&self) -> JobKey {
        JobKey {
            scripts: self.scripts.iter().map(|script| script.id).collect(),
            properties: self.properties.id,
            links: self.links.iter().map(|(name, data)| (name.to_string(), data.id)).collect(),
            spec: self.spec.keys().map(|key| key.to_string()).collect(),
        }
    }

    /// The value of each key of `spec` on one instance.
    pub(crate) fn spec_values(&self, instance: &Instance) -> Vec<Cow<'_, [u8]>> {
        let own = |key: &str| instance.context.get(key).map(json::encode);
        self.spec.iter().map(|(key, shared)| own(key).map_or(shared.into(), Cow::Owned)).collect()
    }
}

/// Encodes the tasks of one render, each link only once.
pub(crate) struct Encoder<'a> {
    catalog: &'a Catalog,
    /// By address, which is unique for as long as the tasks are borrowed.
    links: Mutex<HashMap<usize, Text>>,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, links: Mutex::default() }
    }

    pub(crate) fn job<'t>(&self, task: &'t Task) -> Result<JobInputs<'t>> {
        let planned = task.job;
        check_keys(planned)?;
        let mut spec: IndexMap<_, _> =
            planned.context.entries().map(|(key, value)| (key.key_text(), json::encode(value))).collect();
        for key in task.instances.iter().flat_map(|instance| instance.context.keys()) {
            spec.entry(key).or_insert_with(|| b"null".into());
        }
        let script = |template: &'t Template| {
            let filename = format!("{}/{}", planned.spec.name, template.name);
            let id =
                (self.catalog.text(filename.as_bytes()).id, self.catalog.text(template.bytes.clone()).id);
            Script { template, filename, id }
        };
        Ok(JobInputs {
            planned,
            scripts: erb_templates(planned).map(script).collect(),
            properties: self.data(&planned.properties),
            links: planned.links.iter().map(|(name, link)| (name.as_str(), self.link(link))).collect(),
            spec,
        })
    }

    fn link(&self, link: &Arc<Link>) -> Text {
        lock(&self.links).entry(Arc::as_ptr(link).addr()).or_insert_with(|| self.data(&link.data)).clone()
    }

    fn data(&self, node: &Node) -> Text {
        self.catalog.text(json::encode(&as_director_reads(node)))
    }
}

pub(crate) fn erb_templates(job: &PlannedJob) -> impl Iterator<Item = &Template> {
    job.spec.templates.iter().filter(|template| template.engine == Engine::Erb)
}

/// The director makes a struct of every map in the properties, and fails on a key that is not a
/// string. Those of defaults and links have become strings by then, on their way through JSON.
fn check_keys(job: &PlannedJob) -> Result<()> {
    let mut odd = None;
    job.properties.walk(&mut |node| {
        let mut keys = node.entries().map(|(key, _)| key);
        odd =
            odd.or_else(|| keys.find(|key| key.as_str().is_none() && key.origin.role() != Some(Role::Spec)));
    });
    let Some(key) = odd else { return Ok(()) };
    let message = format!("a key in the properties of job `{}` is {}", job.spec.name, key.kind());
    Err(Diagnostic::new(Rule::PropertyKey, message)
        .at(key.origin.or(&job.origin))
        .note("the director renders a job's ERB templates only if every key is a string")
        .help("put the key in quotes"))
}
