//! The settings of instance groups that rendering has no use for.

use foldhash::{HashMap, HashSet};

use super::keys::{
    check_vm_resources, check_word, check_zone_list, fields, one_of, refuse_empty, report_unknown,
};
use super::update;
use crate::commands::lint::checks::nodes::{items, text};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Origin;
use crate::yaml::{Fields, Node};

const OPTIONAL_KEYS: [&str; 15] = [
    "azs",
    "env",
    "instance_states",
    "lifecycle",
    "migrated_from",
    "persistent_disk",
    "persistent_disk_type",
    "persistent_disks",
    "properties",
    "state",
    "tags",
    "update",
    "vm_extensions",
    "vm_resources",
    "vm_type",
];

/// Keys of old manifests, each with what took its place.
const RETIRED_KEYS: [(&str, &str); 2] = [
    ("resource_pool", "`stemcell`, and `vm_type` or `vm_resources`"),
    ("persistent_disk_pool", "`persistent_disk_type`"),
];

const STATES: [&str; 5] = ["started", "stopped", "detached", "recreate", "restart"];

pub(super) fn check(groups: &[Node], findings: &Findings) {
    for group in groups {
        check_group(group, findings);
    }
    check_migrations(groups, findings);
}

fn check_group(node: &Node, findings: &Findings) {
    let Some(group) = fields(node, "an instance group", findings) else { return };
    refuse_empty(node, &OPTIONAL_KEYS, findings);
    for (retired, successor) in RETIRED_KEYS {
        if let Some((key, _)) = node.entry(retired) {
            let error = Diagnostic::new(Rule::RetiredKey, format!("a director no longer takes `{retired}`"));
            findings.push(error.at(&key.origin).help(format!("use {successor}")));
        }
    }
    group.map("env");
    group.map("tags");
    group.list("migrated_from");
    check_zone_list(node, findings);
    check_vm_resources(node, findings);
    one_of(node, "state", &STATES, findings);
    for (_, state) in group.map("instance_states").into_iter().flat_map(Node::entries) {
        check_word(state, "the state of an instance", &STATES, findings);
    }
    if let Some(block) = group.any("update") {
        update::check(block, false, findings);
    }
    for name in items(node, "persistent_disks").iter().filter_map(|disk| disk.get("name")) {
        if name.as_str().is_some_and(|name| name.trim().is_empty()) {
            findings
                .push(Diagnostic::new(Rule::InvalidValue, "a persistent disk needs a name").at(&name.origin));
        }
    }
    for network in items(node, "networks") {
        refuse_empty(network, &["default", "nic_group"], findings);
    }
    for job in items(node, "jobs") {
        refuse_empty(job, &["provides", "consumes", "custom_provider_definitions"], findings);
    }
}

fn check_migrations(groups: &[Node], findings: &Findings) {
    let present: HashSet<&str> = groups.iter().filter_map(|group| text(group, "name")).collect();
    // By the name of each old group, the group that takes it over and the place that says so.
    let mut claims = HashMap::<String, (&str, Origin)>::default();
    for group in groups {
        let Some(heir) = text(group, "name") else { continue };
        for entry in items(group, "migrated_from") {
            let what = "an entry of `migrated_from`";
            let Some(migration) = Fields::of(entry, what, findings) else { continue };
            refuse_empty(entry, &["az"], findings);
            report_unknown(entry, what, &["name", "az"], findings);
            let zones: Vec<&str> = items(group, "azs").iter().filter_map(Node::text).collect();
            if let Some(zone) = migration.text("az").filter(|zone| !zones.contains(&zone.as_str())) {
                let message =
                    format!("`{heir}` cannot take over instances in `{zone}`, which is not in its `azs`");
                findings.push(
                    Diagnostic::new(Rule::MigratedFrom, message).at(&zone.origin).suggest(&zone, &zones),
                );
            }
            let Some(old) = migration.required_text("name") else { continue };
            let error = |why: String| {
                let message = format!("`{heir}` cannot be migrated from `{old}`, {why}");
                Diagnostic::new(Rule::MigratedFrom, message).at(&old.origin)
            };
            if *old != heir && present.contains(old.as_str()) {
                let error = error("which is still in the manifest".to_owned());
                findings.push(error.help(format!("remove the instance group `{old}`, or this entry")));
                continue;
            }
            let (rival, claim) = claims.entry(old.value.clone()).or_insert((heir, old.origin.clone()));
            if *rival != heir && !present.contains(old.as_str()) {
                findings.push(error(format!("as `{rival}` is too")).note_at("the other entry", claim));
            }
        }
    }
}
