//! Puts a changed value into words, and finds the line that changed it.
//!
//! A [`Cause`] is such a text with its place. It becomes a [`Reason`] once its effect is known.
//! Every value passes through [`Sides::change`], which shows no secret.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::differences::{self, Difference, PathStep, is_from_spec};
use super::model::{Action, DiskAction, Reason};
use crate::bosh::ops::{self, Operation};
use crate::bosh::vars::placeholder;
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::yaml::{self, Node};

/// A longer value is not spelt out in a reason.
const LONGEST_VALUE: usize = 48;

#[derive(Clone)]
pub(super) struct Cause {
    pub text: String,
    pub location: Option<String>,
}

impl Cause {
    pub(super) fn at(text: impl Into<String>, origin: &Origin) -> Self {
        Self { text: text.into(), location: origin.is_known().then(|| origin.to_string()) }
    }

    pub(super) fn nowhere(text: impl Into<String>) -> Self {
        Self { text: text.into(), location: None }
    }

    pub(super) fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        Self { text: reword(&self.text), ..self }
    }

    pub(super) fn causing(self, action: Action) -> Reason {
        let location = self.location.map(Into::into);
        Reason { text: self.text.into(), location, action, disk: None, certain: true }
    }

    /// A change to a disk, which alone keeps the VM.
    pub(super) fn causing_disk(self, disk: DiskAction) -> Reason {
        Reason { disk: Some(disk), ..self.causing(Action::Update) }
    }

    pub(super) fn perhaps_causing(self, action: Action) -> Reason {
        Reason { certain: false, ..self.causing(action) }
    }
}

/// The two deployments that are compared.
pub(super) struct Sides<'a> {
    pub old: &'a Deployment,
    pub new: &'a Deployment,
    /// By the origin of an old value, the new operation that removes or replaces it.
    removals: OnceCell<HashMap<Origin, Origin>>,
}

impl<'a> Sides<'a> {
    pub(super) fn new(old: &'a Deployment, new: &'a Deployment) -> Self {
        Self { old, new, removals: OnceCell::new() }
    }

    /// A cause for each part that differs between two values. `name` starts each part's dotted name.
    pub(super) fn changes(&self, name: &str, old: Option<&Node>, new: Option<&Node>) -> Vec<Cause> {
        self.describe_all(name, differences::between(old, new))
    }

    pub(super) fn describe_all(&self, name: &str, differences: Vec<Difference>) -> Vec<Cause> {
        let mut causes: Vec<Cause> = differences.iter().map(|it| self.describe(name, it)).collect();
        causes.dedup_by(|a, b| a.text == b.text);
        causes
    }

    fn describe(&self, name: &str, difference: &Difference) -> Cause {
        let Difference { path, old, new } = difference;
        let public = path.iter().take_while(|step| !self.has_secret_key(step)).count();
        let keys = path[..public].iter().map(|step| step.key.key_text());
        let parts: Vec<_> = [name.into()].into_iter().chain(keys).filter(|part| !part.is_empty()).collect();
        match path.get(public) {
            None => self.change(&parts.join("."), *old, *new),
            Some(PathStep { parents: [old, new], .. }) => Cause {
                text: format!("{} changed (secret)", parts.join(".")),
                location: self.location(*old, *new),
            },
        }
    }

    /// The keys of a secret variable's map are secret too.
    fn has_secret_key(&self, step: &PathStep) -> bool {
        [self.old, self.new].into_iter().zip(step.parents).any(|(side, parent)| {
            let Some((key, _)) = parent.and_then(Node::as_map).and_then(|map| map.get_key_value(step.key))
            else {
                return parent.is_some_and(|parent| parent.as_list().is_some())
                    && side.shown(step.key) != *step.key;
            };
            let is_in_variable = parent.filter(|parent| parent.origin == key.origin && key.origin.is_known());
            let is_hidden =
                |parent: &Node| side.shown(parent).as_map().is_none_or(|map| !map.contains_key(key));
            is_in_variable.is_some_and(is_hidden)
                || (placeholder::is_in(key.origin.text()) && side.shown(key) != *key)
        })
    }

