//! The catalogue rules, on native jobs and on any job with `k8s-args`.

use foldhash::HashMap;
use rayon::prelude::*;

use super::Lint;
use crate::bosh::plan::PlannedJob;
use crate::bosh::release::Template;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result, list};
use crate::engines::jinja;
use crate::engines::process::{self, Kind, Setting};
use crate::kubernetes::Version;
use crate::kubernetes::flags::{Catalogs, Flag, Invocation, Overlap};
use crate::source::{Origin, Role};
use crate::workspace::deployment::Deployment;
use crate::workspace::render::RenderedJob;
use crate::yaml::Node;

const ARGS: &str = "k8s-args";
/// A value that only running the job would tell. Like any placeholder, it is not judged.
const UNKNOWN: &str = "((unknown))";

/// Returns a line on the jobs that it had to skip, if there are any.
pub(crate) fn check(
    lint: &Lint,
    deployment: &Deployment,
    jobs: &[RenderedJob],
    findings: &Findings,
) -> Result<Option<String>> {
    let catalogs = Catalogs::new(&deployment.documents.files, lint.catalogs.as_deref());
    let wanted = lint.kubernetes_version.as_deref().map(str::parse::<Version>).transpose();
    let wanted = wanted.map_err(|message| Diagnostic::new(Rule::Catalog, message))?;
    let read = |job: &RenderedJob| -> Result<Option<Invocation>> {
        let invocation = match (native(deployment, job, wanted), wanted) {
            (None, Some(version)) => passed_through(job.task.job, version, &catalogs)?,
            (invocation, _) => invocation,
        };
        let Some(invocation) = invocation else { return Ok(None) };
        match catalogs.check_documents(&invocation, &job.task.job.properties, findings) {
            Ok(()) => Ok(Some(invocation)),
            // A job may run a version that is newer than jobsmith. One that was asked for must be known.
            Err(mut lacking)
                if wanted.is_none() && !lacking.origin.is_known() && lacking.is(Rule::Catalog) =>
            {
                lacking.set_rule(Rule::NoCatalog);
                let version = job.task.job.properties.get("kubernetes-version").map(|node| &node.origin);
                findings.push(lacking.at(version.unwrap_or(&invocation.origin)));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    };
    let invocations =
        jobs.par_iter().map(read).collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?;
    let unchecked = jobs.iter().zip(&invocations).filter(|(job, invocation)| {
        wanted.is_some() && invocation.is_none() && job.task.job.properties.get(ARGS).is_some()
    });
    let unchecked: Vec<_> = unchecked.map(|(job, _)| job.name()).collect();
    catalogs.check_together(&Vec::from_iter(invocations.into_iter().flatten()), findings)?;
    Ok((!unchecked.is_empty())
        .then(|| format!("skipped the flags of {}: no catalogue describes their programs", list(unchecked))))
}

/// The flags of a native job that meet its configuration file, each with the one that the program obeys.
pub(crate) fn overlaps(deployment: &Deployment, job: &RenderedJob, catalogs: &Catalogs) -> Vec<Overlap> {
    native(deployment, job, None)
        .and_then(|invocation| catalogs.overlaps(&invocation).ok())
        .unwrap_or_default()
}

/// The process on the job's first instance. What differs on the others is the job's own doing.
fn native(deployment: &Deployment, rendered: &RenderedJob, wanted: Option<Version>) -> Option<Invocation> {
    let job = rendered.task.job;
    let (process, problems) =
        jinja::resolve_partly(job, rendered.task.instances.first()?, deployment.inputs.root())?;
    let own = process.kubernetes_version;
    let written = by_origin(&job.properties);
    let convert = |settings: &[Setting]| -> Vec<Flag> {
        let unreported = |setting: &&Setting| problems.iter().all(|problem| problem.origin != setting.origin);
        settings.iter().filter(unreported).map(|setting| flag(setting, &written)).collect()
    };
    let mut flags = convert(&process.flags);
    // For another version the job would emit other flags.
    for flag in
        flags.iter_mut().filter(|flag| flag.by_job && wanted.is_some_and(|wanted| Some(wanted) != own))
    {
        flag.origin = Origin::default();
    }
    let is_filled =
        |property: &str| job.properties.dig(property).is_none_or(|given| given.as_str().is_none());
    Some(Invocation {
        component: process.catalog?,
        version: wanted.or(own),
        origin: job.origin.clone(),
        flags,
        config: process
            .config
            .filter(|file| is_filled(&file.property))
            .and_then(|file| rendered.document(&file.destination)),
        env: convert(&process.env),
        complete: problems.is_empty(),
    })
}

/// A job whose templates paste `k8s-args` into a command line, as kubo's do.
fn passed_through(job: &PlannedJob, version: Version, catalogs: &Catalogs) -> Result<Option<Invocation>> {
    let Some(args) = job.properties.get(ARGS).filter(|_| job.spec.process.is_none()) else { return Ok(None) };
    let launchers: Vec<_> =
        job.spec.templates.iter().filter(|template| template.source.text.contains(ARGS)).collect();
    let Some(component) = component(job, &launchers, catalogs.components()?) else { return Ok(None) };
    let (settings, problems) = process::read_flags(args);
    let written = by_origin(args);
    let mut flags: Vec<_> = settings.iter().map(|setting| flag(setting, &written)).collect();
    if launchers.iter().all(|template| template.source.text.starts_with("#!")) {
        flags.iter_mut().filter_map(|flag| flag.value.as_mut()).for_each(|value| *value = after_shell(value));
    }
    let mentioned =
        launchers.iter().flat_map(|template| words(template)).filter_map(|word| word.strip_prefix("--"));
    for name in mentioned {
        if flags.iter().all(|flag| flag.name != name) {
            flags.push(Flag {
                name: name.to_owned(),
                value: Some(UNKNOWN.to_owned()),
                by_job: true,
                ..Flag::default()
            });
        }
    }
    let config =
        [&component, &*job.spec.name].map(|name| job.properties.get(&format!("{name}-configuration")));
    Ok(Some(Invocation {
        config: config.into_iter().flatten().find(|config| config.as_map().is_some()).cloned(),
        component,
        version: Some(version),
        origin: job.origin.clone(),
        flags,
        env: Vec::new(),
        complete: problems.is_empty() && !launchers.is_empty(),
    }))
}

/// The program that the job is named after, or else the only one whose path its launchers have.
fn component(job: &PlannedJob, launchers: &[&Template], mut known: Vec<String>) -> Option<String> {
    if known.contains(&job.spec.name) {
        return Some(job.spec.name.value.clone());
    }
    known.retain(|name| {
        launchers.iter().any(|template| template.source.text.contains(&format!("/bin/{name}")))
    });
    known.pop().filter(|_| known.is_empty())
}

fn words(template: &Template) -> impl Iterator<Item = &str> {
    template.source.text.split(|character: char| !character.is_ascii_alphanumeric() && character != '-')
}

/// What a value comes to once a shell has read it. Another rule reports one that the shell would split.
fn after_shell(value: &str) -> String {
    match shlex::split(value).as_deref() {
        _ if value.contains(['$', '`']) => UNKNOWN.to_owned(),
        Some([word]) => word.clone(),
        _ => value.to_owned(),
    }
}

/// A list or map starts where its first part does, so the outermost node of each place is kept.
fn by_origin(root: &Node) -> HashMap<&Origin, &Node> {
    let mut nodes = HashMap::default();
    root.walk(&mut |node| {
        nodes.entry(&node.origin).or_insert(node);
    });
    nodes
}

fn flag(setting: &Setting, written: &HashMap<&Origin, &Node>) -> Flag {
    let whole = written.get(&setting.value_origin).filter(|_| setting.value_origin.is_known());
    Flag {
        name: setting.name.clone(),
        value: setting.value.clone(),
        origin: setting.origin.clone(),
        written: whole.map_or_else(
            || Node::new(setting.value.as_deref(), &setting.value_origin),
            |node| (*node).clone(),
        ),
        by_job: setting.kind != Kind::Operator && setting.origin.role().is_none_or(|role| role == Role::Spec),
    }
}
