//! The environments of a settings file. Each is the keys at the top with its own laid over them.

use super::Settings;
use crate::diagnostic::{Diagnostic, Result, Rule, list};
use crate::source::Origin;
use crate::yaml::Node;

impl Settings {
    /// The names of the environments, in the file's order.
    pub fn environment_names(&self) -> impl Iterator<Item = &str> {
        self.document
            .get("environments")
            .into_iter()
            .flat_map(Node::entries)
            .filter_map(|(name, _)| name.text())
    }

    /// The settings of one environment: its lists add to those at the top, and its single values replace them.
    ///
    /// Without a name, these are the settings of the only environment, or the top's if there is none.
    pub fn environment(&self, name: Option<&str>) -> Result<Self> {
        let unknown = |message: String| {
            Diagnostic::new(Rule::UnknownReference, message).at(&self.place_of_environments())
        };
        let name = match (name, self.environments.len()) {
            (Some(name), _) => name,
            (None, 0) => return Ok(self.clone()),
            (None, 1) => self.environment_names().next().unwrap_or_default(),
            (None, _) => {
                let help = format!("choose one of {} with --env NAME", list(self.environment_names()));
                return Err(unknown(format!("{} has several environments", self.file)).help(help));
            }
        };
        let Some(own) = self.environments.get(name) else {
            let error = unknown(format!("the settings have no environment `{name}`"));
            return Err(error.suggest(name, self.environment_names()));
        };
        let mut merged = Self { environments: Default::default(), ..self.clone() };
        merged.document.as_map_mut().map(|top| top.shift_remove("environments"));
        merged.add(own.clone().unwrap_or_default());
        Ok(merged)
    }

    fn add(&mut self, own: Self) {
        for (all, more) in [
            (&mut self.ops_files, own.ops_files),
            (&mut self.vars_files, own.vars_files),
            (&mut self.vars_env, own.vars_env),
            (&mut self.public_vars, own.public_vars),
            (&mut self.secret_vars, own.secret_vars),
            (&mut self.releases, own.releases),
            (&mut self.releases_dirs, own.releases_dirs),
            (&mut self.cloud_configs, own.cloud_configs),
            (&mut self.runtime_configs, own.runtime_configs),
            (&mut self.linked, own.linked),
            (&mut self.instances, own.instances),
        ] {
            all.extend(more);
        }
        for (value, replacement) in [
            (&mut self.manifest, own.manifest),
            (&mut self.vars_store, own.vars_store),
            (&mut self.patches, own.patches),
            (&mut self.root, own.root),
            (&mut self.out, own.out),
        ] {
            *value = replacement.or(value.take());
        }
        self.var_files.extend(own.var_files);
        self.release_sources.extend(own.release_sources);
        self.variables.extend(own.variables);
    }

    /// Refuses the keys that only the top of the file may have.
    pub(super) fn check_environments(&self) -> Result<()> {
        for (_, environment) in self.document.get("environments").into_iter().flat_map(Node::entries) {
            if let Some((key, _)) = environment.entry("lint").or(environment.entry("environments")) {
                let message = format!("an environment cannot have `{}` of its own", key.key_text());
                return Err(Diagnostic::new(Rule::UnknownKey, message)
                    .at(&key.origin)
                    .help("move it to the top of the file"));
            }
        }
        Ok(())
    }

    fn place_of_environments(&self) -> Origin {
        self.document.entry("environments").map(|(key, _)| key.origin.clone()).unwrap_or_default()
    }
}
