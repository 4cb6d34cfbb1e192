//! Replaces known secrets in text with `((name))`.

use std::borrow::Cow;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::is_inline_secret;

/// A shorter secret is masked only as a word of its own, or it would be found inside other words.
const DISTINCTIVE: usize = 8;

/// The secrets of a run. The default knows none, but still hides what looks like one in an excerpt.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Each text with the name that is shown for it.
    known: Vec<(String, String)>,
    /// With the place in `known` of each pattern.
    searcher: OnceLock<Option<(AhoCorasick, Vec<usize>)>>,
    revealed: bool,
}

impl Secrets {
    /// Masks nothing: `--show-secrets`.
    pub fn revealed() -> Self {
        Self { revealed: true, ..Self::default() }
    }

    pub fn add(&mut self, name: &str, text: &str) {
        // Output can indent or escape a long value, so each of its lines is a secret too.
        let lines = text
            .lines()
            .map(str::trim)
            .filter(|line| line.len() >= DISTINCTIVE && !line.starts_with("-----"));
        let parts = std::iter::once(text.trim()).chain(lines.filter(|_| text.trim().contains('\n')));
        self.known
            .extend(parts.filter(|part| !part.is_empty()).map(|part| (part.to_owned(), name.to_owned())));
        self.searcher.take();
    }

    pub fn extend(&mut self, other: Secrets) {
        self.known.extend(other.known);
        self.searcher.take();
    }

    /// The names that stand for one secret here and for another in `other`.
    pub fn changed_from<'a>(&'a self, other: &Secrets) -> Vec<&'a str> {
        let (ours, theirs) = (self.whole(), other.whole());
        let differs = |name: &str, text: Option<&str>| {
            text.zip(theirs.get(name).copied().flatten()).is_some_and(|(a, b)| a != b)
        };
        ours.into_iter().filter(|(name, text)| differs(name, *text)).map(|(name, _)| name).collect()
    }

    /// Each name with its secret; with nothing if it is the name of several.
    fn whole(&self) -> foldhash::HashMap<&str, Option<&str>> {
        let mut whole = foldhash::HashMap::default();
        for (text, name) in &self.known {
            // The lines of a secret come after it.
            let first = whole.entry(name.as_str()).or_insert(Some(text.as_str()));
            *first = first
                .filter(|first| first == text || (first.contains('\n') && first.contains(text.as_str())));
        }
        whole
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.revealed || self.known.is_empty() {
            return text.into();
        }
        let Some((searcher, places)) = self.searcher.get_or_init(|| self.build()) else {
            return "((hidden))".into();
        };
        let mut hits: Vec<_> = searcher
            .find_overlapping_iter(text)
            .map(|hit| (hit.start(), &self.known[places[hit.pattern().as_usize()]]))
            .filter(|(start, (secret, _))| text.as_bytes()[*start..].starts_with(secret.as_bytes()))
            .filter(|(start, (secret, _))| stands_out(text, *start, secret.len()))
            .collect();
        hits.sort_by_key(|(start, (secret, _))| (*start, std::cmp::Reverse(secret.len())));
        let (mut masked, mut done) = (String::new(), 0);
        for (start, (secret, name)) in hits {
            if start >= done {
                masked += &format!("{}(({name}))", &text[done..start]);
            }
            done = done.max(start + secret.len());
        }
        if done == 0 { text.into() } else { (masked + &text[done..]).into() }
    }

    fn build(&self) -> Option<(AhoCorasick, Vec<usize>)> {
        // Each repeat of a text would be a hit of its own.
        let mut seen = foldhash::HashSet::default();
        let places: Vec<_> =
            (0..self.known.len()).filter(|place| seen.insert(&self.known[*place].0)).collect();
        // A prefix finds a secret, and keeps the automaton small however many keys there are.
        let secrets = places.iter().map(|place| self.known[*place].0.as_bytes());
        let prefixes = secrets.map(|secret| &secret[..secret.len().min(40)]);
        Some((AhoCorasick::builder().match_kind(MatchKind::Standard).build(prefixes).ok()?, places))
    }

    /// Masks a line of an input file. It may not have parsed, so its secrets may not be known.
    pub fn mask_excerpt<'a>(&self, line: &'a str) -> Cow<'a, str> {
        let masked = self.mask(line);
        if self.revealed {
            return masked;
        }
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
        // It may be a line of a private key.
        if masked.trim().len() >= 16 && masked.trim().bytes().all(is_base64) {
            return masked.replace(masked.trim(), "((hidden))").into();
        }
        for (colon, _) in masked.match_indices(':') {
            let key = masked[..colon].rsplit([' ', '{', ',']).next().unwrap_or("").trim_matches(['"', '\'']);
            let value = masked[colon + 1..].trim().trim_matches(['"', '\'']);
            if !value.starts_with(['|', '>', '<', '{']) && is_inline_secret(key, value) {
                return format!("{}: (({key}))", &masked[..colon]).into();
            }
        }
        masked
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
