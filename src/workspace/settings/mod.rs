//! `jobsmith.yml`: the inputs and options that a project would otherwise repeat as flags.

mod environments;
mod variables;

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use self::variables::VariableSettings;
use super::Inputs;
use crate::bosh::release::ReleaseSources;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Files, Role, limits, paths};
use crate::yaml;

/// The settings of a jobsmith project. Paths are relative to this file.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "jobsmith.yml")]
pub struct Settings {
    /// The deployment manifest.
    manifest: Option<String>,
    /// Ops files, applied in order.
    ops_files: Vec<String>,
    /// Values of variables. They win over the files of variables.
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    #[serde(rename = "vars")]
    _vars: BTreeMap<String, IgnoredAny>,
    /// YAML files of variables. Later ones win.
    vars_files: Vec<String>,
    /// Variables whose values are the contents of files, by name.
    var_files: BTreeMap<String, String>,
    /// Prefixes of environment variables to read variables from.
    vars_env: Vec<String>,
    /// The file that generated credentials are kept in.
    vars_store: Option<String>,
    /// Variables that CredHub keeps, by name or by a pattern with `*`. Each has a type, or a structure of types.
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    #[serde(rename = "external-vars")]
    _external_vars: BTreeMap<String, IgnoredAny>,
    /// Variables that are never secret, by name or by a pattern with `*`.
    public_vars: Vec<String>,
    /// Variables that are always secret, by name or by a pattern with `*`.
    secret_vars: Vec<String>,
    /// Release directories and tarballs, each as PATH or NAME=PATH.
    releases: Vec<String>,
    /// Directories that hold releases.
    releases_dirs: Vec<String>,
    /// The git repository of each release, by name, for `fetch --from git`.
    release_sources: BTreeMap<String, String>,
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
    /// Deployments that differ from the keys above, by name. Their lists add to those, and single values replace them.
    environments: BTreeMap<String, Option<Settings>>,
    #[serde(skip)]
    variables: VariableSettings,
    /// Where this file is.
    #[serde(skip)]
    file: Utf8PathBuf,
    /// The file as it is written, for the places of its values.
    #[serde(skip)]
    pub(crate) document: yaml::Node,
}

/// Options of `lint`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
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
    /// Files and directories that others maintain. Warnings in them are counted, and not listed.
    pub vendored: Vec<String>,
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
        let document = yaml::load(files, path, Role::Settings)?;
        let environments = document.get("environments").and_then(yaml::Node::as_map);
        if let Some((first_over, _)) = environments.and_then(|all| all.get_index(limits::ENVIRONMENTS)) {
            let error = Diagnostic::over_limit("the file", limits::ENVIRONMENTS, "environments");
            return Err(error.at(&first_over.origin));
        }
        let mut settings = yaml::typed::from_node::<Option<Self>>(&document)?.unwrap_or_default();
        settings.variables = VariableSettings::read(&document)?;
        for (name, section) in environments.into_iter().flatten() {
            if let Some(Some(environment)) = settings.environments.get_mut(&*name.key_text()) {
                environment.variables = VariableSettings::read(section)?;
            }
        }
        let settings = Self { file: path.to_owned(), document, ..settings };
        settings.check_environments()?;
        Ok(settings)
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
            release_sources: self.release_sources.clone(),
            public_vars: self.public_vars.clone(),
            secret_vars: self.secret_vars.clone(),
            patches: one(&self.patches),
            ..Inputs::new(one(&self.manifest).unwrap_or_default())
        };
        inputs.variables.vars_files = all(&self.vars_files);
        self.variables.add_to(&mut inputs.variables);
        inputs.variables.var_files =
            self.var_files.iter().map(|(name, path)| (name.clone(), self.path(path))).collect();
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
