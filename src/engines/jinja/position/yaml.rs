//! The styles of a YAML scalar.

use super::{Position, Scanner};

#[derive(Clone, Default)]
pub(super) struct Yaml {
    mode: Mode,
    /// How many `[` and `{` are open.
    flow: usize,
    column: usize,
    /// The line's indentation, once it has something else.
    indent: Option<usize>,
    /// The column of the last scalar.
    scalar: usize,
    /// The column of the last key or dash. A block scalar's lines are to the right of it.
    parent: usize,
    previous: char,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Between,
    /// A tag or an anchor.
    Property,
    Plain,
    Double,
    Escape,
    Single,
    Comment,
    BlockHeader,
    Block,
}

impl Scanner for Yaml {
    fn text(&mut self, text: &str) {
        for (at, character) in text.char_indices() {
            self.step(character, text[at + character.len_utf8()..].starts_with([' ', '\t', '\n']));
        }
    }

    fn value(&mut self, indented: bool, next: &str) -> Position {
        if indented && self.mode == Mode::Block {
            self.indent.get_or_insert(self.column);
            return Position::Block { indent: 0 };
        }
        self.begin_line();
        let flow = self.flow > 0;
        let position = match self.mode {
            Mode::Between if self.ends_scalar(next) => Position::Alone,
            Mode::Between => Position::Joined { first: true, flow },
            Mode::Plain => Position::Joined { first: false, flow },
            Mode::Double => Position::DoubleQuoted,
            Mode::Single => Position::SingleQuoted,
            Mode::Comment => Position::Comment,
            Mode::Block => Position::Block { indent: self.indent.unwrap_or(0) },
            Mode::Property | Mode::Escape | Mode::BlockHeader => Position::Bare,
        };
        self.step('x', false);
        position
    }
}

impl Yaml {
    fn ends_scalar(&self, next: &str) -> bool {
        let rest = next.trim_start_matches([' ', '\t']);
        next.is_empty()
            || ["\n", ": ", ":\n"].iter().any(|end| rest.starts_with(end))
            || rest == ":"
            || rest.starts_with('#') && rest != next
            || self.flow > 0 && rest.starts_with([',', ']', '}'])
    }

    /// Notes the first thing on a line.
    fn begin_line(&mut self) {
        if *self.indent.get_or_insert(self.column) <= self.parent && self.mode == Mode::Block {
            self.mode = Mode::Between;
        }
    }

    fn step(&mut self, character: char, before_space: bool) {
        if !character.is_whitespace() && self.indent.is_none() {
            self.begin_line();
        }
        self.mode = match (self.mode, character) {
            (Mode::Double, '\\') => Mode::Escape,
            (Mode::Double, '"') | (Mode::Single, '\'') => Mode::Between,
            (Mode::Double | Mode::Escape, _) => Mode::Double,
            (Mode::Single, _) => Mode::Single,
            (Mode::Block, _) | (Mode::BlockHeader, '\n') => Mode::Block,
            (_, '\n') | (Mode::Property | Mode::Between, ' ' | '\t') => Mode::Between,
            (Mode::Comment | Mode::BlockHeader | Mode::Property, _) => self.mode,
            (_, '#') if self.mode == Mode::Between || self.previous.is_whitespace() => Mode::Comment,
            (_, ':') if before_space || self.flow > 0 && self.mode == Mode::Between => {
                self.parent = self.scalar;
                Mode::Between
            }
            (Mode::Between, '-' | '?') if before_space => {
                self.parent = self.column;
                Mode::Between
            }
            (Mode::Between, '[' | '{') => {
                self.flow += 1;
                Mode::Between
            }
            (_, ',' | ']' | '}') if self.flow > 0 => {
                self.flow -= usize::from(character != ',');
                Mode::Between
            }
            (Mode::Between, '|' | '>') => Mode::BlockHeader,
            (Mode::Between, '!' | '&') => Mode::Property,
            (Mode::Between, _) => {
                self.scalar = self.column;
                match character {
                    '"' => Mode::Double,
                    '\'' => Mode::Single,
                    _ => Mode::Plain,
                }
            }
            (Mode::Plain, _) => Mode::Plain,
        };
        self.previous = character;
        self.column += 1;
        if character == '\n' {
            (self.column, self.indent) = (0, None);
        }
    }
}
