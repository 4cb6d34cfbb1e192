//! The names that may be written at a place of a manifest or a config, each as a [`Known`].

use std::ops::Range;

use camino::Utf8Path;
use indexmap::IndexSet;

use super::project::Part;
use super::{Completion, jobs, keys};
use crate::bosh::vars::{Provider, placeholder};
use crate::source::{Origin, Role};
use crate::workspace::deployment::Deployment;
use crate::yaml::position::{Slot, Step};
use crate::yaml::{self, Node};

/// A name, with all that an editor shows of it.
#[derive(Clone, Default)]
pub(super) struct Known {
    pub label: String,
    pub detail: String,
    pub documentation: String,
    pub deprecated: bool,
    pub defined_at: Origin,
}

/// What may be written at the cursor, and what is.
pub(super) struct Offer {
    pub names: Vec<Known>,
    pub bytes: Range<usize>,
    pub written: String,
}

impl Offer {
    pub(super) fn into_written(self) -> Option<Known> {
        self.names.into_iter().find(|known| known.label == self.written)
    }
}

impl Known {
    pub(super) fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub(super) fn all(labels: &[&str]) -> Vec<Self> {
        labels.iter().copied().map(Self::new).collect()
    }

    pub(super) fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub(super) fn at(self, origin: &Origin) -> Self {
        Self { defined_at: origin.clone(), ..self }
    }

    pub(super) fn completion(self, replaces: Range<usize>) -> Completion {
        let Self { label, detail, documentation, deprecated, .. } = self;
        Completion { label, detail, documentation, deprecated, replaces }
    }

    pub(super) fn hover(&self) -> String {
        let heading = if self.detail.is_empty() {
            String::new()
        } else {
            code_block(&format!("{}  # {}", self.label, self.detail))
        };
        format!("{heading}\n\n{}", self.documentation.trim()).trim().to_owned()
    }
}

/// Markdown in which `text` stays text.
pub(super) fn code_block(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    format!("{0}yaml\n{text}\n{0}", "`".repeat(longest.max(2) + 1))
}

/// A place, by its file's own name.
pub(super) fn place(origin: &Origin) -> String {
    let file = Utf8Path::new(origin.file()).file_name().unwrap_or_default().replace('`', "'");
    if origin.role() == Some(Role::Variable) {
        format!("`{file}`")
    } else {
        format!("`{file}:{}`", origin.line())
    }
}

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
            documentation += &format!("\n\n{}", code_block(&yaml::brief(&value)));
        }
    }
    let kind = variables.type_of(root).or(variables.value(root).map(Node::kind)).unwrap_or_default();
    Known {
        documentation,
        ..Known::new(name).detail(kind).at(defined.or(supplied).unwrap_or(&Origin::default()))
    }
}
