//! Kubernetes' strategic merge: a merge patch in which some lists merge by a key, steered by `$` directives.

use foldhash::{HashMap, HashSet};

use super::merge::delete_nulls;
use super::model::problem;
use crate::diagnostic::{Diagnostic, Result};
use crate::kubernetes::catalog::{Merge, Type, Types};
use crate::yaml::{Map, Node, Value};

const PATCH: &str = "$patch";
const RETAIN: &str = "$retainKeys";
const ORDER: &str = "$setElementOrder/";
const DELETE: &str = "$deleteFromPrimitiveList/";

pub(super) fn apply(document: &mut Node, patch: &Node, types: &Types, root: &Type) -> Result<()> {
    Merger { types }.map(document, patch, Some(root))
}

fn is_directive(key: &str) -> bool {
    key == PATCH || key == RETAIN || key.starts_with(ORDER) || key.starts_with(DELETE)
}

struct Merger<'a> {
    types: &'a Types,
}

/// What is known of one key of a map.
#[derive(Clone, Copy)]
struct FieldInfo<'a> {
    of: Option<&'a Type>,
    merge: &'a Merge,
}

impl<'a> Merger<'a> {
    fn field_info(&self, of: Option<&'a Type>, key: &str) -> FieldInfo<'a> {
        match of.and_then(|of| self.types.record(of)?.get(key)) {
            Some(field) => FieldInfo { of: Some(&field.of), merge: &field.merge },
            None => FieldInfo { of: of.and_then(Type::inner), merge: &Merge::Replace },
        }
    }

    fn map(&self, original: &mut Node, patch: &Node, of: Option<&'a Type>) -> Result<()> {
        if let Some(directive) = patch.get(PATCH) {
            *original = match directive.as_str() {
                Some("replace") => as_new_entries(patch)?,
                Some("delete") => Node::new(Map::default(), &directive.origin),
                _ => return Err(unknown_directive(directive)),
            };
            return Ok(());
        }
        let (Some(map), Some(changes)) = (original.as_map_mut(), patch.as_map()) else { return Ok(()) };
        retain_keys(map, patch)?;
        let before: Map = (patch.keys())
            .filter_map(|key| map.get_key_value(key.strip_prefix(ORDER)?))
            .map(|(key, list)| (key.clone(), list.clone()))
            .collect();
        delete_nulls(map, changes);
        for (key, change) in changes.iter().filter(|(_, change)| !change.is_null()) {
            let name = key.key_text();
            if let Some(name) = name.strip_prefix(DELETE) {
                let unwanted: HashSet<_> = listed(key, change)?.iter().collect();
                if let Some(items) = map.get_mut(name).and_then(Node::as_list_mut) {
                    items.retain(|item| !unwanted.contains(item));
                }
            } else if !is_directive(&name) {
                self.entry(map, key, change, self.field_info(of, &name))?;
            }
        }
        for (key, order) in changes {
            let Some(name) = key.as_str().and_then(|key| key.strip_prefix(ORDER)) else { continue };
            let (identity, order) = (Identity::of(self.field_info(of, name).merge), listed(key, order)?);
            identity.check_order(patch.get(name).map_or(&[], Node::items), order)?;
            if let Some(items) = map.get_mut(name).and_then(Node::as_list_mut) {
                *items = identity.arrange(items, order, before.get(name).map_or(&[], Node::items))?;
            }
        }
        Ok(())
    }

    fn entry(&self, map: &mut Map, key: &Node, change: &Node, field_info: FieldInfo<'a>) -> Result<()> {
        match (map.get_mut(key), &change.value) {
            (Some(old), Value::Map(_)) if old.as_map().is_some() => self.map(old, change, field_info.of)?,
            (Some(old), Value::List(items))
                if old.as_list().is_some() && *field_info.merge != Merge::Replace =>
            {
                old.value = self.list(old.items(), items, field_info)?.into();
            }
            _ => match as_new(change)? {
                Some(value) => drop(map.insert(key.clone(), value)),
                None => drop(map.shift_remove(key)),
            },
        }
        Ok(())
    }

    fn list(&self, original: &[Node], patch: &[Node], field_info: FieldInfo<'a>) -> Result<Vec<Node>> {
        let identity = Identity::of(field_info.merge);
        let (directives, changes): (Vec<_>, Vec<_>) =
            patch.iter().cloned().partition(|item| item.get(PATCH).is_some());
        let mut deleted = HashSet::default();
        let mut replace = false;
        for (item, directive) in directives.iter().filter_map(|item| Some((item, item.get(PATCH)?))) {
            match directive.as_str() {
                Some("delete") => drop(deleted.insert(identity.read(item)?)),
                Some("replace") => replace = true,
                _ => return Err(unknown_directive(directive)),
            }
        }
        if replace {
            identity.positions(&changes)?;
            return as_new_items(&changes);
        }
        let kept = original.iter().filter(|item| !identity.read(item).is_ok_and(|id| deleted.contains(id)));
        let kept: Vec<_> = kept.cloned().collect();
        let mut positions = identity.positions(&kept)?;
        let mut merged = kept.clone();
        for change in &changes {
            let position = *positions.entry(identity.read(change)?).or_insert(merged.len());
            match merged.get_mut(position) {
                Some(item) => self.map(item, change, field_info.of.and_then(Type::inner))?,
                None => merged.extend(as_new(change)?),
            }
        }
        identity.arrange(&merged, &changes, &kept)
    }
}

/// What makes two items of a list the same: their merge key, or else their whole value.
#[derive(Clone, Copy)]
struct Identity<'a>(Option<&'a str>);

