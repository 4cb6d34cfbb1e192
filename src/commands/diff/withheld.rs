//! A diff whose old text may hold secrets that nothing marks.
//!
//! In a rendered directory every credential is written out, and so are those that the bosh CLI filled
//! into the output of `bosh manifest`. The real texts say which lines changed. The new side, whose
//! secrets are known, says what may be shown of them.

use std::net::IpAddr;

use similar::DiffTag;

use super::hunks;

const WITHHELD: &str = "((withheld))";

/// A file's real text, and that text less its known secrets.
#[derive(Clone, Copy)]
pub(super) struct Texts<'a> {
    pub real: &'a str,
    pub shown: &'a str,
}

/// The hunks from an old text to `new`. `old_shown` is `None` if nothing is known of the old secrets.
pub(super) fn unified(old_real: &str, old_shown: Option<&str>, new: Texts) -> String {
    let texts = [old_real, old_shown.unwrap_or(""), new.real, new.shown];
    let documents = hunks::as_documents(texts).filter(|[old, _, new, _]| old != new);
    let remark = if documents.is_some() { hunks::INDENTED } else { "" };
    let [old_real, old_masked, new_real, new_shown] =
        documents.as_ref().map_or(texts, |documents| documents.each_ref().map(String::as_str));
    let old = Lines::new(Texts { real: old_real, shown: old_masked });
    let new = Lines::new(Texts { real: new_real, shown: new_shown });

    let edits = hunks::edits(&old.real, &new.real);
    let mut is_changed = vec![false; new.secrets.len()];
    for edit in edits.iter().filter(|edit| edit.tag() != DiffTag::Equal) {
        for secret in new.secret_of[edit.new_range()].iter().flatten() {
            is_changed[*secret] = true;
        }
    }
    let (mut before, mut after) = (String::new(), String::new());
    for edit in edits {
        let (tag, removed, added) = edit.as_tag_tuple();
        let holds_secret = new.secret_of[added.clone()].iter().any(Option::is_some);
        for (offset, line) in removed.clone().enumerate().filter(|_| tag != DiffTag::Equal) {
            let counterpart = (removed.len() == added.len()).then_some(added.start + offset);
            match counterpart {
                Some(other) if new.secret_of[other].is_some() => {}
                _ if old.secret_of[line].is_none() && (counterpart.is_some() || !holds_secret) => {
                    before += old.real[line];
                }
                Some(other) => before += &beside(old.real[line], new.real[other]),
                None => push_withheld(&mut before),
            }
        }
        for line in added {
            match new.secret_of[line] {
                None => {
                    after += new.real[line];
                    if tag == DiffTag::Equal {
                        before += new.real[line];
                    }
                }
                Some(secret) if line > 0 && new.secret_of[line - 1] == Some(secret) => {}
                Some(secret) => {
                    after += &new.secrets[secret];
                    if !is_changed[secret] {
                        before += &new.secrets[secret];
                    } else if tag != DiffTag::Insert {
                        push_withheld(&mut before);
                    }
                }
            }
        }
    }
    hunks::of_lines(&before, &after, remark)
}

/// The real lines of a text, and which of them a secret made or changed.
struct Lines<'a> {
    real: Vec<&'a str>,
    /// For each real line, the run of such lines that it is in.
    secret_of: Vec<Option<usize>>,
    /// What is shown for each run.
    secrets: Vec<String>,
}

impl<'a> Lines<'a> {
    fn new(texts: Texts<'a>) -> Self {
        let (real, shown) = (hunks::lines(texts.real), hunks::lines(texts.shown));
        let (mut secret_of, mut secrets) = (vec![None; real.len()], Vec::new());
        for edit in hunks::edits(&real, &shown).into_iter().filter(|edit| edit.tag() != DiffTag::Equal) {
            let (hidden, marks) = (edit.old_range(), &shown[edit.new_range()]);
            if hidden.len() == marks.len() {
                for (line, mark) in hidden.zip(marks) {
                    secret_of[line] = Some(secrets.len());
                    secrets.push(mark.to_string());
                }
            } else {
                secret_of[hidden].fill(Some(secrets.len()));
                secrets.push(marks.concat());
            }
        }
        Self { real, secret_of, secrets }
    }
}

fn push_withheld(text: &mut String) {
    if text.lines().next_back() != Some(WITHHELD) {
        *text += WITHHELD;
        text.push('\n');
    }
}

/// An old line as far as it is like the public line that replaces it. The part that differs is shown
/// only if both have a number, a boolean or an address there.
fn beside(old: &str, new: &str) -> String {
    let (old, new) = (hunks::words(old), hunks::words(new));
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (was, is) = (old[start..old.len() - end].concat(), new[start..new.len() - end].concat());
    let is_plain = |text: &str| {
        let is_number = text.len() < 12 && text.parse::<f64>().is_ok();
        is_number || text.parse::<bool>().is_ok() || text.parse::<IpAddr>().is_ok()
    };
    let middle = if was.is_empty() || (is_plain(&was) && is_plain(&is)) { &was } else { WITHHELD };
    let line = [&old[..start].concat(), middle, &old[old.len() - end..].concat()].concat();
    if was.ends_with('\n') { line + "\n" } else { line }
}
