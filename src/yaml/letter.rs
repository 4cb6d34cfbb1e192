//! Go's letters and digits. Rust's also take in vowel signs, numerals and fractions.

use std::sync::LazyLock;

use regex::Regex;

static LETTER: LazyLock<Regex> = LazyLock::new(|| class(r"\pL"));
static DIGIT: LazyLock<Regex> = LazyLock::new(|| class(r"\p{Nd}"));

#[inline]
pub(crate) fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic() || (!character.is_ascii() && is_in(&LETTER, character))
}

pub(super) fn is_digit(character: char) -> bool {
    character.is_ascii_digit() || (!character.is_ascii() && is_in(&DIGIT, character))
}

fn class(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

fn is_in(class: &Regex, character: char) -> bool {
    class.is_match(character.encode_utf8(&mut [0; 4]))
}
