//! Unified diffs that a reviewer can read.
//!
//! JSON on one line is indented before it is compared, and of a long line only the changed parts are
//! shown, with `…` for the rest.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

/// A line of more characters than this is shortened.
const LONG_LINE: usize = 200;
/// The characters kept on each side of a change in a long line.
const NEAR: usize = 40;
const CONTEXT_LINES: usize = 3;
/// After this the diff gets coarser, though it stays correct.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

pub(super) fn edits(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + PATIENCE))
}

/// The hunks that turn `old` into `new`; empty if they are equal.
pub(super) fn unified(old: &str, new: &str) -> String {
    match as_documents([old, new]) {
        Some([old, new]) if old != new => of_lines(&old, &new, INDENTED),
        _ => of_lines(old, new, ""),
    }
}

/// Follows a hunk's header where the lines are not the file's own.
pub(super) const INDENTED: &str = " JSON, indented";

/// The hunks between two texts as they are. `remark` ends each hunk's header.
pub(super) fn of_lines(old: &str, new: &str, remark: &str) -> String {
    let (old, new) = (lines(old), lines(new));
    let mut text = String::new();
    for hunk in similar::group_diff_ops(edits(&old, &new), CONTEXT_LINES) {
        let _ = writeln!(text, "{}{remark}", similar::udiff::UnifiedHunkHeader::new(&hunk));
        for edit in hunk {
            let (tag, removed, added) = edit.as_tag_tuple();
            if tag == DiffTag::Equal {
                for line in &old[removed] {
                    push_line(&mut text, ' ', &abridged(line));
                }
                continue;
            }
            let mut removed: Vec<Cow<str>> = old[removed].iter().map(|line| Cow::from(*line)).collect();
            let mut added: Vec<Cow<str>> = new[added].iter().map(|line| Cow::from(*line)).collect();
            for (old, new) in removed.iter_mut().zip(&mut added) {
                if is_long(old) || is_long(new) {
                    [*old, *new] = changed_parts(old, new).map(Cow::from);
                }
            }
            for (mark, lines) in [('-', removed), ('+', added)] {
                for line in lines {
                    push_line(&mut text, mark, &line);
                }
            }
        }
    }
    text
}

fn push_line(text: &mut String, mark: char, line: &str) {
    text.push(mark);
    text.push_str(line);
    if !line.ends_with('\n') {
        text.push_str("\n\\ No newline at end of file\n");
    }
}

fn is_long(line: &str) -> bool {
    line.chars().nth(LONG_LINE).is_some()
}

/// A line, less its middle if it is long.
fn abridged(line: &str) -> Cow<'_, str> {
    if is_long(line) { shortened(line, true, true).into() } else { line.into() }
}

/// Replaces all of a long text but the ends that are asked for with `…`. A final line break stays.
fn shortened(text: &str, keep_start: bool, keep_end: bool) -> String {
    let start = text.char_indices().nth(NEAR).map_or(text.len(), |(at, _)| at);
    let end = text.char_indices().nth_back(NEAR - 1).map_or(0, |(at, _)| at);
    if start + NEAR / 2 >= end {
        return text.to_owned();
    }
    let line_break = if text.ends_with('\n') { "\n" } else { "" };
    format!(
        "{}…{}",
        if keep_start { &text[..start] } else { "" },
        if keep_end { &text[end..] } else { line_break }
    )
}

/// Words, and each other character alone.
pub(super) fn words(line: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || "._-".contains(character);
    let mut words = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|character| !is_word(character)).unwrap_or(rest.len()).max(first.len_utf8());
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
    words
}

/// Both lines, less what they share far from any change.
fn changed_parts(old: &str, new: &str) -> [String; 2] {
    let (old, new) = (words(old), words(new));
    let edits = edits(&old, &new);
    let [mut old_text, mut new_text] = [String::new(), String::new()];
    for (position, edit) in edits.iter().enumerate() {
        let (tag, removed, added) = edit.as_tag_tuple();
        let (removed, added) = (old[removed].concat(), new[added].concat());
        let [removed, added] = if tag == DiffTag::Equal {
            let shared = shortened(&removed, position > 0, position + 1 < edits.len());
            [shared.clone(), shared]
        } else {
            without_shared_ends(&removed, &added)
        };
        old_text += &removed;
        new_text += &added;
    }
    [old_text, new_text]
}

