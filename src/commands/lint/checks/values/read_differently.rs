//! Values that do not reach a template through `bosh deploy` as they were written.

use foldhash::HashSet;

use crate::bosh::vars::placeholder;
use crate::commands::lint::checks::rendered::operator_strings;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::workspace::deployment::Deployment;
use crate::yaml::ruby::as_director_reads;
use crate::yaml::{self, Node};

/// The bosh CLI prints the manifest with as few quotes as its own reader needs, and Ruby reads that by other rules.
pub(crate) fn check_properties(deployment: &Deployment, findings: &Findings) {
    let mut seen = HashSet::default();
    for (_, job) in deployment.plan.jobs() {
        for (text, node) in operator_strings(job) {
            let may_change =
                text.starts_with(|first: char| !first.is_alphabetic()) || text.len() <= "false".len();
            if may_change && seen.insert((&node.origin, text)) {
                findings.extend(changed_by_ruby(text, node));
            }
        }
    }
}

fn changed_by_ruby(text: &str, node: &Node) -> Option<Diagnostic> {
    let read = as_director_reads(node);
    if read == *node {
        return None;
    }
    let warning = if text.starts_with(':') {
        let message =
            "a director drops the colon that this value starts with: `:8080` reaches a template as `8080`";
        Diagnostic::new(Rule::SymbolValue, message)
            .help("write it with no colon first, as in `0.0.0.0:8080` or `0::1`")
    } else {
        let message = format!("a director reads this text as {}, even if it is in quotes", read.kind());
        Diagnostic::new(Rule::ReadDifferently, message)
            .help("`80,443` reaches a template as 80443; try `80, 443`, or a list")
    };
    Some(
        warning
            .at(&node.origin)
            .note("the bosh CLI prints it without quotes, and the director reads that with Ruby"),
    )
}

/// jobsmith keeps the text of a variable as it is given, where the bosh CLI changes it.
pub(crate) fn check_variables(deployment: &Deployment, findings: &Findings) {
    let variables = &deployment.documents.variables;
    let prefixes = &deployment.inputs.variables.env_prefixes;
    let mut seen = HashSet::default();
    for used in variables.uses.iter().filter(|used| used.found && seen.insert(&used.name)) {
        let name = placeholder::root(&used.name);
        let Some(source) = variables.origin(name).and_then(|origin| origin.source()) else { continue };
        let Some(text) = variables.value(name).and_then(Node::as_str) else { continue };
        let warning = |message: String| {
            Diagnostic::new(Rule::ReadDifferently, message)
                .at(&used.origin)
                .about(Subject::Variable(name.to_owned()))
        };
        let is_from_environment =
            prefixes.iter().any(|prefix| source.name == format!("${prefix}_{}", used.name));
        if is_from_environment && !yaml::parse(source).is_ok_and(|read| read.as_str() == Some(text)) {
            let message =
                format!("`bosh deploy` would not get the value of {} that jobsmith does", source.name);
            let warning =
                warning(message).note("it reads the value as YAML, which joins lines and cuts at ` #`");
            findings.push(warning.help("pass the value with --var-file, or in a vars file"));
        } else if placeholder::is_in(text) && !placeholder::is_whole(text) {
            let message = format!("the value of (({})) has a placeholder inside", used.name);
            findings.push(
                warning(message).note("jobsmith leaves that as it is; bosh or the director would fill it in"),
            );
        }
    }
}
