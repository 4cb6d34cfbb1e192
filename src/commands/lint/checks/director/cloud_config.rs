//! The keys of cloud configs, and their `compilation`. Several configs add up, as they do on a director.

use super::keys::{check_vm_resources, fields, only_once, refuse_empty, report_unknown};
use super::networks;
use crate::commands::lint::checks::nodes::{items, text};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Name;
use crate::yaml::{Node, edit};

const SECTIONS: [&str; 6] = ["azs", "networks", "vm_types", "vm_extensions", "disk_types", "compilation"];

/// The lists of named things: the section, what one item is called, and an item's keys.
const LISTS: [(&str, &str, &[&str]); 4] = [
    ("azs", "an availability zone", &["name", "cloud_properties", "cpi"]),
    ("vm_types", "a VM type", &["name", "cloud_properties"]),
    ("vm_extensions", "a VM extension", &["name", "cloud_properties"]),
    ("disk_types", "a disk type", &["name", "cloud_properties", "disk_size"]),
];

pub(super) fn check(configs: &[Node], findings: &Findings) {
    only_once(configs, "compilation", Rule::CloudConfig, findings);
    networks::check(&all(configs, "networks"), findings);
    for config in configs {
        let Some(top) = fields(config, "a cloud config", findings) else { continue };
        refuse_empty(config, &SECTIONS, findings);
        report_unknown(config, "a cloud config", &SECTIONS, findings);
        for (section, what, keys) in LISTS {
            for node in items(config, section) {
                let Some(item) = fields(node, what, findings) else { continue };
                refuse_empty(node, &["cloud_properties", "cpi"], findings);
                item.map("cloud_properties");
                item.text("cpi");
                report_unknown(node, what, keys, findings);
            }
        }
        // Its absence is no error: a config that was not given may have it.
        if let Some(compilation) = top.map("compilation") {
            check_compilation(compilation, configs, findings);
        }
    }
}

fn all<'a>(configs: &'a [Node], section: &str) -> Vec<&'a Node> {
    configs.iter().flat_map(|config| items(config, section)).collect()
}

fn check_compilation(node: &Node, configs: &[Node], findings: &Findings) {
    let Some(compilation) = fields(node, "`compilation`", findings) else { return };
    let optional = [
        "az",
        "vm_type",
        "vm_resources",
        "vm_extensions",
        "cloud_properties",
        "env",
        "orphan_workers",
        "reuse_compilation_vms",
    ];
    refuse_empty(node, &optional, findings);
    report_unknown(node, "`compilation`", &[&["workers", "network"], &optional[..]].concat(), findings);
    compilation.bool("orphan_workers");
    compilation.bool("reuse_compilation_vms");
    compilation.map("env");
    check_vm_resources(node, findings);
    if compilation.require("workers").is_some()
        && let Some(workers) = compilation.count("workers").filter(|workers| workers.value == 0)
    {
        findings.push(Diagnostic::new(Rule::InvalidValue, "`workers` must be 1 or more").at(&workers.origin));
    }

    let error = |message: &str| Diagnostic::new(Rule::CloudConfig, message);
    let (vm_type, resources) = (compilation.text("vm_type"), compilation.any("vm_resources"));
    let has_properties =
        compilation.map("cloud_properties").is_some_and(|map| map.entries().next().is_some());
    if [vm_type.is_some(), resources.is_some(), has_properties].into_iter().filter(|&is_set| is_set).count()
        > 1
    {
        let message = "`compilation` may have only one of `vm_type`, `vm_resources` and `cloud_properties`";
        findings.push(error(message).at(&node.origin));
    }
    for extension in compilation.texts("vm_extensions") {
        if find(configs, "vm_extensions", &extension, findings).is_some()
            && vm_type.is_none()
            && resources.is_none()
        {
            let message = "`compilation` can have a VM extension only beside `vm_type` or `vm_resources`";
            findings.push(error(message).at(&extension.origin));
        }
    }
    if let Some(vm_type) = vm_type {
        find(configs, "vm_types", &vm_type, findings);
    }

    let zone = compilation.text("az").filter(|zone| !zone.is_empty());
    let is_known = zone.as_ref().is_none_or(|zone| find(configs, "azs", zone, findings).is_some());
    if let Some(name) = compilation.required_text("network")
        && let Some(network) = find(configs, "networks", &name, findings)
        && is_known
        && !networks::serves(network, zone.as_ref().map(|zone| zone.as_str()))
    {
        findings.push(match zone {
            Some(zone) => error(&format!("the network `{name}` has no subnet in `{zone}` to compile in"))
                .at(&zone.origin),
            None => error(&format!("`compilation` needs `az`, since the network `{name}` has zones"))
                .at(&name.origin),
        });
    }
}

/// Returns the item of that name in a section, or reports that there is none.
fn find<'a>(configs: &'a [Node], section: &str, name: &Name, findings: &Findings) -> Option<&'a Node> {
    let known = all(configs, section);
    let found = known.iter().find(|item| text(item, "name") == Some(name)).copied();
    if found.is_none() {
        let names: Vec<&str> = known.iter().filter_map(|item| text(item, "name")).collect();
        let message =
            format!("`compilation` uses `{name}`, which is not among the cloud config's `{section}`");
        let error = Diagnostic::new(Rule::UnknownReference, message).at(&name.origin).suggest(name, &names);
        findings.push(error.with_fix(edit::correct(&name.origin, name, &names)));
    }
    found
}
