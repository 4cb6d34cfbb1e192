//! Edits to the text of a YAML file, which leave its comments and every other byte alone.
//!
//! [`correct`] and [`quote`] make the [`Fix`] of a finding, and only when it is certain. Whether
//! the file can take that fix is a question for [`Editable`](super::Editable).

use std::ops::Range;

use super::{Value, resolve};
use crate::diagnostic::{Edit, Fix, nearest};
use crate::source::Origin;

/// From this length on, a name may have two slips and still be recognised.
const LONG_NAME: usize = 8;

/// Corrects the misspelt name `written`, which is the key or scalar at `origin` or one word of it:
/// a segment of a path, or the flag in `--flag=value`.
///
/// Returns `None` unless exactly one of `known` is near it, and differs by a slip of the fingers.
pub(crate) fn correct<S: AsRef<str>>(
    origin: &Origin,
    written: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<Fix> {
    let meant = certain_match(written, known)?;
    let mut places = words(origin.text(), written);
    match (places.next(), places.next()) {
        (Some(only), None) => respell(origin, only, meant.as_ref()),
        _ => None,
    }
}

/// Puts quotes round the plain scalar at `origin`, so that it is read as text.
pub(crate) fn quote(origin: &Origin) -> Option<Fix> {
    let written = origin.text();
    if written.is_empty() || !written.chars().all(is_inert) || matches!(resolve(written), Value::String(_)) {
        return None;
    }
    let edit = Edit { origin: origin.clone(), replacement: format!("\"{written}\"") };
    Some(Fix { title: "Put quotes round the value".to_owned(), edits: vec![edit] })
}

/// The one name in `known` that `written` is surely a misspelling of.
pub(crate) fn certain_match<S: AsRef<str>>(written: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let mut slips = known.into_iter().filter(|name| nearest(written, [name]).is_some());
    let first = slips.next()?;
    let is_alone = slips.all(|other| other.as_ref() == first.as_ref());
    (is_alone && is_slip(written, first.as_ref())).then_some(first)
}

/// Replaces some bytes of the scalar at `origin`, counted from its start, with the name `meant`.
pub(crate) fn respell(origin: &Origin, bytes: Range<usize>, meant: &str) -> Option<Fix> {
    let (written, start) = (origin.text(), origin.bytes().start);
    let is_whole = bytes.len() == written.len();
    if !meant.chars().all(is_inert) || (is_whole && !matches!(resolve(meant), Value::String(_))) {
        return None;
    }
    let title = format!("Change `{}` to `{meant}`", written.get(bytes.clone())?);
    let origin = origin.source()?.at(start + bytes.start..start + bytes.end);
    Some(Fix { title, edits: vec![Edit { origin, replacement: meant.to_owned() }] })
}

/// Whether the character means only itself, in every style of scalar and in a path.
fn is_inert(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.+".contains(character)
}

/// The places where `name` stands in `text` as a whole word. The dashes that start a flag are no part of one.
fn words<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let in_word = |character: char| character.is_alphanumeric() || "_-".contains(character);
    text.match_indices(name).map(|(at, _)| at..at + name.len()).filter(move |found| {
        !text[..found.start].trim_end_matches('-').ends_with(in_word)
            && !text[found.end..].starts_with(in_word)
    })
}

/// Whether two names differ by a slip. Names can be near and yet mean different things: `z1` and
/// `z2`, `min_size` and `max_size`, `secure` and `insecure`.
fn is_slip(written: &str, meant: &str) -> bool {
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    // Case and the choice of separator are never what tells two names apart.
    let letters = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let (a, b) = (letters(written), letters(meant));
    if digits(written) != digits(meant) {
        return false;
    }
    match strsim::osa_distance(&a, &b) {
        0 => true,
        1 => last_word_length(written) > 1 || last_word_length(meant) > 1,
        2 if a.len().min(b.len()) >= LONG_NAME && a.chars().next() == b.chars().next() => {
            let sorted = |name: &str| {
                let mut bytes = name.as_bytes().to_vec();
                bytes.sort_unstable();
                bytes
            };
            // Two letters are missing, extra or out of order, but none stands for another.
            a.len().abs_diff(b.len()) == 2 || sorted(&a) == sorted(&b)
        }
        _ => false,
    }
}

/// A last word of one letter is a label, as in `zone-a` and `zone-b`.
fn last_word_length(name: &str) -> usize {
    name.rsplit(['_', '-']).next().map_or(0, str::len)
}
