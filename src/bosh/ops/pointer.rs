//! The paths of operations and of `--path`.
//!
//! A [`Pointer`] is a list of [`Token`]s. Each is a [`Segment`] with its `?` and its modifiers.

use std::fmt;

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::limits;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pointer {
    text: String,
    pub(super) tokens: Vec<Token>,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub segment: Segment,
    /// Set by a `?` here or on any token before.
    pub optional: bool,
    /// The sum of `:next` and `:prev`.
    pub shift: i64,
    /// `:before` is 0 and `:after` is 1.
    pub insert: Option<usize>,
    /// Where the token ends in the text.
    end: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Segment {
    Key(String),
    Index(i64),
    Match { key: String, value: String },
    Append,
}

impl Pointer {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let invalid = |why: String| Diagnostic::new(Rule::Path, format!("the path `{text}` {why}"));
        if !text.is_empty() && !text.starts_with('/') {
            return Err(invalid("must start with `/`".into()).help(format!("write `/{text}`")));
        }
        let mut tokens: Vec<Token> = Vec::new();
        for part in text.split('/').skip(1) {
            if tokens.len() == limits::DEPTH {
                return Err(Diagnostic::over_limit("the path", limits::DEPTH, "segments"));
            }
            let (start, optional) = tokens.last().map_or((0, false), |last| (last.end, last.optional));
            let end = start + 1 + part.len();
            tokens.push(Token::parse(part, optional, end, end == text.len()).map_err(invalid)?);
        }
        Ok(Self { text: text.to_owned(), tokens })
    }

    /// The same path with every index taken as a map key.
    pub(crate) fn with_indexes_as_keys(mut self) -> Self {
        for token in &mut self.tokens {
            if let Segment::Index(index) = token.segment {
                token.segment = Segment::Key(index.to_string());
            }
        }
        self
    }

    /// The same path with no optional segment.
    pub(crate) fn required(mut self) -> Self {
        for token in &mut self.tokens {
            token.optional = false;
        }
        self
    }

    /// The first `count` segments as they were written.
    pub(super) fn prefix(&self, count: usize) -> &str {
        count.checked_sub(1).map_or("", |last| &self.text[..self.tokens[last].end])
    }

    /// The segment that reaches the map key `key`.
    pub(crate) fn escape(key: &str) -> String {
        key.replace('~', "~0").replace('/', "~1").replace(':', "~7")
    }
}

impl Token {
    fn parse(text: &str, optional: bool, end: usize, last: bool) -> Result<Self, String> {
        let mut parts = text.split(':');
        let name = unescape(parts.next().unwrap_or(""));
        let (mut shift, mut insert) = (0, None);
        for modifier in parts {
            match modifier {
                _ if insert.is_some() => return Err("has a modifier after `:before` or `:after`".into()),
                "prev" => shift -= 1,
                "next" => shift += 1,
                "before" => insert = Some(0),
                "after" => insert = Some(1),
                _ => {
                    return Err(format!(
                        "has `:{modifier}`, which is not `:prev`, `:next`, `:before` or `:after`; a colon in a name is written `~7`"
                    ));
                }
            }
        }
        let (name, marked) = name.strip_suffix('?').map_or((&*name, false), |name| (name, true));
        let segment = match (name.parse(), name.split_once('=')) {
            _ if name == "-" && last && !marked => Segment::Append,
            (Ok(index), _) if !marked => Segment::Index(index),
            (_, Some((key, value))) => Segment::Match { key: key.into(), value: value.into() },
            _ => Segment::Key(name.into()),
        };
        if text.contains(':') && matches!(segment, Segment::Key(_) | Segment::Append) {
            return Err(format!("has a modifier on `{name}`; only an index or a `key=value` takes one"));
        }
        Ok(Self { segment, optional: optional || marked, shift, insert, end })
    }
}

/// One pass, so that `~01` is `~1`.
fn unescape(text: &str) -> String {
    let mut parts = text.split('~');
    let mut plain = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let escapes = [('0', '~'), ('1', '/'), ('7', ':')];
        let found = escapes.into_iter().find_map(|(digit, meant)| Some((meant, part.strip_prefix(digit)?)));
        let (meant, rest) = found.unwrap_or(('~', part));
        plain.push(meant);
        plain.push_str(rest);
    }
    plain
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Segment::Key(key) => f.write_str(key),
            Segment::Index(index) => index.fmt(f),
            Segment::Match { key, value } => write!(f, "{key}={value}"),
            Segment::Append => f.write_str("-"),
        }
    }
}
