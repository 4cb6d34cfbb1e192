//! Reports failed templates: each once, and with no secret in what a template said.

use indexmap::IndexMap;

use super::{RenderedJob, Renderer};
use crate::bosh::plan::{PlannedJob, Task};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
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
        for (position, results) in results.iter().enumerate() {
            let errors = results.iter().filter_map(|result| result.as_ref().err());
            // A macro that fails does so in every template that calls it.
            let errors: IndexMap<_, _> =
                errors.map(|error| ((&task.job.origin, &error.origin, &error.message), error)).collect();
            for (key, error) in errors {
                let first = || task.on_one(position);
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
    hide_secrets(renderer, deployment, &mut failures);
    for Failure { mut error, first, instances } in failures {
        let more = if instances > 1 { format!(" and {} more", instances - 1) } else { String::new() };
        if error.is(Rule::TemplateError)
            && let Some(unfilled) = deployment.follow_on_errors.within(&first.job.given)
        {
            error = error.note(format!("this may follow from the variable without a value at {unfilled}"));
        }
        let job =
            || Subject::Job { group: first.group.name.value.clone(), job: first.job.spec.name.value.clone() };
        if error.is(Rule::TemplateError) {
            error.subject.get_or_insert_with(job);
        }
        error = deployment.follow_on_errors.doubt(error, &first.job.given);
        findings.push(error.note(format!("on {}/{}{more}", first.group.name, first.instances[0].index)));
    }
}

/// Whether the error only follows from a link that is reported as unresolved.
pub(crate) fn misses_unresolved_link(error: &Diagnostic, job: &PlannedJob) -> bool {
    matches!(&error.subject, Some(Subject::Link(link)) if job.unresolved.contains(link))
}

/// What a template said is withheld if it does not fail in the same place with stand-ins.
fn hide_secrets(renderer: &Renderer, deployment: &Deployment, failures: &mut [Failure]) {
    let mut speaking: Vec<_> =
        failures.iter_mut().filter(|failure| failure.error.derived.is_some()).collect();
    let said = speaking
        .iter()
        .map(|failure| (failure.first.clone(), failure.error.derived.as_deref().unwrap_or("")));
    let shown = renderer.shown_texts(deployment, &Vec::from_iter(said), |number, twin| {
        let real = &speaking[number].error;
        let mut errors = twin.results.iter().flatten().filter_map(|result| result.as_ref().err());
        errors.find(|error| error.origin == real.origin && error.rule == real.rule)?.derived.clone()
    });
    for (Failure { error, .. }, shown) in speaking.iter_mut().map(|failure| &mut **failure).zip(shown) {
        error.derived = shown.filter(|shown| !shown.is_all_hidden()).map(|shown| shown.text());
        if error.derived.is_none() {
            *error =
                error.clone().note("what the template said depends on a secret; --show-secrets shows it");
        }
    }
}
