//! Which instances to render.

use crate::bosh::plan::{Group, Instance, Plan, Task};
use crate::diagnostic::{Diagnostic, Result, Rule};

/// `GROUP` or `GROUP/INDEX`. As in the bosh CLI, an id may stand for the index.
#[derive(Clone, Debug)]
pub struct Selector {
    group: String,
    instance: Option<String>,
}

impl From<&str> for Selector {
    fn from(text: &str) -> Self {
        let (group, instance) = text.split_once('/').unwrap_or((text, ""));
        Self { group: group.to_owned(), instance: (!instance.is_empty()).then(|| instance.to_owned()) }
    }
}

impl Selector {
    /// Refuses a selector that matches nothing.
    pub(crate) fn check(&self, plan: &Plan) -> Result<()> {
        let group = plan.group(&self.group)?;
        if group.instances.iter().any(|instance| self.matches(group, instance)) {
            return Ok(());
        }
        let message = match (&self.instance, group.instances.len()) {
            (Some(wanted), count @ 1..) => {
                format!("`{}` has no instance `{wanted}`: it has {count}, counted from 0", self.group)
            }
            _ => format!("`{}` has no instances", self.group),
        };
        Err(Diagnostic::new(Rule::UnknownReference, message).at(&group.name.origin))
    }

    pub(crate) fn matches(&self, group: &Group, instance: &Instance) -> bool {
        let is_it = |wanted: &String| wanted.parse() == Ok(instance.index) || *wanted == instance.id;
        *group.name == self.group && self.instance.as_ref().is_none_or(is_it)
    }
}

/// A task for each job of the selected instances; of all instances if `only` is empty.
pub(crate) fn tasks<'a>(plan: &'a Plan, only: &[Selector]) -> Vec<Task<'a>> {
    let of_group = |group: &'a Group| {
        let selected = |instance: &&Instance| {
            only.is_empty() || only.iter().any(|selector| selector.matches(group, instance))
        };
        let instances: Vec<_> = group.instances.iter().filter(selected).collect();
        group.jobs.iter().map(move |job| Task { group, job, instances: instances.clone() })
    };
    plan.groups.iter().flat_map(of_group).filter(|task| !task.instances.is_empty()).collect()
}
