//! The tree. Cloning a node is cheap: collections are shared until one side changes.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::{Equivalent, IndexMap};

use super::Number;
use crate::source::{Name, Origin};

/// A map in the order it was built. Look a string key up with `map.get("name")`.
pub(crate) type Map = IndexMap<Node, Node, foldhash::fast::RandomState>;

/// A value and where it was written. Equality and hashing ignore the origin.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Arc<str>),
    /// A string that is not UTF-8, from `!!binary` or `--var-file`.
    Binary(Arc<[u8]>),
    List(Arc<Vec<Node>>),
    Map(Arc<Map>),
}

impl Node {
    pub fn new(value: impl Into<Value>, origin: &Origin) -> Self {
        Self { value: value.into(), origin: origin.clone() }
    }

    /// A computed map: `Node::map([("name", "web".into())])`.
    pub fn map<K: Into<Node>>(entries: impl IntoIterator<Item = (K, Node)>) -> Self {
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Map>().into()
    }

    /// A computed list.
    pub fn list<T: Into<Node>>(items: impl IntoIterator<Item = T>) -> Self {
        items.into_iter().map(Into::into).collect::<Vec<Node>>().into()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// Whether this is the null of a key or dash with nothing after it, as opposed to `null` or `~`.
    pub fn is_blank(&self) -> bool {
        self.is_null()
            && self.origin.is_known()
            && !matches!(self.origin.text(), "~" | "null" | "Null" | "NULL")
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.value, Value::List(_) | Value::Map(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = self.value { Some(value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Value::Number(number) = &self.value { number.as_i128()?.try_into().ok() } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Value::Map(map) = &self.value { Some(map) } else { None }
    }

    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Node>> {
        if let Value::List(items) = &mut self.value { Some(Arc::make_mut(items)) } else { None }
    }

    pub fn as_map_mut(&mut self) -> Option<&mut Map> {
        if let Value::Map(map) = &mut self.value { Some(Arc::make_mut(map)) } else { None }
    }

    /// A string, number or boolean as text. Numbers keep their spelling.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            Value::Number(number) => Some(number.text()),
            Value::Bool(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }

    /// A map key as text, as JSON and messages need it.
    pub fn key_text(&self) -> Cow<'_, str> {
        match &self.value {
            Value::Binary(bytes) => String::from_utf8_lossy(bytes),
            _ => self.text().unwrap_or("null").into(),
        }
    }

    /// A map key as a name.
    pub fn to_name(&self) -> Name {
        Name { value: self.key_text().into_owned(), origin: self.origin.clone() }
    }

    /// The value of a key, if this is a map.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.get(key)
    }

    /// The key's own node and its value, if this is a map.
    pub fn entry(&self, key: &str) -> Option<(&Node, &Node)> {
        self.as_map()?.get_key_value(key)
    }

    /// The value at a dotted name such as `tls.ca`.
    pub fn dig(&self, dotted: &str) -> Option<&Node> {
        dotted.split('.').try_fold(self, Node::get)
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Node] {
        self.as_list().unwrap_or(&[])
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&Node, &Node)> {
        self.as_map().into_iter().flatten()
    }

    /// The keys of a map as text; none for anything else.
    pub fn keys(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.entries().map(|(key, _)| key.key_text())
    }

    /// Whether the two are equal and spell their numbers alike. `1.1` equals `1.10`, but as a version it is another.
    pub fn is_identical(&self, other: &Node) -> bool {
        match (&self.value, &other.value) {
            (Value::Number(a), Value::Number(b)) => a.text() == b.text(),
            (Value::List(a), Value::List(b)) => {
                Arc::ptr_eq(a, b)
                    || (a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.is_identical(b)))
            }
            (Value::Map(a), Value::Map(b)) => {
                let is_in_b =
                    |(key, value): (&Node, &Node)| b.get(key).is_some_and(|b| value.is_identical(b));
                Arc::ptr_eq(a, b) || (a.len() == b.len() && a.iter().all(is_in_b))
            }
            (a, b) => a == b,
        }
    }

    /// What this is, for a message: "a map", "null".
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Binary(_) => "binary data",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        }
    }

    /// Calls `visit` on this node and every key and value below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for item in self.items() {
            item.walk(visit);
        }
        for (key, value) in self.entries() {
            visit(key);
            value.walk(visit);
        }
    }

    /// A copy in which `change` has replaced every value that is not a collection.
    pub fn map_scalars(&self, change: &mut impl FnMut(&Node) -> Value) -> Node {
        self.replace_scalars(&mut |scalar, is_key| {
            let changed = if is_key { return None } else { Node::from(change(scalar)) };
            // Equal numbers may be spelt differently.
            (changed != *scalar || changed.text() != scalar.text()).then_some(changed.value)
        })
    }

    /// A copy with a new value for each scalar that `replace` gives one for, which shares all the rest.
    /// `replace` is told whether the scalar is a key, and sees a key just before its value.
    pub fn replace_scalars(&self, replace: &mut impl FnMut(&Node, bool) -> Option<Value>) -> Node {
        self.replaced(false, replace).unwrap_or_else(|| self.clone())
    }

    /// Returns `None` if nothing is replaced.
    fn replaced(&self, is_key: bool, replace: &mut impl FnMut(&Node, bool) -> Option<Value>) -> Option<Node> {
        let value = match &self.value {
            Value::List(items) => {
                let mut copy = None;
                for (index, item) in items.iter().enumerate() {
                    if let Some(new) = item.replaced(false, replace) {
                        copy.get_or_insert_with(|| items.to_vec())[index] = new;
                    }
                }
                copy?.into()
            }
            Value::Map(map) => {
                let mut copy: Option<Map> = None;
                for (index, (key, value)) in map.iter().enumerate() {
                    let (new_key, new_value) = (key.replaced(true, replace), value.replaced(false, replace));
                    if copy.is_some() || new_key.is_some() || new_value.is_some() {
                        let so_far = || {
                            map.iter().take(index).map(|(key, value)| (key.clone(), value.clone())).collect()
                        };
                        copy.get_or_insert_with(so_far).insert(
                            new_key.unwrap_or_else(|| key.clone()),
                            new_value.unwrap_or_else(|| value.clone()),
                        );
                    }
                }
                copy?.into()
            }
            _ => replace(self, is_key)?,
        };
        Some(Node { value, origin: self.origin.clone() })
    }

    /// A copy whose keys are all strings, as in JSON.
    pub fn with_text_keys(&self) -> Node {
        let value = match &self.value {
            Value::List(items) => items.iter().map(Node::with_text_keys).collect::<Vec<_>>().into(),
            Value::Map(map) => map
                .iter()
                .map(|(key, value)| (Node::new(&*key.key_text(), &key.origin), value.with_text_keys()))
                .collect::<Map>()
                .into(),
            scalar => scalar.clone(),
        };
        Node::new(value, &self.origin)
    }

    /// A copy that comes from `origin` at every level.
    pub fn relocated(&self, origin: &Origin) -> Node {
        let value = match &self.value {
            Value::List(items) => items.iter().map(|item| item.relocated(origin)).collect::<Vec<_>>().into(),
            Value::Map(map) => map
                .iter()
                .map(|(key, value)| (key.relocated(origin), value.relocated(origin)))
                .collect::<Map>()
                .into(),
            scalar => scalar.clone(),
        };
        Node::new(value, origin)
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.value {
            // A string hashes as `str` does, so that maps can be asked with one.
            Value::String(text) => text.hash(state),
            Value::Number(number) => number.hash(state),
            Value::Binary(bytes) => bytes.hash(state),
            other => std::mem::discriminant(other).hash(state),
        }
    }
}

impl Equivalent<Node> for str {
    fn equivalent(&self, key: &Node) -> bool {
        key.as_str() == Some(self)
    }
}

impl<T: Into<Value>> From<T> for Node {
    fn from(value: T) -> Self {
        Self { value: value.into(), origin: Origin::default() }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Value::Null, Into::into)
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Value::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, i64 => Number, usize => Number, f64 => Number, Number => Number);
value_from!(&str => String, String => String, Vec<Node> => List, Map => Map);

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Value::Binary(error.into_bytes().into()), Value::from)
    }
}
