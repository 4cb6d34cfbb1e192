//! JSON patches (RFC 6902). As in kubeadm, `replace` may add a key, and a negative index counts from the end.

use super::model::problem;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Origin, limits};
use crate::yaml::{Node, Value};

const OPERATIONS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];

/// How much the operations have put into one document. A few dozen `copy` operations could otherwise fill any memory.
#[derive(Default)]
pub(super) struct Copied {
    nodes: usize,
    bytes: usize,
}

impl Copied {
    fn count(&mut self, node: &Node, depth: usize) -> Result<()> {
        self.nodes += 1;
        self.bytes += node.as_str().map_or(0, str::len);
        let sizes = [
            (depth, limits::DEPTH, "levels"),
            (self.nodes, limits::NODES, "values"),
            (self.bytes, limits::EXPANDED_BYTES, "bytes"),
        ];
        if let Some((_, limit, unit)) = sizes.into_iter().find(|(size, limit, _)| size > limit) {
            return Err(Diagnostic::over_limit("the patched document", limit, unit));
        }
        for below in node.items().iter().chain(node.entries().flat_map(|(key, value)| [key, value])) {
            self.count(below, depth + 1)?;
        }
        Ok(())
    }
}

pub(super) fn apply(document: &mut Node, patch: &Node, copied: &mut Copied) -> Result<()> {
    for operation in patch.items() {
        operate(document, operation, copied)?;
    }
    Ok(())
}

fn operate(document: &mut Node, operation: &Node, copied: &mut Copied) -> Result<()> {
    let field = |key: &str| {
        operation.get(key).ok_or_else(|| problem(format!("this operation needs `{key}`"), &operation.origin))
    };
    let (op, path) = (field("op")?, Pointer::parse(field("path")?)?);
    let value = match &*op.key_text() {
        "add" | "replace" => field("value")?.clone(),
        "copy" => Pointer::parse(field("from")?)?.find(document)?.clone(),
        "move" => Pointer::parse(field("from")?)?.remove(document)?,
        "remove" => return path.remove(document).map(drop),
        "test" => return path.test(document, field("value")?),
        other => {
            let unknown = problem(format!("`{other}` is not a JSON patch operation"), &op.origin);
            return Err(unknown.suggest(other, OPERATIONS));
        }
    };
    copied.count(&value, path.tokens.len()).map_err(|error| error.at(&operation.origin))?;
    path.put(document, value, op.as_str() == Some("replace"))
}

struct Pointer<'a> {
    written: &'a str,
    origin: &'a Origin,
    tokens: Vec<String>,
}

impl<'a> Pointer<'a> {
    fn parse(node: &'a Node) -> Result<Self> {
        let written = node.as_str().filter(|text| text.is_empty() || text.starts_with('/'));
        let written = written.ok_or_else(|| problem("a path must start with `/`", &node.origin))?;
        let tokens = written.split('/').skip(1).map(|token| token.replace("~1", "/").replace("~0", "~"));
        Ok(Self { written, origin: &node.origin, tokens: tokens.collect() })
    }

    /// The error that `node`, which is `depth` tokens down, lacks the next one.
    fn missing(&self, node: &Node, depth: usize) -> Diagnostic {
        let above = self.written.split('/').take(depth + 1).collect::<Vec<_>>().join("/");
        let above = if depth == 0 { "the document".to_owned() } else { format!("`{above}`") };
        let token = &self.tokens[depth];
        let error = |what: String| problem(format!("{above} {what}"), self.origin);
        match &node.value {
            Value::Map(_) => error(format!("has no key `{token}`")).suggest(token, node.keys()),
            Value::List(items) => error(format!("has no item `{token}`: its length is {}", items.len())),
            _ => error(format!("is {}, so it has no `{token}`", node.kind())),
        }
    }

    /// Where the token at `depth` is in a map or list.
    fn position(&self, node: &Node, depth: usize) -> Result<usize> {
        let token = self.tokens[depth].as_str();
        let found =
            node.as_map().map_or_else(|| index(token, node.items().len()), |map| map.get_index_of(token));
        found.ok_or_else(|| self.missing(node, depth))
    }

    fn descend<'n>(&self, document: &'n mut Node, levels: usize) -> Result<&'n mut Node> {
        (0..levels).try_fold(document, |node, depth| {
            let position = self.position(node, depth)?;
            let child = match node.as_map() {
                Some(_) => node.as_map_mut().map(|map| &mut map[position]),
                None => node.as_list_mut().map(|items| &mut items[position]),
            };
            child.ok_or_else(|| problem("the path leads nowhere", self.origin))
        })
    }

    fn find<'n>(&self, document: &'n mut Node) -> Result<&'n mut Node> {
        self.descend(document, self.tokens.len())
    }

    fn remove(&self, document: &mut Node) -> Result<Node> {
        let whole = || problem("the whole document cannot be removed", self.origin);
        let last = self.tokens.len().checked_sub(1).ok_or_else(whole)?;
        let parent = self.descend(document, last)?;
        let position = self.position(parent, last)?;
        let removed = match parent.as_map_mut() {
            Some(map) => map.shift_remove_index(position).map(|(_, value)| value),
            None => parent.as_list_mut().map(|items| items.remove(position)),
        };
        Ok(removed.unwrap_or_default())
    }

    fn put(&self, document: &mut Node, value: Node, replace: bool) -> Result<()> {
        let Some((token, above)) = self.tokens.split_last() else {
            value.as_map().ok_or_else(|| problem("the whole document must be a map", self.origin))?;
            *document = value;
            return Ok(());
        };
        let parent = self.descend(document, above.len())?;
        if let Some(map) = parent.as_map_mut() {
            map.insert(Node::new(token.as_str(), self.origin), value);
            return Ok(());
        }
        let length = parent.items().len();
        let position = match token.as_str() {
            _ if replace => index(token, length),
            "-" => Some(length),
            _ => index(token, length + 1),
        };
        match position.zip(parent.as_list_mut()) {
            Some((position, items)) if replace => items[position] = value,
            Some((position, items)) => items.insert(position, value),
            None => return Err(self.missing(parent, above.len())),
        }
        Ok(())
    }

    /// A key that is absent from its map counts as null.
    fn test(&self, document: &mut Node, expected: &Node) -> Result<()> {
        let parent = self.descend(document, self.tokens.len().saturating_sub(1))?;
        let absent =
            parent.as_map().zip(self.tokens.last()).is_some_and(|(map, key)| !map.contains_key(&**key));
        if absent && expected.is_null() || self.find(document)? == expected {
            return Ok(());
        }
        // What is there instead may be a secret.
        Err(problem(format!("the test fails: `{}` has another value", self.written), self.origin))
    }
}

fn index(token: &str, length: usize) -> Option<usize> {
    let index: isize = token.parse().ok()?;
    usize::try_from(index).ok().or(length.checked_add_signed(index)).filter(|index| *index < length)
}
