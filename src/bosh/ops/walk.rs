//! Follows a path one segment at a time.
//!
//! A [`Walk`] is how far the path leads. If that is not its end, a [`Miss`] says why, and
//! [`Walk::explain`] puts it in words.

use super::index::{Index, field};
use super::pointer::{Pointer, Segment, Token};
use crate::diagnostic::{Diagnostic, Fix, Result, Rule};
use crate::source::Origin;
use crate::yaml::edit::{certain_match, respell};
use crate::yaml::{self, Map, Node, Value};

/// Why a path stops at one of its segments. The message is only built if someone asks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Miss {
    WrongKind,
    NoKey,
    NoItem,
    NoIndex,
    SeveralItems,
    Wraps,
    MisplacedInsert,
    MisplacedAppend,
}

/// How far a path leads.
pub(super) struct Walk<'a> {
    /// For each segment that was found, its position in its map or list.
    pub positions: Vec<usize>,
    /// The last node found.
    pub node: &'a Node,
    pub miss: Option<Miss>,
}

/// `inserting` allows `:before` and `:after` on the last segment.
pub(super) fn walk<'a>(root: &'a Node, tokens: &[Token], inserting: bool) -> Walk<'a> {
    walk_with(&mut Index::default(), root, tokens, inserting)
}

pub(super) fn walk_with<'a>(
    index: &mut Index,
    root: &'a Node,
    tokens: &[Token],
    inserting: bool,
) -> Walk<'a> {
    let mut walked = Walk { positions: Vec::with_capacity(tokens.len()), node: root, miss: None };
    for (depth, token) in tokens.iter().enumerate() {
        match position(index, walked.node, token, inserting && depth + 1 == tokens.len()) {
            Ok(position) => {
                walked.positions.push(position);
                walked.node = child(walked.node, position);
            }
            Err(miss) => return Walk { miss: Some(miss), ..walked },
        }
    }
    walked
}

pub(super) fn child(node: &Node, position: usize) -> &Node {
    node.as_map().map_or_else(|| &node.items()[position], |map| &map[position])
}

fn position(index: &mut Index, node: &Node, token: &Token, inserting: bool) -> Result<usize, Miss> {
    let items = || node.as_list().ok_or(Miss::WrongKind);
    let start = match &token.segment {
        Segment::Key(key) => {
            return node.as_map().ok_or(Miss::WrongKind)?.get_index_of(&**key).ok_or(Miss::NoKey);
        }
        Segment::Append => return items().and(Err(Miss::MisplacedAppend)),
        Segment::Index(index) => *index,
        Segment::Match { key, value } => {
            let Value::List(list) = &node.value else { return Err(Miss::WrongKind) };
            match index.search(list, key, value) {
                [Some(only), None] => only as i64,
                [None, _] => return Err(Miss::NoItem),
                _ => return Err(Miss::SeveralItems),
            }
        }
    };
    let length = items()?.len() as i64;
    let index = start.saturating_add(token.shift);
    if token.insert.is_some() && !inserting {
        Err(Miss::MisplacedInsert)
    } else if !(-length..length).contains(&index) {
        Err(Miss::NoIndex)
    } else if (start < 0) != (index < 0) {
        Err(Miss::Wraps)
    } else {
        Ok(index.rem_euclid(length) as usize)
    }
}

/// The value at a path, if every segment of it exists.
pub(crate) fn get<'a>(root: &'a Node, path: &Pointer) -> Option<&'a Node> {
    let walked = walk(root, &path.tokens, false);
    walked.miss.is_none().then_some(walked.node)
}

/// The last node that a path leads to, and whether that is its end.
pub(crate) fn follow<'a>(root: &'a Node, path: &Pointer) -> (&'a Node, bool) {
    let walked = walk(root, &path.tokens, false);
    (walked.node, walked.miss.is_none())
}

/// The value at a path. As in bosh, a missing optional key gives null and a missing optional item `{key: value}`.
pub(crate) fn find(root: &Node, path: &Pointer) -> Result<Node> {
    walk(root, &path.tokens, false).value(path)
}

