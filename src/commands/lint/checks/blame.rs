//! Moves a finding from the template that met a problem to the line that an operator can fix.

use crate::bosh::ops::Action;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Rule;
use crate::diagnostic::Subject;
use crate::source::{Origin, Role};
use crate::workspace::deployment::Deployment;

pub(crate) fn operator(deployment: &Deployment, found: &mut [Diagnostic]) {
    let is_missing = |found: &&mut Diagnostic| found.is(Rule::MissingProperty) || found.is(Rule::MissingLink);
    for found in found.iter_mut().filter(is_missing) {
        let is_operators =
            |(_, origin): &(_, Origin)| matches!(origin.role(), Some(Role::Manifest | Role::OpsFile));
        let Some(position) = found.notes.iter().position(is_operators) else { continue };
        let (remark, configured) = found.notes.remove(position);
        let remover = remover(deployment, found, &configured);
        if remover.is_some() {
            found.help = Some("this operation removes it".to_owned());
        }
        found.help.get_or_insert(remark);
        let needed = std::mem::replace(&mut found.origin, remover.unwrap_or(configured));
        found.notes.insert(0, ("needed here".to_owned(), needed));
    }
}

/// The last operation that removed the property, or a map around it, from the job at `entry`.
fn remover(deployment: &Deployment, found: &Diagnostic, entry: &Origin) -> Option<Origin> {
    let Some(Subject::Property(wanted)) = &found.subject else { return None };
    let (group, job) = deployment.plan.jobs().find(|(_, job)| job.origin == *entry)?;
    let prefix = format!("/instance_groups/name={}/jobs/name={}/properties/", group.name, job.spec.name);
    let removals = deployment
        .documents
        .layers
        .operations
        .iter()
        .filter(|operation| matches!(operation.action, Action::Remove));
    let removes_it = |path: String| {
        let name = path.replace('?', "").strip_prefix(&prefix).map(|rest| rest.replace('/', "."));
        name.is_some_and(|name| {
            wanted.iter().any(|wanted| *wanted == name || wanted.starts_with(&format!("{name}.")))
        })
    };
    removals
        .rev()
        .find(|operation| removes_it(operation.path.to_string()))
        .map(|operation| operation.path_origin.clone())
}
