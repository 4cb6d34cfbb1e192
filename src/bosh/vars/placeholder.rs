//! Finds `((name))` in text.

use std::ops::Range;

use crate::yaml;

#[derive(Debug, PartialEq)]
pub(crate) struct Placeholder<'a> {
    /// With its subkeys, as in `tls.ca`.
    pub name: &'a str,
    pub bytes: Range<usize>,
}

impl<'a> Placeholder<'a> {
    /// The variable itself: `tls` of `tls.ca`.
    pub(crate) fn root(&self) -> &'a str {
        root(self.name)
    }
}

/// The variable of a name that may have subkeys.
pub(crate) fn root(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// The placeholders of `text`, in order.
pub(crate) fn find(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    candidates(text).filter(move |found| !is_left_alone(text, found))
}

/// The spaced names inside a longer string. bosh counts them as used, and leaves them as they are, as a shell's
/// `$(( port ))` needs.
pub(super) fn left_alone(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    candidates(text).filter(move |found| is_left_alone(text, found))
}

fn is_left_alone(text: &str, found: &Placeholder) -> bool {
    found.bytes.len() < text.len() && text[found.bytes.clone()].contains(' ')
}

fn candidates(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    memchr::memchr_iter(b'(', text.as_bytes()).filter_map(move |start| {
        let inner = text[start..].strip_prefix("((")?;
        let inner = inner.strip_prefix(' ').unwrap_or(inner);
        let inner = inner.strip_prefix('!').unwrap_or(inner);
        let (name, rest) = inner.split_at(inner.find(|character| !is_name(character))?);
        let rest = rest.strip_prefix(' ').unwrap_or(rest).strip_prefix("))")?;
        (!name.is_empty()).then(|| Placeholder { name, bytes: start..text.len() - rest.len() })
    })
}

/// Whether `text` holds a placeholder.
pub(crate) fn is_in(text: &str) -> bool {
    find(text).next().is_some()
}

/// Whether `text` is one placeholder and nothing else, so that a value of any type can replace it.
pub(crate) fn is_whole(text: &str) -> bool {
    find(text).next().is_some_and(|found| found.bytes.len() == text.len())
}

/// The name in `((name:default))`, a form that other tools have and bosh leaves as text.
pub(super) fn with_default(text: &str) -> Option<&str> {
    let (name, default) = text.strip_prefix("((")?.strip_suffix("))")?.split_once(':')?;
    (!name.is_empty() && name.chars().all(is_name) && !default.contains(')')).then_some(name)
}

fn is_name(character: char) -> bool {
    character.is_ascii_digit() || yaml::is_letter(character) || "_-/.".contains(character)
}
