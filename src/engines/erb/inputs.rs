//! The [`Encoder`] turns a task into [`JobInputs`]: what the job's templates are given, as the workers read it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;

use super::json;
use super::texts::{RunNumber, Text, Texts};
use crate::bosh::manifest::Deployer;
use crate::bosh::plan::{Instance, Link, PlannedJob, Task};
use crate::bosh::release::{Engine, Job, Template};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Role, lock};
use crate::yaml::Node;
use crate::yaml::ruby::as_director_reads;

/// The numbers of a template's file name and of its source.
pub(super) type TemplateId = (usize, usize);

pub(super) struct ErbTemplate<'a> {
    pub template: &'a Template,
    pub filename: String,
    pub id: TemplateId,
}

/// All that a task's instances share.
pub(super) struct JobInputs<'a> {
    pub planned: &'a PlannedJob,
    pub templates: Vec<ErbTemplate<'a>>,
    pub properties: Text,
    pub links: Vec<(&'a str, Text)>,
    /// The keys of `spec`, with the values that an instance has unless it has its own.
    pub spec: IndexMap<Cow<'a, str>, Vec<u8>>,
}

/// Equal for jobs that differ at most in the values of `spec`, and in their links' DNS names.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct JobKey {
    templates: Vec<TemplateId>,
    properties: usize,
    links: Vec<(String, usize)>,
    spec: Vec<String>,
}

impl JobInputs<'_> {
    pub(super) fn key(&self) -> JobKey {
        JobKey {
            templates: self.templates.iter().map(|template| template.id).collect(),
            properties: self.properties.id,
            links: self.links.iter().map(|(name, data)| (name.to_string(), data.id)).collect(),
            spec: self.spec.keys().map(|key| key.to_string()).collect(),
        }
    }

    /// The value of each key of `spec` on one instance.
    pub(super) fn spec_values(&self, instance: &Instance) -> Vec<Cow<'_, [u8]>> {
        let own = |key: &str| instance.context.get(key).map(json::encode);
        self.spec.iter().map(|(key, shared)| own(key).map_or(shared.into(), Cow::Owned)).collect()
    }
}

/// Encodes the tasks of one render, each link only once.
pub(super) struct Encoder<'a> {
    texts: &'a Texts,
    pub run: RunNumber,
    /// By address, which is unique for as long as the tasks are borrowed.
    links: Mutex<HashMap<usize, Text>>,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(texts: &'a Texts, run: RunNumber) -> Self {
        Self { texts, run, links: Mutex::default() }
    }

    pub(super) fn job<'t>(&self, task: &'t Task) -> Result<JobInputs<'t>> {
        let planned = task.job;
        check_keys(planned)?;
        // `bosh create-env` hands properties to Ruby as JSON, where a director reads them as YAML again.
        let properties = if planned.deployer == Deployer::CreateEnv {
            self.texts.number(json::encode(&planned.properties).into(), self.run)
        } else {
            self.data(&planned.properties)
        };
        let mut spec: IndexMap<_, _> =
            planned.context.entries().map(|(key, value)| (key.key_text(), json::encode(value))).collect();
        for key in task.instances.iter().flat_map(|instance| instance.context.keys()) {
            spec.entry(key).or_insert_with(|| b"null".into());
        }
        Ok(JobInputs {
            planned,
            templates: erb_templates(planned)
                .map(|template| self.template(&planned.spec, template))
                .collect(),
            properties,
            links: planned.links.iter().map(|(name, link)| (name.as_str(), self.link(link))).collect(),
            spec,
        })
    }

    fn template<'t>(&self, job: &Job, template: &'t Template) -> ErbTemplate<'t> {
        let filename = ruby_filename(job, template);
        let number = |bytes| self.texts.number(bytes, self.run).id;
        let id = (number(filename.as_bytes().into()), number(template.bytes.clone()));
        ErbTemplate { template, filename, id }
    }

    fn link(&self, link: &Arc<Link>) -> Text {
        lock(&self.links).entry(Arc::as_ptr(link).addr()).or_insert_with(|| self.data(&link.data)).clone()
    }

    fn data(&self, node: &Node) -> Text {
        self.texts.number(json::encode(&as_director_reads(node)).into(), self.run)
    }
}

/// What Ruby calls the file: `job/template`, as in the director.
pub(super) fn ruby_filename(job: &Job, template: &Template) -> String {
    format!("{}/{}", job.name, template.name)
}

pub(super) fn erb_templates(job: &PlannedJob) -> impl Iterator<Item = &Template> {
    job.spec.templates.iter().filter(|template| template.engine == Engine::Erb)
}

/// A director and `bosh create-env` both fail on a key in the properties that is not a string. Those of
/// defaults and links have become strings by then, on their way through JSON.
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
        .note("BOSH renders a job's ERB templates only if every key is a string")
        .help("put the key in quotes"))
}
