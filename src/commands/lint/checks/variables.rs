//! Variables that nothing uses, and secrets that should be variables.

use indexmap::IndexMap;

use crate::diagnostic::Rule;
use crate::diagnostic::secrets::is_inline_secret;
use crate::diagnostic::{Diagnostic, Findings, count};
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// By its text, the first key of each secret and the places where it is written.
type Inline<'a> = IndexMap<&'a str, (&'a str, Vec<&'a Origin>)>;

pub(crate) fn check(deployment: &Deployment, findings: &Findings) {
    let (variables, written) = (&deployment.documents.variables, &deployment.documents.written);
    // A store rightly keeps the credentials of ops files that are left out today.
    let store = deployment.inputs.variables.store.as_ref();
    let supplied = variables
        .unused_values()
        .into_iter()
        .filter(|unused| store.is_none_or(|store| store != unused.origin.file()));
    supplied.chain(variables.unused_definitions()).for_each(|unused| findings.push(unused));

    let mut inline = Inline::new();
    [&written.manifest]
        .into_iter()
        .chain(&written.cloud)
        .chain(&written.runtime)
        .for_each(|document| collect(document, "", &mut inline));
    for (key, mut places) in inline.into_values() {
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

fn collect<'a>(node: &'a Node, key: &'a str, inline: &mut Inline<'a>) {
    node.items().iter().for_each(|item| collect(item, key, inline));
    node.entries().for_each(|(key, value)| collect(value, key.as_str().unwrap_or(""), inline));
    if let Some(text) = node.as_str().filter(|text| is_inline_secret(key, text)) {
        inline.entry(text).or_insert((key, Vec::new())).1.push(&node.origin);
    }
}
