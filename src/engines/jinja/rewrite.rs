//! Rewrites a template before the engine compiles it, since the engine has no hooks for what jobsmith
//! must see: each value that is written, the text that a macro or a block captures, and
//! what joins such text.
//!
//! Each of them is made to pass through a filter whose name starts with `_`. A [`Rewrite`] keeps its
//! edits, so that an error can be put back at its place in the source.

use std::ops::Range;

use foldhash::HashMap;
use minijinja::machinery::ast::{BinOpKind, Expr, Stmt};
use minijinja::machinery::{self, Span, Token};

use super::syntax::{body, expressions, mark_length, operands, syntax};

/// Ends each `{{ … }}`, and takes the number of its [`Tag`].
pub(super) const PLACE: &str = "_place";
/// Ends the value of each `set`, and takes the namespace that it goes into.
pub(super) const KEEP: &str = "_keep";
/// Follows each call, and takes the text of each `set` and `filter` block.
pub(super) const CAPTURED: &str = "_captured";
/// Takes the text of each `include`.
pub(super) const INCLUDED: &str = "_included";
/// Stands for a chain of `~`.
pub(super) const CONCATENATE: &str = "_concatenate";
/// Follow each side of a `+` that may join the text of two macros, and then its result.
pub(super) const TERM: &str = "_term";
pub(super) const SUM: &str = "_sum";

/// The engine's filters that work on text. Each is replaced by one with `_` before its name.
pub(super) const TEXT_FILTERS: [&str; 16] = [
    "capitalize",
    "e",
    "escape",
    "format",
    "indent",
    "join",
    "lines",
    "lower",
    "pprint",
    "replace",
    "safe",
    "split",
    "string",
    "title",
    "trim",
    "upper",
];

#[derive(Default)]
pub(super) struct Rewrite {
    /// What replaces which bytes of the source, in order.
    edits: Vec<(Range<usize>, String)>,
    pub tags: Vec<Tag>,
}

/// A `{{ … }}` or a `filter` block.
pub(super) struct Tag {
    pub bytes: Range<usize>,
    pub is_indented: bool,
    pub is_safe: bool,
}

type Tokens<'s> = [(Token<'s>, Span)];

impl Rewrite {
    /// A template with a syntax error only gets plain line ends, so that the error is about its own text.
    pub(super) fn of(source: &str) -> Self {
        let start = mark_length(source);
        let mut rewriter = Rewriter { start, ..Rewriter::default() };
        if let Ok(template) = machinery::parse(&source[start..], "", syntax()) {
            let tokens: Vec<_> =
                machinery::tokenize(&source[start..], false, syntax()).map_while(Result::ok).collect();
            let signs = tokens.iter().filter(|(token, _)| matches!(token, Token::Tilde | Token::Plus));
            rewriter.signs = signs.map(|(_, span)| start + span.start_offset as usize).collect();
            // Edits at one offset keep their order, so the inner ones are made first.
            rewriter.statement(&template);
            for tag in tokens.split(|(token, _)| matches!(token, Token::VariableEnd | Token::BlockEnd)) {
                rewriter.tag(tag);
            }
        }
        let mut rewrite = rewriter.rewrite;
        let returns = source.match_indices("\r\n").map(|(at, _)| at..at + 1);
        rewrite.edits.extend(returns.chain(std::iter::once(0..start)).map(|bytes| (bytes, String::new())));
        rewrite.edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        rewrite
    }

    pub(super) fn apply(&self, source: &str) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (bytes, replacement) in &self.edits {
            text.extend([&source[copied..bytes.start], replacement]);
            copied = bytes.end;
        }
        text + &source[copied..]
    }

    /// The offset in the source of one in the rewritten text.
    pub(super) fn in_source(&self, mut at: usize) -> usize {
        for (bytes, replacement) in &self.edits {
            if at < bytes.start + replacement.len() {
                return at.min(bytes.start);
            }
            at = at + bytes.len() - replacement.len();
        }
        at
    }
}

#[derive(Default)]
struct Rewriter {
    rewrite: Rewrite,
    /// The offset from which spans count.
    start: usize,
    /// Where each `~` and `+` is.
    signs: Vec<usize>,
    /// For each chain of `~`, by its start, the edit that closes it so far.
    chain_ends: HashMap<usize, usize>,
}

