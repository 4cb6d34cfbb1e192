//! Operations that jobsmith writes for the user, and their text as an ops file.
//!
//! Not everything can be said to bosh: a path reaches only some keys, and an operation cannot hold
//! every value. The functions here return `None` for those, and the caller replaces the parent instead.

use super::operation::{Action, Operation, is_null_word};
use super::pointer::Pointer;
use crate::diagnostic::Result;
use crate::source::Origin;
use crate::yaml::{self, Map, Node};

/// A `replace`, or with no value a `remove`.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub path: String,
    pub value: Option<Node>,
}

impl Draft {
    pub(super) fn remove(path: String) -> Self {
        Self { path, value: None }
    }

    pub(crate) fn replace(path: String, value: &Node) -> Option<Self> {
        can_be_value(value).then(|| Self { path, value: Some(value.clone()) })
    }

    /// Adds a key to `map`, which is at `path`. Maps of one key become part of the path, so that
    /// the operation keeps what another ops file may put beside them.
    pub(crate) fn add(path: &str, map: &Map, key: &Node, mut value: &Node) -> Option<Self> {
        // Beside the number 1, the key "1" would be refused as a likely mistake.
        if map.contains_key(&Node::from(yaml::resolve(key.as_str()?))) {
            return None;
        }
        let mut path = format!("{path}/{}", segment(key, true)?);
        while let Some((key, inner)) = value.as_map().filter(|map| map.len() == 1).and_then(Map::first)
            && let Some(segment) = segment(key, false)
            && can_be_value(inner)
        {
            path = format!("{path}/{segment}");
            value = inner;
        }
        Self::replace(path, value)
    }

    /// The path of a key that the map at `path` has.
    pub(crate) fn path_of(path: &str, key: &Node) -> Option<String> {
        Some(format!("{path}/{}", segment(key, false)?))
    }

    pub(crate) fn to_operation(&self) -> Result<Operation> {
        Ok(Operation {
            action: self.value.clone().map_or(Action::Remove, Action::Replace),
            path: Pointer::parse(&self.path)?,
            origin: Origin::default(),
            path_origin: Origin::default(),
            error: None,
        })
    }

    /// The operation as an item of an ops file.
    pub(crate) fn to_node(&self) -> Node {
        let kind = if self.value.is_some() { "replace" } else { "remove" };
        let value = self.value.clone().map(|value| ("value", value));
        Node::map([("type", kind.into()), ("path", self.path.as_str().into())].into_iter().chain(value))
    }

    /// An ops file, with a blank line between operations.
    pub(crate) fn write_all(drafts: &[Self]) -> String {
        if drafts.is_empty() {
            return "[]\n".to_owned();
        }
        let mut file = String::new();
        let mut takes_gap = false;
        for draft in drafts {
            let mut text = yaml::write(&Node::list([draft.to_node()]));
            if draft.value.as_ref().is_some_and(Node::is_null) {
                // bosh takes `null` for no value at all.
                text.replace_range(text.len() - "null\n".len().., "Null\n");
            }
            file += if takes_gap { "\n" } else { "" };
            // A `|+` block would take a blank line after it as its own.
            takes_gap = !text.ends_with("\n\n");
            file += &text;
        }
        file
    }
}

fn can_be_value(value: &Node) -> bool {
    !value.as_str().is_some_and(is_null_word)
}

fn segment(key: &Node, is_new: bool) -> Option<String> {
    let name = key.as_str().filter(|name| !name.contains('='))?;
    // Without a `?` of their own, these would be an index, the end of a list, or a shorter key.
    let needs_mark = name.parse::<i64>().is_ok() || name == "-" || name.ends_with('?');
    Some(Pointer::escape(name) + if is_new || needs_mark { "?" } else { "" })
}
