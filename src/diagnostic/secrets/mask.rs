//! Replaces known secrets in text with `((name))`.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::index::{DISTINCTIVE, Index};
use super::is_inline_secret;
use crate::diagnostic::{Details, Diagnostic};
use crate::source::Origin;

/// The secrets of a run. The default knows none, but still hides what looks like one in an excerpt.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Each text with the name that is shown for it.
    known: Vec<(String, String)>,
    index: OnceLock<Index>,
    revealed: bool,
}

impl Secrets {
    /// Masks nothing: `--show-secrets`.
    pub fn revealed() -> Self {
        Self { revealed: true, ..Self::default() }
    }

    /// Adds a secret.
    pub fn add(&mut self, name: &str, text: &str) {
        // Output can indent or escape a long value, so each of its lines is a secret too.
        let lines = text
            .lines()
            .map(str::trim)
            .filter(|line| line.len() >= DISTINCTIVE && !line.starts_with("-----"));
        let parts = std::iter::once(text.trim()).chain(lines.filter(|_| text.trim().contains('\n')));
        self.known
            .extend(parts.filter(|part| !part.is_empty()).map(|part| (part.to_owned(), name.to_owned())));
        self.index.take();
    }

    /// Adds the secrets of `other`.
    pub fn extend(&mut self, other: Secrets) {
        self.revealed |= other.revealed;
        self.known.extend(other.known);
        self.index.take();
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

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// The text without its secrets.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.revealed || self.known.is_empty() {
            return text.into();
        }
        let (mut masked, mut done) = (String::new(), 0);
        let index =
            self.index.get_or_init(|| Index::new(self.known.iter().map(|(secret, _)| secret.as_str())));
        for (start, place) in index.find(text) {
            let (secret, name) = &self.known[place];
            if start >= done {
                masked += &format!("{}(({name}))", &text[done..start]);
            }
            done = done.max(start + secret.len());
        }
        if done == 0 { text.into() } else { (masked + &text[done..]).into() }
    }

    /// The text that is written at `origin`, unless it is secret.
    pub fn quotable<'a>(&self, origin: &'a Origin) -> Option<&'a str> {
        let text = origin.text();
        (!origin.role()?.is_secret() && self.mask(text) == text).then_some(text)
    }

    pub(crate) fn hide_in(&self, diagnostics: &mut [Diagnostic]) {
        for found in diagnostics {
            let Details { message, notes, help, derived, .. } = &mut **found;
            for text in notes.iter_mut().map(|(note, _)| note).chain(help).chain(derived).chain([message]) {
                *text = self.mask(text).into_owned();
            }
        }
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
