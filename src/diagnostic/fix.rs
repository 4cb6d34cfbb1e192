//! Edits that mend a finding.

use crate::source::Origin;

/// Edits that are certain to be what the user meant. They are applied together or not at all.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// What they do, as an editor offers it.
    pub title: String,
    /// They do not overlap.
    pub edits: Vec<Edit>,
}

/// New text for a range of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The file, and the bytes to replace.
    pub origin: Origin,
    /// What goes in their place.
    pub replacement: String,
}
