//! The shape of the `variables` of a manifest or a runtime config.

use super::keys::{fields, refuse_empty};
use crate::commands::lint::checks::nodes::{items, text};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::workspace::deployment::Documents;
use crate::yaml::{Fields, Node, edit};

const LINKS: [&str; 2] = ["alternative_name", "common_name"];

/// The filled documents have lost the definitions that were resolved, so these come from the written ones.
pub(super) fn check(documents: &Documents, findings: &Findings) {
    let Documents { written, variables, .. } = documents;
    for document in [&written.manifest].into_iter().chain(&written.runtime) {
        for node in items(document, "variables") {
            // The bosh CLI takes out a definition whose value it is given, and the director never sees it.
            if text(node, "name").is_none_or(|name| variables.origin(name).is_none()) {
                check_definition(&variables.filled(node, &Findings::default()), findings);
            }
        }
    }
}

fn check_definition(node: &Node, findings: &Findings) {
    let what = "a variable's definition";
    if node.is_null() {
        findings.push(node.mismatch(what, "a map"));
    }
    let Some(definition) = fields(node, what, findings) else { return };
    for key in ["name", "type"] {
        if definition.require(key).is_some() && text(node, key).is_some_and(|text| text.trim().is_empty()) {
            let message = format!("the `{key}` of a variable cannot be empty");
            findings.push(Diagnostic::new(Rule::InvalidValue, message).at(&node.origin));
        }
    }
    definition.map("options");
    definition.text("update_mode");
    refuse_empty(node, &["consumes"], findings);
    for (name, link) in definition.map("consumes").into_iter().flat_map(Node::entries) {
        check_link(node, name, link, findings);
    }
}

fn check_link(definition: &Node, name: &Node, link: &Node, findings: &Findings) {
    let error = |message: String| Diagnostic::new(Rule::VariableLink, message).at(&name.origin);
    let written = name.key_text();
    if text(definition, "type").is_some_and(|kind| kind != "certificate") {
        findings.push(error("only a certificate can consume a link".to_owned()));
    } else if !LINKS.contains(&&*written) {
        let error = error(format!("a certificate cannot take its `{written}` from a link"));
        findings.push(error.suggest(&written, LINKS).with_fix(edit::correct(&name.origin, &written, LINKS)));
    } else if let Some(link) = Fields::of(link, "a link that a variable consumes", findings) {
        link.text("from");
        link.text("link_type");
        link.map("properties");
        link.advise_unknown();
    }
}
