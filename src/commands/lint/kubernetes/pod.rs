//! Checks a native job's static Pod: its image, and after patches its structure and its flags.
//!
//! In a patched Pod, only what a patch wrote has an origin. The rest is what the job's launcher has too.

use foldhash::{HashMap, HashSet};

use super::native::NativeJob;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Subject};
use crate::kubernetes::Version;
use crate::kubernetes::flags::{Catalogs, Flag, Invocation, UNKNOWN_VALUE};
use crate::kubernetes::patches::check_pod;
use crate::source::{Origin, Role};
use crate::workspace::render::RenderedJob;
use crate::yaml::Node;

pub(super) fn check_structure(job: &RenderedJob, findings: &Findings) {
    if let Some((pod, last_patch)) = job.patched_pod() {
        check_pod(pod, last_patch, findings);
    }
}

/// Reports an image of another minor version than the one that decides the job's flags.
pub(super) fn check_image(job: &RenderedJob, native: &NativeJob, findings: &Findings) {
    let patched = job.patched_pod().and_then(|(pod, _)| patched_image(container(pod, native)?));
    let Some(image) = patched.or(job.task.job.properties.get("image")) else { return };
    let Some((tagged, stated)) = image.as_str().and_then(Version::of_image).zip(native.version) else {
        return;
    };
    // An image of the operator's own may be numbered in another way.
    if tagged == stated || tagged.major != stated.major {
        return;
    }
    let component = &native.invocation.component;
    let message = format!("the image of {component} is of {tagged}, and the job's version is {stated}");
    let finding = Diagnostic::new(Rule::ImageVersion, message)
        .about(Subject::Name(component.clone()))
        .help("change both together, since the version decides which flags the job gives");
    findings.push(if image.origin.role() == Some(Role::Spec) {
        finding.at(&native.version_origin).note_at("the image", &image.origin)
    } else {
        finding.at(&image.origin).note_at("the version", &native.version_origin)
    });
}

/// The start of the program in its patched Pod. Returns `None` if the Pod's command does not name the program.
pub(super) fn invocation(
    job: &RenderedJob,
    native: &NativeJob,
    catalogs: &Catalogs,
    findings: &Findings,
) -> Result<Option<Invocation>> {
    let Some((pod, last_patch)) = job.patched_pod() else { return Ok(None) };
    let Some(container) = container(pod, native) else { return Ok(None) };
    let Some(words) = arguments(container, &native.program) else { return Ok(None) };
    let is_subcommand = |word: &&Node| native.subcommand.iter().any(|own| word.text() == Some(own));
    let words = &words[words.iter().take_while(is_subcommand).count()..];
    let launcher = &native.invocation;
    let mut in_pod = launcher.clone();
    if let Some(version) = patched_image(container).and_then(Node::as_str).and_then(Version::of_image) {
        let target = if native.has_own_versions { &mut in_pod.own_version } else { &mut in_pod.version };
        // A version that the user asked for comes first.
        if *target == native.version {
            *target = Some(version);
        }
        if catalogs.coverage(&in_pod).is_err() {
            in_pod = launcher.clone();
        }
    }
    in_pod.flags = with_origins(catalogs.split(&in_pod, words, findings)?, &launcher.flags, last_patch);
    in_pod.env = with_origins(variables(container), &launcher.env, last_patch);
    let kept: HashSet<_> = in_pod.flags.iter().map(|flag| &flag.name).collect();
    if launcher.flags.iter().any(|flag| !kept.contains(&flag.name)) {
        let command = container.get("command").map_or(last_patch, |command| command.origin.or(last_patch));
        in_pod.origin = command.clone();
    }
    Ok(Some(in_pod))
}

/// The container that runs the job's program: the one whose command names it.
fn container<'a>(pod: &'a Node, native: &NativeJob) -> Option<&'a Node> {
    let containers = pod.dig("spec.containers")?.items();
    containers.iter().find(|container| arguments(container, &native.program).is_some())
}

fn patched_image(container: &Node) -> Option<&Node> {
    container.get("image").filter(|image| image.origin.is_known())
}

/// The words after the program, which a wrapper such as `go-runner` may come before.
fn arguments(container: &Node, program: &str) -> Option<Vec<Node>> {
    let mut words = ["command", "args"].iter().filter_map(|key| container.get(key)).flat_map(Node::items);
    words.find(|word| {
        word.as_str().is_some_and(|path| !path.starts_with('-') && path.rsplit('/').next() == Some(program))
    })?;
    Some(words.map(|word| Node::new(expanded(word.text().unwrap_or("")), &word.origin)).collect())
}

fn variables(container: &Node) -> Vec<Flag> {
    let mut variables = Vec::new();
    for variable in container.get("env").map_or(&[][..], Node::items) {
        let Some(name) = variable.get("name") else { continue };
        let value = match variable.get("value") {
            Some(value) => Node::new(expanded(value.text().unwrap_or("")), &value.origin),
            None if variable.get("valueFrom").is_some() => UNKNOWN_VALUE.into(),
            None => "".into(),
        };
        variables.push(Flag {
            name: name.key_text().into_owned(),
            value: value.text().map(str::to_owned),
            origin: name.origin.or(&value.origin).clone(),
            written: value,
            ..Flag::default()
        });
    }
    variables
}

/// A word as the program gets it: Kubernetes reads `$$` as `$`, and fills in `$(NAME)`.
fn expanded(word: &str) -> String {
    let parts: Vec<_> = word.split("$$").map(|part| part.replace("$(", UNKNOWN_VALUE)).collect();
    parts.join("$")
}

/// Gives each flag that no patch wrote the origin that it has in the launcher, so its findings are not doubled.
fn with_origins(in_pod: Vec<Flag>, in_launcher: &[Flag], last_patch: &Origin) -> Vec<Flag> {
    let originals: HashMap<_, _> = in_launcher.iter().map(|flag| ((&flag.name, &flag.value), flag)).collect();
    let restore = |flag: Flag| match originals.get(&(&flag.name, &flag.value)).map(|&it| it.clone()) {
        Some(original) if original.by_job || !flag.origin.is_known() => original,
        _ => Flag { origin: flag.origin.or(last_patch).clone(), ..flag },
    };
    in_pod.into_iter().map(restore).collect()
}
