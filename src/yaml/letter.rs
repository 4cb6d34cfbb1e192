//! Go's letters and digits. Rust's also take in vowel signs, numerals and fractions.

use std::sync::LazyLock;

use regex::Regex;

static LETTER: LazyLock<Regex> = LazyLock::new(|| class(r"\pL"));
static DIGIT: LazyLock<Regex> = LazyLock::new(|| class(r"\p{Nd}"));

pub fn is_letter(character: char) -> bool {
    character.is_alphabetic() && is_ascii_or_in(&LETTER, character)
}

pub(super) fn is_digit(character: char) -> bool {
    character.is_numeric() && is_ascii_or_in(&DIGIT, character)
}

fn class(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

fn is_ascii_or_in(class: &LazyLock<Regex>, character: char) -> bool {
    character.is_ascii() || class.is_match(character.encode_utf8(&mut [0; 4]))
}
