//! Variables that nothing uses, and secrets that should be variables.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::spelling::misspelling_of;
use crate::bosh::vars::placeholder;
use crate::diagnostic::secrets::is_inline_secret;
use crate::diagnostic::{Diagnostic, Findings, Rule, count};
use crate::source::{Origin, Role};
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// Each search for a misspelling is a pass over all used names, so a huge vars file gets only this many.
const MOST_SEARCHES: usize = 2_000;

/// One secret that is written in the manifest or an ops file.
struct InlineSecret<'a> {
    /// The key that it is first found under.
    key: &'a str,
    places: Vec<&'a Origin>,
}

pub(super) fn check(deployment: &Deployment, findings: &Findings) {
    check_unused(deployment, findings);
    check_inline_secrets(deployment, findings);
}

fn check_unused(deployment: &Deployment, findings: &Findings) {
    let variables = &deployment.documents.variables;
    findings.extend(variables.unused_definitions());
    let (in_files, others): (Vec<_>, Vec<_>) = variables
        .unused_values()
        .into_iter()
        .partition(|unused| unused.origin.role() == Some(Role::VarsFile));
    findings.extend(others);

    // A store keeps the credentials of ops files that are left out today, and a vars file often serves several
    // deployments. So an entry is reported only if it looks meant for a variable that the file does not set.
    let store = deployment.inputs.variables.store.as_ref();
    let used: BTreeSet<&str> = variables.uses.iter().map(|used| placeholder::root(&used.name)).collect();
    for unused in in_files.into_iter().take(MOST_SEARCHES) {
        let (file, name) = (unused.origin.file(), unused.origin.text().trim_matches(['"', '\'']));
        if store.is_none_or(|store| store != file)
            && let Some(meant) = misspelling_of(name, &used)
            && variables.origin(meant).is_none_or(|origin| origin.file() != file)
        {
            let help = format!("did you mean `{meant}`?");
            findings.push(unused.help(help));
        }
    }
}

fn check_inline_secrets(deployment: &Deployment, findings: &Findings) {
    let written = &deployment.documents.written;
    let mut by_text = IndexMap::new();
    for document in [&written.manifest].into_iter().chain(&written.cloud).chain(&written.runtime) {
        collect(document, "", &mut by_text);
    }
    for InlineSecret { key, mut places } in by_text.into_values() {
        places.sort_by_key(|place| (place.file(), place.bytes().start));
        places.dedup();
        let mut warning =
            Diagnostic::new(Rule::InlineSecret, format!("`{key}` is a secret written inline")).at(places[0]);
        if let [_, second, ..] = places.as_slice() {
            warning = warning
                .note(format!("it is written in {}, the next at {second}", count(places.len(), "place")));
        }
        findings.push(
            warning.help("write a ((variable)) here, and keep its value in the vars store or in CredHub"),
        );
    }
}

fn collect<'a>(node: &'a Node, key: &'a str, by_text: &mut IndexMap<&'a str, InlineSecret<'a>>) {
    for item in node.items() {
        collect(item, key, by_text);
    }
    for (key, value) in node.entries() {
        collect(value, key.as_str().unwrap_or(""), by_text);
    }
    if let Some(text) = node.as_str().filter(|text| is_inline_secret(key, text)) {
        by_text.entry(text).or_insert(InlineSecret { key, places: Vec::new() }).places.push(&node.origin);
    }
}
