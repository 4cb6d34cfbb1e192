//! `explain --ops`: the operations that do nothing, or that a later one undoes. It shows no values.

use serde::Serialize;

use super::sources::Place;
use crate::bosh::Layers;
use crate::bosh::ops::{self, Action, NoEffect, Operation};
use crate::diagnostic::report::layout::inert;
use crate::diagnostic::{Findings, count};
use crate::workspace::deployment::Purpose;
use crate::workspace::{Inputs, Run};

#[derive(Serialize)]
pub(super) struct Operations {
    /// How many there are in all.
    total: usize,
    operations: Vec<Idle>,
}

/// One operation without effect.
#[derive(Serialize)]
struct Idle {
    #[serde(flatten)]
    place: Place,
    #[serde(rename = "type")]
    kind: &'static str,
    path: String,
    reason: Reason,
    /// The later operation, or for `same-value` where that value was written.
    other: Option<Place>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Reason {
    SameValue,
    NothingToRemove,
    Replaced,
    Removed,
    BroughtBack,
}

impl Operations {
    pub(super) fn of(inputs: &Inputs, run: &Run, findings: &Findings) -> Option<Self> {
        // Operations run before variables are filled in, so only their own failures matter here.
        let read = run.documents(&run.files, inputs, Purpose::Inspect);
        let documents = read.retain(|found| found.unread.is_some()).report(findings)?;
        let Layers { base, operations } = &*documents.layers;
        let found = ops::without_effect(base.clone(), operations, findings);
        let idle = found.into_iter().map(|(number, why)| Idle::new(&operations[number], why, operations));
        (findings.errors() == 0).then(|| Self { total: operations.len(), operations: idle.collect() })
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        for Idle { place, kind, path, reason, other } in &self.operations {
            let other = other.as_ref().map(Place::to_string).unwrap_or_default();
            let why = match reason {
                Reason::SameValue => format!("does nothing: {other} gave it that value already"),
                Reason::NothingToRemove => "does nothing: there is nothing to remove".to_owned(),
                Reason::Replaced => format!("is undone: {other} replaces it"),
                Reason::Removed => format!("is undone: {other} removes it"),
                Reason::BroughtBack => format!("is undone: {other} brings it back"),
            };
            text += &inert(&format!("{place}: {kind} {path}\n  {why}\n"));
        }
        text + &format!("{} of {} without effect\n", self.operations.len(), count(self.total, "operation"))
    }
}

impl Idle {
    fn new(operation: &Operation, why: NoEffect, all: &[Operation]) -> Self {
        let (reason, other) = match &why {
            NoEffect::SameValue(origin) => (Reason::SameValue, Some(origin)),
            NoEffect::NothingToRemove => (Reason::NothingToRemove, None),
            NoEffect::ReplacedBy(later) => (Reason::Replaced, Some(&all[*later].origin)),
            NoEffect::RemovedBy(later) => (Reason::Removed, Some(&all[*later].origin)),
            NoEffect::BroughtBackBy(later) => (Reason::BroughtBack, Some(&all[*later].origin)),
        };
        Self {
            place: Place::from(&operation.origin),
            kind: if matches!(operation.action, Action::Remove) { "remove" } else { "replace" },
            path: operation.path.to_string(),
            reason,
            other: other.map(Place::from),
        }
    }
}
