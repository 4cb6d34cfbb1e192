//! Deep merges of two trees.

use super::Node;

/// What a null in the upper tree does to a key that the lower tree has.
#[derive(Clone, Copy, PartialEq)]
enum Null {
    Replaces,
    Removes,
}

impl Node {
    /// This tree with `over` laid on it. Maps merge by key, and anything else, null too, is replaced.
    /// A merged map has the origin of the map in `over`.
    pub(crate) fn merged(&self, over: &Node) -> Node {
        merge(self, over, Null::Replaces)
    }

    /// As [`Node::merged`], but a null removes its key, as in a JSON merge patch. A null with nothing
    /// to remove stays, so what this tree lacks passes through unchanged.
    pub(crate) fn merged_removing_nulls(&self, over: &Node) -> Node {
        merge(self, over, Null::Removes)
    }
}

fn merge(base: &Node, over: &Node, null: Null) -> Node {
    let (Some(base_map), Some(over_map)) = (base.as_map(), over.as_map()) else { return over.clone() };
    let mut map = base_map.clone();
    for (key, value) in over_map {
        match map.get_mut(key) {
            Some(old) => *old = merge(old, value, null),
            None => drop(map.insert(key.clone(), value.clone())),
        }
    }
    if null == Null::Removes {
        map.retain(|key, _| !(base_map.contains_key(key) && over_map.get(key).is_some_and(Node::is_null)));
    }
    Node::new(map, &over.origin)
}
