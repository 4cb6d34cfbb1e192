//! A [`Catalog`]: the flags, feature gates and configuration fields of one version of one program.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::schema::Types;
use super::text::{Words, stored_as_text, variant};
use super::version::Version;

/// The version of the files in `catalogs/`.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Catalog {
    pub format: u32,
    pub component: String,
    pub version: Version,
    /// It was written from source and documentation, so the program may have more than it lists.
    #[serde(default, skip_serializing)]
    pub from_references: bool,
    /// An earlier version, if the file holds only what has changed since.
    #[serde(default, skip_serializing)]
    pub based_on: Option<Version>,
    #[serde(default, skip_serializing)]
    pub removed: Removed,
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

/// What the version that a catalogue is based on had, and this one lacks.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Removed {
    flags: Words,
    gates: Words,
}

pub(crate) type Gates = BTreeMap<String, Gate>;

stored_as_text!(FlagSpec, Gate);

impl Catalog {
    /// The whole catalogue of a later version, whose file holds only `changes`.
    pub(super) fn with_changes(&self, changes: &Self) -> Self {
        let mut whole = self.clone();
        whole.version = changes.version;
        whole.from_references |= changes.from_references;
        whole.flags.retain(|name, _| !changes.removed.flags.contains(name));
        whole.gates.retain(|name, _| !changes.removed.gates.contains(name));
        whole.flags.extend(changes.flags.clone());
        whole.values.extend(changes.values.clone());
        whole.gates.extend(changes.gates.clone());
        for (name, fields) in changes.types.0.clone() {
            whole.types.0.entry(name).or_default().extend(fields);
        }
        whole
    }
}

/// How a program reads a flag's value, and what a repeat does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FlagKind {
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
    pub kind: FlagKind,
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

impl fmt::Display for FlagKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for FlagSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        if self.deprecated {
            f.write_str(" deprecated")?;
        }
        if let Some(default) = &self.default {
            write!(f, " = {default}")?;
        }
        Ok(())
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
        if let Some(default) = self.default {
            write!(f, " {default}")?;
        }
        Ok(())
    }
}
