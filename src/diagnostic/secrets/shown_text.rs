//! Real text, less whatever a secret made or changed.
//!
//! A template can make anything of a secret, so its output is never searched for one. The same template is run
//! with stand-ins, twice. Where a stand-in shows, or the two runs differ, a secret was at work, and a [`Mask`] goes
//! there. What is left is checked against the real text, and only lines that it has are kept. So what is shown is
//! true, and does not depend on a secret's value unless the template branches on it.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffTag};

/// After this long, more of a text is masked than need be.
const PATIENCE: Duration = Duration::from_secs(1);

/// The name of a mask for what a template made of a secret.
const HIDDEN: &str = "hidden";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Text(String),
    Mask(Mask),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mask {
    pub name: Arc<str>,
    /// What it hides, only to tell whether that has changed.
    pub real: Arc<str>,
}

/// The pieces of one line, without its line break.
type Line = Vec<Piece>;

pub(crate) struct ShownText(Vec<Line>);

impl ShownText {
    /// Text that no secret had a part in.
    pub(crate) fn public(text: &str) -> Self {
        Self(lines(vec![Piece::Text(text.to_owned())]))
    }

    /// `first` and `second` are what two runs with stand-ins gave, with a mask for each stand-in in them.
    pub(crate) fn new(real: &str, first: Vec<Piece>, second: Vec<Piece>) -> Self {
        let real: Vec<&str> = real.split('\n').collect();
        let mut shown = verified(common_lines(lines(first), lines(second)), &real);
        // A secret of many lines is shown as one, which does not tell its length.
        shown.dedup_by(|next, previous| is_one_mask(next) && plain(next).trim() == plain(previous).trim());
        Self(shown)
    }

    /// What one run with stand-ins gave, if `real` differs from that only in its masks.
    pub(crate) fn matching(real: &str, stand_in: Vec<Piece>) -> Option<Self> {
        let pattern = lines(stand_in);
        align(&pattern, &Vec::from_iter(real.split('\n'))).map(|_| Self(pattern))
    }

    /// Whether it has no text, and not even the name of a secret.
    pub(crate) fn is_all_hidden(&self) -> bool {
        self.0.iter().all(|line| is_one_mask(line) && masks(line).all(|mask| &*mask.name == HIDDEN))
    }

    /// Each mask is `((name))`.
    pub(crate) fn text(&self) -> String {
        self.0.iter().map(|line| plain(line)).collect::<Vec<_>>().join("\n")
    }

    /// As [`ShownText::text`], with `((name, changed))` for a mask that hides something else in `earlier`.
    pub(crate) fn text_after(&self, earlier: &Self) -> String {
        let mut before = HashMap::<&str, HashSet<&str>>::default();
        for mask in earlier.0.iter().flat_map(|line| masks(line)) {
            before.entry(&mask.name).or_default().insert(&mask.real);
        }
        let is_changed =
            |mask: &Mask| before.get(&*mask.name).is_some_and(|hidden| !hidden.contains(&*mask.real));
        self.0.iter().map(|line| spelled(line, is_changed)).collect::<Vec<_>>().join("\n")
    }
}

fn hidden(real: &str) -> Piece {
    Piece::Mask(Mask { name: HIDDEN.into(), real: real.into() })
}

fn masks(line: &[Piece]) -> impl Iterator<Item = &Mask> {
    line.iter().filter_map(|piece| if let Piece::Mask(mask) = piece { Some(mask) } else { None })
}

fn is_one_mask(line: &[Piece]) -> bool {
    masks(line).count() == 1
        && line.iter().all(|piece| !matches!(piece, Piece::Text(text) if !text.trim().is_empty()))
}

fn plain(line: &[Piece]) -> String {
    spelled(line, |_| false)
}

fn spelled(line: &[Piece], is_changed: impl Fn(&Mask) -> bool) -> String {
    let spell = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Mask(mask) if is_changed(mask) => format!("(({}, changed))", mask.name),
        Piece::Mask(mask) => format!("(({}))", mask.name),
    };
    line.iter().map(spell).collect()
}

