//! Checks properties against a job's `properties_schema.json`.

use serde_json::Value as Json;

use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Origin, Role};
use crate::yaml::{Node, ruby};

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

pub(super) fn check(job: &str, schema: &Node, properties: &Node, entry: &Origin, findings: &Findings) {
    let unusable = |why: String| {
        findings.push(
            Diagnostic::new(Rule::JobSpec, format!("the schema of the job `{job}` {why}")).at(&schema.origin),
        )
    };
    if schema.get("$schema").and_then(Node::as_str).map(|draft| draft.trim_end_matches('#')) != Some(DRAFT) {
        return unusable(format!("must have `$schema` set to {DRAFT}"));
    }
    let mut json = schema.to_json();
    certificates_as_strings(&mut json);
    let options = jsonschema::draft202012::options()
        .should_validate_formats(true)
        .with_format("certificate", is_certificate);
    let validator = match options.build(&json) {
        Ok(validator) => validator,
        Err(error) => return unusable(format!("is not valid: {error}")),
    };
    for error in validator.iter_errors(&ruby::as_director_reads(properties).to_json()) {
        let pointer = error.instance_path().to_string();
        let keys: Vec<String> =
            pointer.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~")).collect();
        let value = keys.iter().try_fold(properties, |node, key| {
            node.get(key).or_else(|| node.items().get(key.parse::<usize>().ok()?))
        });
        let origin = value
            .map(|value| &value.origin)
            .filter(|origin| origin.role().is_some_and(|role| role != Role::Spec));
        let subject = if keys.is_empty() {
            "the properties".into()
        } else {
            format!("the property `{}`", keys.join("."))
        };
        let unset =
            if value.is_some_and(Node::is_null) { "null, which an unset property is," } else { "its value" };
        let message = format!("{subject} of the job `{job}` fails its schema: {}", error.masked_with(unset));
        findings.push(Diagnostic::new(Rule::PropertySchema, message).at(origin.unwrap_or(entry)));
    }
}

/// The director adds the type `certificate`, which is a string with a format here.
fn certificates_as_strings(schema: &mut Json) {
    match schema {
        Json::Array(items) => {
            for item in items {
                certificates_as_strings(item);
            }
        }
        Json::Object(map) => {
            let types = match map.get_mut("type") {
                Some(Json::Array(types)) => types.as_mut_slice(),
                other => other.map_or(&mut [][..], std::slice::from_mut),
            };
            let takes_any_string = types.iter().any(|kind| kind == "string");
            if !takes_any_string && let Some(kind) = types.iter_mut().find(|kind| *kind == "certificate") {
                *kind = "string".into();
                map.insert("format".into(), "certificate".into());
            } else if let Some(Json::Array(types)) = map.get_mut("type") {
                types.retain(|kind| kind != "certificate");
            }
            for value in map.values_mut() {
                certificates_as_strings(value);
            }
        }
        _ => {}
    }
}

fn is_certificate(text: &str) -> bool {
    text.is_empty()
        || pem::parse(text).is_ok_and(|block| x509_parser::parse_x509_certificate(block.contents()).is_ok())
}
