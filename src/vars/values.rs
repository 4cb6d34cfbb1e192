//! The value of each variable, once precedence has been applied.

use indexmap::IndexMap;

use super::placeholder;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::ops::{self, Pointer};
use crate::source::{Name, Origin};
use crate::yaml::{Map, Node};

#[derive(Clone, Default)]
pub(super) struct Values(pub IndexMap<String, Variable, foldhash::fast::RandomState>);

#[derive(Clone)]
pub(super) struct Variable {
    pub value: Node,
    /// Where it was supplied. Unknown for a value that was generated or stands in.
    pub origin: Origin,
    /// The weaker value that this one replaced.
    hides: Option<(Node, Origin)>,
}

impl Values {
    pub fn get(&self, root: &str) -> Option<&Variable> {
        self.0.get(root)
    }

    /// Sets a whole variable, whatever its name.
    pub fn set(&mut self, name: &str, value: Node, origin: &Origin) {
        let hides = self.get(name).map(|weaker| (weaker.value.clone(), weaker.origin.clone()));
        self.0.insert(name.to_owned(), Variable { value, origin: origin.clone(), hides });
    }

    /// Sets a variable, or with a dotted name one key inside it.
    pub fn supply(&mut self, name: &Name, value: &Node) -> Result<()> {
        let Some((root, keys)) = name.split_once('.') else {
            self.set(name, value.clone(), &name.origin);
            return Ok(());
        };
        if keys.split('.').count() > limits::DEPTH {
            return Err(
                limits::exceeded("the name of this variable", limits::DEPTH, "parts").at(&name.origin)
            );
        }
        let empty = || Node::new(Map::default(), &name.origin);
        let variable = || Variable { value: empty(), origin: name.origin.clone(), hides: None };
        let mut node = &mut self.0.entry(root.to_owned()).or_insert_with(variable).value;
        for key in keys.split('.') {
            let conflict = node.mismatch(&format!("to take `{name}`, the value around it"), "a map");
            let map = node.as_map_mut().ok_or_else(|| conflict.note_at("set here", &name.origin))?;
            node = map.entry(Node::new(key, &name.origin)).or_insert_with(empty);
        }
        *node = value.clone();
        Ok(())
    }

    /// The value of a placeholder; nothing if its variable has none, and an error if a subkey is missing.
    pub fn look_up(&self, name: &str) -> Result<Option<Node>> {
        let root = placeholder::root(name);
        let Some(variable) = self.get(root) else { return Ok(None) };
        let Some(keys) = name.get(root.len() + 1..) else { return Ok(Some(variable.value.clone())) };
        let path = Pointer::parse(&format!("/{}", keys.replace('.', "/")))?;
        let find = |value: &Node| {
            ops::find(value, &path).or_else(|_| ops::find(value, &path.clone().with_indexes_as_keys()))
        };
        find(&variable.value).map(Some).map_err(|_| {
            let message = format!("(({name})) has no value: `{root}` is {} without `{keys}`", variable.value.kind());
            let mut error = Diagnostic::error("undefined-variable", message).suggest(keys, variable.value.keys());
            if variable.origin.is_known() {
                error = error.note(format!("`{root}` comes from {}", variable.origin));
            }
            match variable.hides.as_ref().filter(|(hidden, _)| find(hidden).is_ok()) {
                Some((_, origin)) => error
                    .note(format!("it hides the `{root}` of {origin}, which has `{keys}`"))
                    .help(format!("values are replaced, never merged: give all its keys in one place, or set `{root}.KEY`")),
                None => error,
            }
        })
    }
}