/// Adds a piece, joined to the last if they are of a kind.
fn push(line: &mut Line, piece: Piece) {
    match (line.last_mut(), piece) {
        (_, Piece::Text(text)) if text.is_empty() => {}
        (Some(Piece::Text(last)), Piece::Text(text)) => *last += &text,
        (Some(last), piece) if *last == piece => {}
        (_, piece) => line.push(piece),
    }
}

fn lines(pieces: Vec<Piece>) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::new());
    for piece in pieces {
        let Piece::Text(text) = piece else {
            push(&mut line, piece);
            continue;
        };
        for (number, part) in text.split('\n').enumerate() {
            if number > 0 {
                lines.push(std::mem::take(&mut line));
            }
            push(&mut line, Piece::Text(part.to_owned()));
        }
    }
    lines.push(line);
    lines
}

/// The runs of two sequences that are equal, and those between them.
fn runs<T: Eq + std::hash::Hash>(
    first: &[T],
    second: &[T],
) -> impl Iterator<Item = (bool, Range<usize>, Range<usize>)> + use<T> {
    let edits = similar::capture_diff_slices_deadline(
        Algorithm::Myers,
        first,
        second,
        Some(Instant::now() + PATIENCE),
    );
    edits.into_iter().map(|edit| (edit.tag() == DiffTag::Equal, edit.old_range(), edit.new_range()))
}

/// What two runs with stand-ins have in common, with a mask wherever they differ.
fn common_lines(first: Vec<Line>, second: Vec<Line>) -> Vec<Line> {
    if first == second {
        return first;
    }
    let mut common = Vec::new();
    for (is_equal, ours, theirs) in runs(&first, &second) {
        if is_equal {
            common.extend_from_slice(&first[ours]);
            continue;
        }
        // What a secret is encoded as may take more lines in one run than in the other.
        let paired = ours.len().min(theirs.len());
        common.extend(ours.zip(theirs).map(|(ours, theirs)| common_words(&first[ours], &second[theirs])));
        if paired == 0 && common.last().is_none_or(|last| masks(last).next().is_none()) {
            common.push(vec![hidden("")]);
        }
    }
    common
}

fn common_words(first: &Line, second: &Line) -> Line {
    let (first, second) = (words(first), words(second));
    let mut line = Line::new();
    for (is_equal, ours, _) in runs(&first, &second) {
        if is_equal {
            for word in &first[ours] {
                push(&mut line, word.clone());
            }
            continue;
        }
        // The commas of a list of bytes would count them.
        if let [.., mask, Piece::Text(between)] = &line[..]
            && *mask == hidden("")
            && !between.contains(char::is_alphabetic)
        {
            line.pop();
        }
        push(&mut line, hidden(""));
    }
    line
}

/// A line as masks, runs of what an encoded secret is made of, and single other characters.
fn words(line: &Line) -> Vec<Piece> {
    let is_inside = |character: char| character.is_alphanumeric() || "+/_-$%\\".contains(character);
    let mut words = Vec::new();
    for piece in line {
        let Piece::Text(text) = piece else {
            words.push(piece.clone());
            continue;
        };
        let mut rest = text.as_str();
        while let Some(first) = rest.chars().next() {
            let mut after = rest.trim_start_matches(is_inside);
            // Base64 ends in padding, which is not the `=` between a name and its value.
            let unpadded = after.trim_start_matches('=');
            if after.len() < rest.len()
                && !unpadded.starts_with(is_inside)
                && (!unpadded.starts_with(['"', '\'']) || rest.len() - after.len() >= 40)
            {
                after = unpadded;
            }
            let (word, after) = rest.split_at((rest.len() - after.len()).max(first.len_utf8()));
            words.push(Piece::Text(word.to_owned()));
            rest = after;
        }
    }
    words
}

