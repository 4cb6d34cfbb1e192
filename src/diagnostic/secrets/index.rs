//! Finds any of many secrets or stand-ins in a text. Aho-Corasick would take quadratic time to set up for them.

use std::collections::BTreeSet;

use foldhash::HashMap;

/// A shorter secret is found only as a word of its own, or it would be found inside other words.
pub(super) const DISTINCTIVE: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Index {
    /// The first place of each secret among those given.
    places: HashMap<Box<str>, usize>,
    /// The lengths of the distinctive secrets, by how they start.
    long: HashMap<[u8; DISTINCTIVE], BTreeSet<usize>>,
    /// The lengths of the others.
    short: BTreeSet<usize>,
}

impl Index {
    pub(crate) fn new<'a>(secrets: impl Iterator<Item = &'a str>) -> Self {
        let mut index = Self::default();
        for (place, secret) in secrets.enumerate() {
            index.places.entry(secret.into()).or_insert(place);
            match secret.as_bytes().first_chunk() {
                Some(head) => index.long.entry(*head).or_default().insert(secret.len()),
                None => index.short.insert(secret.len()),
            };
        }
        index
    }

    /// Each offset at which a secret starts, with the place of the longest.
    pub(crate) fn find(&self, text: &str) -> impl Iterator<Item = (usize, usize)> {
        text.char_indices().filter_map(move |(start, _)| {
            let long = text.as_bytes()[start..].first_chunk().and_then(|head| self.long.get(head));
            let mut lengths = self.short.iter().chain(long.into_iter().flatten()).rev();
            lengths.find_map(|&length| {
                let piece = text.get(start..start + length).filter(|_| stands_out(text, start, length))?;
                Some((start, *self.places.get(piece)?))
            })
        })
    }
}

fn stands_out(text: &str, start: usize, length: usize) -> bool {
    let neighbours = [text[..start].chars().next_back(), text[start + length..].chars().next()];
    neighbours.into_iter().flatten().all(|neighbour| match length {
        DISTINCTIVE.. => true,
        4.. => !neighbour.is_alphanumeric() && !"-_".contains(neighbour),
        _ => "`'\"".contains(neighbour),
    })
}
