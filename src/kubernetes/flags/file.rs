//! Checks the type and the fields of a program's configuration file.

use super::effective::Effective;
use super::program::Program;
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::kubernetes::catalog::check_fields;
use crate::source::Origin;
use crate::yaml::Node;

/// Also records the values of the wrong type, so that nothing is concluded from them.
pub(super) fn check(effective: &mut Effective, findings: &Findings) {
    let (program, invocation) = (&effective.program, effective.invocation);
    let Some(config) = &invocation.config else { return };
    let Some(file) = &program.rules.config else {
        let message = format!("{} reads no configuration file", program.name());
        return findings.push(Diagnostic::new(Rule::ConfigType, message).at(&config.origin));
    };
    if !program.catalog.types.0.contains_key(&file.kind) || config.as_str().is_some_and(placeholder::is_in) {
        return;
    }
    let place = config.origin.or(&invocation.origin);
    for (key, expected) in [("apiVersion", &file.api_version), ("kind", &file.kind)] {
        let given = config.get(key);
        if !given.and_then(Node::as_str).is_some_and(|text| text == expected || placeholder::is_in(text)) {
            let message = format!("{} needs `{key}: {expected}` in its configuration", program.name());
            let origin = given.map_or(place, |given| given.origin.or(place));
            findings.push(
                Diagnostic::new(Rule::ConfigType, message).at(origin).about(Subject::Name(key.to_owned())),
            );
        }
    }
    for problem in field_problems(program, &file.kind, config, file.strict) {
        if !problem.is(Rule::UnknownField) {
            effective.refused.insert(problem.origin.clone());
        }
        findings.push(placed(problem, place));
    }
}

/// The unknown fields and wrong types of a file. If `strict`, the program exits on an unknown field.
pub(super) fn field_problems(program: &Program, record: &str, file: &Node, strict: bool) -> Vec<Diagnostic> {
    let outcome = if strict { "refuses to start with it" } else { "ignores it" };
    let explain = |problem: Diagnostic| {
        if !problem.is(Rule::UnknownField) {
            return problem;
        }
        program.as_sure_as(&program.catalog, problem.note(format!("{} {outcome}", program.name())))
    };
    check_fields(&program.catalog.types, record, file).into_iter().map(explain).collect()
}

/// Points a finding that has no place of its own at `place`.
pub(super) fn placed(mut finding: Diagnostic, place: &Origin) -> Diagnostic {
    finding.origin = finding.origin.or(place).clone();
    finding
}
