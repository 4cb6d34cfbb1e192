//! Checks of single keys, which every kind of document needs.

use crate::diagnostic::{Diagnostic, Findings, Rule, list, nearest};
use crate::yaml::{Fields, Node, edit};

/// The fields of a map. For anything else it returns `None` and reports nothing, as the typed manifest has.
pub(super) fn fields<'a>(node: &'a Node, what: &'a str, findings: &'a Findings) -> Option<Fields<'a>> {
    node.as_map()?;
    Fields::of(node, what, findings)
}

/// A director checks the type of each key that is there, and null is neither a list, a map nor a string.
pub(super) fn refuse_empty(node: &Node, keys: &[&str], findings: &Findings) {
    for name in keys {
        if let Some((key, value)) = node.entry(name)
            && value.is_null()
        {
            let message = format!("`{name}` is left empty, which a director refuses");
            let error = Diagnostic::new(Rule::EmptyKey, message).at(key.origin.or(&node.origin));
            findings.push(error.help("remove the key, or give it a value"));
        }
    }
}

/// Reports a value of `key` that is none of the `allowed` words.
pub(super) fn one_of(node: &Node, key: &str, allowed: &[&str], findings: &Findings) {
    if let Some(value) = node.get(key).filter(|value| !value.is_null()) {
        check_word(value, &format!("`{key}`"), allowed, findings);
    }
}

/// Reports `value`, which is called `what`, unless it is one of the `allowed` words.
pub(super) fn check_word(value: &Node, what: &str, allowed: &[&str], findings: &Findings) {
    let written = value.as_str().unwrap_or("");
    if !allowed.contains(&written) {
        let message = format!("{what} must be one of {}", list(allowed));
        let mut error = Diagnostic::new(Rule::InvalidValue, message).at(&value.origin);
        error.help = nearest(written, allowed).map(|near| format!("did you mean `{near}`?"));
        findings.push(error.with_fix(edit::correct(&value.origin, written, allowed)));
    }
}

/// Reports the keys that a director ignores. A misspelt one is an error, and any other a warning.
pub(super) fn report_unknown(node: &Node, what: &str, known: &[&str], findings: &Findings) {
    for (key, _) in node.entries() {
        let name = key.key_text();
        if known.contains(&&*name) {
            continue;
        }
        let error = Diagnostic::new(Rule::UnknownKey, format!("`{name}` is not a key of {what}"))
            .at(&key.origin)
            .suggest(&name, known)
            .with_fix(edit::correct(&key.origin, &name, known));
        // Wherever `reserved` is lost, the director hands out the addresses that it was to protect.
        let is_meant = nearest(&name, known).is_some() || name == "reserved";
        findings.push(if is_meant { error } else { error.into_warning() });
    }
}

/// A director compares the items of `azs` with the names of zones as they are, so a number matches none.
pub(super) fn check_zone_list(node: &Node, findings: &Findings) {
    let Some(azs) = node.get("azs") else { return };
    if azs.as_list().is_some_and(<[Node]>::is_empty) {
        let error = Diagnostic::new(Rule::InvalidValue, "a director refuses an empty list of `azs`");
        findings.push(error.at(&azs.origin).help("name a zone, or remove the key"));
    }
    for zone in azs.items().iter().filter(|zone| zone.as_i64().is_some()) {
        let error = zone.mismatch("a zone in `azs`", "a string").help("write it in quotes");
        findings.push(error.with_fix(edit::quote(&zone.origin)));
    }
}

/// The `vm_resources` of an instance group or of `compilation`.
pub(super) fn check_vm_resources(owner: &Node, findings: &Findings) {
    const KEYS: [&str; 3] = ["cpu", "ram", "ephemeral_disk_size"];
    let Some(node) = owner.get("vm_resources").filter(|node| !node.is_null()) else { return };
    let Some(resources) = Fields::of(node, "`vm_resources`", findings) else { return };
    for key in KEYS {
        if resources.require(key).is_some() {
            resources.count(key);
        }
    }
    report_unknown(node, "`vm_resources`", &KEYS, findings);
}

/// Reports `key` in every one of `configs` that has it after the first.
pub(super) fn only_once(configs: &[Node], key: &str, rule: Rule, findings: &Findings) {
    let mut places = configs.iter().filter_map(|config| config.entry(key)).map(|(key, _)| &key.origin);
    let Some(first) = places.next() else { return };
    for later in places {
        let error = Diagnostic::new(rule, format!("only one of a director's configs may have `{key}`"));
        findings.push(error.at(later).note_at("another has it here", first));
    }
}
