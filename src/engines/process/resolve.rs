//! Reads a spec's `process` for one instance.

use minijinja::{State, Value};

use super::flags::{problem, read_flags, same_flag};
use super::{Config, Process, Setting, env, ownership, volumes};
use crate::bosh::plan::{Instance, PlannedJob};
use crate::bosh::release::Job;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::engines::jinja::{self, Scope, Templates};
use crate::kubernetes::Version;
use crate::source::{Name, Origin};
use crate::yaml::{Fields, Node};

/// The process that a job runs on an instance; nothing if its spec describes none.
pub(crate) fn resolve(
    job: &PlannedJob,
    instance: &Instance,
    root: &str,
) -> Result<Option<Process>, Vec<Diagnostic>> {
    let Some((process, problems)) = resolve_partly(job, instance, root) else { return Ok(None) };
    if problems.is_empty() { Ok(Some(process)) } else { Err(problems) }
}

/// As much of the process as can be made out, and its problems.
pub(crate) fn resolve_partly(
    job: &PlannedJob,
    instance: &Instance,
    root: &str,
) -> Option<(Process, Vec<Diagnostic>)> {
    let described = job.spec.process.as_ref()?;
    let templates = templates(job, root);
    Some(evaluate(described, job, root, &templates, &templates.scope(instance)))
}

/// The job's files that kubeadm patches apply to, each as its target and its destination.
pub(crate) fn patch_targets(job: &Job) -> Vec<(String, String)> {
    let targets = job.process.as_ref().and_then(|process| process.get("patch-targets"));
    (targets.into_iter().flat_map(Node::entries))
        .filter_map(|(target, destination)| {
            Some((target.as_str()?.to_owned(), destination.as_str()?.to_owned()))
        })
        .collect()
}

/// The job's templates, with `flag`, which reads one flag of a `k8s-args` that a link carries.
pub(super) fn templates<'a>(job: &'a PlannedJob, root: &str) -> Templates<'a> {
    let flag = |state: &State, args: &Value, name: &str| {
        let (flags, _) = read_flags(&jinja::to_node(state, args)?);
        let last = flags.into_iter().rfind(|flag| same_flag(&flag.name, name));
        Ok::<_, minijinja::Error>(Value::from(last.and_then(|flag| flag.value)))
    };
    let mut templates = Templates::new(job, root);
    templates.add_filter("flag", Value::from_function(flag));
    templates
}

/// As much of the process as can be made out, so that its problems hide none of the templates'.
pub(super) fn evaluate(
    described: &Node,
    job: &PlannedJob,
    root: &str,
    templates: &Templates,
    scope: &Scope,
) -> (Process, Vec<Diagnostic>) {
    let findings = Findings::default();
    let expanded = described.map_scalars(&mut |node| match node.as_str() {
        Some(text) if text.contains("{{") || text.contains("{%") => {
            findings.ok(templates.expand(text, &node.origin, scope)).unwrap_or_default().into()
        }
        _ => node.value.clone(),
    });
    let process = read(&expanded, &Operator { job, findings: &findings }, root).unwrap_or_default();
    let mut problems = findings.take();
    for problem in &mut problems {
        if [Rule::WrongType, Rule::MissingKey, Rule::UnknownKey].iter().any(|rule| problem.is(*rule)) {
            problem.set_rule(Rule::Process);
        }
    }
    (process, problems)
}

fn read(described: &Node, operator: &Operator, root: &str) -> Option<Process> {
    let Operator { job, findings } = *operator;
    let fields = Fields::of(described, "`process`", findings)?;
    let kubernetes_version = job.properties.get("kubernetes-version").filter(|node| !node.is_null());
    let kubernetes_version = kubernetes_version
        .map(|node| Name { value: node.text().unwrap_or_default().to_owned(), origin: node.origin.clone() });
    let version =
        kubernetes_version.as_ref().and_then(|text| findings.ok(minor_version(text, "`kubernetes-version`")));
    let flags =
        fields.any("flags").and_then(|section| ownership::flags(section, operator, version, findings));
    let flags = flags.unwrap_or_default();
    let env = fields.any("env").and_then(|section| env::env(section, operator, &flags, findings));
    let volumes = fields.any("volumes").and_then(|section| volumes::volumes(section, operator, findings));
    let config = fields.any("config").and_then(|section| {
        let fields = Fields::of(section, "`process.config`", findings)?;
        let (property, destination) = (fields.required_text("from"), fields.required_text("destination"));
        let (what, given) = operator.property(&fields);
        if given.as_map().is_none() && !given.is_null() {
            findings.push(given.mismatch(&what, "a map"));
        }
        fields.deny_unknown();
        Some(Config {
            property: property?.value,
            destination: findings.ok(rendered(&job.spec, destination?))?,
        })
    });
    for (_, destination) in fields.map("patch-targets").into_iter().flat_map(Node::entries) {
        let destination =
            Name { value: destination.key_text().into_owned(), origin: destination.origin.clone() };
        findings.ok(rendered(&job.spec, destination));
    }
    let executable = fields.required_text("executable").unwrap_or_default();
    let process = Process {
        executable: match executable.starts_with('/') {
            true => executable.value,
            false => format!("{}/packages/{executable}", root.trim_end_matches('/')),
        },
        subcommand: fields.texts("subcommand").into_iter().map(|word| word.value).collect(),
        catalog: fields.text("catalog").map(|name| name.value),
        kubernetes_version: version,
        flags,
        env: env.unwrap_or_default(),
        volumes: volumes.unwrap_or_default(),
        config,
    };
    fields.deny_unknown();
    Some(process)
}

fn rendered(job: &Job, destination: Name) -> Result<String> {
    let known = || job.templates.iter().map(|template| &template.destination);
    if known().any(|known| *known == destination.value) {
        return Ok(destination.value);
    }
    Err(problem("no template of the job has this destination", &destination.origin)
        .suggest(&destination, known()))
}

pub(super) fn minor_version(text: &Name, what: &str) -> Result<Version> {
    text.parse().map_err(|_| problem(format!("{what} must be a version such as \"1.34\""), &text.origin))
}

/// The operator's side of a process: the job's properties.
#[derive(Clone, Copy)]
pub(super) struct Operator<'a> {
    pub job: &'a PlannedJob,
    findings: &'a Findings,
}

impl Operator<'_> {
    /// The property that a section's `from` names: its name for messages, and its value or null.
    pub(super) fn property(&self, section: &Fields) -> (String, Node) {
        let Some(name) = section.text("from") else { return Default::default() };
        let value = self.job.properties.dig(&name);
        if value.is_none() {
            let declared = self.job.spec.properties.iter().map(|property| property.name.as_str());
            let undeclared = problem(format!("the spec declares no property `{name}`"), &name.origin);
            self.findings.push(undeclared.suggest(&name, declared));
        }
        (format!("`{name}`"), value.cloned().unwrap_or_default())
    }

    /// Where `key` is written, if the flag's value is a map.
    pub(super) fn key_of(&self, flag: &Setting, key: &str) -> Option<Origin> {
        let mut found = None;
        self.job.properties.walk(&mut |node| {
            if node.origin == flag.value_origin {
                found = found.or(node.entry(key));
            }
        });
        found.map(|(key, _)| key.origin.clone()).filter(Origin::is_known)
    }
}