/// The lines of `pattern` that `real` has, and a mask for each run of real lines that is left over.
fn verified(mut pattern: Vec<Line>, real: &[&str]) -> Vec<Line> {
    if let Some(starts) = align(&pattern, real) {
        for (number, line) in pattern.iter_mut().enumerate() {
            remember_hidden(
                line,
                &real[starts[number]..starts.get(number + 1).copied().unwrap_or(real.len())],
            );
        }
        return pattern;
    }
    // The template took another path with the real secret, or read the clock.
    let real_lines: Vec<Line> = real.iter().flat_map(|line| ShownText::public(line).0).collect();
    let mut shown = Vec::new();
    for (is_equal, ours, theirs) in runs(&pattern, &real_lines) {
        if is_equal {
            shown.extend_from_slice(&pattern[ours]);
            continue;
        }
        let mut left = &real[theirs];
        for line in &pattern[ours] {
            let Some(found) = left.iter().position(|real| captures(line, real).is_some()) else { continue };
            if found > 0 && !shown.last().is_some_and(|last: &Line| is_one_mask(last)) {
                shown.push(vec![hidden(&left[..found].join("\n"))]);
            }
            let mut line = line.clone();
            remember_hidden(&mut line, &left[found..=found]);
            shown.push(line);
            left = &left[found + 1..];
        }
        if !left.is_empty() {
            shown.push(vec![hidden(&left.join("\n"))]);
        }
    }
    shown
}

/// Gives each nameless mask of a line the real text that it covers, which may run on for more lines.
fn remember_hidden(line: &mut Line, real: &[&str]) {
    let covered = captures(line, real[0]).unwrap_or_default();
    let masks =
        line.iter_mut().filter_map(|piece| if let Piece::Mask(mask) = piece { Some(mask) } else { None });
    for (mask, text) in masks.zip(covered) {
        if &*mask.name == HIDDEN {
            mask.real = [&[text], &real[1..]].concat().concat().into();
        }
    }
}

/// The real line at which each line of `pattern` starts, if they match throughout. More lines of a secret may
/// follow a line that has a mask.
fn align(pattern: &[Line], real: &[&str]) -> Option<Vec<usize>> {
    let mut starts = Vec::new();
    // After the latest line with a mask: how many lines are placed, and the real line to try the next at.
    let mut retry: Option<(usize, usize)> = None;
    let mut at = 0;
    while at < real.len() || starts.len() < pattern.len() {
        match pattern.get(starts.len()).zip(real.get(at)) {
            Some((line, text)) if captures(line, text).is_some() => {
                starts.push(at);
                at += 1;
                if masks(line).next().is_some() {
                    retry = Some((starts.len(), at));
                }
            }
            _ => {
                let (placed, tried) = retry.filter(|(_, tried)| *tried < real.len())?;
                starts.truncate(placed);
                at = tried + 1;
                retry = Some((placed, at));
            }
        }
    }
    Some(starts)
}

/// What each mask covers, if `real` matches `line` with its masks taken as wildcards.
fn captures<'a>(line: &[Piece], real: &'a str) -> Option<Vec<&'a str>> {
    let (mut rest, mut covered, mut is_open) = (real, Vec::new(), false);
    for (position, piece) in line.iter().enumerate() {
        match piece {
            Piece::Mask(_) if is_open => covered.push(""),
            Piece::Mask(_) => is_open = true,
            Piece::Text(text) if is_open => {
                let is_last = position + 1 == line.len();
                let start =
                    if is_last { rest.strip_suffix(text.as_str())?.len() } else { rest.find(text.as_str())? };
                covered.push(&rest[..start]);
                (rest, is_open) = (&rest[start + text.len()..], false);
            }
            Piece::Text(text) => rest = rest.strip_prefix(text.as_str())?,
        }
    }
    if is_open {
        covered.push(rest);
    }
    (is_open || rest.is_empty()).then_some(covered)
}
