//! What a director refuses in a job, when its release is uploaded or when the job is deployed.

use std::sync::LazyLock;

use regex::Regex;

use crate::bosh::release::{Engine, Job};
use crate::commands::lint::checks::nodes::items;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::yaml::Node;

/// Checks one job, and needs no deployment. A native job never meets a director, and passes.
pub(crate) fn check(job: &Job, findings: &Findings) {
    if job.process.is_some() || job.templates.iter().any(|template| template.engine == Engine::Jinja) {
        return;
    }
    let error = |message: String, place: &Node| Diagnostic::new(Rule::JobSpec, message).at(&place.origin);
    let spec = &job.spec;
    if !job.templates.iter().any(|template| template.name == "monit") {
        let error = Diagnostic::new(Rule::JobSpec, format!("the job `{}` has no `monit` file", job.name));
        findings.push(error.at(&job.name.origin).help("add one beside its spec; it may be empty"));
    }
    if let Some(logs) = spec.get("logs").filter(|logs| !logs.is_null() && logs.as_map().is_none()) {
        findings.push(logs.mismatch("`logs` of a job spec", "a map"));
    }
    for link in items(spec, "provides") {
        if let Some((key, _)) = link.entry("optional") {
            let error = error("a provided link cannot be `optional`".to_owned(), key);
            findings.push(error.help("remove the key: only a consumed link has it"));
        }
    }
    for (name, definition) in spec.get("properties").into_iter().flat_map(Node::entries) {
        // Ruby asks the definition for `["default"]`, which a string answers too.
        if definition.as_map().is_none() && definition.as_str().is_none() {
            let message = format!(
                "the property `{}` must be defined by a map, not {}",
                name.key_text(),
                definition.kind()
            );
            findings
                .push(error(message, name).help("write `{}`, or a `description` and a `default`, under it"));
        }
    }
    spec.walk(&mut |node| {
        if is_date(node) {
            let message = "a director reads this as a date, and refuses a spec that has one".to_owned();
            findings.push(error(message, node).help("write it in quotes"));
        }
    });
}

/// Whether Ruby's YAML reader makes a `Date` or a `Time` of the node.
fn is_date(node: &Node) -> bool {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x-u)^ [0-9]{4} - (?:1[012]|0?[1-9]) - (?:[12][0-9]|3[01]|0?[1-9])
            (?: (?:[Tt]|\s+) [0-9]{1,2}:[0-9]{2}:[0-9]{2} (?:\.[0-9]*)? (?:\s*(?:Z|[-+][0-9]{1,2}:?(?:[0-9]{2})?))? )? $";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let Some(text) = node.as_str() else { return false };
    let may_be_date = text.starts_with(|first: char| first.is_ascii_digit()) && text.get(4..5) == Some("-");
    let is_plain = || node.origin.text() == text;
    may_be_date && is_plain() && DATE.is_match(text)
}
