//! JSON merge patches (RFC 7386): maps merge, null deletes, and all else replaces.

use crate::yaml::{Map, Node};

pub(super) fn apply(document: &mut Node, patch: &Node) {
    let Some(changes) = patch.as_map() else { return *document = patch.clone() };
    if document.as_map().is_none() {
        *document = Node::new(Map::default(), &patch.origin);
    }
    let Some(map) = document.as_map_mut() else { return };
    delete_nulls(map, changes);
    for (key, change) in changes.iter().filter(|(_, change)| !change.is_null()) {
        apply(map.entry(key.clone()).or_default(), change);
    }
}

/// Removes each key that is null in `changes`.
pub(super) fn delete_nulls(map: &mut Map, changes: &Map) {
    if changes.values().any(Node::is_null) {
        map.retain(|key, _| !changes.get(key).is_some_and(Node::is_null));
    }
}
