//! Finds `key=value` in long lists, and keeps each list's [`Index`] up to date as the document changes.
//!
//! Looking into each item's map for every operation would make many operations on one list quadratic.

use std::hash::BuildHasher;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use crate::yaml::{Node, Size, Value};

/// A shorter list is simply searched.
const LONG: usize = 32;

/// By the address of each long list that has been searched.
#[derive(Default)]
pub(super) struct Index(HashMap<usize, (Weak<Vec<Node>>, Hashes)>);

/// For each item, a short hash of its value at `key`. The `Weak` beside it keeps the list's
/// address from being used again.
struct Hashes {
    key: String,
    values: Vec<u16>,
}

/// What happens to the node at the end of a walk.
pub(super) enum Change {
    Set(Node),
    /// A map gains this key and value.
    Add(Node, Node),
    /// A list gains an item at this position.
    Insert(usize, Node),
    /// A map or list loses what is at this position.
    Remove(usize),
}

impl Change {
    /// What it brings into the document.
    pub(crate) fn size(&self) -> Size {
        match self {
            Change::Add(key, value) => {
                let mut size = Size::of(value);
                size += Size::own(key);
                size
            }
            Change::Set(new) | Change::Insert(_, new) => Size::of(new),
            Change::Remove(_) => Size::default(),
        }
    }
}

impl Index {
    /// The first two positions whose item has `value` at `key`.
    pub(crate) fn search(&mut self, list: &Arc<Vec<Node>>, key: &str, value: &str) -> [Option<usize>; 2] {
        let is_hit = |position: &usize| field(&list[*position], key) == Some(value);
        if list.len() < LONG {
            let mut hits = (0..list.len()).filter(is_hit);
            return [hits.next(), hits.next()];
        }
        let make =
            || Hashes { key: key.into(), values: list.iter().map(|item| hash(field(item, key))).collect() };
        let (_, hashes) =
            self.0.entry(Arc::as_ptr(list).addr()).or_insert_with(|| (Arc::downgrade(list), make()));
        if hashes.key != key {
            *hashes = make();
        }
        let wanted = hash(Some(value));
        let chunks = hashes.values.chunks(256).enumerate().filter(|(_, chunk)| chunk.contains(&wanted));
        let candidates = chunks.flat_map(|(number, chunk)| number * 256..number * 256 + chunk.len());
        let mut hits = candidates.filter(|position| hashes.values[*position] == wanted).filter(is_hit);
        [hits.next(), hits.next()]
    }

    /// Makes a change at `positions`, which come from a walk of this tree.
    pub(crate) fn change(&mut self, node: &mut Node, positions: &[usize], change: Change) {
        match (&mut node.value, positions, change) {
            (_, [], Change::Set(new)) => *node = new,
            (Value::List(list), _, change) => self.change_list(list, positions, change),
            (Value::Map(map), [first, rest @ ..], change) => {
                self.change(&mut Arc::make_mut(map)[*first], rest, change)
            }
            (Value::Map(map), [], Change::Add(key, value)) => drop(Arc::make_mut(map).insert(key, value)),
            (Value::Map(map), [], Change::Remove(at)) => drop(Arc::make_mut(map).swap_remove_index(at)),
            _ => unreachable!("the change suits the node that the walk found"),
        }
    }

    fn change_list(&mut self, list: &mut Arc<Vec<Node>>, positions: &[usize], change: Change) {
        let known = self.0.remove(&Arc::as_ptr(list).addr()).map(|(_, hashes)| hashes);
        let items = Arc::make_mut(list);
        let (old, new) = match (positions, change) {
            ([first, rest @ ..], change) => {
                self.change(&mut items[*first], rest, change);
                (*first..first + 1, *first..first + 1)
            }
            ([], Change::Insert(at, item)) => {
                items.insert(at, item);
                (at..at, at..at + 1)
            }
            ([], Change::Remove(at)) => {
                items.remove(at);
                (at..at + 1, at..at)
            }
            _ => unreachable!("the change suits the node that the walk found"),
        };
        if let Some(Hashes { key, mut values }) = known {
            values.splice(old, items[new].iter().map(|item| hash(field(item, &key))));
            self.0.insert(Arc::as_ptr(list).addr(), (Arc::downgrade(list), Hashes { key, values }));
        }
    }
}

/// Only strings match: `size=2` does not find the number 2.
pub(super) fn field<'a>(item: &'a Node, key: &str) -> Option<&'a str> {
    item.get(key)?.as_str()
}

fn hash(value: Option<&str>) -> u16 {
    FixedState::default().hash_one(value) as u16
}