    /// One value that is set, removed or changed, such as `port 80 -> 443`.
    pub(super) fn change(&self, name: &str, old: Option<&Node>, new: Option<&Node>) -> Cause {
        let (old, new) = (old.filter(|it| !it.is_null()), new.filter(|it| !it.is_null()));
        let is_short = |text: &String| text.chars().count() <= LONGEST_VALUE;
        let text = match (old.map(|it| shown(self.old, it)), new.map(|it| shown(self.new, it))) {
            (_, None) => format!("{name} removed"),
            (None, Some(new)) if is_short(&new.text) => format!("{name} set to {}", new.text),
            (None, Some(_)) => format!("{name} added"),
            // What is a secret on one side may be written out on the other.
            (Some(old), Some(new))
                if old.is_secret != new.is_secret || (old.is_secret && old.text == new.text) =>
            {
                format!("{name} changed (secret)")
            }
            (Some(old), Some(new)) if is_short(&old.text) && is_short(&new.text) => {
                format!("{name} {} -> {}", old.text, new.text)
            }
            _ => format!("{name} changed"),
        };
        Cause { text, location: self.location(old, new) }
    }

    /// Something of the old side that is gone.
    pub(super) fn removal(&self, text: impl Into<String>, old: &Origin) -> Cause {
        Cause { text: text.into(), location: self.removal_location(old) }
    }

    fn location(&self, old: Option<&Node>, new: Option<&Node>) -> Option<String> {
        match new.filter(|new| !is_from_spec(new)) {
            Some(new) => {
                let is_written_alike = old.is_some_and(|old| old.origin.text() == new.origin.text());
                let variable = if is_written_alike { self.variable_in(new) } else { None };
                Cause::at("", variable.unwrap_or(&new.origin)).location
            }
            None => self.removal_location(&old?.origin),
        }
    }

    /// Where the value is given, if `node` was written with exactly one variable.
    fn variable_in(&self, node: &Node) -> Option<&'a Origin> {
        let mut names = placeholder::find(node.origin.text());
        let only = names.next().filter(|_| names.next().is_none())?;
        self.new.documents.variables.origin(placeholder::root(only.name)).filter(|origin| origin.is_known())
    }

    fn removal_location(&self, old: &Origin) -> Option<String> {
        match self.removals.get_or_init(|| self.find_removals()).get(old) {
            Some(operation) => Some(operation.to_string()),
            None => old.is_known().then(|| format!("was at {old}")),
        }
    }

    fn find_removals(&self) -> HashMap<Origin, Origin> {
        let effect = |operation: &'a Operation| match &operation.action {
            ops::Action::Replace(value) => Some((operation.path.to_string(), Some(value))),
            ops::Action::Remove => Some((operation.path.to_string(), None)),
            _ => None,
        };
        let earlier: HashSet<_> = self.old.documents.layers.operations.iter().filter_map(effect).collect();
        let mut removals = HashMap::default();
        for operation in &self.new.documents.layers.operations {
            if effect(operation).is_some_and(|effect| !earlier.contains(&effect))
                && let Some(gone) = ops::get(&self.old.documents.filled.manifest, &operation.path)
            {
                gone.walk(&mut |node| {
                    removals.insert(node.origin.clone(), operation.path_origin.clone());
                });
            }
        }
        removals
    }
}

struct Shown {
    text: String,
    /// Whether any part of it is withheld.
    is_secret: bool,
}

fn shown(side: &Deployment, node: &Node) -> Shown {
    let shown = side.shown(node);
    let text = match shown.as_str() {
        Some(text) if text.starts_with("((") && !text.contains(char::is_whitespace) => text.to_owned(),
        _ => yaml::brief(&shown),
    };
    Shown { text, is_secret: shown != *node }
}
