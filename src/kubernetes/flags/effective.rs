//! [`Effective`] gives the value that a program ends up with for each setting: that of its flag, its file or its
//! default, whichever is the [`Winner`].

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::invocation::Invocation;
use super::program::Program;
use super::setting::{Author, Setting};
use crate::bosh::vars::placeholder;
use crate::kubernetes::catalog::{ConfigFile, Field, FlagKind, FlagSpec, Scalar, Type, duration, is_zero};
use crate::source::Origin;
use crate::yaml::{self, Node};

/// What a program obeys, of a flag and its configuration file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Winner {
    /// The flag, which replaces a whole list or map.
    Flag,
    /// The file, or the field's default if the file leaves it out.
    File,
    /// They merge by key, and the flag's keys win.
    Both,
}

pub(super) struct Effective<'a> {
    pub program: Program<'a>,
    pub invocation: &'a Invocation,
    /// The flags that are given, with their repeats combined.
    pub flags: BTreeMap<String, Setting>,
    /// The places of values that have been refused, from which nothing more should be concluded.
    pub refused: HashSet<Origin>,
}

impl<'a> Effective<'a> {
    /// If the invocation has a configuration file, adds the flag that names it.
    pub(super) fn new(
        program: Program<'a>,
        invocation: &'a Invocation,
        mut flags: BTreeMap<String, Setting>,
    ) -> Self {
        if let Some((file, config)) = program.rules.config.as_ref().zip(invocation.config.as_ref()) {
            let named = Setting {
                value: Some(config.origin.file().into()),
                ..Setting::unknown(format!("--{}", file.flag))
            };
            flags.entry(file.flag.clone()).or_insert(named);
        }
        Self { program, invocation, flags, refused: HashSet::default() }
    }

    /// The setting of a flag, a field's dotted path, `feature-gates.NAME` or a `$VARIABLE`.
    ///
    /// The name may go on with a path within the value, in which `*` is every item. Returns `None` if this
    /// version has no such setting.
    pub(super) fn get(&self, name: &str) -> Option<Setting> {
        if let Some(variable) = name.strip_prefix('$') {
            return self.variable(variable);
        }
        if let Some(gate) = name.strip_prefix("feature-gates.") {
            return self.gate(gate);
        }
        let (name, within) = name.split_at(name.find(".*").unwrap_or(name.len()));
        let mut setting = self.whole(name)?;
        setting.value =
            setting.value.filter(|value| self.is_known(value)).map(|value| match value.as_str() {
                Some(text) if self.program.rules.comma_separated.contains(name) => {
                    split_at_commas(text, &value.origin)
                }
                _ if within.is_empty() => value,
                _ => Node::new(select(&value, within), &value.origin),
            });
        if let Some((_, last)) = within.rsplit_once('.') {
            setting.label = format!("{last}` in `{}", setting.label);
        }
        Some(setting)
    }

    /// The value of a boolean setting, if it is known.
    pub(super) fn boolean(&self, name: &str) -> Option<bool> {
        self.get(name)?.value?.as_bool()
    }

    /// Whether a list has this item, if that is known.
    pub(super) fn lists(&self, name: &str, item: &str) -> Option<bool> {
        Some(self.get(name)?.value?.items().iter().any(|other| other.text() == Some(item)))
    }

    /// The flag, if the operator gave it.
    pub(super) fn operators_flag(&self, name: &str) -> Option<&Setting> {
        self.flags.get(name).filter(|flag| flag.author == Author::Operator)
    }

    /// The path of the field that a flag stands for, if this version has it.
    pub(super) fn field_of(&self, flag: &str) -> Option<&str> {
        let file = self.program.rules.config.as_ref()?;
        file.fields.get(flag).map(String::as_str).filter(|path| self.field_type(path).is_some())
    }

    /// The field that a flag stands for, if the file is known to set it.
    pub(super) fn written_field_of(&self, flag: &str) -> Option<Setting> {
        self.field(self.file()?, self.field_of(flag)?).filter(|field| field.value.is_some())
    }

    /// Who decides what the flag stands for.
    pub(super) fn winner(&self, flag: &str) -> Winner {
        let Some(file) = self.file() else { return Winner::Flag };
        if !file.fields.contains_key(flag) {
            let silences_all = file.kind.is_empty() && !file.keys_are_flags;
            return if silences_all && flag != file.flag { Winner::File } else { Winner::Flag };
        }
        if !file.flags_win.contains("*") && !file.flags_win.contains(flag) {
            Winner::File
        } else if self.program.flag(flag).is_some_and(|(_, spec)| spec.kind.is_gates()) {
            Winner::Both
        } else {
            Winner::Flag
        }
    }

    /// How the program reads its configuration file, if it is given one.
    fn file(&self) -> Option<&ConfigFile> {
        let file = self.program.rules.config.as_ref()?;
        let is_named =
            self.flags.get(&file.flag).is_some_and(|flag| !flag.value.as_ref().is_some_and(is_zero));
        (is_named || self.invocation.config.is_some()).then_some(file)
    }

    fn field_type(&self, path: &str) -> Option<&Field> {
        self.program.catalog.types.field(&self.program.rules.config.as_ref()?.kind, path)
    }

    fn is_known(&self, value: &Node) -> bool {
        let mut known = true;
        value.walk(&mut |node| {
            known &= !node.as_str().is_some_and(placeholder::is_in) && !self.refused.contains(&node.origin);
        });
        known
    }

