//! The value that a program ends up with for each setting, from its flags, its file and its defaults.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::program::Program;
use super::rules::ConfigFile;
use super::{Invocation, Overlap, Winner};
use crate::kubernetes::catalog::Kind;
use crate::kubernetes::quantity::duration;
use crate::kubernetes::schema::{Field, Scalar, Type, is_unresolved, is_zero};
use crate::source::Origin;
use crate::yaml::{self, Map, Node, Value};

/// One setting's value, and who gave it.
#[derive(Clone)]
pub(crate) struct Setting {
    /// As the user knows it: `--max-pods` or `maxPods`.
    pub label: String,
    /// Nothing if it is wrong, or has a variable without a value.
    pub value: Option<Node>,
    pub author: Author,
    /// Where its name is written.
    pub origin: Origin,
    pub is_duration: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Author {
    Program,
    Job,
    Operator,
}

pub(crate) struct Effective<'a> {
    pub program: Program<'a>,
    pub invocation: &'a Invocation,
    /// The flags that are given, with their repeats combined.
    pub flags: BTreeMap<String, Setting>,
    /// The places of values that have been refused, from which nothing more should be concluded.
    pub refused: HashSet<Origin>,
}

impl Effective<'_> {
    /// How the program reads its configuration file, if it is given one.
    pub(crate) fn file(&self) -> Option<&ConfigFile> {
        let named = |file: &ConfigFile| {
            self.flags.get(&file.flag).is_some_and(|flag| !flag.value.as_ref().is_some_and(is_zero))
        };
        self.program.rules.config.as_ref().filter(|file| self.invocation.config.is_some() || named(file))
    }

    /// The field that a flag stands for, if this version has it.
    pub(crate) fn field_of(&self, flag: &str) -> Option<&str> {
        let file = self.program.rules.config.as_ref()?;
        file.fields.get(flag).map(String::as_str).filter(|path| self.field_type(path).is_some())
    }

    fn field_type(&self, path: &str) -> Option<&Field> {
        self.program.catalog.types.field(&self.program.rules.config.as_ref()?.kind, path)
    }

    /// Who decides what the flag stands for.
    fn winner(&self, flag: &str) -> Winner {
        let Some(file) = self.file() else { return Winner::Flag };
        let wins = file.flags_win.contains("*") || file.flags_win.contains(flag);
        let is_gates = self.program.flag(flag).is_some_and(|(_, spec)| spec.kind.is_gates());
        match file.fields.contains_key(flag) {
            true if wins && is_gates => Winner::Both,
            true if !wins => Winner::File,
            false if file.kind.is_empty() && flag != file.flag => Winner::File,
            _ => Winner::Flag,
        }
    }

    /// A flag, a field's path or a `$VARIABLE`; then, after a dot, a path within it in which `*` is every item.
    /// Nothing if this version has no such setting.
    pub(crate) fn get(&self, name: &str) -> Option<Setting> {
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
                    let items = text.split(',').filter(|_| !text.is_empty());
                    Node::new(
                        items.map(|item| Node::new(item, &value.origin)).collect::<Vec<_>>(),
                        &value.origin,
                    )
                }
                _ if within.is_empty() => value.clone(),
                _ => Node::new(select(&value, within), &value.origin),
            });
        if let Some((_, last)) = within.rsplit_once('.') {
            setting.label = format!("{last}` in `{}", setting.label);
        }
        Some(setting)
    }

    fn is_known(&self, value: &Node) -> bool {
        let mut known = true;
        value.walk(&mut |node| {
            known &= !node.as_str().is_some_and(is_unresolved) && !self.refused.contains(&node.origin);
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

    /// A field that the file sets, or may set for all that is known.
    fn field(&self, file: &ConfigFile, path: &str) -> Option<Setting> {
        let field = self.field_type(path)?;
        let is_duration = field.of == Type::Scalar(Scalar::Duration);
        let unknown = Setting {
            label: path.to_owned(),
            value: None,
            author: Author::Job,
            origin: Origin::default(),
            is_duration,
        };
        let has_more = file.more.as_ref().is_some_and(|more| self.flags.contains_key(more));
        let Some(mut node) = self.invocation.config.as_ref() else { return Some(unknown) };
        let mut origin = &node.origin;
        for key in path.split('.') {
            match node.entry(key).filter(|(_, value)| !value.is_null()) {
                Some((key, value)) => (origin, node) = (&key.origin, value),
                None => return (has_more || node.as_map().is_none()).then_some(unknown),
            }
        }
        // Go cannot tell a zero from a field that is left out, unless the field is a pointer.
        let is_zero = is_zero(node) || is_duration && node.as_str().and_then(duration) == Some(0.0);
        if is_zero && !field.optional && !node.is_collection() {
            return has_more.then_some(unknown);
        }
        let author = if origin.is_known() { Author::Operator } else { Author::Job };
        Some(Setting { value: Some(node.clone()), author, origin: origin.clone(), ..unknown })
    }

    fn default(&self, name: &str, path: &str) -> Option<Setting> {
        let (spec, field) = (self.program.catalog.flags.get(name), self.field_type(path));
        let file = self.program.rules.config.as_ref().filter(|_| field.is_some());
        let as_field = file.filter(|_| self.file().is_some() || spec.is_none());
        let value = match (as_field.and_then(|file| file.defaults.get(path)), spec) {
            (Some(text), _) => Some(yaml::resolve(text).into()),
            (None, Some(spec)) if spec.kind == Kind::Repeated => Some(Node::list(spec.default.as_deref())),
            (None, Some(spec)) => {
                let text =
                    spec.default.as_deref().or(spec.kind.parse("", &Node::default()).is_err().then_some("0"));
                spec.kind.parse(text.unwrap_or(""), &Node::default()).ok()
            }
            (None, None) => Some(field?.of.zero().into()),
        };
        Some(Setting {
            label: if as_field.is_some() { path.to_owned() } else { format!("--{name}") },
            value,
            author: Author::Program,
            origin: Origin::default(),
            is_duration: spec.is_some_and(|spec| spec.kind == Kind::Duration)
                || field.is_some_and(|field| field.of == Type::Scalar(Scalar::Duration)),
        })
    }

    fn gate(&self, name: &str) -> Option<Setting> {
        let catalog = self.program.with_gates(self.program.catalog.version).ok()?;
        let (gate, all) = (catalog.gates.get(name)?, self.get("feature-gates")?);
        let label = format!("{name}` in `{}", all.label);
        let Some(given) = &all.value else { return Some(Setting { label, ..all }) };
        let spellings = [name, &format!("kube:{name}"), gate.stage.group()].map(|name| given.entry(name));
        Some(match spellings.into_iter().flatten().next() {
            Some((key, value)) => {
                Setting { label, value: Some(value.clone()), origin: key.origin.clone(), ..all }
            }
            None => {
                let value = gate.default.map(Node::from);
                Setting {
                    label,
                    value,
                    author: Author::Program,
                    origin: Origin::default(),
                    is_duration: false,
                }
            }
        })
    }

    fn variable(&self, name: &str) -> Option<Setting> {
        let given = self.invocation.env.iter().rfind(|variable| variable.name == name)?;
        let value = Node::new(given.value.as_deref().unwrap_or(""), &given.written.origin);
        Some(Setting {
            label: name.to_owned(),
            value: Some(value).filter(|value| self.is_known(value)),
            author: if given.by_job { Author::Job } else { Author::Operator },
            origin: given.origin.clone(),
            is_duration: false,
        })
    }

    /// Each flag that meets the configuration file, with its setting and the field's.
    pub(crate) fn overlaps(&self) -> Vec<(Overlap, &Setting, Option<Setting>)> {
        let Some(file) = self.file() else { return Vec::new() };
        let overlaps = self.flags.iter().filter_map(|(name, flag)| {
            let (winner, path) = (self.winner(name), self.field_of(name));
            let field = path.and_then(|path| self.field(file, path)).filter(|field| field.value.is_some());
            let overlap = Overlap {
                flag: name.clone(),
                field: path.map(str::to_owned),
                field_origin: field.as_ref().map(|field| field.origin.clone()),
                winner,
            };
            (field.is_some() || winner == Winner::File).then_some((overlap, flag, field))
        });
        overlaps.collect()
    }
}

/// The values at a path such as `.*.effect`.
fn select(root: &Node, path: &str) -> Vec<Node> {
    let found = path.split('.').skip(1).fold(vec![root], |nodes, key| match key {
        "*" => nodes.into_iter().flat_map(Node::items).collect(),
        _ => nodes.into_iter().filter_map(|node| node.get(key)).collect(),
    });
    found.into_iter().filter(|node| !node.is_null()).cloned().collect()
}

/// Adds a repeat of a list or a map to what came before it.
pub(crate) fn accumulate(earlier: &mut Node, later: Node) {
    match later.value {
        Value::List(items) => {
            earlier.as_list_mut().into_iter().for_each(|list| list.extend_from_slice(&items))
        }
        Value::Map(map) => earlier.as_map_mut().into_iter().for_each(|all| all.extend(Map::clone(&map))),
        _ => {}
    }
}
