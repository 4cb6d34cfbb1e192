//! The names that may be written at a place of a manifest or a config, each as a [`Known`].

use indexmap::IndexSet;

use super::known::{Known, place};
use super::project::Part;
use super::{jobs, keys};
use crate::bosh::vars::{Provider, placeholder};
use crate::diagnostic::code_block;
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::yaml::position::{Slot, Step};
use crate::yaml::{self, Node};

/// The keys of the map at `path`, or the values that may stand there.
pub(super) fn at(deployment: Option<&Deployment>, part: Part, path: &[Step], slot: Slot) -> Vec<Known> {
    let shape = path.iter().map(|step| if let Step::Key(key) = step { key.as_str() } else { "-" });
    let shape: Vec<&str> = shape.collect();
    if let Some(names) = deployment.and_then(|deployment| jobs::names(deployment, path, &shape, slot)) {
        return names;
    }
    let mut names = Vec::new();
    if slot != Slot::Value {
        names.extend(Known::all(keys::of(part, &shape)));
    }
    if slot != Slot::Key {
        names.extend(values(deployment, &shape).unwrap_or_default());
    }
    names
}

fn values(deployment: Option<&Deployment>, shape: &[&str]) -> Option<Vec<Known>> {
    let listed = |section: &str, key: &str| {
        let filled = &deployment?.documents.filled;
        let documents = [&filled.manifest].into_iter().chain(&filled.cloud).chain(&filled.runtime);
        let items = documents.filter_map(|document| document.get(section)).flat_map(Node::items);
        let names = items.filter_map(|item| Some(deployment?.shown(item.get(key)?)));
        Some(names.map(|name| Known::new(name.key_text()).at(&name.origin)).collect::<Vec<_>>())
    };
    match shape {
        [_, .., "azs", "-"] | [.., "az"] => listed("azs", "name"),
        [.., "vm_type"] => listed("vm_types", "name"),
        [_, .., "vm_extensions", "-"] => listed("vm_extensions", "name"),
        [.., "persistent_disk_type"] | [.., "persistent_disks", "-", "type"] => listed("disk_types", "name"),
        [_, .., "networks", "-", "name"] | [.., "network"] => listed("networks", "name"),
        ["instance_groups", "-", "stemcell"] => listed("stemcells", "alias"),
        [.., "jobs", "-", "release"] => listed("releases", "name"),
        [.., "include" | "exclude", "instance_groups", "-"] => listed("instance_groups", "name"),
        [.., "lifecycle"] => Some(Known::all(&["service", "errand"])),
        ["variables", "-", "type"] => Some(Known::all(&["password", "certificate", "rsa", "ssh", "user"])),
        ["variables", "-", "options", "ca"] | ["variables", "-", "name"] => {
            Some(of_placeholder(deployment?, ""))
        }
        _ => None,
    }
}

/// The variables, or with a name the fields of that one.
pub(super) fn of_placeholder(deployment: &Deployment, above: &str) -> Vec<Known> {
    let variables = &deployment.documents.variables;
    if above.is_empty() {
        let names: IndexSet<&str> = variables.names().collect();
        return names.into_iter().map(|name| variable(deployment, name)).collect();
    }
    // A key that is secret is shown as a placeholder.
    let value = shown_value(deployment, above);
    let fields = value.keys().filter(|key| !placeholder::is_in(key));
    fields
        .map(|key| Known { label: key.to_string(), ..variable(deployment, &format!("{above}.{key}")) })
        .collect()
}

fn shown_value(deployment: &Deployment, name: &str) -> Node {
    let placeholder = Node::from(format!("(({name}))"));
    deployment.masking().map_or(placeholder.clone(), |masking| masking.show_written(&placeholder))
}

fn variable(deployment: &Deployment, name: &str) -> Known {
    let variables = &deployment.documents.variables;
    let (supplied, defined) = (variables.origin(name), variables.definition(name));
    let at = |origin: Option<&Origin>| origin.map(place).unwrap_or_default();
    let root = placeholder::root(name);
    let mut documentation = match variables.provider(name) {
        Provider::Supplied => format!("Supplied at {}.", at(supplied)),
        Provider::Stored => format!("Kept in the vars store, at {}.", at(supplied)),
        Provider::Generated => format!("Generated from its definition at {}.", at(defined)),
        Provider::External => "Kept in CredHub.".to_owned(),
        Provider::BuiltIn => "Built in.".to_owned(),
        Provider::Missing => "It has no value.".to_owned(),
    };
    if variables.provider(name) == Provider::Supplied {
        let value = shown_value(deployment, name);
        if value.text().is_some_and(|text| !placeholder::is_in(text)) {
            documentation += &format!("\n\n{}", code_block("yaml", &yaml::brief(&value)));
        }
    }
    let kind = variables.type_of(root).or(variables.value(root).map(Node::kind)).unwrap_or_default();
    Known {
        documentation,
        ..Known::new(name).detail(kind).at(defined.or(supplied).unwrap_or(&Origin::default()))
    }
}
