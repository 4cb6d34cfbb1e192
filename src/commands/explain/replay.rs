//! The manifest as it is written, with its operations applied, and how to show its values. It needs no releases.

use std::cell::OnceCell;

use crate::bosh::ops::{Operation, Patcher};
use crate::diagnostic::Findings;
use crate::workspace::deployment::{Deployment, Documents, Purpose};
use crate::workspace::{Inputs, Run};
use crate::yaml::Node;

pub(crate) struct Replay<'a> {
    pub documents: Documents,
    inputs: &'a Inputs,
    /// Planned only if a job's spec is wanted.
    deployment: OnceCell<Option<Deployment>>,
}

impl<'a> Replay<'a> {
    pub(crate) fn read(inputs: &'a Inputs, run: &Run, findings: &Findings) -> Option<Self> {
        let documents = run.documents(&run.files, inputs, Purpose::Describe).report(findings)?;
        (findings.errors() == 0).then_some(Self { documents, inputs, deployment: OnceCell::new() })
    }

    /// Shows `watch` the base manifest, and then the manifest after each operation.
    pub(crate) fn steps(&self, mut watch: impl FnMut(Option<&Operation>, &mut Patcher)) {
        let (mut patcher, reported) = (Patcher::new(self.documents.layers.base.clone()), Findings::default());
        watch(None, &mut patcher);
        for operation in &self.documents.layers.operations {
            patcher.apply(operation, &reported);
            watch(Some(operation), &mut patcher);
        }
    }

    /// The plan, as far as the releases at hand give one. Its problems are not this command's.
    pub(crate) fn deployment(&self) -> Option<&Deployment> {
        self.deployment
            .get_or_init(|| Deployment::plan(self.inputs, self.documents.clone(), &|| {}).value)
            .as_ref()
    }

    /// A written value, filled in for display.
    pub(crate) fn show(&self, node: &Node) -> Node {
        let Some(masking) = self.documents.masking(None) else {
            return self.documents.variables.filled(node, &Findings::default());
        };
        let shown = masking.show_written(node);
        // Planning takes longer than all the rest, so it is done only if it could unmask something here.
        if !masking.depends_on_jobs || shown == self.documents.variables.filled(node, &Findings::default()) {
            return shown;
        }
        self.deployment().and_then(Deployment::masking).map_or(shown, |masking| masking.show_written(node))
    }
}
