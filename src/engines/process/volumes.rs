//! What a static Pod mounts: the job's volumes, and the operator's `extra-volumes`.

use indexmap::IndexMap;

use super::flags::problem;
use super::model::Volume;
use super::operator::Operator;
use crate::diagnostic::{Findings, list};
use crate::source::{Name, Origin};
use crate::yaml::{Fields, Node};

const PATH_TYPES: [&str; 7] =
    ["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];

/// The volumes that `process.volumes` describes. As in kubeadm, a name used again replaces the first.
pub(super) fn volumes(section: &Node, operator: &Operator, findings: &Findings) -> Option<Vec<Volume>> {
    let fields = Fields::of(section, "`process.volumes`", findings)?;
    let (what, given) = operator.property(&fields);
    if given.as_list().is_none() && !given.is_null() {
        findings.push(given.mismatch(&what, "a list"));
    }
    let by_name: IndexMap<String, (Volume, &Origin)> = (fields.list("defaults").iter().chain(given.items()))
        .filter_map(|node| volume(node, findings).map(|volume| (volume.name.clone(), (volume, &node.origin))))
        .collect();
    let mut mounted = foldhash::HashMap::default();
    for (volume, origin) in by_name.values() {
        if let Some(first) = mounted.insert(&volume.mount_path, origin) {
            let twice =
                problem("two volumes have the same `mountPath`", origin).note_at("the other one", first);
            findings.push(twice.help("give this one the other's name to replace it"));
        }
    }
    fields.deny_unknown();
    Some(by_name.into_values().map(|(volume, _)| volume).collect())
}

fn volume(node: &Node, findings: &Findings) -> Option<Volume> {
    let fields = Fields::of(node, "a volume", findings)?;
    let checked = |field: Option<Name>, valid: fn(&str) -> bool, message: &str| {
        let field = field?;
        findings.ok(if valid(&field) { Ok(field.value) } else { Err(problem(message, &field.origin)) })
    };
    let path = |field| checked(field, |path| path.starts_with('/'), "a volume's path must be absolute");
    let label = "a volume's name is at most 63 lower-case letters, digits and inner `-`";
    let name = checked(fields.required_text("name"), is_label, label);
    let (host_path, mount_path) = (path(fields.required_text("hostPath")), path(fields.text("mountPath")));
    let types = format!("`pathType` must be one of {}", list(PATH_TYPES));
    let path_type =
        checked(fields.text("pathType"), |kind| kind.is_empty() || PATH_TYPES.contains(&kind), &types);
    let read_only = fields.bool("readOnly").unwrap_or(false);
    fields.deny_unknown();
    Some(Volume {
        name: name?,
        mount_path: mount_path.or_else(|| host_path.clone())?,
        host_path: host_path?,
        read_only,
        path_type: path_type.unwrap_or_default(),
    })
}

fn is_label(name: &str) -> bool {
    (1..=63).contains(&name.len())
        && name.trim_matches('-') == name
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
