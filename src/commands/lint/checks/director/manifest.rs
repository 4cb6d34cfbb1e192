//! The top level of a manifest, with its releases, stemcells and addons.

use super::keys::{fields, refuse_empty, report_unknown};
use super::{groups, update};
use crate::commands::lint::checks::nodes::items;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::yaml::{Fields, Node};

pub(super) fn check(manifest: &Node, findings: &Findings) {
    let Some(top) = fields(manifest, "a manifest", findings) else { return };
    let sections =
        ["stemcells", "releases", "instance_groups", "properties", "variables", "features", "addons", "tags"];
    refuse_empty(manifest, &sections, findings);
    top.map("tags");
    check_name(manifest, findings);
    if top.require("update").is_some()
        && let Some(block) = top.any("update")
    {
        update::check(block, true, findings);
    }
    if let Some(features) = top.any("features") {
        check_features(features, findings);
    }
    for release in items(manifest, "releases") {
        check_release(release, findings);
    }
    for stemcell in items(manifest, "stemcells") {
        check_stemcell(stemcell, findings);
    }
    let groups = items(manifest, "instance_groups");
    // A group's own reference to a stemcell or a release reports the same.
    if groups.is_empty() && manifest.get("instance_groups").is_some() {
        top.require("releases");
        if items(manifest, "stemcells").is_empty() {
            let message = "a director needs at least one entry in `stemcells`";
            findings.push(Diagnostic::new(Rule::MissingKey, message).at(&manifest.origin));
        }
    }
    groups::check(groups, findings);
    check_addons(manifest, findings);
}

fn check_name(manifest: &Node, findings: &Findings) {
    let Some(name) = manifest.get("name") else { return };
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || "-_+.".contains(character);
    if name.text().is_some_and(|name| name.is_empty() || !name.chars().all(is_allowed)) {
        let message = "a deployment's name must be made of letters, digits, `-`, `_`, `+` and `.`";
        findings.push(Diagnostic::new(Rule::InvalidValue, message).at(&name.origin));
    }
}

fn check_features(features: &Node, findings: &Findings) {
    let Some(switches) = fields(features, "`features`", findings) else { return };
    refuse_empty(features, &["use_dns_addresses", "use_short_dns_addresses", "use_link_dns_names"], findings);
    for key in ["randomize_az_placement", "converge_variables", "use_tmpfs_config"] {
        refuse_empty(features, &[key], findings);
        switches.bool(key);
    }
}

/// One entry of `releases`, in a manifest or a runtime config.
pub(super) fn check_release(node: &Node, findings: &Findings) {
    let Some(release) = fields(node, "a release", findings) else { return };
    release.require("version");
    release.text("sha1");
    refuse_empty(node, &["exported_from"], findings);
    if let Some(version) = release.any("version").filter(|version| version.as_str() == Some("create"))
        && release.any("url").is_none()
    {
        let message = "a release with `version: create` needs the `url` of its directory";
        findings.push(Diagnostic::new(Rule::MissingKey, message).at(&version.origin));
    }
    for stemcell in release.list("exported_from").iter().chain(release.map("stemcell")) {
        let what = "the stemcell of a compiled release";
        if let Some(fields) = Fields::of(stemcell, what, findings) {
            fields.required_text("os");
            fields.required_text("version");
            report_unknown(stemcell, what, &["os", "version"], findings);
        }
    }
}

fn check_stemcell(node: &Node, findings: &Findings) {
    let Some(stemcell) = fields(node, "a stemcell", findings) else { return };
    stemcell.required_text("version");
    refuse_empty(node, &["os", "name"], findings);
    if node.get("os").is_none() && node.get("name").is_none() {
        findings.push(Diagnostic::new(Rule::MissingKey, "a stemcell needs `os` or `name`").at(&node.origin));
    }
}

/// The `addons` of a manifest or a runtime config.
pub(super) fn check_addons(document: &Node, findings: &Findings) {
    let criteria =
        ["deployments", "jobs", "instance_groups", "stemcell", "networks", "teams", "azs", "lifecycle"];
    for addon in items(document, "addons") {
        refuse_empty(addon, &["jobs", "include", "exclude", "properties"], findings);
        for job in items(addon, "jobs") {
            refuse_empty(job, &["provides", "consumes", "properties"], findings);
        }
        for filter in ["include", "exclude"].into_iter().filter_map(|key| addon.get(key)) {
            refuse_empty(filter, &criteria, findings);
        }
    }
}
