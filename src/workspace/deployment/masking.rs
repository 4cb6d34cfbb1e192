//! A deployment without its secrets: values fit to show, and the same deployment with stand-ins.

use super::{Deployment, Documents};
use crate::bosh::plan::{Plan, Task};
use crate::diagnostic::{Diagnostic, Staged};
use crate::workspace::secrets::{Masking, StandIns, Survey};
use crate::yaml::Node;

/// The keys whose values reach templates and decide nothing of the plan.
const DATA_KEYS: [&str; 4] = ["properties", "env", "tags", "mbus"];

impl Documents {
    /// The secrets, or `None` if they are to be shown. With the plan, the words that jobs spell out are public.
    pub(crate) fn masking(&self, plan: Option<&Plan>) -> Option<&Masking> {
        let lazy = self.masking.as_ref()?;
        let survey = |plan| {
            let documents = [self.written.own(), Vec::from_iter(&self.written.linked)].concat();
            let Self { layers, variables, .. } = self;
            Survey { inputs: &lazy.inputs, layers, documents: &documents, variables, plan }.run()
        };
        let without_jobs = lazy.without_jobs.get_or_init(|| survey(None));
        Some(match plan {
            Some(plan) if without_jobs.depends_on_jobs => lazy.with_jobs.get_or_init(|| survey(Some(plan))),
            _ => without_jobs,
        })
    }

    /// A value of the filled documents, fit to show: each secret in it is `((name))`.
    pub(crate) fn shown(&self, node: &Node) -> Node {
        self.masking(None).map_or_else(|| node.clone(), |masking| masking.show(node))
    }

    /// The same documents, filled in again with a stand-in for every secret.
    pub(super) fn with_stand_ins(&self, stand_ins: &StandIns) -> Staged<Self> {
        let mut twin = Self { masking: None, variables: stand_ins.variables(), ..self.clone() };
        for document in twin.written.all_mut() {
            *document = stand_ins.written(document);
        }
        Staged::run(|findings| {
            twin.filled = twin.written.filled(&mut twin.variables, findings);
            twin
        })
    }
}

impl Deployment {
    /// The secrets, or `None` if they are to be shown.
    pub(crate) fn masking(&self) -> Option<&Masking> {
        self.documents.masking(Some(&self.plan))
    }

    /// A value of the filled documents or of the plan, fit to show: each secret in it is `((name))`.
    pub(crate) fn shown(&self, node: &Node) -> Node {
        self.masking().map_or_else(|| node.clone(), |masking| masking.show(node))
    }

    /// The same groups, jobs and instances, with a stand-in for each secret that a template can reach.
    pub(crate) fn with_stand_ins(&self, stand_ins: &StandIns) -> Option<Self> {
        let mut twin = self.documents.with_stand_ins(stand_ins).value;
        let mut filled = self.documents.filled.clone();
        for (real, hidden) in filled.all_mut().into_iter().zip(twin.filled.all_mut()) {
            take_data(real, hidden);
        }
        self.planned_again(Documents { filled, ..twin }).value
    }

    /// Runs a stage that may quote values, and keeps the secrets out of its findings.
    pub(crate) fn checked(&self, stage: impl Fn(&Self) -> Staged<()>) -> Staged<()> {
        self.hide_secrets(stage(self), &[], |twin| stage(twin).into_findings())
    }

    /// Takes the secrets out of a stage's findings. `again` runs that stage on a deployment with stand-ins, and
    /// `tasks` are what it renders.
    pub(crate) fn hide_secrets<T>(
        &self,
        mut staged: Staged<T>,
        tasks: &[Task],
        again: impl FnOnce(&Self) -> Vec<Diagnostic>,
    ) -> Staged<T> {
        if staged.has_findings()
            && let Some(masking) = self.masking()
        {
            masking.hide_in(&mut staged, tasks, |stand_ins| {
                self.with_stand_ins(stand_ins).as_ref().map(again).unwrap_or_default()
            });
        }
        staged
    }
}

/// Copies the data of `hidden` over that of `real`, which has the same structure.
fn take_data(real: &mut Node, hidden: &Node) {
    for (real, hidden) in real.as_list_mut().into_iter().flatten().zip(hidden.items()) {
        take_data(real, hidden);
    }
    for (key, real) in real.as_map_mut().into_iter().flatten() {
        let Some(hidden) = hidden.as_map().and_then(|map| map.get(key)) else { continue };
        if key.as_str().is_some_and(|key| DATA_KEYS.iter().any(|data| key.ends_with(data))) {
            *real = hidden.clone();
        } else {
            take_data(real, hidden);
        }
    }
}
