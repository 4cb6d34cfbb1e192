//! The [`Types`] of Pods and configuration files: each [`Record`] has fields, and each [`Field`] has a [`Type`].

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::text::{stored_as_text, variant};
use crate::yaml::{Map, Value};

/// Records by name.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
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
        let of = if name.starts_with(char::is_uppercase) {
            Type::Record((*name).to_owned())
        } else {
            Type::Scalar(variant(name)?)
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
}
