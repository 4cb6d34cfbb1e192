//! What the operator's values mean to YAML, to a director and to the templates that get them.

pub(super) mod quoted;
pub(super) mod read_differently;
pub(super) mod scalars;
pub(super) mod shapes;
pub(super) mod structure_as_text;
