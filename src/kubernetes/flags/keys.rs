//! Lists the flags, gates or fields that a map among a job's properties may have, for an editor to offer.
//!
//! A catalogue holds facts and no prose, so each [`KnownKey`] is described by its type, default, allowed
//! values and history.

use super::documents;
use super::program::Program;
use crate::diagnostic::{Result, list};
use crate::kubernetes::catalog::{FlagKind, Stage, Type, Version};

/// A flag, a feature gate or a field.
#[derive(Clone, Debug)]
pub(crate) struct KnownKey {
    pub name: String,
    /// Its type and default, in a few words.
    pub detail: String,
    /// A few sentences of Markdown.
    pub description: String,
    pub deprecated: bool,
}

/// `kubernetes` is the version for the programs that run inside this one.
pub(super) fn at(program: &Program, kubernetes: Option<Version>, path: &[&str]) -> Result<Vec<KnownKey>> {
    let Some((&property, below)) = path.split_first() else { return Ok(Vec::new()) };
    if property == "k8s-args" {
        return among_flags(program, kubernetes, below);
    }
    if let Some(record) = documents::record_of(program, property) {
        return Ok(fields(program, record, below));
    }
    match &program.rules.config {
        Some(file) if property == format!("{}-configuration", program.catalog.component) => match below {
            [] if file.keys_are_flags => flags(program),
            ["featureGates"] => gates(program),
            _ => Ok(fields(program, &file.kind, below)),
        },
        _ => Ok(Vec::new()),
    }
}

fn among_flags(program: &Program, kubernetes: Option<Version>, path: &[&str]) -> Result<Vec<KnownKey>> {
    match path {
        [] => flags(program),
        ["feature-gates"] => gates(program),
        [flag, below @ ..] => match program.rules.embeds.get(*flag) {
            Some(inner) => among_flags(
                &Program::load(program.store, &inner.program, kubernetes, inner.version)?,
                kubernetes,
                below,
            ),
            None => Ok(Vec::new()),
        },
    }
}

fn flags(program: &Program) -> Result<Vec<KnownKey>> {
    let mut later = Vec::new();
    for version in program.store.versions(&program.catalog.component)? {
        if version > program.catalog.version {
            later.extend(program.store.catalog(&program.catalog.component, version)?);
        }
    }
    let mut keys = Vec::new();
    for (name, spec) in &program.catalog.flags {
        let takes = if spec.kind == FlagKind::List { "a list" } else { spec.kind.expected() };
        let mut sentences = vec![format!("A flag of {}, which takes {takes}.", program.name())];
        sentences.extend(allowed_values(program, name));
        if let Some(file) = &program.rules.config
            && let Some(field) = file.fields.get(name)
        {
            sentences.push(format!("It stands for `{field}` in the {}.", file.kind));
        }
        if spec.deprecated {
            sentences.push("It is deprecated.".to_owned());
        }
        if let Some(without) = later.iter().find(|catalog| !catalog.flags.contains_key(name)) {
            sentences.push(format!("It is gone in {}.", without.version));
        }
        keys.push(KnownKey {
            name: name.clone(),
            detail: with_default(spec.kind.to_string(), spec.default.as_deref()),
            description: sentences.join(" "),
            deprecated: spec.deprecated,
        });
    }
    Ok(keys)
}

fn gates(program: &Program) -> Result<Vec<KnownKey>> {
    let mut keys = Vec::new();
    for (name, gate) in &program.gates()?.gates {
        let stage = match gate.stage {
            Stage::Alpha => "alpha",
            Stage::Beta => "beta",
            Stage::Ga => "graduated",
            Stage::Deprecated => "deprecated",
        };
        let state = match gate.default {
            Some(value) if gate.locked => format!(" It is locked to `{value}`."),
            Some(value) => format!(" It is `{value}` by default."),
            None => String::new(),
        };
        keys.push(KnownKey {
            name: name.clone(),
            detail: with_default(stage.to_owned(), gate.default.map(|value| value.to_string()).as_deref()),
            description: format!("A feature gate that is {stage} in {}.{state}", program.name()),
            deprecated: matches!(gate.stage, Stage::Ga | Stage::Deprecated),
        });
    }
    Ok(keys)
}