    fn whole(&self, name: &str) -> Option<Setting> {
        let path = self.field_of(name).unwrap_or(name);
        let field = self.file().and_then(|file| self.field(file, path));
        match (self.flags.get(name), self.winner(name)) {
            (Some(flag), Winner::Flag) => Some(flag.clone()),
            (Some(flag), Winner::Both) => {
                let mut flag = flag.clone();
                let below = field.and_then(|field| field.value).unwrap_or_default();
                if let Some(map) = flag.value.as_mut().and_then(Node::as_map_mut) {
                    for (key, value) in below.entries() {
                        map.entry(key.clone()).or_insert(value.clone());
                    }
                }
                Some(flag)
            }
            _ => field.or_else(|| self.default(name, path)),
        }
    }

    /// A field that the file sets. If it may be set in a file that is not known, its value is `None`.
    fn field(&self, file: &ConfigFile, path: &str) -> Option<Setting> {
        let field = self.field_type(path)?;
        let is_duration = field.of == Type::Scalar(Scalar::Duration);
        let unknown = Setting { is_duration, ..Setting::unknown(path.to_owned()) };
        let has_more_files = file.more.as_ref().is_some_and(|more| self.flags.contains_key(more));
        let Some(mut node) = self.invocation.config.as_ref() else { return Some(unknown) };
        let mut origin = &node.origin;
        for key in path.split('.') {
            match node.entry(key).filter(|(_, value)| !value.is_null()) {
                Some((key, value)) => (origin, node) = (&key.origin, value),
                None => return (has_more_files || node.as_map().is_none()).then_some(unknown),
            }
        }
        // Go cannot tell a zero from a field that is left out, unless the field is a pointer.
        let is_zero = is_zero(node) || is_duration && node.as_str().and_then(duration) == Some(0.0);
        if is_zero && !field.optional && !node.is_collection() {
            return has_more_files.then_some(unknown);
        }
        let author = if origin.is_known() { Author::Operator } else { Author::Job };
        Some(Setting { value: Some(node.clone()), author, origin: origin.clone(), ..unknown })
    }

    fn default(&self, name: &str, path: &str) -> Option<Setting> {
        let (spec, field) = (self.program.catalog.flags.get(name), self.field_type(path));
        let is_field = field.is_some() && (self.file().is_some() || spec.is_none());
        let fields_default = match &self.program.rules.config {
            Some(file) if is_field => file.defaults.get(path),
            _ => None,
        };
        let value = match (fields_default, spec) {
            (Some(text), _) => Some(yaml::resolve(text).into()),
            (None, Some(spec)) => flags_default(spec),
            (None, None) => Some(field?.of.zero().into()),
        };
        let unknown = Setting::unknown(if is_field { path.to_owned() } else { format!("--{name}") });
        if self.invocation.is_embedded {
            return Some(unknown);
        }
        let is_duration = spec.is_some_and(|spec| spec.kind == FlagKind::Duration)
            || field.is_some_and(|field| field.of == Type::Scalar(Scalar::Duration));
        Some(Setting { value, author: Author::Program, is_duration, ..unknown })
    }

    fn gate(&self, name: &str) -> Option<Setting> {
        let catalog = self.program.gates().ok()?;
        let (gate, all) = (catalog.gates.get(name)?, self.get("feature-gates")?);
        let label = format!("{name}` in `{}", all.label);
        let Some(given) = &all.value else { return Some(Setting { label, ..all }) };
        let spellings = [name, &format!("kube:{name}"), gate.stage.group()].map(|name| given.entry(name));
        Some(match spellings.into_iter().flatten().next() {
            Some((key, value)) => {
                Setting { label, value: Some(value.clone()), origin: key.origin.clone(), ..all }
            }
            None => Setting {
                value: gate.default.map(Node::from),
                author: Author::Program,
                ..Setting::unknown(label)
            },
        })
    }

    fn variable(&self, name: &str) -> Option<Setting> {
        let given = self.invocation.env.iter().rfind(|variable| variable.name == name)?;
        let value = Node::new(given.value.as_deref().unwrap_or(""), &given.written.origin);
        Some(Setting {
            label: name.to_owned(),
            value: self.is_known(&value).then_some(value),
            author: if given.by_job { Author::Job } else { Author::Operator },
            origin: given.origin.clone(),
            is_duration: false,
        })
    }
}

/// A catalogue leaves out a default that is empty or zero.
fn flags_default(spec: &FlagSpec) -> Option<Node> {
    let parse = |text| spec.kind.parse(text, &Node::default()).ok();
    match spec.default.as_deref() {
        default if spec.kind == FlagKind::Repeated => Some(Node::list(default)),
        Some(text) => parse(text),
        None => parse("").or_else(|| parse("0")),
    }
}

fn split_at_commas(text: &str, origin: &Origin) -> Node {
    let items = if text.is_empty() {
        Vec::new()
    } else {
        text.split(',').map(|item| Node::new(item, origin)).collect()
    };
    Node::new(items, origin)
}

/// The values at a path such as `.*.effect`.
fn select(root: &Node, path: &str) -> Vec<Node> {
    let mut found = vec![root];
    for key in path.split('.').skip(1) {
        found = match key {
            "*" => found.into_iter().flat_map(Node::items).collect(),
            _ => found.into_iter().filter_map(|node| node.get(key)).collect(),
        };
    }
    found.into_iter().filter(|node| !node.is_null()).cloned().collect()
}
