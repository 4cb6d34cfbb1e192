//! The files that kube-apiserver reads at its start, and exits on if they are wrong.
//!
//! Each [`Document`] has its type and fields checked by the catalogue. If those are sound, its own module checks
//! the values as the server does. CEL expressions are not compiled.

mod admission;
mod audit;
mod authentication;
mod authorization;
mod encryption;

use super::effective::Effective;
use super::file::{field_problems, placed};
use super::program::Program;
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, list};
use crate::kubernetes::catalog::{Part, Version, is_zero};
use crate::source::Origin;
use crate::yaml::Node;

struct Document {
    /// The job's property that holds it.
    property: &'static str,
    kind: &'static str,
    /// The first version that exits on an unknown field, if any does.
    strict_since: Option<Version>,
    check_values: fn(&Part, &Effective),
}

const DOCUMENTS: [Document; 5] = [
    Document { property: "audit-policy", kind: "Policy", strict_since: None, check_values: audit::check },
    Document {
        property: "encryption-configuration",
        kind: "EncryptionConfiguration",
        strict_since: Some(Version::new(1, 31)),
        check_values: encryption::check,
    },
    Document {
        property: "admission-configuration",
        kind: "AdmissionConfiguration",
        strict_since: Some(Version::new(1, 32)),
        check_values: admission::check,
    },
    Document {
        property: "authentication-configuration",
        kind: "AuthenticationConfiguration",
        strict_since: Some(Version::new(1, 29)),
        check_values: authentication::check,
    },
    Document {
        property: "authorization-configuration",
        kind: "AuthorizationConfiguration",
        strict_since: Some(Version::new(1, 29)),
        check_values: authorization::check,
    },
];

fn documents_of<'p>(program: &'p Program) -> impl Iterator<Item = &'static Document> + 'p {
    DOCUMENTS.iter().filter(|document| program.rules.documents.contains_key(document.property))
}

/// The record that describes the file in this property, if the program reads one from it.
pub(super) fn record_of(program: &Program, property: &str) -> Option<&'static str> {
    documents_of(program).find(|document| document.property == property).map(|document| document.kind)
}

pub(super) fn check(effective: &Effective, findings: &Findings) {
    let (program, invocation) = (&effective.program, effective.invocation);
    for document in documents_of(program) {
        let Some((key, file)) = invocation.documents.entry(document.property) else { continue };
        if is_zero(file) || file.as_str().is_some_and(placeholder::is_in) || admission::is_of_one_plugin(file)
        {
            continue;
        }
        let place = file.origin.or(&key.origin).or(&invocation.origin);
        if let Some(problem) = document.type_problem(program, file, place) {
            findings.push(problem.about(Subject::Name(document.property.to_owned())));
            continue;
        }
        let is_strict = document.strict_since.is_some_and(|since| since <= program.version);
        let problems = field_problems(program, document.kind, file, is_strict);
        let reaches_values = problems.iter().all(|problem| !is_strict && problem.is(Rule::UnknownField));
        findings.extend(problems.into_iter().map(|problem| placed(problem, place)));
        if reaches_values {
            (document.check_values)(&Part::root(file, place, Rule::ConfigValue, findings), effective);
        }
    }
}

impl Document {
    /// The finding if the server does not read a file with this `apiVersion` and `kind`.
    fn type_problem(&self, program: &Program, file: &Node, place: &Origin) -> Option<Diagnostic> {
        let (property, whose) = (self.property, program.name());
        let error = |key: &str, message: String| {
            Diagnostic::new(Rule::ConfigType, message)
                .at(file.get(key).map_or(place, |node| node.origin.or(place)))
        };
        if file.as_map().is_none() {
            return Some(error("", format!("`{property}` must be a map, not {}", file.kind())));
        }
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| file.get(key).and_then(Node::text));
        // Early documentation spelt it so, and the server still reads it.
        if self.kind == "EncryptionConfiguration"
            && (api_version, kind) == (Some("v1"), Some("EncryptionConfig"))
        {
            return None;
        }
        let versions = program.rules.documents.get(property)?.iter();
        let read: Vec<_> =
            versions.filter(|(_, since)| **since <= program.version).map(|(name, _)| name.as_str()).collect();
        if !api_version.is_some_and(|text| read.contains(&text) || placeholder::is_in(text)) {
            let message = match api_version {
                Some(_) => format!("{whose} cannot read this `apiVersion` of `{property}`"),
                None => format!("{whose} needs an `apiVersion` in `{property}`"),
            };
            let error = error("apiVersion", message);
            return Some(if read.is_empty() {
                error
            } else {
                error.help(format!("it reads {}", list(read)))
            });
        }
        // Only an audit policy may leave its kind out.
        let is_right =
            kind.map_or(self.kind == "Policy", |text| text == self.kind || placeholder::is_in(text));
        (!is_right).then(|| error("kind", format!("{whose} needs `kind: {}` in `{property}`", self.kind)))
    }
}
