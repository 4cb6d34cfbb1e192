//! Reads jobsmith's own files, such as settings and baselines, into serde types.
//!
//! A [`Reader`] hands serde one node of the tree. Serde says what is wrong as a [`Problem`], and
//! the innermost reader that sees it adds the place. A field that is text takes any scalar as it
//! was written, so `1.30` and `off` need no quotes.

use std::fmt;

use camino::Utf8Path;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, Unexpected, Visitor};

use super::{Node, Value, edit};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Files, Role};

pub(crate) fn load<T: DeserializeOwned>(files: &Files, path: &Utf8Path) -> Result<T> {
    from_node(&super::load(files, path, Role::Other)?)
}

pub(crate) fn from_node<T: DeserializeOwned>(node: &Node) -> Result<T> {
    let reader = Reader { node, key: None };
    T::deserialize(reader).map_err(|problem| reader.explain(problem))
}

/// What serde found wrong.
#[derive(Debug)]
enum Problem {
    UnknownKey(&'static [&'static str]),
    UnknownChoice(&'static [&'static str]),
    MissingKey(&'static str),
    WrongType {
        expected: String,
    },
    WrongValue {
        expected: String,
    },
    Other(String),
    /// One of the above, once a reader has added its place.
    Placed(Diagnostic),
}

impl de::Error for Problem {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::WrongType { expected: expected.to_string() }
    }

    fn invalid_value(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::WrongValue { expected: expected.to_string() }
    }

    fn unknown_variant(_: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownChoice(known)
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownKey(known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::MissingKey(key)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for Problem {}

#[derive(Clone, Copy)]
struct Reader<'a> {
    node: &'a Node,
    /// The nearest key above the node, by which messages name it.
    key: Option<&'a Node>,
}

impl<'a> Reader<'a> {
    fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Problem> {
        seed.deserialize(self).map_err(|problem| Problem::Placed(self.explain(problem)))
    }

    fn explain(self, problem: Problem) -> Diagnostic {
        let what = self.key.map_or("the file".to_owned(), |key| format!("`{}`", key.key_text()));
        let (name, origin) = (self.written().unwrap_or(""), &self.node.origin);
        let unknown = |message: String, known: &[&str]| {
            Diagnostic::new(Rule::UnknownKey, message)
                .suggest(name, known)
                .with_fix(edit::correct(origin, name, known))
        };
        let error = match problem {
            Problem::Placed(error) => return error,
            Problem::UnknownKey(known) => unknown(format!("`{name}` is not a key of {what}"), known),
            Problem::UnknownChoice(known) => unknown(format!("{what} cannot be `{name}`"), known),
            Problem::MissingKey(key) => Diagnostic::new(Rule::MissingKey, format!("{what} needs `{key}`")),
            Problem::WrongType { expected } => self.node.mismatch(&what, &expected),
            Problem::WrongValue { expected } => {
                Diagnostic::new(Rule::WrongType, format!("{what} must be {expected}"))
            }
            Problem::Other(message) => Diagnostic::new(Rule::WrongType, format!("{what}: {message}")),
        };
        error.at(origin)
    }

    /// A scalar's text before YAML gave it a type.
    fn written(self) -> Option<&'a str> {
        match &self.node.value {
            Value::String(text) => Some(text),
            Value::Null if self.node.is_blank() => Some(""),
            Value::Null | Value::Bool(_) | Value::Number(_) if self.node.origin.is_known() => {
                Some(self.node.origin.text().trim_matches(['"', '\'']))
            }
            _ => self.node.text(),
        }
    }
}

fn wrong_type<T>(expected: &str) -> Result<T, Problem> {
    Err(Problem::WrongType { expected: expected.to_owned() })
}

/// Defines serde's methods for numbers, so that messages do not use Rust's names for them.
macro_rules! numbers {
    ($expected:literal, $accepts:expr, $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            match &self.node.value {
                Value::Number(number) if $accepts(number) => self.deserialize_any(visitor),
                _ => wrong_type($expected),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match &self.node.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => match number.as_i128() {
                Some(integer) if integer >= 0 => visitor.visit_u64(integer.try_into().unwrap_or(u64::MAX)),
                Some(integer) => visitor.visit_i64(integer.try_into().unwrap_or(i64::MIN)),
                None => visitor.visit_f64(number.as_f64()),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Binary(bytes) => visitor.visit_bytes(bytes),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.node.as_bool().map_or_else(|| wrong_type("true or false"), |value| visitor.visit_bool(value))
    }

    numbers!("a whole number", super::Number::is_integer, deserialize_i8 deserialize_i16 deserialize_i32
        deserialize_i64 deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    numbers!("a number", |_| true, deserialize_f32 deserialize_f64);

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.written().map_or_else(|| wrong_type("a string"), |text| visitor.visit_str(text))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if self.node.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_newtype_struct(self)
    }

    /// Null is an empty list, which is what remains when every item is commented out.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if !self.node.is_null() && self.node.as_list().is_none() {
            return wrong_type("a list");
        }
        visitor.visit_seq(Items { items: self.node.items().iter(), key: self.key })
    }

    /// Null is an empty map.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if !self.node.is_null() && self.node.as_map().is_none() {
            return wrong_type("a map");
        }
        visitor.visit_map(Entries { entries: self.node.entries(), key: self.key, value: None })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.deserialize_map(visitor)
    }

    /// Only for a choice among words.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Problem> {
        self.written()
            .map_or_else(|| wrong_type("a string"), |word| visitor.visit_enum(StrDeserializer::new(word)))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any!(char bytes byte_buf unit unit_struct tuple tuple_struct);
}

struct Items<'a> {
    items: std::slice::Iter<'a, Node>,
    key: Option<&'a Node>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Problem> {
        self.items.next().map(|node| Reader { node, key: self.key }.read(seed)).transpose()
    }
}

struct Entries<'a, I> {
    entries: I,
    key: Option<&'a Node>,
    /// The value of the key that was read last.
    value: Option<Reader<'a>>,
}

impl<'a, 'de, I: Iterator<Item = (&'a Node, &'a Node)>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Problem> {
        let Some((key, value)) = self.entries.next() else { return Ok(None) };
        self.value = Some(Reader { node: value, key: Some(key) });
        Reader { node: key, key: self.key }.read(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Problem> {
        self.value.take().expect("serde asks for a key before its value").read(seed)
    }
}
