//! The keys of the settings whose values are YAML of any shape. They are read from the tree, to keep their places.

use crate::bosh::vars::{ExternalVar, SettingVar, VarSources};
use crate::diagnostic::Result;
use crate::yaml::Node;

#[derive(Clone, Debug, Default)]
pub(super) struct VariableSettings {
    values: Vec<SettingVar>,
    external: Vec<ExternalVar>,
}

impl VariableSettings {
    /// Reads the top of the file, or one environment.
    pub(super) fn read(section: &Node) -> Result<Self> {
        let entries = |key| section.get(key).into_iter().flat_map(Node::entries);
        let values =
            entries("vars").map(|(name, value)| SettingVar { name: name.to_name(), value: value.clone() });
        let external = entries("external-vars").map(|(name, shape)| ExternalVar::new(&name.to_name(), shape));
        Ok(Self { values: values.collect(), external: external.collect::<Result<_>>()? })
    }

    pub(super) fn extend(&mut self, stronger: Self) {
        self.values.extend(stronger.values);
        self.external.extend(stronger.external);
    }

    pub(super) fn add_to(&self, sources: &mut VarSources) {
        sources.from_settings.clone_from(&self.values);
        sources.external.clone_from(&self.external);
    }
}
