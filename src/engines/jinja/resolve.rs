//! Works out a job's process on one instance: renders the strings of its spec's `process`, and has
//! [`read`] combine the result with the operator's properties.

use super::context::Scope;
use super::templates::Templates;
use crate::bosh::plan::{Instance, PlannedJob};
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::engines::process::{Process, read};
use crate::yaml::Node;

/// The process that a job runs on an instance. It is `None` if its spec describes none.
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
    let templates = Templates::new(job, root);
    Some(evaluate(described, job, root, &templates, &templates.scope(instance)))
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
    let (process, problems) = read(&expanded, job, root);
    (process, [findings.take(), problems].concat())
}
