//! Decides which item of an old list became which item of a new one.
//!
//! Items with the same name, or with no name and the same content, are matched first, in order. What
//! lies between two matches is then paired by likeness, which finds renamed and edited items.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use similar::{Algorithm, DiffOp};

use super::index::field;
use crate::yaml::{Node, Value};

/// The keys that BOSH and common releases tell items apart by, the most telling first.
const NAMING_KEYS: [&str; 10] =
    ["name", "alias", "id", "domain", "username", "tag", "az", "job", "os", "type"];

/// How far ahead a changed item's likeness is looked for, which keeps the work linear.
const LOOK_AHEAD: usize = 32;

/// The positions of one item in the old list and in the new.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub old: usize,
    pub new: usize,
}

/// The key by which paths should choose the items of these lists. Any other than `name` must tell all of them apart.
pub(super) fn naming_key(old: &[Node], new: &[Node]) -> Option<&'static str> {
    let tells_apart = |items: &[Node], key: &str| {
        let mut seen = HashSet::default();
        items.iter().all(|item| field(item, key).is_some_and(|value| seen.insert(value)))
    };
    NAMING_KEYS.into_iter().find(|key| match *key {
        "name" => old.iter().chain(new).any(|item| field(item, key).is_some()),
        _ => tells_apart(old, key) && tells_apart(new, key),
    })
}

/// The pairs, ascending in both lists. An item that moved is in none: it is removed and added again.
pub(super) fn align(old: &[Node], new: &[Node], key: Option<&str>) -> Vec<Pair> {
    let identity = |item: &Node| match key.and_then(|key| field(item, key)) {
        Some(name) => FixedState::default().hash_one(("named", name)),
        None => fingerprint(item),
    };
    let [old_ids, new_ids] = [old, new].map(|items| items.iter().map(identity).collect::<Vec<_>>());
    let [in_old, in_new] = [&old_ids, &new_ids].map(|ids| ids.iter().collect::<HashSet<_>>());
    let mut pairs = Vec::new();
    for change in similar::capture_diff_slices(Algorithm::Myers, &old_ids, &new_ids) {
        if matches!(change, DiffOp::Equal { .. }) {
            pairs.extend(change.old_range().zip(change.new_range()).map(|(old, new)| Pair { old, new }));
        } else {
            let gone: Vec<_> = change.old_range().filter(|at| !in_new.contains(&old_ids[*at])).collect();
            let come: Vec<_> = change.new_range().filter(|at| !in_old.contains(&new_ids[*at])).collect();
            pairs
                .extend(pair_by_likeness(&gone, &come, |pair| likeness(&old[pair.old], &new[pair.new], key)));
        }
    }
    pairs
}

/// Gives each item of the shorter run its likest of the longer, keeping their order.
fn pair_by_likeness(old: &[usize], new: &[usize], likeness: impl Fn(Pair) -> Option<usize>) -> Vec<Pair> {
    let old_is_shorter = old.len() <= new.len();
    let (shorter, longer) = if old_is_shorter { (old, new) } else { (new, old) };
    let pair = |short: usize, long: usize| {
        if old_is_shorter { Pair { old: short, new: long } } else { Pair { old: long, new: short } }
    };
    let (mut pairs, mut next) = (Vec::new(), 0);
    for (done, &item) in shorter.iter().enumerate() {
        // Leave one for each item that is still to come.
        let end = (longer.len() + done + 1 - shorter.len()).min(next + LOOK_AHEAD);
        let scored = (next..end).filter_map(|at| Some((likeness(pair(item, longer[at]))?, at)));
        if let Some((_, best)) = scored.max_by_key(|(score, at)| (*score, std::cmp::Reverse(*at))) {
            pairs.push(pair(item, longer[best]));
            next = best + 1;
        }
    }
    pairs
}

/// The number of entries that two items share, or `None` if they have other names and nothing in common.
fn likeness(old: &Node, new: &Node, key: Option<&str>) -> Option<usize> {
    let other = new.as_map();
    let shared =
        old.entries().filter(|(key, value)| other.and_then(|map| map.get(*key)) == Some(value)).count();
    let is_more_than_name =
        |item: &Node| key.is_some_and(|key| field(item, key).is_some()) && item.entries().count() > 1;
    if shared == 0 && (is_more_than_name(old) || is_more_than_name(new)) { None } else { Some(shared) }
}

/// A hash of the content, whatever the order of its maps. A collision costs only a worse pairing.
fn fingerprint(node: &Node) -> u64 {
    let state = FixedState::default();
    match &node.value {
        Value::List(items) => items.iter().fold(1, |hash, item| state.hash_one((hash, fingerprint(item)))),
        Value::Map(map) => map
            .iter()
            .map(|(key, value)| state.hash_one((key, fingerprint(value))))
            .fold(2, u64::wrapping_add),
        _ => state.hash_one((node.kind(), node.key_text())),
    }
}
