//! The monit files of an instance, which monit loads as one. If it refuses any, it runs none of their services.

use indexmap::IndexMap;

use super::bpm::Config;
use super::paths::{self, Usage};
use super::{BPM_CONFIG, Host, PASS_RUNTIME_CONFIG, is_monit};
use crate::commands::lint::checks::monit::{self, Service, Word};
use crate::commands::lint::checks::rendered::Text;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, nearest};

/// By their names in lower case, which is how monit compares them.
type Services<'a> = IndexMap<String, (Text<'a>, Service<'a>)>;

pub(super) fn check(host: &Host, configs: &[Config], findings: &Findings) {
    let mut services = Services::new();
    let mut is_complete = host.knows_every_service;
    // On Windows the file is JSON, and monit never sees it.
    let files =
        host.files.iter().filter(|file| is_monit(file.path()) && !file.text.trim_start().starts_with('{'));
    for file in files {
        let parsed = monit::parse(file.text).unwrap_or_else(|error| {
            let found = match error.found.text {
                "" => "the end of the file".to_owned(),
                word => file.quote(word, "a value"),
            };
            let message = format!("monit cannot read this: it expects {}, and finds {found}", error.expected);
            findings.push(problem(file, error.found, message).note("stemcells have monit 5.2.5"));
            is_complete = false;
            Vec::new()
        });
        for service in parsed {
            for command in &service.commands {
                check_command(host, file, command, findings);
                check_bpm_start(file, &service, command, configs, findings);
            }
            match services.get(&service.name.text.to_lowercase()) {
                Some(first) => findings.push(named_twice(host, first, file, service.name)),
                None => _ = services.insert(service.name.text.to_lowercase(), (*file, service)),
            }
        }
    }
    if is_complete {
        check_dependencies(host, &services, findings);
    }
}

fn problem(file: &Text, word: Word, message: String) -> Diagnostic {
    Diagnostic::new(Rule::Monit, message)
        .at(&file.origin(word.offset))
        .note_at("the job is configured here", &file.job.origin)
}

fn named_twice(host: &Host, (other, first): &(Text, Service), file: &Text, name: Word) -> Diagnostic {
    let message = format!(
        "the jobs `{}` and `{}` on `{}` both have a monit service called {}",
        other.job.spec.name,
        file.job.spec.name,
        host.group.name,
        file.quote(name.text, "the same")
    );
    Diagnostic::new(Rule::Monit, message)
        .at(&file.job.origin)
        .about(Subject::Name(other.job.spec.name.value.clone()))
        .note_at("one service", &other.origin(first.name.offset))
        .note_at("the other", &file.origin(name.offset))
        .help("put the jobs on different instance groups, or rename one of the services")
}

fn check_command(host: &Host, file: &Text, command: &[Word], findings: &Findings) {
    for (index, word) in command.iter().enumerate() {
        let usage = if index == 0 { Usage::Program } else { Usage::Argument };
        paths::check_in_file(host, file, word.text, word.offset, usage, findings);
    }
}

/// `bpm start JOB -p PROCESS` needs that process in the job's `bpm.yml`, and writes a pidfile of a fixed name.
fn check_bpm_start(
    file: &Text,
    service: &Service,
    command: &[Word],
    configs: &[Config],
    findings: &Findings,
) {
    let [program, verb, job, options @ ..] = command else { return };
    if !program.text.ends_with("/bin/bpm") || verb.text != "start" || job.text != *file.job.spec.name {
        return;
    }
    let process = match options {
        [] => job,
        [flag, name] if ["-p", "--process"].contains(&flag.text) => name,
        _ => return,
    };
    let name = file.quote(process.text, "a process");
    if !file.job.spec.templates.iter().any(|template| template.destination == BPM_CONFIG) {
        findings.push(problem(
            file,
            *job,
            format!("monit has bpm start {name}, but the job has no {BPM_CONFIG}"),
        ));
    } else if let Some(config) = configs.iter().find(|config| config.file.job.spec.name.as_str() == job.text)
        && !config.has_process(process.text)
    {
        let message = format!("monit has bpm start {name}, which is not among the processes of {BPM_CONFIG}");
        findings.push(problem(file, *process, message).note_at("the processes", &config.file.origin(0)));
    }
    if let Some(pidfile) = service.pidfile
        && let Some(rest) = pidfile.text.strip_prefix("/var/vcap/sys/run/bpm/")
        && rest != format!("{}/{}.pid", job.text, process.text)
    {
        let error = problem(file, pidfile, format!("bpm does not write this pidfile for {name}"));
        findings.push(error.help("it writes /var/vcap/sys/run/bpm/JOB/PROCESS.pid"));
    }
}

fn check_dependencies(host: &Host, services: &Services, findings: &Findings) {
    // For each service, the positions of those that it waits for.
    let mut waits_for = vec![Vec::new(); services.len()];
    for (position, (file, service)) in services.values().enumerate() {
        for needed in &service.depends_on {
            match services.get_index_of(&needed.text.to_lowercase()) {
                Some(other) => waits_for[position].push(other),
                None => findings.push(unknown_dependency(host, services, file, *needed)),
            }
        }
    }
    if let Some((_, (file, service))) =
        in_circle(&waits_for).and_then(|position| services.get_index(position))
    {
        let name = file.quote(service.name.text, "this service");
        findings.push(problem(file, service.name, format!("through `depends on`, {name} waits for itself")));
    }
}

fn unknown_dependency(host: &Host, services: &Services, file: &Text, needed: Word) -> Diagnostic {
    let name = file.quote(needed.text, "another");
    let message = format!("a monit service depends on {name}, which no job on `{}` has", host.group.name);
    let error = problem(file, needed, message);
    let near = nearest(&needed.text.to_lowercase(), services.keys()).and_then(|near| services.get(near));
    match near {
        Some((other, near)) => {
            error.help(format!("did you mean {}?", other.quote(near.name.text, "a similar name")))
        }
        None if host.may_have_more_jobs() => error.into_warning().help(PASS_RUNTIME_CONFIG),
        None => error.help("add the job that has this service to the instance group"),
    }
}

/// Returns a position that waits for itself, directly or through others.
fn in_circle(waits_for: &[Vec<usize>]) -> Option<usize> {
    let mut waiting: Vec<usize> = waits_for.iter().map(Vec::len).collect();
    let mut awaited_by = vec![Vec::new(); waits_for.len()];
    for (position, others) in waits_for.iter().enumerate() {
        for &other in others {
            awaited_by[other].push(position);
        }
    }
    let mut ready: Vec<usize> = (0..waiting.len()).filter(|&position| waiting[position] == 0).collect();
    while let Some(started) = ready.pop() {
        for &position in &awaited_by[started] {
            waiting[position] -= 1;
            if waiting[position] == 0 {
                ready.push(position);
            }
        }
    }
    // What still waits is in a circle or behind one. Following it for long enough ends up inside.
    let mut position = waiting.iter().position(|&count| count > 0)?;
    for _ in 0..waiting.len() {
        position = *waits_for[position].iter().find(|&&other| waiting[other] > 0)?;
    }
    Some(position)
}
