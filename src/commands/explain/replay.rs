//! Applies the operations one at a time, and shows values without their secrets. It needs no releases.

use crate::bosh::Layers;
use crate::bosh::ops::{Operation, Patcher};
use crate::bosh::vars::{Credentials, Variables};
use crate::diagnostic::Findings;
use crate::diagnostic::Secrets;
use crate::workspace::Inputs;
use crate::workspace::Run;
use crate::yaml::Node;

pub(crate) struct Replay {
    /// With its placeholders.
    pub manifest: Node,
    pub variables: Variables,
}

impl Replay {
    /// Shows `watch` the base manifest, and then the manifest after each operation.
    pub(crate) fn run(
        inputs: &Inputs,
        run: &Run,
        findings: &Findings,
        mut watch: impl FnMut(Option<&Operation>, &mut Patcher),
    ) -> Option<Self> {
        let mut layers = Layers::read(&run.files, &inputs.manifest, &inputs.ops_files, findings)?;
        let mut patcher = Patcher::new(std::mem::take(&mut layers.base));
        watch(None, &mut patcher);
        for operation in &layers.operations {
            patcher.apply(operation, findings);
            watch(Some(operation), &mut patcher);
        }
        let manifest = patcher.finish(findings);
        let variables = Variables::resolve(
            &run.files,
            &inputs.variables,
            &inputs.built_in(),
            &[&manifest],
            Credentials::Unresolved,
            &(),
            findings,
        );
        run.hide(if inputs.show_secrets {
            Secrets::revealed()
        } else {
            layers.secrets(&variables, &[&manifest])
        });
        (findings.errors() == 0).then_some(Self { manifest, variables })
    }

    /// A function that fills in a value, given its key.
    pub(crate) fn viewer<'a>(
        &'a self,
        inputs: &'a Inputs,
        secrets: &'a Secrets,
    ) -> impl Fn(&Node, &str) -> Node + 'a {
        let masker = self.variables.masker();
        move |node, key| match inputs.show_secrets {
            true => self.variables.filled(node, &Findings::default()),
            false => masked(&masker(node, key), secrets),
        }
    }
}

/// A secret may also stand under a key that does not give it away.
pub(crate) fn masked(node: &Node, secrets: &Secrets) -> Node {
    node.map_scalars(&mut |scalar| match scalar.text().map(|text| secrets.mask(text)) {
        Some(std::borrow::Cow::Owned(text)) => text.trim_end().into(),
        _ => scalar.value.clone(),
    })
}
