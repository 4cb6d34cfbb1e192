//! How large a tree is with its aliases expanded, and the limits on that.

use std::ops::{AddAssign, Sub};

use super::{Node, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::limits;

#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    /// Keys, values and items.
    pub nodes: usize,
    /// The text of the scalars.
    pub bytes: usize,
}

impl Size {
    pub(crate) fn of(tree: &Node) -> Self {
        let mut size = Self::default();
        tree.walk(&mut |node| size += Self::own(node));
        size
    }

    /// Without what is inside a collection.
    pub(crate) fn own(node: &Node) -> Self {
        let bytes = match &node.value {
            Value::Binary(data) => data.len(),
            _ => node.text().map_or(0, str::len),
        };
        Self { nodes: 1, bytes }
    }

    pub(crate) fn fits(self) -> bool {
        self.nodes <= limits::NODES && self.bytes <= limits::EXPANDED_BYTES
    }

    /// Refuses `what` if it is over a limit.
    pub(crate) fn check(self, what: &str) -> Result<()> {
        match self.nodes > limits::NODES {
            _ if self.fits() => Ok(()),
            true => Err(Diagnostic::over_limit(what, limits::NODES, "values")),
            false => Err(Diagnostic::over_limit(what, limits::EXPANDED_BYTES, "bytes")),
        }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.bytes += other.bytes;
    }
}

impl Sub for Size {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { nodes: self.nodes.saturating_sub(other.nodes), bytes: self.bytes.saturating_sub(other.bytes) }
    }
}
