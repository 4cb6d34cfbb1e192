//! Reads the start of a program from a job whose templates paste `k8s-args` into a command line, as kubo's do.

use super::settings::WrittenValues;
use crate::bosh::plan::PlannedJob;
use crate::bosh::release::Template;
use crate::diagnostic::Result;
use crate::engines::process;
use crate::kubernetes::Version;
use crate::kubernetes::flags::{Catalogs, Flag, Invocation, UNKNOWN_VALUE};
use crate::yaml::{Map, Node};

const ARGS: &str = "k8s-args";

pub(super) fn args(job: &PlannedJob) -> Option<&Node> {
    job.properties.get(ARGS)
}

/// Returns `None` if the job has no such flags, or it is not clear which program they are for.
pub(super) fn invocation(
    job: &PlannedJob,
    version: Version,
    catalogs: &Catalogs,
) -> Result<Option<Invocation>> {
    let (Some(args), None) = (args(job), &job.spec.process) else { return Ok(None) };
    let launchers: Vec<_> =
        job.spec.templates.iter().filter(|template| template.source.text.contains(ARGS)).collect();
    let Some(component) = component(job, &launchers, catalogs.components()?) else { return Ok(None) };
    let (settings, problems) = process::read_flags(args);
    let written = WrittenValues::new(args);
    let mut flags: Vec<_> = settings.iter().map(|setting| written.flag(setting)).collect();
    if launchers.iter().all(|template| template.source.text.starts_with("#!")) {
        for value in flags.iter_mut().filter_map(|flag| flag.value.as_mut()) {
            *value = after_shell(value);
        }
    }
    for name in launchers.iter().flat_map(|template| mentioned_flags(template)) {
        if flags.iter().all(|flag| flag.name != name) {
            flags.push(Flag::unknown(name));
        }
    }
    // Such a job may paste a string as a file's text, so only maps are judged.
    let maps = job.properties.entries().filter(|(_, value)| value.as_map().is_some());
    let documents = Node::from(maps.map(|(key, value)| (key.clone(), value.clone())).collect::<Map>());
    let config =
        [&component, &*job.spec.name].iter().find_map(|name| documents.get(&format!("{name}-configuration")));
    Ok(Some(Invocation {
        config: config.cloned(),
        documents,
        component,
        version: Some(version),
        origin: job.origin.clone(),
        flags,
        complete: problems.is_empty() && !launchers.is_empty(),
        ..Invocation::default()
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
    if known.len() == 1 { known.pop() } else { None }
}

fn mentioned_flags(template: &Template) -> impl Iterator<Item = &str> {
    let words =
        template.source.text.split(|character: char| !character.is_ascii_alphanumeric() && character != '-');
    words.filter_map(|word| word.strip_prefix("--"))
}

/// What a value comes to once a shell has read it. Another rule reports one that the shell would split.
fn after_shell(value: &str) -> String {
    match shlex::split(value).as_deref() {
        _ if value.contains(['$', '`']) => UNKNOWN_VALUE.to_owned(),
        Some([word]) => word.clone(),
        _ => value.to_owned(),
    }
}
