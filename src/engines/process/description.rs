//! Reads a spec's `process`, section by section, once its templates have been expanded for an instance.

use super::flags::problem;
use super::model::{Config, Process};
use super::operator::Operator;
use super::{env, ownership, version, volumes};
use crate::bosh::plan::PlannedJob;
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, Result, Rule, Staged};
use crate::source::Name;
use crate::yaml::{Fields, Node};

/// Reads as much of the process as it can, so that its problems hide none of the templates'.
pub(crate) fn read(expanded: &Node, job: &PlannedJob, root: &str) -> (Process, Vec<Diagnostic>) {
    let Staged { value, mut diagnostics, .. } =
        Staged::run(|findings| read_sections(expanded, &Operator { job, findings }, root));
    for problem in &mut diagnostics {
        if [Rule::WrongType, Rule::MissingKey, Rule::UnknownKey].iter().any(|rule| problem.is(*rule)) {
            problem.set_rule(Rule::Process);
        }
    }
    (value.unwrap_or_default(), diagnostics)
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

fn read_sections(expanded: &Node, operator: &Operator, root: &str) -> Option<Process> {
    let Operator { job, findings } = *operator;
    let fields = Fields::of(expanded, "`process`", findings)?;
    let mut process = Process::default();

    let version = version::version(fields.any("version"), operator);
    let minor = version.as_ref().map(|version| version.minor);
    if let Some(version) = version {
        if version.of_kubernetes {
            process.kubernetes_version = minor;
        }
        process.version = Some(version.written.value);
        process.version_origin = version.written.origin;
    }
    if let Some(section) = fields.any("flags") {
        process.flags = ownership::flags(section, operator, minor, findings).unwrap_or_default();
    }
    if let Some(section) = fields.any("env") {
        process.env = env::env(section, operator, &process.flags, findings).unwrap_or_default();
    }
    if let Some(section) = fields.any("volumes") {
        process.volumes = volumes::volumes(section, operator, findings).unwrap_or_default();
    }
    process.config = fields.any("config").and_then(|section| config(section, operator));
    for (_, destination) in fields.map("patch-targets").into_iter().flat_map(Node::entries) {
        let destination =
            Name { value: destination.key_text().into_owned(), origin: destination.origin.clone() };
        findings.ok(known_destination(&job.spec, destination));
    }

    let executable = fields.required_text("executable").unwrap_or_default();
    process.executable = if executable.starts_with('/') {
        executable.value
    } else {
        format!("{}/packages/{executable}", root.trim_end_matches('/'))
    };
    process.subcommand = fields.texts("subcommand").into_iter().map(|word| word.value).collect();
    process.catalog = fields.text("catalog").map(|name| name.value);
    fields.deny_unknown();
    Some(process)
}

fn config(section: &Node, operator: &Operator) -> Option<Config> {
    let Operator { job, findings } = *operator;
    let fields = Fields::of(section, "`process.config`", findings)?;
    let (property, destination) = (fields.required_text("from"), fields.required_text("destination"));
    let (what, given) = operator.property(&fields);
    if given.as_map().is_none() && !given.is_null() {
        findings.push(given.mismatch(&what, "a map"));
    }
    fields.deny_unknown();
    Some(Config {
        property: property?.value,
        destination: findings.ok(known_destination(&job.spec, destination?))?,
    })
}

/// Checks that one of the job's templates writes this file.
fn known_destination(job: &Job, destination: Name) -> Result<String> {
    let known = || job.templates.iter().map(|template| &template.destination);
    if known().any(|known| *known == destination.value) {
        return Ok(destination.value);
    }
    Err(problem("no template of the job has this destination", &destination.origin)
        .suggest(&destination, known()))
}
