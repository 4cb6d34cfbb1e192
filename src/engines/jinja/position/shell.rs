//! Quoting in a POSIX shell or bash.

use std::collections::VecDeque;

use super::{Position, Scanner};
use crate::source::limits;

#[derive(Clone, Default)]
pub(super) struct Shell {
    /// What is open, outermost first.
    open: Vec<Open>,
    /// Here-documents that start on the next line.
    pending: VecDeque<Open>,
    /// Whether a `#` would be part of a word.
    in_word: bool,
    in_line: bool,
}

#[derive(Clone)]
enum Open {
    /// `$(`, or a `(` within it.
    Command,
    Double,
    Single,
    Comment,
    /// Arithmetic, backquotes, `$'` and a quoted `${`, whose rules differ between shells.
    Bare(char),
    HereDocument {
        delimiter: String,
        expands: bool,
    },
}

impl Scanner for Shell {
    fn text(&mut self, mut text: &str) {
        while let Some(character) = text.chars().next() {
            let (taken, rest) = text.split_at(self.step(character, text));
            self.in_line = !taken.ends_with('\n');
            self.in_word = !taken.ends_with([' ', '\t', '\n', ';', '&', '|', '(']);
            self.open.truncate(limits::DEPTH);
            self.pending.truncate(limits::DEPTH);
            text = rest;
        }
    }

    fn value(&mut self, _: bool, _: &str) -> Position {
        (self.in_word, self.in_line) = (true, true);
        match self.open.last().cloned() {
            None | Some(Open::Command) => Position::Alone,
            Some(Open::Double) => Position::DoubleQuoted,
            Some(Open::Single) => Position::SingleQuoted,
            Some(Open::Comment) => Position::Comment,
            Some(Open::Bare(_)) => Position::Bare,
            Some(Open::HereDocument { delimiter, expands }) => Position::HereDocument { delimiter, expands },
        }
    }
}

impl Shell {
    /// Reads the token that `text` starts with, and returns its length.
    fn step(&mut self, character: char, text: &str) -> usize {
        let one = character.len_utf8();
        let in_command = matches!(self.open.last(), None | Some(Open::Command));
        match (self.open.last(), character) {
            (Some(Open::HereDocument { delimiter, .. }), _)
                if !self.in_line
                    && text.lines().next().unwrap_or("").trim_start_matches('\t') == delimiter =>
            {
                self.open.pop();
                text.find('\n').unwrap_or(text.len())
            }
            (Some(Open::Comment), '\n') => self.close(0),
            (Some(Open::Single), '\'') | (Some(Open::Double), '"') | (Some(Open::Command), ')') => {
                self.close(1)
            }
            (Some(Open::Single | Open::Comment | Open::HereDocument { expands: false, .. }), _) => one,
            (_, '\\') => text.chars().take(2).map(char::len_utf8).sum(),
            (Some(Open::Bare(end)), _) if character == *end => self.close(1),
            (Some(Open::Bare(')')), '(') => self.begin(Open::Bare(')'), 1),
            (Some(Open::Bare('}')), '{') => self.begin(Open::Bare('}'), 1),
            (Some(Open::Bare(_)), _) => one,
            (_, '`') => self.begin(Open::Bare('`'), 1),
            (_, '$') if text.starts_with("$((") => self.begin(Open::Bare(')'), 2),
            (_, '$') if text.starts_with("$(") => self.begin(Open::Command, 2),
            (_, '$') if !in_command && text.starts_with("${") => self.begin(Open::Bare('}'), 2),
            _ if !in_command => one,
            (_, '$') if text.starts_with("$'") => self.begin(Open::Bare('\''), 2),
            (_, '(') if text.starts_with("((") => self.begin(Open::Bare(')'), 1),
            (Some(_), '(') => self.begin(Open::Command, 1),
            (_, '"') => self.begin(Open::Double, 1),
            (_, '\'') => self.begin(Open::Single, 1),
            (_, '#') if !self.in_word => self.begin(Open::Comment, 1),
            (_, '<') if text.starts_with("<<<") => 3,
            (_, '<') if text.starts_with("<<") => self.here_document(text),
            (_, '\n') => {
                self.open.extend(self.pending.pop_front());
                1
            }
            _ => one,
        }
    }

    fn begin(&mut self, open: Open, length: usize) -> usize {
        self.open.push(open);
        length
    }

    fn close(&mut self, length: usize) -> usize {
        self.open.pop();
        length
    }

    fn here_document(&mut self, text: &str) -> usize {
        let rest = text[2..].trim_start_matches('-').trim_start_matches([' ', '\t']);
        let word = rest.split([' ', '\t', '\n', ';', '&', '|', '<', '>', ')']).next().unwrap_or("");
        let delimiter = word.replace(['"', '\'', '\\'], "");
        self.pending.push_back(Open::HereDocument { expands: delimiter == word, delimiter });
        text.len() - rest.len() + word.len()
    }
}
