//! Plain scalars that YAML reads as something other than what they look like.

use foldhash::HashSet;

use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::yaml::{Node, Number, Value};

pub(crate) fn check(deployment: &Deployment, findings: &Findings) {
    // Where the default is a boolean, `yes` and `off` are surely meant as one.
    let mut switches = HashSet::default();
    for job in deployment.plan.groups.iter().flat_map(|group| &group.jobs) {
        let declared = job
            .spec
            .properties
            .iter()
            .filter(|property| property.default.as_ref().and_then(Node::as_bool).is_some());
        switches
            .extend(declared.filter_map(|property| job.given.dig(&property.name)).map(|value| &value.origin));
    }
    let filled = &deployment.documents.filled;
    for document in [&filled.manifest].into_iter().chain(&filled.cloud).chain(&filled.runtime) {
        walk(document, "", &switches, findings);
    }
}

fn walk(node: &Node, key: &str, switches: &HashSet<&Origin>, findings: &Findings) {
    node.items().iter().for_each(|item| walk(item, key, switches, findings));
    for (key, value) in node.entries() {
        walk(key, "", switches, findings);
        walk(value, &key.key_text(), switches, findings);
    }
    let (written, read) = match &node.value {
        Value::Bool(value) if is_word(node.origin.text()) && !switches.contains(&node.origin) => {
            (node.origin.text(), format!("the boolean {value}"))
        }
        // A variable's number is reported where the variable is filled in, or not at all if it is secret.
        Value::Number(number) if surprises(number, key) && node.origin.text() == number.text() => {
            (number.text(), format!("the number {}", number.as_bosh_prints()))
        }
        _ => return,
    };
    let help = match node.as_bool() {
        Some(value) => format!("write \"{written}\" in quotes for text, or {value} for the boolean"),
        None => format!("write \"{written}\" in quotes"),
    };
    findings.push(
        Diagnostic::new(Rule::SurprisingScalar, format!("`{written}` is read as {read}"))
            .at(&node.origin)
            .help(help),
    );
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
