//! JSON, INI and systemd's units, in which a quote ends on its line.

use super::{Position, Scanner};

/// The quote that is open.
#[derive(Clone, Copy, Default)]
struct Quote {
    open: Option<char>,
    escaped: bool,
}

impl Quote {
    fn step(&mut self, character: char, quotes: &[char]) {
        if character == '\n' && !self.escaped {
            self.open = None;
        } else if !self.escaped && quotes.contains(&character) {
            self.open =
                self.open.map_or(Some(character), |open| Some(open).filter(|open| *open != character));
        }
        self.escaped = !self.escaped && character == '\\';
    }
}

#[derive(Clone, Default)]
pub(super) struct Json(Quote);

impl Scanner for Json {
    fn text(&mut self, text: &str) {
        text.chars().for_each(|character| self.0.step(character, &['"']));
    }

    fn value(&mut self, _: bool, _: &str) -> Position {
        self.0.open.map_or(Position::Alone, |_| Position::DoubleQuoted)
    }
}

#[derive(Clone, Default)]
pub(super) struct Ini {
    quote: Quote,
    assigned: bool,
    comment: bool,
}

impl Scanner for Ini {
    fn text(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' if !self.quote.escaped => *self = Self::default(),
                '#' | ';' if self.quote.open.is_none() => self.comment = true,
                '=' => self.assigned = true,
                _ => {}
            }
            self.quote.step(character, &['"']);
        }
    }

    fn value(&mut self, _: bool, _: &str) -> Position {
        match self {
            Self { comment: true, .. } => Position::Comment,
            Self { quote: Quote { open: Some(_), .. }, .. } => Position::DoubleQuoted,
            Self { assigned: true, .. } => Position::Alone,
            _ => Position::Bare,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Unit {
    quote: Quote,
    /// The line up to its `=`.
    name: String,
    assigned: bool,
    in_first_word: bool,
    past_first_word: bool,
}

impl Scanner for Unit {
    fn text(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' if !self.quote.escaped => *self = Self::default(),
                '=' if !self.assigned => self.assigned = true,
                // No setting has a longer name.
                _ if !self.assigned => self.name.extend((self.name.len() < 64).then_some(character)),
                ' ' | '\t' if self.quote.open.is_none() => self.past_first_word = self.in_first_word,
                _ => self.in_first_word = true,
            }
            self.quote.step(character, &['"', '\'']);
        }
    }

    fn value(&mut self, _: bool, _: &str) -> Position {
        self.in_first_word = self.assigned;
        let (name, quoted) = (self.name.trim(), self.quote.open.is_some());
        if name.starts_with(['#', ';']) {
            Position::Comment
        } else if !self.assigned {
            Position::Bare
        } else if name.starts_with("Exec") {
            Position::Words { quoted, expands: self.past_first_word }
        } else if name == "Environment" || name.ends_with("Paths") {
            Position::Words { quoted, expands: false }
        } else {
            Position::Line
        }
    }
}
