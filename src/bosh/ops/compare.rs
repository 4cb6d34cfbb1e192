//! Finds the operations that turn one document into another, as a person would write them.
//!
//! Each function here returns `None` where a value is better replaced whole, or has to be.

use foldhash::HashMap;

use super::align::{Pair, align, naming_key};
use super::draft::Draft;
use super::index::field;
use super::pointer::Pointer;
use crate::yaml::{Map, Node, Size};

/// A list of scalars up to this long is written out again, not edited by index.
const SHORT_LIST: usize = 20;
/// The effort of reading one more operation, counted in values.
const OPERATION_COST: usize = 4;

/// The operations that turn `old` into `new`.
pub(crate) fn between(old: &Node, new: &Node) -> Vec<Draft> {
    values("", old, new).unwrap_or_else(|| vec![Draft { path: String::new(), value: Some(new.clone()) }])
}

/// The segment that chooses one item of a list: `name=web` if that tells it from the others, else its index.
pub(crate) fn item_segment(items: &[Node], position: usize) -> String {
    Names::of(items, Some("name")).segment(&items[position]).unwrap_or_else(|| position.to_string())
}

fn values(path: &str, old: &Node, new: &Node) -> Option<Vec<Draft>> {
    if old.is_identical(new) {
        return Some(Vec::new());
    }
    parts(path, old, new, None).or_else(|| whole(path, new))
}

fn whole(path: &str, new: &Node) -> Option<Vec<Draft>> {
    Some(vec![Draft::replace(path.to_owned(), new)?])
}

/// `named_by` is the key by which `path` chooses this value from its list.
fn parts(path: &str, old: &Node, new: &Node, named_by: Option<&str>) -> Option<Vec<Draft>> {
    match (old.as_map(), new.as_map()) {
        (Some(old), Some(new)) => entries(path, old, new, named_by),
        _ => items(path, old.as_list()?, new.as_list()?),
    }
}

fn entries(path: &str, old: &Map, new: &Map, named_by: Option<&str>) -> Option<Vec<Draft>> {
    if new.is_empty() && old.len() > 1 {
        return None;
    }
    let (mut drafts, mut renaming) = (Vec::new(), Vec::new());
    let removed = old.keys().filter(|key| !new.contains_key(*key));
    for key in removed.chain(new.keys()) {
        let changes = match (old.get(key), new.get(key)) {
            (Some(old), Some(new)) if old.is_identical(new) => continue,
            (Some(old), Some(new)) => values(&Draft::path_of(path, key)?, old, new)?,
            (None, Some(new)) => vec![Draft::add(path, old, key, new)?],
            (_, None) => vec![Draft::remove(Draft::path_of(path, key)?)],
        };
        // The other operations need the old name to find the item.
        if named_by.is_some() && key.as_str() == named_by {
            renaming = changes;
        } else {
            drafts.extend(changes);
        }
    }
    drafts.extend(renaming);
    Some(drafts)
}

fn items(path: &str, old: &[Node], new: &[Node]) -> Option<Vec<Draft>> {
    let is_of_scalars = !old.iter().chain(new).any(Node::is_collection);
    let gains_a_few_at_end = new.starts_with(old) && new.len() - old.len() <= old.len().max(1);
    if is_of_scalars && new.len() <= SHORT_LIST && !gains_a_few_at_end {
        return None;
    }
    let key = naming_key(old, new);
    let pairs = align(old, new, key);
    let mut names = Names::of(old, key);
    let mut drafts = removals(path, old, &pairs, &mut names);
    // What is left of the list is now its paired items.
    for (position, pair) in pairs.iter().enumerate() {
        let (old, new) = (&old[pair.old], &new[pair.new]);
        if !old.is_identical(new) {
            let segment = names.segment(old).unwrap_or_else(|| position.to_string());
            drafts.extend(item(&format!("{path}/{segment}"), old, new, key)?);
            names.remove(old);
            names.add(new);
        }
    }
    drafts.extend(insertions(path, new, &pairs, &mut names)?);
    let keeps_little = pairs.is_empty() || (is_of_scalars && drafts.len() > new.len() / 2);
    if keeps_little && drafts.len() > 1 && !gains_a_few_at_end { None } else { Some(drafts) }
}

