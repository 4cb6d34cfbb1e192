//! The flags that commands share.

use camino::{Utf8Path, Utf8PathBuf};
use clap::builder::{NonEmptyStringValueParser, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use jobsmith::{Environment, Inputs, ReleaseSources, Settings, VarSources};

use super::bosh_args::from_home;

// What `render`, `lint`, `explain` and `diff` read. clap would take a doc comment for their help.
#[derive(clap::Args)]
pub struct Deployment {
    /// The deployment manifest [default: the one that ./jobsmith.yml names]
    manifest: Option<Utf8PathBuf>,
    /// Read settings from this file in place of ./jobsmith.yml, even if MANIFEST is given
    #[arg(long, value_name = "PATH")]
    settings: Option<Utf8PathBuf>,
    /// One of the environments in the settings
    #[arg(long, value_name = "NAME")]
    pub env: Option<String>,
    /// Show secrets in messages and results
    #[arg(long)]
    show_secrets: bool,
    #[command(flatten)]
    layering: Layering,
    /// A release directory or tarball; repeatable
    #[arg(long, value_name = "[NAME=]PATH", help_heading = PLANNING)]
    release: Vec<String>,
    /// A directory of release directories and tarballs; repeatable
    #[arg(long, value_name = "DIR", help_heading = PLANNING)]
    releases_dir: Vec<Utf8PathBuf>,
    /// A cloud config; repeatable, and in place of those in the settings
    #[arg(long, value_name = "PATH", help_heading = PLANNING)]
    cloud_config: Vec<Utf8PathBuf>,
    /// A runtime config; repeatable
    #[arg(long, value_name = "PATH", help_heading = PLANNING)]
    runtime_config: Vec<Utf8PathBuf>,
    /// The interpolated manifest of a deployment that this one has links to; repeatable
    #[arg(long, value_name = "MANIFEST", help_heading = PLANNING)]
    linked: Vec<Utf8PathBuf>,
    /// Pin ids, addresses and zones to the output of `bosh instances --details --json`; repeatable
    #[arg(long, value_name = "PATH", help_heading = PLANNING)]
    instances: Vec<Utf8PathBuf>,
    /// A directory of kubeadm patches for native jobs
    #[arg(long, value_name = "DIR", help_heading = PLANNING)]
    patches: Option<Utf8PathBuf>,
    /// Where native jobs live on their host [default: /var/vcap]
    #[arg(long, value_name = "DIR", help_heading = PLANNING)]
    root: Option<Utf8PathBuf>,
}

const PLANNING: &str = "Releases and configs";

impl Deployment {
    /// The settings of the chosen environment, and their inputs with the flags added.
    pub fn read(&self) -> anyhow::Result<(Inputs, Settings)> {
        let (inputs, settings) = self.read_optional()?;
        Ok((with_manifest(inputs, &settings), settings))
    }

    /// As [`Deployment::read`], for a command that can do without a manifest. Its path is empty then.
    pub fn read_optional(&self) -> anyhow::Result<(Inputs, Settings)> {
        let settings = self.settings()?.environment(self.env.as_deref())?;
        Ok((self.added_to(&settings)?, settings))
    }

    /// The chosen environment, or else all of them, and the whole of the settings.
    pub fn read_all(&self) -> anyhow::Result<(Vec<Environment>, Settings)> {
        let settings = self.settings()?;
        let mut environments = self.all_of(&settings)?;
        for environment in &mut environments {
            environment.inputs = with_manifest(environment.inputs.clone(), &settings);
        }
        Ok((environments, settings))
    }

    /// The chosen environment of `settings`, or else all of them, each with the flags added.
    pub fn all_of(&self, settings: &Settings) -> anyhow::Result<Vec<Environment>> {
        let with_flags =
            |Environment { name, inputs }| Ok(Environment { name, inputs: self.with_flags(inputs)? });
        Environment::all_of(settings, self.env.as_deref())?.into_iter().map(with_flags).collect()
    }

    /// The whole of the settings. A manifest on the command line stands alone, unless it has `--env`.
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let default = Utf8Path::new(Settings::FILE);
        Ok(match &self.settings {
            Some(path) => Settings::read(path)?,
            None if self.env.is_some() || (self.manifest.is_none() && default.exists()) => {
                Settings::read(default)?
            }
            None => Settings::default(),
        })
    }

    /// The inputs of `settings`, which are one environment's, with the flags added.
    pub fn added_to(&self, settings: &Settings) -> anyhow::Result<Inputs> {
        self.with_flags(settings.inputs())
    }

    fn with_flags(&self, mut inputs: Inputs) -> anyhow::Result<Inputs> {
        inputs.manifest = self.manifest.clone().unwrap_or(inputs.manifest);
        self.layering.add_to(&mut inputs.variables);
        inputs.ops_files.extend_from_slice(&self.layering.ops_files);
        inputs.releases.paths.extend(self.release.iter().map(|text| ReleaseSources::named(text)));
        inputs.releases.directories.extend_from_slice(&self.releases_dir);
        if !self.cloud_config.is_empty() {
            inputs.cloud_configs.clone_from(&self.cloud_config);
        }
        inputs.runtime_configs.extend_from_slice(&self.runtime_config);
        inputs.linked.extend_from_slice(&self.linked);
        inputs.instances.extend_from_slice(&self.instances);
        inputs.patches = self.patches.clone().or(inputs.patches);
        if let Some(root) = &self.root {
            inputs.root = camino::absolute_utf8(root)?;
        }
        inputs.show_secrets = self.show_secrets;
        Ok(inputs)
    }
}

