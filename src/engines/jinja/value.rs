//! The YAML tree as Jinja values, and back. A collection is wrapped in a [`Tree`], not copied.

use std::fmt;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{Error, ErrorKind, State, Value};

use super::error::invalid;
use super::writing::fragment_as_data;
use crate::diagnostic::Diagnostic;
use crate::source::limits;
use crate::yaml::{self, Node};

/// A node as a template sees it. Collections are not copied, and keep their origins.
pub(super) fn to_value(node: &Node) -> Value {
    match &node.value {
        yaml::Value::Null => ().into(),
        yaml::Value::Bool(value) => (*value).into(),
        yaml::Value::String(text) => text.into(),
        yaml::Value::Binary(bytes) => Value::from_bytes(bytes.to_vec()),
        // As a Jinja number, `1.10` would print as `1.1`.
        yaml::Value::Number(number) => Some(arithmetic(number))
            .filter(|value| value.to_string() == number.text())
            .unwrap_or_else(|| Value::from_object(Tree { node: node.clone(), p: None })),
        yaml::Value::List(_) | yaml::Value::Map(_) => {
            Value::from_object(Tree { node: node.clone(), p: None })
        }
    }
}

/// As [`to_value`], for the instances of a link, each of which has the function `p` as a method.
pub(super) fn with_method_p(node: &Node, p: Value) -> Value {
    if node.is_collection() {
        Value::from_object(Tree { node: node.clone(), p: Some(p) })
    } else {
        to_value(node)
    }
}

/// A number that kept its spelling as one to calculate with; any other value as it is.
pub(super) fn unspelled(value: &Value) -> Value {
    match value.downcast_object_ref() {
        Some(Tree { node: Node { value: yaml::Value::Number(number), .. }, .. }) => arithmetic(number),
        _ => value.clone(),
    }
}

/// Whether the value is a part of an input, which has its own limits.
pub(super) fn is_tree(value: &Value) -> bool {
    value.downcast_object_ref::<Tree>().is_some()
}

fn arithmetic(number: &yaml::Number) -> Value {
    match number.as_i128() {
        Some(integer) => i64::try_from(integer).map_or_else(|_| integer.into(), Value::from),
        None => number.as_f64().into(),
    }
}

/// A template's value as a node. The template pays for every part, since a short one can build a
/// list that holds itself, or holds another a billion times.
pub(super) fn to_node(state: &State, value: &Value) -> Result<Node, Error> {
    convert(state, value, 0)
}

/// Refuses a value that is nested too deeply to be walked.
pub(super) fn check_depth(depth: usize) -> Result<(), Error> {
    if depth > limits::DEPTH {
        return Err(Diagnostic::over_limit("the nesting of a value", limits::DEPTH, "levels").into());
    }
    Ok(())
}

fn convert(state: &State, value: &Value, depth: usize) -> Result<Node, Error> {
    check_depth(depth)?;
    let cost = |bytes: usize| 1 + (depth / 8 + bytes / 32) as u64;
    if let Some(Tree { node, .. }) = value.downcast_object_ref() {
        let mut total = 0;
        node.walk(&mut |part| total += cost(part.key_text().len()));
        return state.consume_fuel(total).map(|()| node.clone());
    }
    state.consume_fuel(cost(value.as_bytes().map_or(0, <[u8]>::len)))?;
    let inner = |value: &Value| convert(state, value, depth + 1);
    Ok(match value.kind() {
        ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
        ValueKind::None => Node::default(),
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number if value.is_integer() => yaml::resolve(&value.to_string()).into(),
        ValueKind::Number => f64::try_from(value.clone())?.into(),
        ValueKind::String => {
            fragment_as_data(state, value)?.map_or_else(|| value.as_str().into(), Node::from)
        }
        ValueKind::Bytes => value.as_bytes().map(<[u8]>::to_vec).into(),
        ValueKind::Seq | ValueKind::Iterable => {
            value.try_iter()?.checked().map(|item| inner(&item?)).collect::<Result<Vec<_>, _>>()?.into()
        }
        ValueKind::Map => value
            .try_iter()?
            .map(|key| Ok((inner(&key)?, inner(&value.get_item(&key)?)?)))
            .collect::<Result<yaml::Map, Error>>()?
            .into(),
        other => return Err(invalid(format!("a value of type {other} is not data"))),
    })
}

#[derive(Debug)]
struct Tree {
    node: Node,
    /// The method `p` of this map, or of each map in this list.
    p: Option<Value>,
}

impl Object for Tree {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        match self.node.value {
            yaml::Value::List(_) => ObjectRepr::Seq,
            yaml::Value::Map(_) => ObjectRepr::Map,
            _ => ObjectRepr::Plain,
        }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let found = match (self.node.as_list(), key.as_str()) {
            (Some(items), _) => items.get(key.as_usize()?),
            (None, Some(name)) => self.node.get(name),
            (None, None) => {
                self.node.entries().find(|(known, _)| to_value(known) == *key).map(|(_, value)| value)
            }
        };
        match &self.p {
            Some(p) if self.node.as_list().is_some() => found.map(|item| with_method_p(item, p.clone())),
            _ => found.map(to_value),
        }
    }

    fn call_method(
        self: &Arc<Self>,
        state: &mut State,
        method: &str,
        args: &[Value],
    ) -> Result<Value, Error> {
        match &self.p {
            Some(p) if method == "p" && self.node.as_map().is_some() => p.call(state, args),
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match &self.node.value {
            yaml::Value::List(items) => Enumerator::Seq(items.len()),
            yaml::Value::Map(map) => Enumerator::Values(map.keys().map(to_value).collect()),
            _ => Enumerator::NonEnumerable,
        }
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        self.node.as_map().map(yaml::Map::len).or(self.node.as_list().map(<[Node]>::len))
    }

    fn is_true(self: &Arc<Self>) -> bool {
        match &self.node.value {
            yaml::Value::Number(number) => number.as_f64() != 0.0,
            _ => self.enumerator_len() != Some(0),
        }
    }

    fn custom_cmp(self: &Arc<Self>, other: &minijinja::value::DynObject) -> Option<std::cmp::Ordering> {
        match (&self.node.value, &other.downcast_ref::<Self>()?.node.value) {
            (yaml::Value::Number(left), yaml::Value::Number(right)) => {
                left.as_f64().partial_cmp(&right.as_f64())
            }
            _ => None,
        }
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&yaml::brief(&self.node))
    }
}
