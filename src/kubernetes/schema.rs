//! The fields of Pods and configuration files, and whether a document fits them.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::catalog::{stored_as_text, variant};
use super::quantity::{Quantity, duration};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, nearest};
use crate::yaml::{self, Map, Node, Value};

/// Records by name.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct Types(pub BTreeMap<String, Record>);

pub(crate) type Record = BTreeMap<String, Field>;

/// A field, written `[optional] [always] TYPE [by KEY | as-set]`.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub of: Type,
    /// A pointer in Go: its zero value differs from its absence.
    pub optional: bool,
    /// Written even when it is empty.
    pub always: bool,
    pub merge: Merge,
}

/// What a strategic merge does with a list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Merge {
    Replace,
    AsSet,
    By(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Scalar(Scalar),
    List(Box<Type>),
    Map(Box<Type>),
    Record(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Scalar {
    Any,
    /// The record `<name>Args`, after the `name` beside it: a scheduler plugin's arguments.
    Args,
    Bool,
    Duration,
    DurationOrInt,
    Float,
    Int,
    Int32,
    IntOrString,
    Quantity,
    String,
    Uint,
}

stored_as_text!(Field);

impl FromStr for Field {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words: Vec<_> = text.split(' ').take(16).collect();
        let (words, merge) = match words.as_slice() {
            [rest @ .., "by", key] => (rest, Merge::By((*key).to_owned())),
            [rest @ .., "as-set"] => (rest, Merge::AsSet),
            all => (all, Merge::Replace),
        };
        let (name, wrappers) = words.split_last().ok_or("a field needs a type")?;
        let of = match name.starts_with(char::is_uppercase) {
            true => Type::Record((*name).to_owned()),
            false => Type::Scalar(variant(name)?),
        };
        let mut field = Field { of, optional: false, always: false, merge };
        for word in wrappers.iter().rev() {
            match *word {
                "list" => field.of = Type::List(field.of.into()),
                "map" => field.of = Type::Map(field.of.into()),
                "optional" => field.optional = true,
                "always" => field.always = true,
                _ => return Err(format!("`{word}` is not part of a type")),
            }
        }
        Ok(field)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |holds, word| if holds { word } else { "" };
        write!(f, "{}{}{}", word(self.optional, "optional "), word(self.always, "always "), self.of)?;
        match &self.merge {
            Merge::Replace => Ok(()),
            Merge::AsSet => f.write_str(" as-set"),
            Merge::By(key) => write!(f, " by {key}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Scalar(scalar) => scalar.serialize(f),
            Type::List(item) => write!(f, "list {item}"),
            Type::Map(value) => write!(f, "map {value}"),
            Type::Record(name) => f.write_str(name),
        }
    }
}

impl Type {
    /// The type of a list's items or a map's values.
    pub(crate) fn inner(&self) -> Option<&Type> {
        if let Type::List(inner) | Type::Map(inner) = self { Some(inner) } else { None }
    }

    /// What Go holds when the value is left out.
    pub(crate) fn zero(&self) -> Value {
        match self {
            Type::Record(_) => Map::default().into(),
            Type::List(_) | Type::Map(_) | Type::Scalar(Scalar::Any | Scalar::Args) => Value::Null,
            Type::Scalar(Scalar::Bool) => false.into(),
            Type::Scalar(Scalar::String) => "".into(),
            Type::Scalar(_) => 0i64.into(),
        }
    }

    /// What the node should have been, if it does not fit.
    fn refuses(&self, node: &Node) -> Option<&'static str> {
        let text = node.as_str();
        // The file becomes JSON first, where `50.0` is written `50`.
        let whole = |least: f64, most: f64| match &node.value {
            Value::Number(number) => {
                number.as_f64().fract() == 0.0 && (least..=most).contains(&number.as_f64())
            }
            _ => false,
        };
        let int32 = || whole(i32::MIN.into(), i32::MAX.into());
        let int = || whole(i64::MIN as f64, i64::MAX as f64);
        let is_number = matches!(node.value, Value::Number(_));
        let (fits, expected) = match self {
            Type::List(_) => (node.as_list().is_some(), "a list"),
            Type::Map(_) | Type::Record(_) => (node.as_map().is_some(), "a map"),
            Type::Scalar(scalar) => match scalar {
                Scalar::Any | Scalar::Args => return None,
                Scalar::Bool => (node.as_bool().is_some(), "true or false"),
                Scalar::Duration => (text.and_then(duration).is_some(), "a duration such as 30s"),
                Scalar::DurationOrInt => {
                    (int() || text.and_then(duration).is_some(), "a duration such as 30s")
                }
                Scalar::Float => (is_number, "a number"),
                Scalar::Int => (int(), "an integer"),
                Scalar::Int32 => (int32(), "a 32-bit integer"),
                Scalar::IntOrString => (int32() || text.is_some(), "an integer or a string"),
                Scalar::Quantity => (quantity(node).is_some(), "a quantity such as 100m or 1Gi"),
                Scalar::String => (text.is_some(), "a string"),
                Scalar::Uint => (whole(0.0, u64::MAX as f64), "an integer that is not negative"),
            },
        };
        (!fits).then_some(expected)
    }
}

pub(crate) fn quantity(node: &Node) -> Option<Quantity> {
    match &node.value {
        Value::Number(number) => Quantity::parse(&number.as_f64().to_string()),
        _ => Quantity::parse(node.as_str()?.trim()),
    }
}

/// Whether text holds a `((variable))`, whose value nobody knows yet.
pub(crate) fn is_unresolved(text: &str) -> bool {
    text.split_once("((").is_some_and(|(_, rest)| rest.contains("))"))
}

/// Whether Go holds this as its zero value.
pub(crate) fn is_zero(node: &Node) -> bool {
    match &node.value {
        Value::Null | Value::Bool(false) => true,
        Value::Number(number) => number.as_f64() == 0.0,
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.is_empty(),
        _ => false,
    }
}

impl Types {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn record(&self, of: &Type) -> Option<&Record> {
        if let Type::Record(name) = of { self.0.get(name) } else { None }
    }

    /// The field at a dotted path below the record `root`.
    pub(crate) fn field(&self, root: &str, path: &str) -> Option<&Field> {
        let mut keys = path.split('.');
        let first = self.0.get(root)?.get(keys.next()?)?;
        keys.try_fold(first, |field, key| self.record(&field.of)?.get(key))
    }

    /// An error for each unknown field and wrong type of a document that should be the record `root`.
    pub(crate) fn check(&self, root: &str, document: &Node) -> Vec<Diagnostic> {
        let mut walk = Walk { types: self, root, found: Vec::new() };
        walk.value(document, &Type::Record(root.to_owned()), "");
        walk.found
    }

    /// The path of a field with this name, for one that is written at the wrong level.
    fn locate(&self, root: &str, name: &str) -> Option<String> {
        let mut level = vec![(String::new(), self.0.get(root)?)];
        for _ in 0..3 {
            if let Some((path, _)) = level.iter().find(|(_, record)| record.contains_key(name)) {
                return Some(join(path, name));
            }
            let below = level.iter().flat_map(|(path, record)| {
                record.iter().filter_map(move |(key, field)| {
                    Some((join(path, key), self.record(field.of.inner().unwrap_or(&field.of))?))
                })
            });
            level = below.collect();
        }
        None
    }
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

struct Walk<'a> {
    types: &'a Types,
    root: &'a str,
    found: Vec<Diagnostic>,
}

impl Walk<'_> {
    fn value(&mut self, node: &Node, of: &Type, path: &str) {
        if node.is_null() || node.as_str().is_some_and(is_unresolved) {
            return;
        }
        if let Some(expected) = of.refuses(node) {
            return self.found.push(mismatch(
                node,
                of,
                if path.is_empty() { self.root } else { path },
                expected,
            ));
        }
        match (of.inner(), self.types.record(of)) {
            (Some(inner), _) => {
                for (index, item) in node.items().iter().enumerate() {
                    self.value(item, inner, &format!("{path}[{index}]"));
                }
                for (key, value) in node.entries() {
                    self.value(value, inner, &join(path, &key.key_text()));
                }
            }
            (_, Some(record)) => self.record(node, record, path),
            _ => {}
        }
    }

    fn record(&mut self, node: &Node, record: &Record, path: &str) {
        for (key, value) in node.entries() {
            let name = key.key_text();
            let path = join(path, &name);
            match record.get(&*name).map(|field| &field.of) {
                Some(Type::Scalar(Scalar::Args)) => {
                    let args = format!("{}Args", node.get("name").and_then(Node::as_str).unwrap_or(""));
                    if self.types.0.contains_key(&args) {
                        self.value(value, &Type::Record(args), &path);
                    }
                }
                Some(of) => self.value(value, of, &path),
                None if is_unresolved(&name) => {}
                None => {
                    let message = format!("{} has no field `{path}`", self.root);
                    let unknown = Diagnostic::new(Rule::UnknownField, message).at(&key.origin);
                    let near = nearest(&name, record.keys()).cloned();
                    self.found.push(match near.or_else(|| self.types.locate(self.root, &name)) {
                        Some(near) => unknown.help(format!("did you mean `{near}`?")),
                        None => unknown,
                    });
                }
            }
        }
    }
}

fn mismatch(node: &Node, of: &Type, path: &str, expected: &str) -> Diagnostic {
    // The value is left to the excerpt, which knows what is secret.
    let found = if expected.contains("such as") && node.as_str().is_some() {
        String::new()
    } else {
        format!(", not {}", node.kind())
    };
    let error =
        Diagnostic::new(Rule::FieldType, format!("`{path}` must be {expected}{found}")).at(&node.origin);
    match (of, node.as_str()) {
        _ if node.is_collection() => error,
        (Type::Scalar(Scalar::String), _) => error.help("quote it"),
        (Type::List(_), _) => error.help("put it in brackets"),
        (_, Some(text)) if of.refuses(&yaml::resolve(text).into()).is_none() => {
            error.help("remove the quotes")
        }
        _ => error,
    }
}
