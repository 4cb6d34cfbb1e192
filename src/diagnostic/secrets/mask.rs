//! [`Secrets`]: the texts of a run's secrets, and the places where they are written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::index::{DISTINCTIVE, Index};
use super::is_inline_secret;
use crate::source::{Origin, Source};

/// The secrets of a run. The default knows none, but still hides what looks like one in an excerpt.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Each text with the name that is shown for it.
    texts: Vec<(String, String)>,
    index: OnceLock<Index>,
    /// By the address of their source, which each origin keeps alive, and then by where they start.
    places: HashMap<usize, BTreeMap<usize, (Origin, String)>>,
    revealed: bool,
}

impl Secrets {
    /// Hides nothing: `--show-secrets`.
    pub fn revealed() -> Self {
        Self { revealed: true, ..Self::default() }
    }

    /// Adds the text of a secret, for [`Secrets::mask`].
    pub fn add(&mut self, name: &str, text: &str) {
        let text = text.trim();
        // Output can indent or escape a long value, so each of its lines is a secret too.
        let lines = text.lines().map(str::trim);
        let lines = lines.filter(|line| {
            line.len() >= DISTINCTIVE && line.len() < text.len() && !line.starts_with("-----")
        });
        self.texts.extend(
            [text]
                .into_iter()
                .chain(lines)
                .filter(|part| !part.is_empty())
                .map(|part| (part.to_owned(), name.to_owned())),
        );
        self.index.take();
    }

    /// Adds the place where a secret is written.
    pub(crate) fn add_place(&mut self, name: &str, origin: &Origin) {
        if let Some(source) = origin.source() {
            self.places
                .entry(address(source))
                .or_default()
                .insert(origin.bytes().start, (origin.clone(), name.to_owned()));
        }
    }

    /// Adds the secrets of `other`.
    pub fn extend(&mut self, other: Secrets) {
        self.revealed |= other.revealed;
        self.texts.extend(other.texts);
        for (source, places) in other.places {
            self.places.entry(source).or_default().extend(places);
        }
        self.index.take();
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// Text of the caller's own, with `((name))` wherever it has the text of a secret.
    ///
    /// What a command returns is masked already, by where each value came from. Searching is a last resort:
    /// it also finds a weak password inside public text, and so gives it away.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.mask_those(text, |_| true)
    }

    /// As [`Secrets::mask`], for the secrets that `wanted` picks.
    pub(crate) fn mask_those<'a>(&self, text: &'a str, wanted: impl Fn(&str) -> bool) -> Cow<'a, str> {
        if self.revealed || self.texts.is_empty() {
            return text.into();
        }
        let (mut masked, mut done) = (String::new(), 0);
        let index =
            self.index.get_or_init(|| Index::new(self.texts.iter().map(|(secret, _)| secret.as_str())));
        for (start, (secret, name)) in index.find(text).map(|(start, place)| (start, &self.texts[place])) {
            if !wanted(secret) {
                continue;
            }
            if start >= done {
                masked += &format!("{}(({name}))", &text[done..start]);
            }
            done = done.max(start + secret.len());
        }
        if done == 0 { text.into() } else { (masked + &text[done..]).into() }
    }

    /// The text that is written at `origin`, unless any of it is secret.
    pub(crate) fn quotable<'a>(&self, origin: &'a Origin) -> Option<&'a str> {
        let source = origin.source().filter(|source| !source.role.is_secret())?;
        self.within(source, origin.bytes()).is_empty().then(|| origin.text())
    }

    /// A line of an input file, counted from 1, without its secrets. No line of a vars file is fit to show.
    pub(crate) fn line<'a>(&self, source: &'a Arc<Source>, number: usize) -> Cow<'a, str> {
        let bytes = source.line_bytes(number);
        let secrets = self.within(source, bytes.clone());
        if self.revealed || secrets.is_empty() {
            return self.mask_excerpt(&source.text[bytes]);
        }
        let (mut line, mut done) = (String::new(), bytes.start);
        for (origin, name) in secrets.into_iter().rev() {
            line += &format!("{}(({name}))", &source.text[done..origin.bytes().start.max(done)]);
            done = origin.bytes().end.clamp(done, bytes.end);
        }
        (line + &source.text[done..bytes.end]).into()
    }

    /// Masks what looks like a credential in a line of YAML whose secrets are not known, as when its file does not parse.
    pub fn mask_excerpt<'a>(&self, line: &'a str) -> Cow<'a, str> {
        if self.revealed {
            return line.into();
        }
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
        // It may be a line of a private key.
        if line.trim().len() >= 16 && line.trim().bytes().all(is_base64) {
            return line.replace(line.trim(), "((hidden))").into();
        }
        let key_before = |colon: usize| {
            line[..colon].rsplit([' ', '{', ',']).next().unwrap_or("").trim_matches(['"', '\''])
        };
        for (colon, _) in line.match_indices(':') {
            let value = line[colon + 1..].trim().trim_matches(['"', '\'']);
            if !value.starts_with(['|', '>', '<', '{']) && is_inline_secret(key_before(colon), value) {
                return format!("{}: (({}))", &line[..colon], key_before(colon)).into();
            }
        }
        if is_inline_secret("", line) { line.replace(line.trim(), "((hidden))").into() } else { line.into() }
    }

    /// The secrets that overlap `bytes`, the last first.
    fn within(&self, source: &Arc<Source>, bytes: Range<usize>) -> Vec<&(Origin, String)> {
        let before_end =
            self.places.get(&address(source)).into_iter().flat_map(|places| places.range(..bytes.end).rev());
        before_end
            .map(|(_, place)| place)
            .take_while(|(origin, _)| origin.bytes().end > bytes.start)
            .collect()
    }
}

fn address(source: &Arc<Source>) -> usize {
    Arc::as_ptr(source).addr()
}