/// What the missing segment at `depth` gets so that the rest of the path leads to `value`.
pub(super) fn missing_value(
    path: &Pointer,
    depth: usize,
    value: Option<&Node>,
    origin: &Origin,
) -> Result<Node> {
    let text = |text: &str| Node::new(text, origin);
    let seed = match &path.tokens[depth].segment {
        Segment::Match { key, value } => Some(Map::from_iter([(text(key), text(value))])),
        _ => None,
    };
    let Some(next) = path.tokens.get(depth + 1) else {
        return Ok(value.cloned().unwrap_or_else(|| seed.into()));
    };
    match &next.segment {
        Segment::Key(key) => {
            let mut map = seed.unwrap_or_default();
            if value.is_some() || !map.contains_key(&**key) {
                map.insert(text(key), missing_value(path, depth + 1, value, origin)?);
            }
            Ok(Node::new(map, origin))
        }
        Segment::Match { .. } | Segment::Append
            if seed.is_none() && (value.is_some() || !matches!(next.segment, Segment::Append)) =>
        {
            Ok(Node::new(vec![missing_value(path, depth + 1, value, origin)?], origin))
        }
        segment => {
            let message =
                format!("`{}` does not exist, so it has no item `{segment}`", path.prefix(depth + 1));
            Err(Diagnostic::new(Rule::Path, message)
                .help("`?` can start a list only with `-` or `key=value`"))
        }
    }
}

