//! Paths below `/var/vcap/jobs` that are named on an instance, and that no job puts there.

use memchr::memmem;

use super::{Host, PASS_RUNTIME_CONFIG};
use crate::bosh::plan::PlannedJob;
use crate::commands::lint::checks::nodes::{items, text};
use crate::commands::lint::checks::rendered::{Text, operator_strings};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, nearest};
use crate::yaml::Node;

/// How sure it is that a path must exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    /// It is run, or is the value of a flag that names an input.
    Program,
    /// It is passed to a program, which may have no need of it.
    Argument,
}

/// A path below the directory of jobs.
struct JobPath<'a> {
    /// Where it starts in the text that was searched.
    offset: usize,
    /// From the job's name on.
    whole: &'a str,
    job: &'a str,
    /// Below the job's directory. It is empty for the directory itself.
    file: &'a str,
}

/// Checks the paths in `text`, which stands at `offset` in a monit file or a `bpm.yml`.
pub(super) fn check_in_file(
    host: &Host,
    file: &Text,
    text: &str,
    offset: usize,
    usage: Usage,
    findings: &Findings,
) {
    for path in find(host, text) {
        let Some(absence) = absence(host, &path) else { continue };
        // One that the operator wrote is reported at that line.
        if operator_strings(file.job).iter().any(|(value, _)| value.contains(path.whole)) {
            continue;
        }
        let found = finding(host, &file.quote(path.whole, "a path"), &absence, usage);
        match absence {
            Absence::File(..) => findings
                .push(found.at(&file.origin(offset)).note_at("the job is configured here", &file.job.origin)),
            // Every job of an instance may need bpm, and one finding says it all.
            Absence::Job { .. }
                if host.absent_jobs.borrow_mut().insert((path.job.to_owned(), found.is_error())) =>
            {
                findings.push(found.at(&file.job.origin).note_at("it is named here", &file.origin(offset)));
            }
            Absence::Job { .. } => {}
        }
    }
}

/// Checks the paths that scripts give to flags.
pub(super) fn check_scripts(host: &Host, findings: &Findings) {
    for file in host.files.iter().filter(|file| file.is_script()) {
        for path in find(host, file.text) {
            let before = file.text[..path.offset].trim_end_matches(['"', '\'']).trim_end_matches([' ', '=']);
            let flag =
                before.rsplit(char::is_whitespace).next().unwrap_or("").trim_start_matches(['"', '\'']);
            let line = file.line_at(path.offset).trim_start();
            if flag.starts_with("--") && !names_output(flag) && !line.starts_with('#') {
                let whole = &file.text[path.offset..][..prefix(host).len() + path.whole.len()];
                check_in_file(host, file, whole, path.offset, Usage::Argument, findings);
            }
        }
    }
}

/// Checks the paths among the operator's values.
pub(super) fn check_values(host: &Host, findings: &Findings) {
    for job in &host.group.jobs {
        for (text, node) in operator_strings(job) {
            for path in find(host, text) {
                let flag = flag_of(job, node);
                let usage = if flag.is_some() { Usage::Program } else { Usage::Argument };
                // A value that reaches none of this job's files is for another instance, through a link.
                let is_used = || {
                    host.files
                        .iter()
                        .any(|file| std::ptr::eq(file.job, job) && file.text.contains(path.whole))
                };
                if !flag.is_some_and(names_output)
                    && let Some(absence) = absence(host, &path)
                    && is_used()
                {
                    let is_written = node.origin.text().contains(path.whole);
                    let name = if is_written { format!("`{}`", path.whole) } else { "a path".to_owned() };
                    findings.push(finding(host, &name, &absence, usage).at(&node.origin));
                }
            }
        }
    }
}

/// The flag under `k8s-args` whose value holds `node`.
fn flag_of<'a>(job: &'a PlannedJob, node: &Node) -> Option<&'a str> {
    let holds =
        |value: &Node| std::ptr::eq(value, node) || value.items().iter().any(|item| std::ptr::eq(item, node));
    let (flag, _) = job.properties.get("k8s-args")?.entries().find(|(_, value)| holds(value))?;
    flag.as_str()
}

/// Whether a flag, by its name, is for something that the program creates.
fn names_output(flag: &str) -> bool {
    let outputs =
        ["log", "logfile", "out", "output", "dir", "pid", "pidfile", "socket", "lock", "write", "endpoint"];
    flag.split(['-', '_', '.']).any(|word| outputs.contains(&word)) && !flag.contains("config")
}

fn prefix(host: &Host) -> String {
    format!("{}/jobs/", host.deployment.inputs.root())
}