fn with_manifest(inputs: Inputs, settings: &Settings) -> Inputs {
    match settings.file() {
        _ if inputs.manifest != "" => inputs,
        Some(_) => super::misuse("name a MANIFEST, since the settings have no `manifest`"),
        None => super::misuse(
            "name a MANIFEST, or run where there is a jobsmith.yml; `jobsmith init . --from -- ARGS` writes one",
        ),
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Operations and variables")]
pub struct Layering {
    /// Apply an ops file; repeatable, in order
    #[arg(short, long = "ops-file", value_name = "PATH")]
    pub ops_files: Vec<Utf8PathBuf>,
    /// Set a variable; the value is read as YAML
    #[arg(short, long = "var", value_name = "NAME=VALUE", value_parser = Assignment)]
    vars: Vec<(String, String)>,
    /// Set a variable to text, exactly as given
    #[arg(long, value_name = "NAME=TEXT", value_parser = Assignment)]
    var_string: Vec<(String, String)>,
    /// Set a variable to the contents of a file
    #[arg(long, value_name = "NAME=PATH", value_parser = Assignment)]
    var_file: Vec<(String, String)>,
    /// Read variables from a YAML file
    #[arg(short = 'l', long, value_name = "PATH")]
    vars_file: Vec<Utf8PathBuf>,
    /// Read variables from the environment: PREFIX_name=value
    #[arg(long, value_name = "PREFIX", value_parser = NonEmptyStringValueParser::new())]
    vars_env: Vec<String>,
    /// Read variables from a YAML file, where `interpolate` and `render` save what they generate
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    vars_store: Option<String>,
}

impl Layering {
    pub fn add_to(&self, sources: &mut VarSources) {
        sources.vars.extend_from_slice(&self.vars);
        sources.strings.extend_from_slice(&self.var_string);
        sources.var_files.extend(self.var_file.iter().map(|(name, path)| (name.clone(), from_home(path))));
        sources.vars_files.extend_from_slice(&self.vars_file);
        sources.env_prefixes.extend_from_slice(&self.vars_env);
        sources.store = self.vars_store.as_deref().map(from_home).or(sources.store.take());
    }
}

/// `NAME=VALUE`. clap's own error would quote the argument, which may be a secret.
#[derive(Clone)]
pub struct Assignment;

impl TypedValueParser for Assignment {
    type Value = (String, String);

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let text = StringValueParser::new().parse_ref(command, arg, value)?;
        match text.split_once('=') {
            Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), value.to_owned())),
            _ => {
                let flag = arg.map(ToString::to_string).unwrap_or_default();
                Err(command.clone().error(
                    ErrorKind::InvalidValue,
                    format!("'{flag}' needs a name, then `=`, then the value"),
                ))
            }
        }
    }
}
