//! `catalogs/rules.yml`: what a program cannot tell of itself.
//!
//! The [`Rules`] have a [`Section`] for each program. It says what values are [`Allowed`], which [`Relation`]s
//! must hold between settings, and how the program reads its [`ConfigFile`].

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::model::FlagKind;
use super::text::Words;
use super::version::Version;
use crate::diagnostic::Rule;

#[derive(Default, Deserialize)]
pub(crate) struct Rules {
    /// For every program that has the settings.
    pub shared: Section,
    pub programs: BTreeMap<String, Arc<Section>>,
    /// Relations whose settings are named `program/setting`.
    pub across: Vec<Relation>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Section {
    /// The program has versions of its own, and not those of Kubernetes.
    pub own_versions: bool,
    /// It reads flags with Go's `flag`: one dash will do, and `_` is not `-`.
    pub go_flags: bool,
    /// A variable with this prefix stands for a flag.
    pub env_prefix: Option<String>,
    pub config: Option<ConfigFile>,
    /// Properties that hold other files of the program, with the API versions that it reads.
    pub documents: BTreeMap<String, BTreeMap<String, Version>>,
    /// Flags that hold the arguments of programs that run inside this one.
    pub embeds: BTreeMap<String, Embedded>,
    pub skew: Option<Skew>,
    pub map_defaults: Vec<MapDefaults>,
    /// Flags without which the program does not start.
    pub required: Words,
    /// Flags of versions before the oldest catalogue.
    pub former: Words,
    /// Flags of versions after the newest.
    pub later: Words,
    /// What to do about a flag or a value that is refused.
    pub advice: BTreeMap<String, String>,
    /// Strings that hold a list.
    pub comma_separated: Words,
    pub values: Vec<Allowed>,
    pub relations: Vec<Relation>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct ConfigFile {
    /// The flag that names the file.
    pub flag: String,
    /// A flag that names further files.
    pub more: Option<String>,
    pub api_version: String,
    /// The record in the catalogue. Without one the file is not read, and it silences every flag.
    pub kind: String,
    /// Each key of the file is a flag, which comes before those of the command line.
    pub keys_are_flags: bool,
    /// Whether the program refuses an unknown field.
    pub strict: bool,
    /// The flags that win over their fields; `*` for all. The file silences the others of `fields`.
    pub flags_win: Words,
    /// The field that each flag stands for.
    pub fields: BTreeMap<String, String>,
    /// The defaults of fields that have no flag, or another default than their flag.
    pub defaults: BTreeMap<String, String>,
}

/// A program that runs inside another, as the kubelet does inside k3s.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Embedded {
    pub program: String,
    /// For a program with versions of its own.
    pub version: Option<Version>,
}

/// How many minor versions a program may be from another.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Skew {
    pub from: String,
    pub behind: u32,
    #[serde(default)]
    pub ahead: u32,
}

/// A map whose default keys are all lost once it is given.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct MapDefaults {
    pub of: String,
    pub keys: Words,
    /// A field that makes the file's map keep the defaults. A flag replaces them all the same.
    pub kept_by: String,
}

/// What a setting may be. It applies to each item of a list and each value of a map.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Allowed {
    /// The settings.
    pub of: Words,
    /// A condition, written as a relation is.
    pub when: Option<String>,
    pub since: Option<Version>,
    pub until: Option<Version>,
    /// A value must fit one of `one_of`, `listed`, `kind` and `pattern`, if there is any.
    pub one_of: Words,
    /// The key in the catalogue's `values`.
    pub listed: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<FlagKind>,
    pub pattern: Option<String>,
    /// A pattern that is refused, unless the value fits one of the above.
    pub never: Option<String>,
    /// A prefix that does not count.
    pub strip: Option<String>,
    /// Bounds on a number, a quantity or the seconds of a duration.
    pub min: Option<f64>,
    pub above: Option<f64>,
    pub max: Option<f64>,
    /// An empty string is judged too; otherwise it means that the setting is off.
    pub filled: bool,
    pub unique: bool,
    /// At most one address or range of each IP family.
    pub dual_stack: bool,
    /// Judge a map's keys, not its values.
    pub keys: bool,
    /// What is expected, for a message: "must be ...".
    pub means: Option<String>,
    /// The program starts all the same.
    pub warning: bool,
}

/// A condition on effective values.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Relation {
    /// A Jinja expression with settings in backquotes. `name?` is whether a setting is given.
    pub holds: String,
    /// The message, in which a setting in backquotes is named as the user gave it.
    pub says: String,
    /// What to do about it.
    pub help: Option<String>,
    /// An expression that excuses the relation, if it is known to be true.
    pub unless: Option<String>,
    /// A rule of its own. Such a relation is reported even if only defaults break it.
    pub rule: Option<RelationRule>,
    pub since: Option<Version>,
    pub until: Option<Version>,
    /// The program starts all the same.
    pub warning: bool,
    /// It can be judged only on a whole command line.
    pub complete: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RelationRule {
    OpenAccess,
    DefaultsDropped,
}

impl Relation {
    /// The rule under which a breach is reported.
    pub(crate) fn reported_as(&self) -> Rule {
        match self.rule {
            Some(RelationRule::OpenAccess) => Rule::OpenAccess,
            Some(RelationRule::DefaultsDropped) => Rule::DefaultsDropped,
            None if self.warning => Rule::FlagRelation,
            None => Rule::FlagConflict,
        }
    }
}