impl<'a> Identity<'a> {
    fn of(merge: &'a Merge) -> Self {
        Self(if let Merge::By(key) = merge { Some(key) } else { None })
    }

    fn read(self, item: &Node) -> Result<&Node> {
        let found = self.0.map_or(Some(item), |key| item.get(key)).filter(|id| !id.is_collection());
        found.ok_or_else(|| match self.0 {
            Some(key) => {
                problem(format!("this item needs `{key}`, by which its list is merged"), &item.origin)
            }
            None => problem(
                format!("this list has no merge key, so it cannot take {}", item.kind()),
                &item.origin,
            ),
        })
    }

    /// Where each identity first stands.
    fn positions(self, items: &[Node]) -> Result<HashMap<&Node, usize>> {
        items.iter().enumerate().rev().map(|(position, item)| Ok((self.read(item)?, position))).collect()
    }

    /// Items that `order` names take that order. Each other item goes before the first of those that
    /// it preceded in `before`, so a new item comes before everything that the patch does not name.
    fn arrange(self, items: &[Node], order: &[Node], before: &[Node]) -> Result<Vec<Node>> {
        let (wanted, was) = (self.positions(order)?, self.positions(before)?);
        let identified = items.iter().map(|item| Ok((self.read(item)?, item))).collect::<Result<Vec<_>>>()?;
        let (mut named, mut others): (Vec<_>, Vec<_>) =
            identified.into_iter().partition(|(id, _)| wanted.contains_key(id));
        named.sort_by_key(|(id, _)| wanted.get(id));
        others.sort_by_key(|(id, _)| was.get(id));
        let mut others = others.into_iter().peekable();
        let mut arranged = Vec::with_capacity(items.len());
        for (id, item) in named {
            let precedes =
                |other: &Node| was.get(other).zip(was.get(id)).is_some_and(|(other, this)| other < this);
            while let Some((_, other)) = others.next_if(|(other, _)| precedes(other)) {
                arranged.push(other.clone());
            }
            arranged.push(item.clone());
        }
        arranged.extend(others.map(|(_, other)| other.clone()));
        Ok(arranged)
    }

    fn check_order(self, changes: &[Node], order: &[Node]) -> Result<()> {
        let mut rest = order.iter();
        for change in changes.iter().filter(|change| !order.is_empty() && change.get(PATCH).is_none()) {
            let id = self.read(change)?;
            if !rest.any(|item| self.read(item).is_ok_and(|other| other == id)) {
                let message = "`$setElementOrder` lacks this item, or has it in another order";
                return Err(problem(message, &change.origin));
            }
        }
        Ok(())
    }
}

fn listed<'a>(key: &Node, value: &'a Node) -> Result<&'a [Node]> {
    value.as_list().ok_or_else(|| problem(format!("`{}` must be a list", key.key_text()), &key.origin))
}

fn retain_keys(map: &mut Map, patch: &Node) -> Result<()> {
    let Some((key, retained)) = patch.entry(RETAIN) else { return Ok(()) };
    let retained: HashSet<_> = listed(key, retained)?.iter().collect();
    let mut set = patch.entries().filter(|(key, value)| !value.is_null() && !is_directive(&key.key_text()));
    if let Some((key, _)) = set.find(|(key, _)| !retained.contains(key)) {
        return Err(problem(
            format!("`{RETAIN}` must list `{}`, which the patch sets", key.key_text()),
            &key.origin,
        ));
    }
    map.retain(|key, _| retained.contains(key));
    Ok(())
}

fn unknown_directive(directive: &Node) -> Diagnostic {
    problem("`$patch` must be `replace` or `delete`", &directive.origin)
}

/// A part of a patch that has nothing to merge with, less its nulls and directives. Returns `None` if it deletes.
fn as_new(node: &Node) -> Result<Option<Node>> {
    let Some(directive) = node.get(PATCH) else {
        return Ok(Some(match &node.value {
            Value::List(items) => Node::new(as_new_items(items)?, &node.origin),
            Value::Map(_) => as_new_entries(node)?,
            _ => node.clone(),
        }));
    };
    match directive.as_str() {
        Some("replace") if node.entries().count() > 1 => Err(problem(
            "there is no map here to replace, and kubeadm would drop this one",
            &directive.origin,
        )
        .help("remove `$patch: replace`")),
        Some("replace" | "delete") => Ok(None),
        _ => Err(unknown_directive(directive)),
    }
}

fn as_new_items(items: &[Node]) -> Result<Vec<Node>> {
    items.iter().filter_map(|item| as_new(item).transpose()).collect()
}

fn as_new_entries(node: &Node) -> Result<Node> {
    let mut map = Map::default();
    for (key, value) in
        node.entries().filter(|(key, value)| !value.is_null() && !is_directive(&key.key_text()))
    {
        map.extend(as_new(value)?.map(|value| (key.clone(), value)));
    }
    Ok(Node::new(map, &node.origin))
}