/// The fields of the record at `path` within the record `root`.
fn fields(program: &Program, root: &str, path: &[&str]) -> Vec<KnownKey> {
    let types = &program.catalog.types;
    let mut record = types.0.get(root);
    for key in path {
        record = record.and_then(|record| record.get(*key)).and_then(|field| match &field.of {
            Type::List(item) => types.record(item),
            of => types.record(of),
        });
    }
    let file = program.rules.config.as_ref().filter(|file| file.kind == root);
    let mut keys = Vec::new();
    for (name, field) in record.into_iter().flatten() {
        let dotted = [path, &[name.as_str()]].concat().join(".");
        let flag = file.and_then(|file| file.fields.iter().find(|(_, field)| **field == dotted));
        let flag = flag.and_then(|(flag, _)| program.flag(flag));
        let default = file.and_then(|file| file.defaults.get(&dotted));
        let default = default.or(flag.and_then(|(_, spec)| spec.default.as_ref()));
        let mut sentences = vec![format!("A field of the {root} of {}.", program.name())];
        sentences.extend(allowed_values(program, flag.map_or(&dotted, |(flag, _)| flag)));
        sentences.extend(flag.map(|(flag, _)| format!("Its flag is `--{flag}`.")));
        keys.push(KnownKey {
            name: name.clone(),
            detail: with_default(field.of.to_string(), default.map(String::as_str)),
            description: sentences.join(" "),
            deprecated: false,
        });
    }
    keys
}

fn with_default(kind: String, default: Option<&str>) -> String {
    match default {
        Some(default) => format!("{kind}, default {default}"),
        None => kind,
    }
}

/// A sentence on what `rules.yml` allows for a setting.
fn allowed_values(program: &Program, name: &str) -> Option<String> {
    let allowed = program.allowed().find(|allowed| allowed.of.contains(name))?;
    let listed = allowed.listed.as_ref().and_then(|key| program.catalog.values.get(key));
    let words = listed.unwrap_or(&allowed.one_of);
    let subject = if allowed.keys { "A key" } else { "A value" };
    match &allowed.means {
        Some(means) => Some(format!("{subject} must be {means}.")),
        None if words.is_empty() => None,
        None => Some(format!("{subject} is one of {}.", list(words.iter()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kubernetes::catalog::Store;

    /// The detail and the description of the last key of `path`.
    fn described(component: &str, path: &str) -> Option<String> {
        let (store, version) = (Store::default(), Some(Version::new(1, 34)));
        let mut path: Vec<_> = path.split('/').collect();
        let name = path.pop()?;
        let keys = at(&Program::load(&store, component, version, None).unwrap(), version, &path).unwrap();
        keys.iter().find(|key| key.name == name).map(|key| format!("{}: {}", key.detail, key.description))
    }

    #[test]
    fn flags_gates_and_fields_are_described_by_their_facts() {
        for (component, path, wanted) in [
            (
                "kubelet",
                "k8s-args/pod-infra-container-image",
                "string: A flag of kubelet 1.34, which takes text. It is deprecated. It is gone in 1.35.",
            ),
            (
                "kube-proxy",
                "kube-proxy-configuration/featureGates/SidecarContainers",
                "graduated, default true: A feature gate that is graduated in kube-proxy 1.34. It is locked to `true`.",
            ),
            (
                "kubelet",
                "kubelet-configuration/authorization/mode",
                "string, default Webhook: A field of the KubeletConfiguration of kubelet 1.34. \
                 A value is one of `AlwaysAllow`, `Webhook`. Its flag is `--authorization-mode`.",
            ),
            (
                "kube-apiserver",
                "audit-policy/rules/verbs",
                "list string: A field of the Policy of kube-apiserver 1.34.",
            ),
            (
                "k3s-agent",
                "k8s-args/kubelet-arg/root-dir",
                "string: A flag of kubelet 1.34, which takes text.",
            ),
        ] {
            assert_eq!(described(component, path).as_deref(), Some(wanted));
        }
        assert_eq!(described("kubelet", "audit-policy/rules"), None);
    }
}
