//! Tells a slip of the keyboard from a name that is only similar.

use crate::diagnostic::nearest;
use crate::yaml::edit::certain_match;

/// The nearest known name, if `name` differs from it by a slip. This is stricter than a suggestion: `z1` is no
/// misspelling of `z3`.
pub(super) fn misspelling_of<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    certain_match(name, nearest(name, known))
}
