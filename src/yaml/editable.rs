//! Which edits a YAML file can safely take.
//!
//! An edit can be right for the value that a finding is about and still harm the file: an alias
//! may copy that value to other places, or the corrected key may be in its map already.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::events::{self, Kind};
use super::{Node, parse_all};
use crate::diagnostic::Edit;
use crate::source::Source;

/// Why a file cannot take an edit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    /// The text is part of an anchored value that an alias repeats.
    Alias,
    /// The map has the corrected key already.
    KeyTaken,
}

/// One file, surveyed for edits.
pub(crate) struct Editable {
    /// The start and end of each outermost anchored value that has an alias.
    aliased: BTreeMap<usize, usize>,
    /// Each key with its map, by the key's first byte.
    keys: BTreeMap<usize, (Node, Node)>,
    /// The keys that admitted edits bring, each with the first byte of its map.
    claimed: HashSet<(usize, String)>,
}

impl Editable {
    /// Returns `None` if the text is not YAML.
    pub(crate) fn survey(source: &Arc<Source>) -> Option<Self> {
        let mut keys = BTreeMap::new();
        for document in parse_all(source).ok()? {
            document.walk(&mut |map| {
                for (key, _) in map.entries() {
                    keys.insert(key.origin.bytes().start, (key.clone(), map.clone()));
                }
            });
        }
        Some(Self { aliased: aliased_ranges(&source.text), keys, claimed: HashSet::default() })
    }

    /// Checks an edit against the file, and against the edits admitted before it.
    pub(crate) fn admit(&mut self, edit: &Edit) -> Result<(), Obstacle> {
        let bytes = edit.origin.bytes();
        if self.aliased.range(..=bytes.start).next_back().is_some_and(|(_, end)| bytes.start < *end) {
            return Err(Obstacle::Alias);
        }
        let before = self.keys.range(..=bytes.start).next_back();
        let Some((start, (key, map))) = before.filter(|(_, (key, _))| bytes.end <= key.origin.bytes().end)
        else {
            return Ok(());
        };
        let mut written = key.origin.text().to_owned();
        written.replace_range(bytes.start - start..bytes.end - start, &edit.replacement);
        let name = written.trim_matches(['"', '\'']);
        if map.get(name).is_some() || !self.claimed.insert((map.origin.bytes().start, name.to_owned())) {
            return Err(Obstacle::KeyTaken);
        }
        Ok(())
    }
}

fn aliased_ranges(text: &str) -> BTreeMap<usize, usize> {
    let mut anchored = HashMap::<usize, Range<usize>>::default();
    let mut aliased = Vec::new();
    events::with(text, |events| {
        // The anchor and first byte of each collection that is open.
        let mut open = Vec::new();
        // A block collection ends where its last value does, not at the token that closes it.
        let mut end = 0;
        for event in events {
            match event.kind {
                Kind::List | Kind::Map => open.push((event.anchor, event.bytes.start)),
                Kind::End => {
                    if let Some((Some(anchor), start)) = open.pop() {
                        anchored.insert(anchor, start..end.max(start));
                    }
                }
                Kind::Alias(anchor) => aliased.extend(anchored.remove(&anchor)),
                _ => {
                    end = event.bytes.end;
                    anchored.extend(event.anchor.map(|anchor| (anchor, event.bytes)));
                }
            }
        }
    });
    aliased.sort_by_key(|range| (range.start, std::cmp::Reverse(range.end)));
    let mut outermost = BTreeMap::new();
    for range in aliased {
        if outermost.last_key_value().is_none_or(|(_, end)| range.start >= *end) {
            outermost.insert(range.start, range.end);
        }
    }
    outermost
}
