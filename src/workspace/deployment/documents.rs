//! A deployment's YAML, with operations applied and variables filled in.

use std::sync::{Arc, OnceLock};

use crate::bosh::Layers;
use crate::bosh::vars::Variables;
use crate::diagnostic::Findings;
use crate::source::Files;
use crate::workspace::Inputs;
use crate::workspace::secrets::Masking;
use crate::yaml::Node;

#[derive(Clone)]
pub(crate) struct Documents {
    /// Where they were read from, and where their releases are.
    pub files: Files,
    pub deploys: bool,
    pub layers: Arc<Layers>,
    pub variables: Variables,
    /// With their placeholders.
    pub written: Set,
    pub filled: Set,
    pub live: Vec<Node>,
    /// `None` if secrets are to be shown.
    pub(super) masking: Option<Arc<LazyMasking>>,
}

#[derive(Clone)]
pub(crate) struct Set {
    pub manifest: Node,
    pub cloud: Vec<Node>,
    pub runtime: Vec<Node>,
    /// Never filled in: a name may mean another value in another deployment.
    pub linked: Vec<Node>,
}

impl Set {
    pub(super) fn own(&self) -> Vec<&Node> {
        [&self.manifest].into_iter().chain(&self.cloud).chain(&self.runtime).collect()
    }

    pub(super) fn all_mut(&mut self) -> Vec<&mut Node> {
        let configs = self.cloud.iter_mut().chain(&mut self.runtime);
        [&mut self.manifest].into_iter().chain(configs).chain(&mut self.linked).collect()
    }

    pub(super) fn filled(&self, variables: &mut Variables, findings: &Findings) -> Self {
        let mut filled = self.clone();
        for document in [&mut filled.manifest].into_iter().chain(&mut filled.cloud).chain(&mut filled.runtime)
        {
            variables.fill(document, findings);
        }
        filled
    }
}

/// The secrets of some documents, worked out when they are first wanted.
pub(super) struct LazyMasking {
    pub inputs: Inputs,
    pub without_jobs: OnceLock<Masking>,
    pub with_jobs: OnceLock<Masking>,
}

impl LazyMasking {
    /// Returns `None` if secrets are to be shown.
    pub(super) fn new(inputs: &Inputs) -> Option<Arc<Self>> {
        let (without_jobs, with_jobs) = Default::default();
        (!inputs.show_secrets).then(|| Arc::new(Self { inputs: inputs.clone(), without_jobs, with_jobs }))
    }
}
