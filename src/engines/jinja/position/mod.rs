//! Reads a template's own text to learn what surrounds each value: quotes, a comment, a block.

mod lines;
mod shell;
mod yaml;

use super::format::Format;

/// A part of a template, as far as it bears on the text around values.
pub(super) enum Piece {
    Text(String),
    /// A `{{ … }}`. It is `indented` if it passes through the `indent` filter.
    Value {
        indented: bool,
    },
    /// `if` or `for`.
    Branch,
    /// `elif` or `else`.
    Otherwise,
    Join,
    /// The start of text that is not written where it stands, such as a macro's.
    Capture,
    Resume,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Position {
    /// The value brings its own quotes.
    Alone,
    DoubleQuoted,
    SingleQuoted,
    Comment,
    /// Where nothing can be quoted, such as in a name.
    Bare,
    /// In a shell's here-document, which `expands` unless its delimiter is quoted.
    HereDocument {
        delimiter: String,
        expands: bool,
    },
    /// In an unquoted YAML scalar that has other text too.
    Joined {
        first: bool,
        flow: bool,
    },
    /// In a YAML block scalar. Lines after the first need this much indentation.
    Block {
        indent: usize,
    },
    /// In a unit's setting that is split into words. In a command's arguments `$` `expands`.
    Words {
        quoted: bool,
        expands: bool,
    },
    /// In a unit's setting that is taken whole.
    Line,
}

/// Follows one language through a template's text.
trait Scanner: Clone + Default {
    fn text(&mut self, text: &str);

    /// The position of a value here, with `next` after it.
    fn value(&mut self, indented: bool, next: &str) -> Position;
}

/// The position of each value.
pub(super) fn all(pieces: &[Piece], format: Format) -> Vec<Position> {
    match format {
        Format::Text => Vec::new(),
        Format::Shell => scan::<shell::Shell>(pieces),
        Format::Yaml => scan::<yaml::Yaml>(pieces),
        Format::Json => scan::<lines::Json>(pieces),
        Format::Ini => scan::<lines::Ini>(pieces),
        Format::Unit => scan::<lines::Unit>(pieces),
    }
}

fn scan<S: Scanner>(pieces: &[Piece]) -> Vec<Position> {
    let (mut scanner, mut saved, mut positions) = (S::default(), Vec::new(), Vec::new());
    for (piece, next) in pieces.iter().zip(following(pieces)) {
        match piece {
            Piece::Text(text) => scanner.text(text),
            Piece::Value { indented } => positions.push(scanner.value(*indented, next)),
            Piece::Branch => saved.push(scanner.clone()),
            Piece::Otherwise => scanner = saved.last().cloned().unwrap_or_default(),
            Piece::Join => drop(saved.pop()),
            Piece::Capture => saved.push(std::mem::take(&mut scanner)),
            Piece::Resume => scanner = saved.pop().unwrap_or_default(),
        }
    }
    positions
}

/// For each piece, the text that is written after it. A value counts as a letter.
fn following(pieces: &[Piece]) -> Vec<&str> {
    let (mut next, mut saved, mut all) = ("", Vec::new(), vec![""; pieces.len()]);
    for (piece, slot) in pieces.iter().zip(&mut all).rev() {
        *slot = next;
        match piece {
            Piece::Text(text) if text.is_empty() => {}
            Piece::Text(text) => next = text,
            Piece::Value { .. } => next = "x",
            Piece::Join => saved.push(next),
            Piece::Otherwise => next = saved.last().copied().unwrap_or(""),
            Piece::Branch => drop(saved.pop()),
            Piece::Resume => saved.push(std::mem::take(&mut next)),
            Piece::Capture => next = saved.pop().unwrap_or(""),
        }
    }
    all
}
