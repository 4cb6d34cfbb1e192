//! The value of each variable, once precedence has been applied.

use indexmap::IndexMap;

use super::placeholder;
use crate::bosh::ops::{self, Pointer};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Name, Origin, limits};
use crate::yaml::{Map, Node};

/// Suggestions cost a pass over all names each, so a flood of mistakes gets only this many.
pub(super) const SUGGESTIONS: usize = 50;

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

pub(super) enum Lookup<'a> {
    Found(&'a Node),
    NoVariable,
    NoSubkey,
}

impl Values {
    pub(crate) fn get(&self, root: &str) -> Option<&Variable> {
        self.0.get(root)
    }

    /// Sets a whole variable, whatever its name.
    pub(crate) fn set(&mut self, name: &str, value: Node, origin: &Origin) {
        let hides = self.get(name).map(|weaker| (weaker.value.clone(), weaker.origin.clone()));
        self.0.insert(name.to_owned(), Variable { value, origin: origin.clone(), hides });
    }

    /// Sets a variable, or with a dotted name one key inside it.
    pub(crate) fn supply(&mut self, name: &Name, value: &Node) -> Result<()> {
        let Some((root, keys)) = name.split_once('.') else {
            self.set(name, value.clone(), &name.origin);
            return Ok(());
        };
        if keys.split('.').count() > limits::DEPTH {
            return Err(
                Diagnostic::over_limit("the name of this variable", limits::DEPTH, "parts").at(&name.origin)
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

    /// The value of a placeholder.
    pub(crate) fn look_up(&self, name: &str) -> Lookup<'_> {
        let Some(variable) = self.get(placeholder::root(name)) else { return Lookup::NoVariable };
        below(&variable.value, name).map_or(Lookup::NoSubkey, Lookup::Found)
    }

    /// The error for a placeholder whose variable lacks its subkey.
    pub(crate) fn explain(&self, name: &str, suggest: bool) -> Diagnostic {
        let mut error = Diagnostic::new(Rule::UndefinedVariable, format!("(({name})) has no value"));
        let root = placeholder::root(name);
        let Some(variable) = self.get(root) else { return error };
        // A name has no more parts than a path, so this ends soon.
        let parents = name.match_indices('.').take(limits::DEPTH).map(|(dot, _)| &name[..dot]);
        let found = parents.map_while(|parent| Some((parent, below(&variable.value, parent)?))).last();
        let (parent, value) = found.unwrap_or((root, &variable.value));
        let key = placeholder::root(name.get(parent.len() + 1..).unwrap_or(""));
        error.message += &format!(": `{parent}` is {} without `{key}`", value.kind());
        if suggest {
            error = error.suggest(key, value.keys());
        }
        if variable.origin.is_known() {
            error = error.note(format!("`{root}` comes from {}", variable.origin));
        }
        match variable.hides.as_ref().filter(|(hidden, _)| below(hidden, name).is_some()) {
            Some((_, origin)) => {
                error.note(format!("it hides the `{root}` of {origin}, which has `{key}`")).help(format!(
                    "values are replaced, never merged: give all its keys in one place, or set `{root}.KEY`"
                ))
            }
            None => error,
        }
    }
}

/// What the subkeys of `name` select in its variable's value.
fn below<'a>(value: &'a Node, name: &str) -> Option<&'a Node> {
    let Some((_, keys)) = name.split_once('.') else { return Some(value) };
    let path = Pointer::parse(&format!("/{}", keys.replace('.', "/"))).ok()?;
    ops::get(value, &path).or_else(|| ops::get(value, &path.with_indexes_as_keys()))
}