fn item(path: &str, old: &Node, new: &Node, key: Option<&str>) -> Option<Vec<Draft>> {
    let Some(drafts) = parts(path, old, new, key) else { return whole(path, new) };
    let is_namesake = key.is_some_and(|key| field(old, key).is_some() && field(old, key) == field(new, key));
    let is_rewritten = if is_namesake {
        // A release with another version, URL and digest keeps nothing but its name.
        let olds = old.entries().filter(|(name, _)| name.as_str() != key);
        let both: Vec<_> =
            olds.filter_map(|(name, before)| Some((before, new.as_map()?.get(name)?))).collect();
        both.len() > 2 && both.iter().all(|(before, after)| !before.is_collection() && before != after)
    } else {
        let cost = |value: Option<&Node>| OPERATION_COST + value.map_or(0, |value| Size::of(value).nodes);
        cost(Some(new)) < drafts.iter().map(|draft| cost(draft.value.as_ref())).sum()
    };
    if is_rewritten { whole(path, new) } else { Some(drafts) }
}

fn removals<'a>(path: &str, old: &'a [Node], pairs: &[Pair], names: &mut Names<'a>) -> Vec<Draft> {
    let (mut drafts, mut all_named) = (Vec::new(), true);
    // Working from the end leaves the other indexes as they are.
    for (position, item) in old.iter().enumerate().rev() {
        if pairs.binary_search_by_key(&position, |pair| pair.old).is_err() {
            let segment = names.segment(item);
            all_named &= segment.is_some();
            drafts.push(Draft::remove(format!("{path}/{}", segment.unwrap_or_else(|| position.to_string()))));
            names.remove(item);
        }
    }
    if all_named {
        drafts.reverse();
    }
    drafts
}

fn insertions<'a>(path: &str, new: &'a [Node], pairs: &[Pair], names: &mut Names<'a>) -> Option<Vec<Draft>> {
    let mut drafts = Vec::new();
    for (position, item) in new.iter().enumerate() {
        let Err(following) = pairs.binary_search_by_key(&position, |pair| pair.new) else { continue };
        let after = position.checked_sub(1).and_then(|before| names.segment(&new[before]));
        let segment = match (pairs.get(following), after) {
            (None, _) => "-".to_owned(),
            (Some(_), Some(after)) => after + ":after",
            (Some(next), None) => {
                names.segment(&new[next.new]).unwrap_or_else(|| position.to_string()) + ":before"
            }
        };
        drafts.push(Draft::replace(format!("{path}/{segment}"), item)?);
        names.add(item);
    }
    Some(drafts)
}

/// How many items of a list have each name, kept up to date as operations change the list.
struct Names<'a> {
    key: Option<&'static str>,
    counts: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    fn of(items: &'a [Node], key: Option<&'static str>) -> Self {
        let mut names = Self { key, counts: HashMap::default() };
        for item in items {
            names.add(item);
        }
        names
    }

    fn name(&self, item: &'a Node) -> Option<&'a str> {
        field(item, self.key?)
    }

    fn add(&mut self, item: &'a Node) {
        if let Some(name) = self.name(item) {
            *self.counts.entry(name).or_default() += 1;
        }
    }

    fn remove(&mut self, item: &'a Node) {
        if let Some(count) = self.name(item).and_then(|name| self.counts.get_mut(name)) {
            *count -= 1;
        }
    }

    /// The `name=web` that finds just this item, if there is one. A final `?` would be read as optional.
    fn segment(&self, item: &'a Node) -> Option<String> {
        let name =
            self.name(item).filter(|name| self.counts.get(name) == Some(&1) && !name.ends_with('?'))?;
        Some(format!("{}={}", self.key?, Pointer::escape(name)))
    }
}