impl Walk<'_> {
    /// See [`find`].
    pub(crate) fn value(&self, path: &Pointer) -> Result<Node> {
        let depth = self.positions.len();
        match self.miss {
            None => Ok(self.node.clone()),
            Some(_) if self.stops_at_optional(path) => {
                let made = missing_value(path, depth, None, &Origin::default())?;
                let step = |node: &Node, token: &Token| match &token.segment {
                    Segment::Key(key) => node.get(key).cloned(),
                    _ => node.items().first().cloned(),
                };
                Ok(path.tokens[depth + 1..]
                    .iter()
                    .fold(made, |node, token| step(&node, token).unwrap_or_default()))
            }
            Some(_) => Err(self.explain(path)),
        }
    }

    /// Whether the path stops at something missing that a `?` allows to be.
    pub(crate) fn stops_at_optional(&self, path: &Pointer) -> bool {
        matches!(self.miss, Some(Miss::NoKey | Miss::NoItem)) && path.tokens[self.positions.len()].optional
    }

    /// What the missing segment looks like it names but does not, since YAML did not read a string there.
    pub(crate) fn lookalike(&self, segment: &Segment) -> Option<&Node> {
        let typed = |text: &str| {
            Some(Node::from(yaml::resolve(text))).filter(|node| node.as_str().is_none() && !node.is_null())
        };
        match segment {
            Segment::Key(key) => self.node.as_map()?.get_key_value(&typed(key)?).map(|(key, _)| key),
            Segment::Match { key, value } => {
                let typed = typed(value)?;
                self.node.items().iter().filter_map(|item| item.get(key)).find(|found| **found == typed)
            }
            _ => None,
        }
    }

    /// Corrects the segment that the path stops at, if it is surely a misspelling. `origin` is the path's.
    pub(crate) fn correction(&self, path: &Pointer, origin: &Origin) -> Option<Fix> {
        let depth = self.positions.len();
        let (skipped, written, meant) = match (self.miss?, &path.tokens[depth].segment) {
            (Miss::NoKey, Segment::Key(key)) => (0, key, certain_match(key, self.node.keys())?.into_owned()),
            (Miss::NoItem, Segment::Match { key, value }) => {
                let items = self.node.items();
                match certain_match(value, items.iter().filter_map(|item| field(item, key))) {
                    _ if items.iter().all(|item| item.get(key).is_none()) => {
                        (0, key, certain_match(key, items.iter().flat_map(Node::keys))?.into_owned())
                    }
                    meant => (key.len() + 1, value, meant?.to_owned()),
                }
            }
            _ => return None,
        };
        // An escape or a line break in the path would move the segment, so check that it is there.
        let start = origin.text().find(&path.to_string())? + path.prefix(depth).len() + 1 + skipped;
        let bytes = start..start + written.len();
        if origin.text().get(bytes.clone())? != written {
            return None;
        }
        respell(origin, bytes, &meant)
    }

    pub(crate) fn explain(&self, path: &Pointer) -> Diagnostic {
        let depth = self.positions.len();
        let segment = &path.tokens[depth].segment;
        let parent = if depth == 0 { "the document".into() } else { format!("`{}`", path.prefix(depth)) };
        let error = |message: String| Diagnostic::new(Rule::Path, message);
        if let Some(lookalike) = self.lookalike(segment) {
            return error(format!(
                "`{segment}` in {parent} is {}, and a path matches only strings",
                lookalike.kind()
            ))
            .note_at("written here", &lookalike.origin)
            .help("quote it there, or replace the whole value around it");
        }
        let diagnostic = match (self.miss, segment) {
            (Some(Miss::NoKey), _) => error(format!("{parent} has no key `{segment}`"))
                .suggest(&segment.to_string(), self.node.keys()),
            (Some(Miss::NoItem), Segment::Match { key, value }) => {
                let names = self.node.items().iter().filter_map(|item| item.get(key)?.text());
                error(format!("{parent} has no item with `{segment}`")).suggest(value, names)
            }
            (Some(Miss::SeveralItems), Segment::Match { key, value }) => self
                .node
                .items()
                .iter()
                .enumerate()
                .filter(|(_, item)| field(item, key) == Some(value))
                .take(5)
                .fold(
                    error(format!("{parent} has several items with `{segment}`")),
                    |error, (index, item)| {
                        error.note_at(format!("item {index}"), &item.get(key).unwrap_or(item).origin)
                    },
                )
                .help("remove all but one, or use an index"),
            (Some(Miss::NoIndex), _) => {
                let length = self.node.items().len();
                error(format!("`{}` is outside the list, whose length is {length}", path.prefix(depth + 1)))
            }
            (Some(Miss::Wraps), _) => {
                error(format!("`{}` would wrap round to the other end of the list", path.prefix(depth + 1)))
                    .note_at("the list", &self.node.origin)
                    .help("to insert beside the item, use `:before` or `:after`")
            }
            (Some(Miss::MisplacedInsert), _) => error(format!(
                "`{path}` has `:before` or `:after`, which can only end the path of a `replace`"
            )),
            (Some(Miss::MisplacedAppend), _) => {
                error("`-` is the place after the last item, so only `replace` can use it".into())
                    .help("the last item is `-1`")
            }
            _ => self.wrong_kind(&parent, segment),
        };
        match segment.to_string() {
            text if text == "*" || text.ends_with("=*") => {
                error(format!("paths have no wildcards, so `{text}` matches nothing in {parent}"))
                    .help("write one operation for each item")
            }
            text if text.contains("((") => diagnostic
                .note("operations run before variables are filled in, so `((…))` in a path is plain text"),
            _ => diagnostic,
        }
    }

    fn wrong_kind(&self, parent: &str, segment: &Segment) -> Diagnostic {
        let needed = if matches!(segment, Segment::Key(_)) { "a map" } else { "a list" };
        let error = Diagnostic::new(
            Rule::Path,
            format!("{parent} is {}, but `{segment}` needs {needed}", self.node.kind()),
        )
        .note_at("its value", &self.node.origin);
        match segment {
            _ if self.node.as_str().is_some_and(|text| text.starts_with("((")) => {
                error.help("operations run before variables are filled in, so they cannot reach inside one")
            }
            _ if self.node.is_null() => {
                error.help("`?` does not pass through null: replace it with `{}` or `[]` first")
            }
            Segment::Key(key) if self.node.as_list().is_some() => {
                error.help(format!("an item is chosen by index or as `name={key}`"))
            }
            Segment::Index(index) if self.node.as_map().is_some() => {
                error.help(format!("the key \"{index}\" is written `{index}?`"))
            }
            _ => error,
        }
    }
}

/// The segment that names an item of a list: `name=web` if it has a name, else its index.
pub(crate) fn label(index: usize, item: &Node) -> String {
    match item.get("name").and_then(Node::as_str) {
        Some(name) => format!("name={}", Pointer::escape(name)),
        None => index.to_string(),
    }
}
