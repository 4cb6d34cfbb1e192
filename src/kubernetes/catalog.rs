//! What `flags import` learns from one program. `docs/catalogs.md` describes the file.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use super::schema::Types;

/// The version of the files in `catalogs/`.
pub(crate) const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalog {
    pub format: u32,
    pub component: String,
    pub version: Version,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub flags: BTreeMap<String, FlagSpec>,
    /// The values that the help lists for a flag.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, Words>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub gates: Gates,
    #[serde(default, skip_serializing_if = "Types::is_empty")]
    pub types: Types,
}

pub(crate) type Gates = BTreeMap<String, Gate>;

/// Stores a type as the text that it prints and parses.
macro_rules! stored_as_text {
    ($($name:ty),*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
pub(super) use stored_as_text;

stored_as_text!(Version, FlagSpec, Gate, Words);

/// The variant of an enum that has this name.
pub(crate) fn variant<'a, T: Deserialize<'a>>(name: &'a str) -> Result<T, String> {
    T::deserialize(name.into_deserializer()).map_err(|error: serde::de::value::Error| error.to_string())
}

/// A minor version. Patch releases add and remove no flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.strip_prefix('v').unwrap_or(text).split('.').map(str::parse);
        match (parts.next(), parts.next()) {
            (Some(Ok(major)), Some(Ok(minor))) => Ok(Self { major, minor }),
            _ => Err(format!("`{text}` is not a version such as 1.34")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// Names with spaces between them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Words(String);

impl Words {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.split_whitespace()
    }

    pub(crate) fn contains(&self, word: &str) -> bool {
        self.iter().any(|other| other == word)
    }
}

impl FromStr for Words {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(text.to_owned()))
    }
}

impl<'a> FromIterator<&'a str> for Words {
    fn from_iter<I: IntoIterator<Item = &'a str>>(words: I) -> Self {
        Self(words.into_iter().collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// How a program reads a flag's value, and what a repeat does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Bool,
    /// `--version`, which may have a value and need not.
    Switch,
    Int,
    Int32,
    Uint,
    Level,
    Float,
    Duration,
    Quantity,
    Ip,
    IpPort,
    Cidr,
    PortRange,
    String,
    /// Split at commas; repeats add up.
    List,
    /// One item for each repeat.
    Repeated,
    /// Split at commas; a repeat replaces.
    Urls,
    Taints,
    /// `k=v,k=v`; repeats merge by key.
    Map,
    /// A map whose keys need no `=`.
    LooseMap,
    /// One `k=v` for each repeat.
    Pair,
    /// `k<v,k<v`.
    Thresholds,
    Gates,
    /// Gates that may start with `kube:`.
    ComponentGates,
}

/// A flag, written `TYPE [deprecated] [= DEFAULT]`.
#[derive(Clone, Debug)]
pub(crate) struct FlagSpec {
    pub kind: Kind,
    pub deprecated: bool,
    pub default: Option<String>,
}

impl FromStr for FlagSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (head, default) = text.split_once(" = ").map_or((text, None), |(head, tail)| (head, Some(tail)));
        let kind = head.strip_suffix(" deprecated");
        Ok(Self {
            kind: variant(kind.unwrap_or(head))?,
            deprecated: kind.is_some(),
            default: default.map(str::to_owned),
        })
    }
}

impl fmt::Display for FlagSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.serialize(&mut *f)?;
        if self.deprecated {
            f.write_str(" deprecated")?;
        }
        self.default.iter().try_for_each(|default| write!(f, " = {default}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    Alpha,
    Beta,
    Ga,
    Deprecated,
}

impl Stage {
    /// The gate that sets all gates of the stage, if there is one.
    pub(crate) fn group(self) -> &'static str {
        match self {
            Stage::Alpha => "AllAlpha",
            Stage::Beta => "AllBeta",
            Stage::Ga | Stage::Deprecated => "",
        }
    }
}

/// A feature gate, written `STAGE [locked] [true|false]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    pub stage: Stage,
    pub locked: bool,
    /// A program does not tell the default of a gate that is neither in its help nor locked.
    pub default: Option<bool>,
}

impl FromStr for Gate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut words = text.split(' ').peekable();
        let stage = variant(words.next().unwrap_or(""))?;
        let locked = words.next_if_eq(&"locked").is_some();
        let default = words.next().map(str::parse::<bool>).transpose().map_err(|error| error.to_string())?;
        Ok(Self { stage, locked, default })
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stage.serialize(&mut *f)?;
        if self.locked {
            f.write_str(" locked")?;
        }
        self.default.iter().try_for_each(|default| write!(f, " {default}"))
    }
}
