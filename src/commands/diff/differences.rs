//! Finds where two YAML values differ, down to the smallest part that has a name.

use indexmap::IndexMap;

use crate::yaml::{Node, Value};

/// One value that differs. A null counts as absent.
pub(super) struct Difference<'a> {
    /// The keys that lead to it, each with the value below it on both sides. An item of a list goes by its `name`.
    pub path: Vec<PathStep<'a>>,
    pub old: Option<&'a Node>,
    pub new: Option<&'a Node>,
}

#[derive(Clone, Copy)]
pub(super) struct PathStep<'a> {
    pub key: &'a Node,
    /// The collection that holds the key, on the old and the new side.
    pub parents: [Option<&'a Node>; 2],
}

/// The order of a map's keys does not count.
pub(super) fn between<'a>(old: Option<&'a Node>, new: Option<&'a Node>) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    collect(old, new, &mut Vec::new(), &mut found);
    found
}

fn collect<'a>(
    old: Option<&'a Node>,
    new: Option<&'a Node>,
    path: &mut Vec<PathStep<'a>>,
    found: &mut Vec<Difference<'a>>,
) {
    let (old, new) = (old.filter(|node| !node.is_null()), new.filter(|node| !node.is_null()));
    if old == new {
        return;
    }
    let before = found.len();
    // A map that comes or goes is listed key by key. An item of a list is listed whole.
    let parts = |node: Option<&'a Node>, other: Option<&'a Node>| match node {
        Some(node) => named_parts(node),
        None => other?.as_map().map(|_| IndexMap::new()),
    };
    if let (Some(old_parts), Some(new_parts)) = (parts(old, new), parts(new, old)) {
        let is_list = new.is_some_and(|node| node.as_list().is_some());
        for &key in new_parts.keys().chain(old_parts.keys().filter(|key| !new_parts.contains_key(*key))) {
            path.push(PathStep { key, parents: [old, new] });
            let (old, new) = (old_parts.get(&key).copied(), new_parts.get(&key).copied());
            if is_list && (old.is_none() || new.is_none()) {
                found.push(Difference { path: path.clone(), old, new });
            } else {
                collect(old, new, path, found);
            }
            path.pop();
        }
        if old.or(new).is_some_and(|node| node.entries().next().is_some())
            && new.is_none_or(|it| it.as_map().is_some())
        {
            // Maps whose only differences are nulls are the same.
            return;
        }
    }
    if found.len() == before {
        found.push(Difference { path: path.clone(), old, new });
    }
}

/// The values of a map, or the items of a list in which each has a `name` of its own.
fn named_parts(node: &Node) -> Option<IndexMap<&Node, &Node>> {
    if node.as_map().is_some() {
        return Some(node.entries().collect());
    }
    let items = node.as_list()?;
    let named: IndexMap<_, _> = items.iter().filter_map(|item| Some((item.get("name")?, item))).collect();
    (named.len() == items.len()).then_some(named)
}

/// Whether no template could tell the two apart: the order of keys and the spelling of numbers count.
pub(super) fn are_identical(old: &Node, new: &Node) -> bool {
    match (&old.value, &new.value) {
        (Value::Map(old), Value::Map(new)) => {
            let is_same = |((a, x), (b, y))| are_identical(a, b) && are_identical(x, y);
            old.len() == new.len() && old.iter().zip(new.iter()).all(is_same)
        }
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len() && old.iter().zip(new.iter()).all(|(a, b)| are_identical(a, b))
        }
        // A value in a spec is read by other rules than one that passes through the bosh CLI.
        _ => old == new && old.text() == new.text() && is_from_spec(old) == is_from_spec(new),
    }
}

pub(super) fn is_from_spec(node: &Node) -> bool {
    node.origin.role() == Some(crate::source::Role::Spec)
}