/// Shortens the start and the end that two long words share, such as those of encoded data.
fn without_shared_ends(old: &str, new: &str) -> [String; 2] {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    let start = shared(&mut old.chars().zip(new.chars()));
    let end = shared(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    [old, new].map(|text| {
        let (head, tail) = (&text[..start], &text[text.len() - end..]);
        [&shortened(head, false, true), &text[start..text.len() - end], &shortened(tail, true, false)]
            .concat()
    })
}

/// The texts as indented JSON, if each is JSON or empty and one of them is on a single line.
pub(super) fn as_documents<const N: usize>(texts: [&str; N]) -> Option<[String; N]> {
    let is_one_line = |text: &&str| !text.trim().is_empty() && !text.trim().contains('\n');
    if !texts.iter().any(is_one_line) {
        return None;
    }
    let documents: Vec<String> = texts.into_iter().map(indented).collect::<Option<_>>()?;
    documents.try_into().ok()
}

/// Puts each member of a JSON object or array on a line of its own. It goes token by token, so that
/// numbers keep their spelling and a `((withheld))` value can stand where JSON has none.
fn indented(text: &str) -> Option<String> {
    const DEEPEST: usize = 32;
    let mut rest = text.trim();
    if !rest.is_empty() && !rest.starts_with(['{', '[']) {
        return None;
    }
    let (mut out, mut depth, mut previous) = (String::new(), 0_usize, "");
    while !rest.is_empty() {
        let token = &rest[..json_token_length(rest)?];
        let (opened, closes) = (matches!(previous, "{" | "["), matches!(token, "}" | "]"));
        if closes {
            depth = depth.checked_sub(1)?;
        }
        if opened != closes || previous == "," {
            out.push('\n');
            out.push_str(&"  ".repeat(depth.min(DEEPEST)));
        } else if previous == ":" {
            out.push(' ');
        }
        out.push_str(token);
        depth += usize::from(matches!(token, "{" | "["));
        (previous, rest) = (token, rest[token.len()..].trim_start());
    }
    if !out.is_empty() {
        out.push('\n');
    }
    (depth == 0).then_some(out)
}

/// Returns `None` if `text` starts with no token of JSON.
fn json_token_length(text: &str) -> Option<usize> {
    const PUNCTUATION: [char; 6] = ['{', '}', '[', ']', ',', ':'];
    if text.starts_with(PUNCTUATION) {
        return Some(1);
    }
    if text.starts_with("((") {
        return Some(text.find("))")? + 2);
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    values.next()?.ok()?;
    Some(values.byte_offset())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indenting_json_keeps_the_document() {
        let text = r#"{"a":[],"b":{"c":[1.50,"x,\"]"],"d":((secret, changed))},"e":null}"#;
        let expected = "{\n  \"a\": [],\n  \"b\": {\n    \"c\": [\n      1.50,\n      \"x,\\\"]\"\n    ],\n    \
                        \"d\": ((secret, changed))\n  },\n  \"e\": null\n}\n";
        assert_eq!(indented(text).as_deref(), Some(expected));
        for other in ["[section]", "[ -f x ]", "{\"a\": 1", "]", "plain"] {
            assert_eq!(indented(other), None, "{other}");
        }
    }

    #[test]
    fn a_shortened_line_keeps_every_change_and_invents_nothing() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let separator = ["", " ", "é,"][random.usize(..3)];
            let mut parts: Vec<String> = (0..300).map(|number| format!("w{number}{separator}")).collect();
            let old = parts.concat() + "\n";
            parts[random.usize(..300)] = "CHANGED".into();
            let new = parts.concat() + "\n";
            let shown = changed_parts(&old, &new);
            assert!(shown[1].contains("CHANGED") && shown[1].len() < 400, "{shown:?}");
            for (shown, real) in shown.iter().zip([&old, &new]) {
                assert!(shown.ends_with('\n') && shown.split('…').all(|part| real.contains(part)), "{shown}");
            }
        }
    }
}
