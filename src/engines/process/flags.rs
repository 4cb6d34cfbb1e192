//! Reads `k8s-args`, and the job's own flags in the same forms, into [`Setting`]s.
//!
//! A [`Syntax`] says how the program takes a list or a map: as one argument with commas, or by repeating
//! the flag.

use super::model::{Kind, Setting};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Staged};
use crate::source::Name;
use crate::yaml::{Fields, Node};

/// The flags of any job's `k8s-args`, in order, and what is wrong with those that are left out.
pub(crate) fn read_flags(args: &Node) -> (Vec<Setting>, Vec<Diagnostic>) {
    let read = Staged::run(|findings| Syntax::default().read(args, "`k8s-args`", Kind::Operator, findings));
    (read.value, read.diagnostics)
}

/// The last value that a `k8s-args` gives a flag.
pub(crate) fn last_flag(args: &Node, name: &str) -> Option<String> {
    let (flags, _) = read_flags(args);
    flags.into_iter().rfind(|flag| same_flag(&flag.name, name))?.value
}

pub(super) fn problem(message: impl Into<String>, origin: &crate::source::Origin) -> Diagnostic {
    Diagnostic::new(Rule::Process, message).at(origin)
}

/// Kubernetes' programs take `_` for `-` in a flag's name.
pub(super) fn same_flag(left: &str, right: &str) -> bool {
    let dashed = |byte: u8| if byte == b'_' { b'-' } else { byte };
    left.bytes().map(dashed).eq(right.bytes().map(dashed))
}

/// The names and values of a map, or of kubeadm's list of `name` and `value`. Null has none.
pub(super) fn pairs(node: &Node, what: &str, findings: &Findings) -> Vec<(Name, Node)> {
    if !node.is_collection() && !node.is_null() {
        findings.push(node.mismatch(what, "a map, or a list of `name` and `value`"));
    }
    let item = format!("an item of {what}");
    let listed = node.items().iter().filter_map(|node| {
        let fields = Fields::of(node, &item, findings)?;
        let (name, value) = (fields.required_text("name"), fields.raw("value"));
        fields.deny_unknown();
        Some((name?, value.cloned().unwrap_or_default()))
    });
    // YAML reads the keys `y` and `on` as booleans, but as names they are what was written.
    let name = |key: &Node| match (key.as_bool(), key.origin.text()) {
        (Some(_), written) if crate::yaml::resolve(written) == key.value => written.to_owned(),
        _ => key.key_text().into_owned(),
    };
    let mapped = node
        .entries()
        .map(|(key, value)| (Name { value: name(key), origin: key.origin.clone() }, value.clone()));
    listed.chain(mapped).collect()
}

/// A string, number or boolean that a process can be given.
pub(super) fn scalar(node: &Node, what: impl Fn() -> String) -> Result<&str> {
    match node.text() {
        Some(text) if text.contains('\0') => {
            Err(problem(format!("{} cannot hold a NUL character", what()), &node.origin))
        }
        Some(text) => Ok(text),
        None => Err(node.mismatch(&what(), "a string, a number or a boolean")),
    }
}

/// How a program takes lists and maps.
#[derive(Default)]
pub(super) struct Syntax {
    /// Flags that take one item each time they are given.
    pub repeated: Vec<Name>,
    /// What stands between a key and its value, for the flags where it is not `=`.
    pub separators: Node,
}

impl Syntax {
    pub(super) fn read(&self, args: &Node, what: &str, kind: Kind, findings: &Findings) -> Vec<Setting> {
        let mut seen = foldhash::HashMap::default();
        let mut flags = Vec::new();
        for (name, value) in pairs(args, what, findings) {
            let Some(name) = findings.ok(flag_name(name)) else { continue };
            // A list may repeat a flag on purpose.
            if args.as_map().is_some()
                && let Some(first) = seen.insert(name.replace('_', "-"), name.origin.clone())
            {
                let twice = problem(format!("{what} has `--{name}` in two spellings"), &name.origin);
                findings.push(twice.note_at("the other one", &first));
            }
            flags.extend(findings.ok(self.settings(&name, &value, kind)).into_iter().flatten());
        }
        flags
    }

    pub(super) fn repeats(&self, name: &str) -> bool {
        self.repeated.iter().any(|repeated| same_flag(repeated, name))
    }

    /// What one name and value come to: one flag, or one for each item if the flag is repeated.
    pub(super) fn settings(&self, name: &Name, value: &Node, kind: Kind) -> Result<Vec<Setting>> {
        let setting = |text| Setting::new(name, text, kind, &value.origin);
        if value.is_null() {
            return Ok(vec![setting(None)]);
        }
        if self.repeats(name) {
            return Ok(self.items(name, value, true)?.into_iter().map(|item| setting(Some(item))).collect());
        }
        Ok(vec![setting(Some(self.items(name, value, false)?.join(",")))])
    }

    /// The items of a list, or `key=value` for those of a map. With `nested`, the map is itself
    /// flags, as k3s's `kubelet-arg` is, and so its values may be lists and maps.
    fn items(&self, name: &str, value: &Node, nested: bool) -> Result<Vec<String>> {
        let text = |node| scalar(node, || format!("a value of `--{name}`"));
        let Some(map) = value.as_map() else {
            let items = value.as_list().unwrap_or(std::slice::from_ref(value));
            return items.iter().map(|item| text(item).map(str::to_owned)).collect();
        };
        let separator = self.separators.entries().find(|(flag, _)| same_flag(&flag.key_text(), name));
        let separator = separator.and_then(|(_, separator)| separator.as_str()).unwrap_or("=");
        let entry = |(key, value): (_, &Node)| match text(key)? {
            key if nested && value.is_null() => Ok(key.to_owned()),
            key if value.is_null() => Ok(format!("{key}{separator}")),
            key if nested => Ok(format!("{key}{separator}{}", self.items(key, value, false)?.join(","))),
            key => Ok(format!("{key}{separator}{}", scalar(value, || format!("a value of `--{name}`"))?)),
        };
        map.iter().map(entry).collect()
    }
}

fn flag_name(mut name: Name) -> Result<Name> {
    name.value = name.strip_prefix("--").unwrap_or(&name).to_owned();
    // The name is not quoted: with `=` in it, it holds a value.
    let odd = |character: char| character == '=' || character.is_whitespace() || character.is_control();
    if name.is_empty() || name.starts_with('-') || name.contains(odd) {
        return Err(problem("this is not the name of a flag", &name.origin)
            .help("give the long name alone, and its value apart: `max-pods: 50`"));
    }
    Ok(name)
}
