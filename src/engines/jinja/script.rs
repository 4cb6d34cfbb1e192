//! A template as the engine is given it: with plain line ends, and with each `{{ … }}` numbered, so
//! that its value can be quoted for the place where it stands.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use minijinja::Error;
use minijinja::machinery::{self, Span, Token};
use minijinja::syntax::SyntaxConfig;

use super::format::Format;
use super::position::{self, Piece, Position};
use crate::source::{Origin, Source};

/// The filter that each `{{ … }}` is made to end with.
pub(super) const PLACE: &str = "_place";

/// The filter that the value of each `set` is made to end with.
pub(super) const KEEP: &str = "_keep";

pub(super) fn syntax() -> SyntaxConfig {
    let mut syntax = SyntaxConfig::builder();
    syntax.keep_trailing_newline(true).trim_blocks(true).lstrip_blocks(true);
    syntax.build().unwrap_or_default()
}

pub(super) struct Script {
    pub source: Arc<Source>,
    /// What the file is written in. A macro writes the language of its caller.
    pub format: Format,
    outline: OnceLock<Outline>,
    positions: [OnceLock<Vec<Position>>; Format::COUNT],
}

#[derive(Default)]
struct Outline {
    pieces: Vec<Piece>,
    /// What replaces which bytes of the source, in order.
    edits: Vec<(Range<usize>, String)>,
}

impl Script {
    pub(crate) fn new(source: &Arc<Source>, name: &str, destination: &str) -> Self {
        let format = Format::of(name, destination, &source.text[mark_length(&source.text)..]);
        Self { source: source.clone(), format, outline: OnceLock::new(), positions: Default::default() }
    }

    pub(crate) fn text(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (bytes, replacement) in &self.outline().edits {
            text.extend([&self.source.text[copied..bytes.start], replacement]);
            copied = bytes.end;
        }
        text + &self.source.text[copied..]
    }

    /// Where the value with this number stands, if the script is writing `format`.
    pub(crate) fn position(&self, number: usize, format: Format) -> Option<&Position> {
        self.positions[format as usize]
            .get_or_init(|| position::all(&self.outline().pieces, format))
            .get(number)
    }

    /// The place in the source of an error in [`Script::text`].
    pub(crate) fn place(&self, error: &Error) -> Option<Origin> {
        self.locate(error, |at| {
            let mut at = at;
            for (bytes, replacement) in &self.outline().edits {
                if at < bytes.start + replacement.len() {
                    return at.min(bytes.start);
                }
                at = at + bytes.len() - replacement.len();
            }
            at
        })
    }

    /// What is wrong with the source as it was written, and where.
    pub(crate) fn syntax_error(&self) -> Option<(Error, Origin)> {
        let error = machinery::parse(&self.source.text, "", syntax()).err()?;
        let origin = self.locate(&error, |at| at)?;
        Some((error, origin))
    }

    fn locate(&self, error: &Error, in_source: impl Fn(usize) -> usize) -> Option<Origin> {
        let bytes = error.range().map(|bytes| in_source(bytes.start)..in_source(bytes.end));
        let exact =
            bytes.filter(|bytes| self.source.text.get(bytes.clone()).is_some_and(|text| !text.is_empty()));
        exact.map(|bytes| self.source.at(bytes)).or_else(|| Some(self.source.at_line(error.line()?)))
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.source.text))
    }
}

/// The length of the byte order mark that a text starts with.
fn mark_length(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

impl Outline {
    fn of(text: &str) -> Self {
        let (mut outline, mut values, start) = (Self::default(), 0, mark_length(text));
        let mut tokens = machinery::tokenize(&text[start..], false, syntax()).map_while(Result::ok);
        while let Some((token, _)) = tokens.next() {
            if let Token::TemplateData(data) = token {
                outline.pieces.push(Piece::Text(data.replace("\r\n", "\n")));
                continue;
            }
            let inside = |(token, _): &(Token, Span)| !matches!(token, Token::VariableEnd | Token::BlockEnd);
            let tag: Vec<_> = tokens.by_ref().take_while(inside).collect();
            if matches!(token, Token::BlockStart) {
                outline.pieces.extend(statement(&tag));
                if let Some((holder, value)) = assignment(&tag) {
                    outline.wrap(value, start, format!("{KEEP}({holder})"));
                }
                continue;
            }
            let mut filters = tag.windows(2).filter_map(|pair| match pair {
                [(Token::Pipe, _), (Token::Ident(name), _)] => Some(*name),
                _ => None,
            });
            outline.pieces.push(Piece::Value { indented: filters.any(|name| name == "indent") });
            if !matches!(tag[..], [.., (Token::Pipe, _), (Token::Ident("safe"), _)]) {
                outline.wrap(&tag, start, format!("{PLACE}({values})"));
            }
            values += 1;
        }
        let returns = text.match_indices("\r\n").map(|(at, _)| at..at + 1);
        outline.edits.extend(returns.chain(std::iter::once(0..start)).map(|bytes| (bytes, String::new())));
        outline.edits.retain(|(bytes, replacement)| !bytes.is_empty() || !replacement.is_empty());
        outline.edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        outline
    }

    /// Passes an expression through a filter. Its spans count from `start`.
    fn wrap(&mut self, expression: &[(Token, Span)], start: usize, filter: String) {
        if let Some(((_, first), (_, last))) = expression.first().zip(expression.last()) {
            let (open, close) = (start + first.start_offset as usize, start + last.end_offset as usize);
            self.edits.extend([(open..open, "(".into()), (close..close, format!(")|{filter}"))]);
        }
    }
}

/// The value of a `set`, after the name of the namespace that it goes into, if any.
fn assignment<'t, 's>(tag: &'t [(Token<'s>, Span)]) -> Option<(&'s str, &'t [(Token<'s>, Span)])> {
    let value = &tag[tag.iter().position(|(token, _)| matches!(token, Token::Assign))? + 1..];
    match tag {
        [(Token::Ident("set"), _), (Token::Ident(holder), _), (Token::Dot, _), ..] => Some((holder, value)),
        [(Token::Ident("set"), _), ..] => Some(("", value)),
        _ => None,
    }
}

fn statement(tag: &[(Token, Span)]) -> Option<Piece> {
    let Token::Ident(keyword) = tag.first()?.0 else { return None };
    match keyword {
        "if" | "for" => Some(Piece::Branch),
        "elif" | "else" => Some(Piece::Otherwise),
        "endif" | "endfor" => Some(Piece::Join),
        "macro" | "call" => Some(Piece::Capture),
        "set" if !tag.iter().any(|(token, _)| matches!(token, Token::Assign)) => Some(Piece::Capture),
        "endmacro" | "endcall" | "endset" => Some(Piece::Resume),
        _ => None,
    }
}
