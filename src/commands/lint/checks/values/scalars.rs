//! Plain scalars that YAML reads as something other than what they look like.

use foldhash::{HashMap, HashSet};

use crate::bosh::vars::{Provider, placeholder};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Origin, Role};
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
    let variables = &deployment.documents.variables;
    // The values of flags are reported where they are filled in, and those of the store are jobsmith's own.
    let supplied = variables.uses.iter().filter(|used| variables.provider(&used.name) == Provider::Supplied);
    let supplied = supplied.map(|used| (&used.origin, used.name.as_str())).collect();
    let search = Search { deployment, switches, supplied, findings };
    let filled = &deployment.documents.filled;
    for document in [&filled.manifest].into_iter().chain(&filled.cloud).chain(&filled.runtime) {
        search.walk(document, "");
    }
}

struct Search<'a> {
    deployment: &'a Deployment,
    /// The values that are meant as booleans.
    switches: HashSet<&'a Origin>,
    /// The name of the variable at each place that a supplied one fills.
    supplied: HashMap<&'a Origin, &'a str>,
    findings: &'a Findings,
}

impl Search<'_> {
    fn walk(&self, node: &Node, key: &str) {
        for item in node.items() {
            self.walk(item, key);
        }
        for (key, value) in node.entries() {
            self.walk(key, "");
            self.walk(value, &key.key_text());
        }
        if matches!(node.value, Value::Bool(_) | Value::Number(_)) {
            self.findings.extend(self.check(node, key));
        }
    }

    fn check(&self, node: &Node, key: &str) -> Option<Diagnostic> {
        if matches!(&node.value, Value::Number(number) if !surprises(number, key)) {
            return None;
        }
        let source = self.in_vars_file(node).unwrap_or(&node.origin);
        let written = source.text();
        let (read, alternative, is_surely_text) = match &node.value {
            Value::Bool(value)
                if is_word(written)
                    && !self.switches.contains(&node.origin)
                    && !SWITCH_KEYS.contains(&key) =>
            {
                // `yes` and `off` are often meant as booleans. A key is not, nor is a lone letter or Norway.
                let is_surely_text = key.is_empty() || written.len() == 1 || written == "NO";
                (
                    format!("the boolean {value}"),
                    format!(" for text, or {value} for the boolean"),
                    is_surely_text,
                )
            }
            Value::Number(number) if written == number.text() => {
                (format!("the number {}", number.as_bosh_prints()), String::new(), true)
            }
            _ => return None,
        };
        let mut warning = Diagnostic::new(Rule::SurprisingScalar, format!("`{written}` is read as {read}"))
            .at(&node.origin);
        if *source != node.origin {
            if self.deployment.shown(node) != *node {
                let message =
                    format!("YAML reads this secret as {}, which changes its spelling", node.kind());
                let warning = Diagnostic::new(Rule::SurprisingScalar, message).at(&node.origin);
                return Some(warning.help(format!("write it in quotes at {source}")));
            }
            warning = warning.note(format!("it comes from {source}"));
        }
        let fix = if is_surely_text { edit::quote(source) } else { None };
        Some(warning.help(format!("write \"{written}\" in quotes{alternative}")).with_fix(fix))
    }

    /// Where a vars file has the scalar that `node` was filled with.
    fn in_vars_file(&self, node: &Node) -> Option<&Origin> {
        let name = self.supplied.get(&node.origin)?;
        let value = self.deployment.documents.variables.value(placeholder::root(name))?;
        let selected = name.split_once('.').map_or(Some(value), |(_, keys)| value.dig(keys))?;
        // A boolean inside a structure cannot be told from its neighbours.
        if selected.is_collection() && node.as_bool().is_some() {
            return None;
        }
        let mut same = None;
        selected.walk(&mut |part| {
            if same.is_none() && part.kind() == node.kind() && part.text() == node.text() {
                same = Some(&part.origin);
            }
        });
        same.filter(|origin| origin.role() == Some(Role::VarsFile))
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
