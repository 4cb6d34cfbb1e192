//! `jobsmith.yml`: the inputs and options that a project would otherwise repeat as flags.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Inputs;
use crate::bosh::release::ReleaseSources;
use crate::diagnostic::Result;
use crate::source::{Files, Role, paths};
use crate::yaml;

/// The settings of a jobsmith project. Paths are relative to this file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "jobsmith.yml")]
pub struct Settings {
    /// The deployment manifest.
    manifest: Option<String>,
    /// Ops files, applied in order.
    ops_files: Vec<String>,
    /// YAML files of variables. Later ones win.
    vars_files: Vec<String>,
    /// Prefixes of environment variables to read variables from.
    vars_env: Vec<String>,
    /// The file that generated credentials are kept in.
    vars_store: Option<String>,
    /// Release directories and tarballs, each as PATH or NAME=PATH.
    releases: Vec<String>,
    /// Directories that hold releases.
    releases_dirs: Vec<String>,
    /// Cloud configs. They add up.
    cloud_configs: Vec<String>,
    /// Runtime configs.
    runtime_configs: Vec<String>,
    /// The interpolated manifests of deployments that this one has links to.
    linked: Vec<String>,
    /// Outputs of `bosh instances --details --json`, which pin ids, addresses and zones.
    instances: Vec<String>,
    /// A directory of kubeadm patches.
    patches: Option<String>,
    /// The absolute path where native jobs live on their host. The default is /var/vcap.
    root: Option<String>,
    /// Where `render` writes. The default is `rendered`.
    out: Option<String>,
    /// Options of `lint`.
    pub lint: LintSettings,
    /// Where this file is.
    #[serde(skip)]
    file: Utf8PathBuf,
    /// The file as it is written, for the places of its values.
    #[serde(skip)]
    pub(crate) document: yaml::Node,
}

/// Options of `lint`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LintSettings {
    /// The severity of rules, by name.
    pub rules: BTreeMap<String, Level>,
    /// Fail on warnings too.
    pub strict: bool,
    /// A file of known findings, which are not reported.
    pub baseline: Option<String>,
    /// The Kubernetes version to check against, such as "1.34".
    pub kubernetes_version: Option<String>,
    /// A directory of catalogues from `flags import`.
    pub catalogs: Option<String>,
}

/// How a rule's findings are reported.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// They fail `lint`.
    Error,
    /// They fail `lint --strict`.
    Warning,
    /// They are not reported.
    Off,
}

impl Settings {
    /// The name that commands look for in the current directory.
    pub const FILE: &str = "jobsmith.yml";

    /// Reads a settings file.
    pub fn read(path: &Utf8Path) -> Result<Self> {
        Self::load(&Files::default(), path)
    }

    pub(crate) fn load(files: &Files, path: &Utf8Path) -> Result<Self> {
        let source = files.text(path, Role::Other)?;
        let settings = yaml::typed::parse::<Option<Self>>(&source)?.unwrap_or_default();
        Ok(Self { file: path.to_owned(), document: yaml::parse(&source)?, ..settings })
    }

    /// The inputs that the settings name. The manifest is empty if they name none.
    pub fn inputs(&self) -> Inputs {
        let one = |path: &Option<String>| path.as_ref().map(|path| self.path(path));
        let all = |paths: &[String]| paths.iter().map(|path| self.path(path)).collect();
        let mut inputs = Inputs {
            ops_files: all(&self.ops_files),
            cloud_configs: all(&self.cloud_configs),
            runtime_configs: all(&self.runtime_configs),
            linked: all(&self.linked),
            instances: all(&self.instances),
            patches: one(&self.patches),
            ..Inputs::new(one(&self.manifest).unwrap_or_default())
        };
        inputs.variables.vars_files = all(&self.vars_files);
        inputs.variables.env_prefixes = self.vars_env.clone();
        inputs.variables.store = one(&self.vars_store);
        let releases = self.releases.iter().map(|text| ReleaseSources::named(text));
        inputs.releases.paths = releases.map(|(name, path)| (name, self.path(path))).collect();
        inputs.releases.directories = all(&self.releases_dirs);
        inputs.root =
            one(&self.root).and_then(|root| camino::absolute_utf8(root).ok()).unwrap_or(inputs.root);
        inputs
    }

    /// Where `render` writes.
    pub fn out(&self) -> Utf8PathBuf {
        self.path(self.out.as_deref().unwrap_or("rendered"))
    }

    /// The file that the settings were read from, if any.
    pub fn file(&self) -> Option<&Utf8Path> {
        Some(self.file.as_path()).filter(|file| !file.as_str().is_empty())
    }

    /// A path in the settings, as seen from the current directory.
    pub fn path(&self, path: impl AsRef<Utf8Path>) -> Utf8PathBuf {
        paths::simplified(&self.file.parent().unwrap_or(Utf8Path::new("")).join(path))
    }
}
