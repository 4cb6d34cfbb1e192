//! The values of variables, for deciding which are secret, and variables with others in their place.

use super::{Variables, stand_in};
use crate::yaml::{Node, Value};

impl Variables {
    /// Each variable that has a value.
    pub(crate) fn all_values(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.values.0.iter().map(|(name, variable)| (name.as_str(), &variable.value))
    }

    /// The same variables, not yet used, with what `replace` makes of each value.
    pub(crate) fn with_values(&self, mut replace: impl FnMut(&str, &Node) -> Node) -> Self {
        let mut replaced = self.clone();
        replaced.uses.clear();
        for (name, variable) in &mut replaced.values.0 {
            variable.value = replace(name, &variable.value);
        }
        replaced
    }
}

/// A certificate or key to use in place of the secret `real`. It tells nothing of it but a certificate's names.
pub(crate) fn stand_in_for_key(seed: &str, real: &Node) -> Value {
    stand_in::for_secret(seed, real)
}
