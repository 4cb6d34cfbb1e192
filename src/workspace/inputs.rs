//! The files and values that describe a deployment.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;

use crate::bosh::release::ReleaseSources;
use crate::bosh::vars::VarSources;

/// What `render`, `lint`, `explain` and `diff` read.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// The deployment manifest, or `-` for standard input.
    pub manifest: Utf8PathBuf,
    /// Applied to the manifest in order.
    pub ops_files: Vec<Utf8PathBuf>,
    /// Where the variables of the manifest and of the configs come from.
    pub variables: VarSources,
    /// Where releases come from.
    pub releases: ReleaseSources,
    /// They add up, as named configs do on a director.
    pub cloud_configs: Vec<Utf8PathBuf>,
    /// Their addons apply in order.
    pub runtime_configs: Vec<Utf8PathBuf>,
    /// The interpolated manifests of deployments that this one has links to.
    pub linked: Vec<Utf8PathBuf>,
    /// Outputs of `bosh instances --details --json`, which pin ids, addresses and zones.
    pub instances: Vec<Utf8PathBuf>,
    /// A directory of kubeadm patches.
    pub patches: Option<Utf8PathBuf>,
    /// The absolute path where native jobs live on their host.
    pub root: Utf8PathBuf,
    /// The git repository of each release, by name, for `fetch`.
    pub release_sources: BTreeMap<String, String>,
    /// Patterns of the names of variables that are never secret. `*` stands for any text.
    pub public_vars: Vec<String>,
    /// Patterns of the names of variables that are always secret. They win over `public_vars`.
    pub secret_vars: Vec<String>,
    /// Leave secrets in messages and results.
    pub show_secrets: bool,
}

impl Inputs {
    /// A manifest alone.
    pub fn new(manifest: impl Into<Utf8PathBuf>) -> Self {
        Self {
            manifest: manifest.into(),
            ops_files: Vec::new(),
            variables: VarSources::default(),
            releases: ReleaseSources::default(),
            cloud_configs: Vec::new(),
            runtime_configs: Vec::new(),
            linked: Vec::new(),
            instances: Vec::new(),
            patches: None,
            root: "/var/vcap".into(),
            release_sources: BTreeMap::new(),
            public_vars: Vec::new(),
            secret_vars: Vec::new(),
            show_secrets: false,
        }
    }

    /// The variables that every deployment has.
    pub(crate) fn built_in(&self) -> [(&str, &str); 1] {
        [("jobsmith_root", self.root())]
    }

    /// The root as templates see it, without a final slash.
    pub(crate) fn root(&self) -> &str {
        self.root.as_str().trim_end_matches('/')
    }
}
