//! Reports failed templates: each once, and with no secret in what a template said.

use indexmap::IndexMap;

use super::{RenderedJob, Renderer};
use crate::bosh::plan::{PlannedJob, Task};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Subject};
use crate::workspace::deployment::Deployment;

/// One error, and the instances that have it.
struct Failure<'a> {
    error: Diagnostic,
    /// The job on the first of them.
    first: Task<'a>,
    instances: usize,
}

pub(super) fn report(
    renderer: &Renderer,
    deployment: &Deployment,
    jobs: &[RenderedJob],
    findings: &Findings,
) {
    let mut failures = IndexMap::new();
    for RenderedJob { task, results, .. } in jobs {
        for (&instance, results) in task.instances.iter().zip(results) {
            let errors = results.iter().filter_map(|result| result.as_ref().err());
            // A macro that fails does so in every template that calls it.
            let errors: IndexMap<_, _> =
                errors.map(|error| ((&task.job.origin, &error.origin, &error.message), error)).collect();
            for (key, error) in errors {
                let first = || Task { group: task.group, job: task.job, instances: vec![instance] };
                failures
                    .entry(key)
                    .or_insert_with(|| Failure { error: error.clone(), first: first(), instances: 0 })
                    .instances += 1;
            }
        }
    }
    let mut failures: Vec<_> = failures.into_values().collect();
    failures.retain(|Failure { error, first, .. }| {
        !deployment.follow_on_errors.explains(error) && !misses_unresolved_link(error, first.job)
    });
    if !deployment.inputs.show_secrets {
        hide_secrets(renderer, deployment, &mut failures);
    }
    for Failure { mut error, first, instances } in failures {
        let more = if instances > 1 { format!(" and {} more", instances - 1) } else { String::new() };
        if let Some(unfilled) =
            deployment.follow_on_errors.within(&first.job.given).filter(|_| error.is(Rule::TemplateError))
        {
            error = error.note(format!("this may follow from the variable without a value at {unfilled}"));
        }
        let job =
            || Subject::Job { group: first.group.name.value.clone(), job: first.job.spec.name.value.clone() };
        if error.is(Rule::TemplateError) {
            error.subject.get_or_insert_with(job);
        }
        findings.push(error.note(format!("on {}/{}{more}", first.group.name, first.instances[0].index)));
    }
}

/// Whether the error only follows from a link that is reported as unresolved.
pub(crate) fn misses_unresolved_link(error: &Diagnostic, job: &PlannedJob) -> bool {
    matches!(&error.subject, Some(Subject::Link(link)) if job.unresolved.contains(link))
}

/// Masking cannot follow a value through a template. So what a template said is taken from a second
/// run with stand-ins, and withheld if that run does not fail in the same place.
fn hide_secrets(renderer: &Renderer, deployment: &Deployment, failures: &mut [Failure]) {
    let mut speaking: Vec<_> =
        failures.iter_mut().filter(|failure| failure.error.derived.is_some()).collect();
    if speaking.is_empty() {
        return;
    }
    let (plan, stand_ins) = deployment.with_stand_ins();
    if stand_ins.is_empty() {
        return;
    }
    let tasks: IndexMap<_, _> = speaking
        .iter()
        .filter_map(|failure| Some((place(&failure.first), plan.twin(&failure.first)?)))
        .collect();
    let again = renderer.run(deployment, tasks.into_values().collect()).unwrap_or_default();
    for Failure { error, first, .. } in speaking.iter_mut().map(|failure| &mut **failure) {
        let results = again
            .iter()
            .filter(|job| place(&job.task) == place(first))
            .flat_map(|job| job.results.iter().flatten());
        let same = results
            .filter_map(|result| result.as_ref().err())
            .find(|other| other.origin == error.origin && other.message == error.message);
        error.derived = same.and_then(|same| Some(stand_ins.mask(same.derived.as_ref()?).into_owned()));
        if error.derived.is_none() {
            *error =
                error.clone().note("what the template said depends on a secret; --show-secrets shows it");
        }
    }
}

fn place<'a>(task: &Task<'a>) -> (&'a str, &'a str, usize) {
    (&task.group.name, &task.job.spec.name, task.instances[0].index)
}
