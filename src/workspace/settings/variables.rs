//! The keys of the settings whose values are YAML of any shape. They are read from the tree, to keep their places.

use crate::bosh::vars::{SettingVar, VarSources};
use crate::diagnostic::Result;
use crate::yaml::Node;

#[derive(Clone, Debug, Default)]
pub(super) struct VariableSettings {
    values: Vec<SettingVar>,
}

impl VariableSettings {
    /// Reads the top of the file, or one environment.
    pub(super) fn read(section: &Node) -> Result<Self> {
        let entries = |key| section.get(key).into_iter().flat_map(Node::entries);
        let values =
            entries("vars").map(|(name, value)| SettingVar { name: name.to_name(), value: value.clone() });
        Ok(Self { values: values.collect() })
    }

    pub(super) fn extend(&mut self, stronger: Self) {
        self.values.extend(stronger.values);
    }

    pub(super) fn add_to(&self, sources: &mut VarSources) {
        sources.from_settings.clone_from(&self.values);
    }
}
