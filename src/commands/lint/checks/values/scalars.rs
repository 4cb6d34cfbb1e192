//! Plain scalars that YAML reads as something other than what they look like.

use foldhash::HashSet;

use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::yaml::{Node, Number, Value, edit};

/// Keys of a manifest or a cloud config that take a boolean.
const SWITCH_KEYS: [&str; 11] = [
    "serial",
    "shared",
    "ip_addresses",
    "is_ca",
    "managed",
    "reuse_compilation_vms",
    "use_dns_addresses",
    "use_short_dns_addresses",
    "use_link_dns_names",
    "randomize_az_placement",
    "converge_variables",
];

pub(crate) fn check(deployment: &Deployment, findings: &Findings) {
    // Where the default is a boolean, `yes` and `off` are surely meant as one.
    let mut switches = HashSet::default();
    for (_, job) in deployment.plan.jobs() {
        for property in &job.spec.properties {
            if property.default.as_ref().and_then(Node::as_bool).is_some() {
                switches.extend(job.given.dig(&property.name).map(|value| &value.origin));
            }
        }
    }
    let filled = &deployment.documents.filled;
    for document in [&filled.manifest].into_iter().chain(&filled.cloud).chain(&filled.runtime) {
        walk(document, "", &switches, findings);
    }
}

fn walk(node: &Node, key: &str, switches: &HashSet<&Origin>, findings: &Findings) {
    for item in node.items() {
        walk(item, key, switches, findings);
    }
    for (key, value) in node.entries() {
        walk(key, "", switches, findings);
        walk(value, &key.key_text(), switches, findings);
    }
    let written = node.origin.text();
    let warning = |read: String| {
        Diagnostic::new(Rule::SurprisingScalar, format!("`{written}` is read as {read}")).at(&node.origin)
    };
    match &node.value {
        Value::Bool(value)
            if is_word(written) && !switches.contains(&node.origin) && !SWITCH_KEYS.contains(&key) =>
        {
            let help = format!("write \"{written}\" in quotes for text, or {value} for the boolean");
            // `yes` and `off` are often meant as booleans. A key is not, nor is a lone letter or Norway.
            let is_text = key.is_empty() || written.len() == 1 || written == "NO";
            let fix = if is_text { edit::quote(&node.origin) } else { None };
            findings.push(warning(format!("the boolean {value}")).help(help).with_fix(fix));
        }
        // A variable's number is reported where the variable is filled in, or not at all if it is secret.
        Value::Number(number) if written == number.text() && surprises(number, key) => {
            let warning = warning(format!("the number {}", number.as_bosh_prints()));
            findings.push(
                warning.help(format!("write \"{written}\" in quotes")).with_fix(edit::quote(&node.origin)),
            );
        }
        _ => {}
    }
}

fn is_word(text: &str) -> bool {
    ["y", "n", "yes", "no", "on", "off"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// A quantity such as `0.50` loses nothing by being read. A version, an id or a commit hash does.
fn surprises(number: &Number, key: &str) -> bool {
    let (text, key) = (number.text(), key.to_lowercase());
    let mentions = |words: &[&str]| words.iter().any(|word| key.contains(word));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let looks_like_id = match text.split_once(['e', 'E']) {
        Some((before, after)) => is_digits(before) && is_digits(after) && text.len() > 4,
        None => {
            is_digits(text)
                && (text.starts_with('0') || !number.is_integer())
                && !mentions(&["mode", "mask", "perm"])
        }
    };
    (looks_like_id || mentions(&["version", "tag"])) && number.as_bosh_prints() != text
}