/// The literal paths in `text`. Those with a wildcard or a variable are left out.
fn find<'a>(host: &Host, text: &'a str) -> Vec<JobPath<'a>> {
    let is_part = |character: char| character.is_alphanumeric() || "/._-+@".contains(character);
    let prefix = prefix(host);
    let mut paths = Vec::new();
    for offset in memmem::find_iter(text.as_bytes(), &prefix) {
        let rest = &text[offset + prefix.len()..];
        let (whole, after) = rest.split_at(rest.find(|character| !is_part(character)).unwrap_or(rest.len()));
        let is_inner = text[..offset].ends_with(is_part) && !text[..offset].ends_with("file://");
        let is_computed = after.starts_with(['*', '?', '[', '{', '$', '(', '%', '<', '#']);
        let whole = whole.trim_end_matches(['/', '.']);
        let (job, file) = whole.split_once('/').unwrap_or((whole, ""));
        let is_plain = whole.split('/').all(|part| !["", ".", ".."].contains(&part));
        if is_plain && !is_inner && !is_computed {
            paths.push(JobPath { offset, whole, job, file });
        }
    }
    paths
}

/// Why a path does not exist.
enum Absence<'a> {
    /// The job does not write it. It comes with a similar file that the job does write.
    File(&'a PlannedJob, Option<&'a str>),
    /// The instance lacks the job.
    Job { may_come_from_runtime_config: bool },
}

/// Returns `None` if the path exists on the instance, or may.
fn absence<'a>(host: &Host<'a>, path: &JobPath) -> Option<Absence<'a>> {
    if host.unknown_jobs.contains(path.job) {
        return None;
    }
    let Some(job) = host.group.jobs.iter().find(|job| *job.spec.name == path.job) else {
        let may_come_from_runtime_config = host.may_have_more_jobs() && !is_in_manifest(host, path.job);
        return Some(Absence::Job { may_come_from_runtime_config });
    };
    let files = || job.spec.templates.iter().map(|template| template.destination.as_str());
    let holds = |file: &str| {
        file.strip_prefix(path.file).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    // The agent adds `packages` and `.bosh`.
    let is_agents = ["", "packages", ".bosh"].contains(&path.file.split('/').next().unwrap_or(""));
    if is_agents || files().any(holds) || may_be_created(host, path) {
        return None;
    }
    Some(Absence::File(job, nearest(path.file, files())))
}

/// A finding without its place. `name` is the path in backquotes, if it is fit to show.
fn finding(host: &Host, name: &str, absence: &Absence, usage: Usage) -> Diagnostic {
    let error = |reason: String| {
        let message = format!("{name} is not in {}: {reason}", prefix(host).trim_end_matches('/'));
        Diagnostic::new(Rule::MissingFile, message).about(Subject::Name(name.to_owned()))
    };
    let found = match absence {
        Absence::File(job, near) => {
            let mut error = error(format!("no template of `{}` writes it", job.spec.name));
            error.help = near.map(|near| format!("did you mean `{}/{near}`?", job.spec.name));
            error
        }
        Absence::Job { may_come_from_runtime_config } => {
            let error = error(format!("the instance group `{}` does not have that job", host.group.name));
            match may_come_from_runtime_config {
                true => error.into_warning().help(PASS_RUNTIME_CONFIG),
                false => error.help("add the job to the instance group, or make the addon that has it match"),
            }
        }
    };
    if usage == Usage::Program { found } else { found.into_warning() }
}

/// Whether a script of the instance may write the file, or a directory above it, before it is needed.
fn may_be_created(host: &Host, path: &JobPath) -> bool {
    let writers = [">", "cp ", "ln ", "mv ", "tee ", "touch ", "mkdir ", "install ", "tar ", "-out "];
    let name = path.file.rsplit('/').next().unwrap_or(path.file);
    host.files.iter().filter(|file| file.is_script()).any(|file| {
        let prepares = file.path().contains("pre-start") || file.path().contains("pre_start");
        file.text.match_indices(name).any(|(offset, _)| {
            let before = file.text[..offset].rsplit('\n').next().unwrap_or("");
            prepares || writers.iter().any(|writer| before.contains(writer))
        })
    })
}

/// A job that the manifest itself places somewhere cannot come from a runtime config too.
fn is_in_manifest(host: &Host, job: &str) -> bool {
    let manifest = &host.deployment.documents.filled.manifest;
    let owners = items(manifest, "instance_groups").iter().chain(items(manifest, "addons"));
    owners.flat_map(|owner| items(owner, "jobs")).any(|entry| text(entry, "name") == Some(job))
}