impl Rewriter {
    fn bytes(&self, span: Span) -> Range<usize> {
        self.start + span.start_offset as usize..self.start + span.end_offset as usize
    }

    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.rewrite.edits.push((at..at, text.into()));
    }

    fn statement(&mut self, statement: &Stmt) {
        for expression in expressions(statement) {
            self.expression(expression);
        }
        for inner in body(statement) {
            self.statement(inner);
        }
    }

    fn expression(&mut self, expression: &Expr) {
        for operand in operands(expression) {
            self.expression(operand);
        }
        let bytes = self.bytes(expression.span());
        match expression {
            Expr::Call(_) => {
                self.insert(self.bytes(leftmost(expression).span()).start, "(");
                self.insert(bytes.end, format!("|{CAPTURED})"));
            }
            Expr::BinOp(operation) if matches!(operation.op, BinOpKind::Concat) => {
                let tilde = self.sign_after(&operation.left);
                // A chain is one call, since the engine limits how deeply parentheses nest.
                let separator = match self.chain_ends.get(&bytes.start) {
                    Some(&end) => {
                        self.rewrite.edits[end].1.clear();
                        ",".to_owned()
                    }
                    None => {
                        self.insert(bytes.start, "((");
                        format!(")|{CONCATENATE}(")
                    }
                };
                self.rewrite.edits.push((tilde..tilde + 1, separator));
                self.chain_ends.insert(bytes.start, self.rewrite.edits.len());
                self.insert(bytes.end, "))");
            }
            Expr::BinOp(operation) if may_be_a_macros_text(expression) => {
                self.insert(bytes.start, "((");
                self.insert(self.sign_after(&operation.left), format!("|{TERM}"));
                self.insert(bytes.end, format!("|{TERM})|{SUM})"));
            }
            _ => {}
        }
    }

    fn sign_after(&self, operand: &Expr) -> usize {
        let end = self.bytes(operand.span()).end;
        self.signs[self.signs.partition_point(|sign| *sign < end)]
    }

    /// Rewrites one tag, given with the text before it and without its end.
    fn tag(&mut self, tokens: &Tokens) {
        let is_start = |(token, _): &(Token, Span)| matches!(token, Token::VariableStart | Token::BlockStart);
        let Some(start) = tokens.iter().position(is_start) else { return };
        let tag = &tokens[start + 1..];
        let Some(((keyword, first), (_, last))) = tag.first().zip(tag.last()) else { return };
        let (first, last) = (self.bytes(*first), self.bytes(*last));
        match (&tokens[start].0, keyword) {
            (Token::VariableStart, _) => {
                let is_safe = matches!(tag, [.., (Token::Pipe, _), (Token::Ident("safe"), _)]);
                let place = self.place(tag, first.start..last.end, is_safe);
                self.insert(first.start, "(");
                self.insert(last.end, format!(")|{place}"));
            }
            (_, Token::Ident("filter")) => {
                // The block's text stays where the template has it, as if it had not been captured.
                let place = self.place(tag, first.start..last.end, true);
                self.insert(first.end, format!(" {CAPTURED}|"));
                self.insert(last.end, format!("|{place}"));
            }
            (_, Token::Ident("include")) => {
                self.insert(first.start, format!("filter {INCLUDED} %}}{{% "));
                self.insert(last.end, " %}{% endfilter");
            }
            (_, Token::Ident("set")) => self.assignment(tag, last.end),
            _ => {}
        }
        self.rename_text_filters(tag);
    }

    /// Numbers a tag that writes, and returns the filter that ends it.
    fn place(&mut self, tag: &Tokens, bytes: Range<usize>, is_safe: bool) -> String {
        let is_indented =
            tag.windows(2).any(|pair| matches!(pair, [(Token::Pipe, _), (Token::Ident("indent"), _)]));
        self.rewrite.tags.push(Tag { bytes, is_indented, is_safe });
        format!("{PLACE}({})", self.rewrite.tags.len() - 1)
    }

    fn assignment(&mut self, tag: &Tokens, end: usize) {
        match tag.iter().position(|(token, _)| matches!(token, Token::Assign | Token::Pipe)) {
            Some(sign) if matches!(tag[sign].0, Token::Assign) => {
                let holder = match tag {
                    [_, (Token::Ident(holder), _), (Token::Dot, _), ..] => holder,
                    _ => "",
                };
                self.insert(self.bytes(tag[sign].1).end, "(");
                self.insert(end, format!(")|{KEEP}({holder})"));
            }
            Some(pipe) => self.insert(self.bytes(tag[pipe].1).start, format!("|{CAPTURED}")),
            None => self.insert(end, format!("|{CAPTURED}")),
        }
    }

    fn rename_text_filters(&mut self, tag: &Tokens) {
        for end in 1..=tag.len() {
            let (name, at) = match &tag[..end] {
                [.., (Token::Pipe, _), (Token::Ident(name), span)]
                | [(Token::Ident("filter"), _), (Token::Ident(name), span)] => {
                    (name, self.bytes(*span).start)
                }
                [.., (Token::Ident("map"), _), (Token::ParenOpen, _), (Token::Str(name), span)] => {
                    (name, self.bytes(*span).start + 1)
                }
                _ => continue,
            };
            if TEXT_FILTERS.contains(name) {
                self.insert(at, "_");
            }
        }
    }
}

fn may_be_a_macros_text(expression: &Expr) -> bool {
    match expression {
        Expr::Var(_) | Expr::Call(_) | Expr::Filter(_) | Expr::GetAttr(_) | Expr::GetItem(_) => true,
        Expr::BinOp(operation) if matches!(operation.op, BinOpKind::Add) => {
            may_be_a_macros_text(&operation.right) && may_be_a_macros_text(&operation.left)
        }
        _ => false,
    }
}

/// The operand that an expression starts with. The span of a call may start later than the call does.
fn leftmost<'n, 's>(expression: &'n Expr<'s>) -> &'n Expr<'s> {
    match (expression, operands(expression).first()) {
        (Expr::List(_) | Expr::Tuple(_) | Expr::Map(_), _) | (_, None) => expression,
        // `a is not b` and `a not in b` are negations too, whose spans start after their operands.
        (Expr::UnaryOp(_), Some(operand)) => {
            std::cmp::min_by_key(expression, leftmost(operand), |part| part.span().start_offset)
        }
        (_, Some(operand)) => leftmost(operand),
    }
}
