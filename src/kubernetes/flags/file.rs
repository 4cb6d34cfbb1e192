//! The configuration file: its type, its fields, and the flags that it silences or yields to.

use super::Winner;
use super::effective::{Author, Effective, Setting};
use super::program::Program;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, list};
use crate::kubernetes::schema::is_unresolved;
use crate::yaml::Node;

pub(crate) fn check(effective: &mut Effective, findings: &Findings) {
    let (program, invocation) = (&effective.program, effective.invocation);
    let Some(config) = &invocation.config else { return };
    let Some(file) = &program.rules.config else {
        let message = format!("{} reads no configuration file", program.name());
        return findings.push(Diagnostic::new(Rule::ConfigType, message).at(&config.origin));
    };
    if !program.catalog.types.0.contains_key(&file.kind) || config.as_str().is_some_and(is_unresolved) {
        return;
    }
    let place = config.origin.or(&invocation.origin);
    for (key, expected) in [("apiVersion", &file.api_version), ("kind", &file.kind)] {
        let given = config.get(key);
        if !given.and_then(Node::as_str).is_some_and(|text| text == expected || is_unresolved(text)) {
            let message = format!("{} needs `{key}: {expected}` in its configuration", program.name());
            let origin = given.map_or(place, |given| given.origin.or(place));
            findings.push(Diagnostic::new(Rule::ConfigType, message).at(origin));
        }
    }
    for mut problem in program.catalog.types.check(&file.kind, config) {
        if problem.is(Rule::UnknownField) {
            let outcome = if file.strict { "refuses to start with it" } else { "ignores it" };
            problem = problem.note(format!("{} {outcome}", program.name()));
        } else {
            effective.refused.insert(problem.origin.clone());
        }
        problem.origin = problem.origin.or(place).clone();
        findings.push(problem);
    }
}

/// The API versions of the program's other files, which are among a job's properties.
pub(crate) fn check_documents(program: &Program, properties: &Node, findings: &Findings) {
    for (property, versions) in &program.rules.documents {
        let Some(given) = properties.get(property).and_then(|document| document.get("apiVersion")) else {
            continue;
        };
        let read = versions.iter().filter(|(_, since)| program.is_between(Some(**since), None));
        let read: Vec<_> = read.map(|(name, _)| name.as_str()).collect();
        if !given.as_str().is_some_and(|text| read.contains(&text) || is_unresolved(text)) {
            let message = format!("{} cannot read this `apiVersion` of `{property}`", program.name());
            let error = Diagnostic::new(Rule::ConfigType, message).at(&given.origin);
            findings.push(if read.is_empty() {
                error
            } else {
                error.help(format!("it reads {}", list(read)))
            });
        }
    }
}

pub(crate) fn check_overlaps(effective: &Effective, findings: &Findings) {
    let program = effective.program.name();
    for (overlap, flag, field) in effective.overlaps() {
        match (overlap.winner, field) {
            (_, Some(field)) if says_the_same(flag, &field) => {}
            (Winner::File, field) if flag.author == Author::Operator => {
                let message = format!("{program} ignores `{}` when it has a configuration file", flag.label);
                let mut ignored = Diagnostic::new(Rule::IgnoredFlag, message).at(&flag.origin);
                if let Some(field) = field {
                    ignored = ignored.note_at(format!("`{}` counts instead", field.label), &field.origin);
                }
                ignored.help = overlap.field.map(|path| format!("set `{path}` in the file"));
                findings.push(ignored);
            }
            (winner @ (Winner::Flag | Winner::Both), Some(field)) if field.author == Author::Operator => {
                let (above, below) =
                    (flag.value.clone().unwrap_or_default(), field.value.unwrap_or_default());
                let differs = |(key, value): (&Node, &Node)| {
                    above.get(&key.key_text()).is_some_and(|other| other != value)
                };
                if winner == Winner::Flag || below.entries().any(differs) {
                    let whole = if winner == Winner::Flag && below.is_collection() { "all of " } else { "" };
                    let message = format!("`{}` overrides {whole}`{}`", flag.label, field.label);
                    let lost = Diagnostic::new(Rule::OverriddenField, message).at(&field.origin);
                    findings.push(lost.note_at("the flag", &flag.origin).help("keep one of them"));
                }
            }
            _ => {}
        }
    }
}

fn says_the_same(flag: &Setting, field: &Setting) -> bool {
    flag.value == field.value || flag.amount().is_some_and(|amount| field.amount() == Some(amount))
}
