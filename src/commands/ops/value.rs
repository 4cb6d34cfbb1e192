//! Reads the `PROPERTY=VALUE` of `ops set`, and checks it against the job's spec.

use crate::bosh::release::{Job, Property};
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Subject, list, nearest};
use crate::source::{Role, Source};
use crate::yaml::{self, Node, Value};

/// The value that the user means by `text`.
///
/// It is YAML only if it starts like a list, a map or a quoted string, so a password keeps its `#` and `: `.
/// A bare word is a number or a boolean only if that loses nothing and the property's default is not text.
pub(super) fn read(job: &Job, name: &str, text: &str) -> Result<Node> {
    if text.starts_with(['[', '{', '"', '\'']) {
        return yaml::parse(&Source::new(format!("the value of `{name}`"), Role::Variable, text));
    }
    let default =
        job.property(name).and_then(|property| property.default.as_ref()).map(|default| &default.value);
    let typed = yaml::resolve(text);
    let keeps_type = match (&typed, default) {
        (Value::Null, _) => !text.is_empty(),
        (Value::Bool(_), Some(Value::Bool(_))) | (Value::Number(_), Some(Value::Number(_))) => true,
        (_, Some(Value::String(_))) => false,
        (Value::Bool(_), _) => matches!(text, "true" | "false"),
        (Value::Number(number), _) => number.as_bosh_prints() == text,
        _ => false,
    };
    Ok(if keeps_type { typed.into() } else { text.into() })
}

/// Reports a name that the job would ignore, and a value of another kind than its default.
pub(super) fn check(job: &Job, name: &str, value: &Node, findings: &Findings) {
    if let Some(property) = job.property(name) {
        findings.extend(compare_with_default(property, value));
        return;
    }
    if enclosing(job, name).is_some() {
        return;
    }
    let prefix = format!("{name}.");
    let below: Vec<&str> = names(job).filter(|declared| declared.starts_with(&prefix)).collect();
    if below.is_empty() {
        findings.push(undeclared(job, name));
    } else if value.as_map().is_some() {
        for (key, inner) in value.entries() {
            let key = key.key_text();
            if key.contains('.') {
                let message = format!("a job does not read the dotted key `{key}` inside `{name}`");
                findings
                    .push(Diagnostic::new(Rule::UndeclaredProperty, message).help("write it as nested maps"));
            } else {
                check(job, &format!("{prefix}{key}"), inner, findings);
            }
        }
    } else if !is_open(value) {
        findings
            .push(value.mismatch(&format!("`{name}`"), "a map").note(format!("it holds {}", list(below))));
    }
}

/// The declared property that `name` is a key inside of.
pub(super) fn enclosing<'a>(job: &'a Job, name: &str) -> Option<&'a Property> {
    name.match_indices('.').find_map(|(at, _)| job.property(&name[..at]))
}

fn names(job: &Job) -> impl Iterator<Item = &str> {
    job.properties.iter().map(|property| property.name.as_str())
}

/// Whether the value may stand for one of any kind.
fn is_open(value: &Node) -> bool {
    value.is_null() || value.as_str().is_some_and(placeholder::is_in)
}

fn undeclared(job: &Job, name: &str) -> Diagnostic {
    let last = name.rsplit('.').next();
    // The slip may be in the name of a map that `name` is a key inside of.
    let mut wholes = [name].into_iter().chain(name.rmatch_indices('.').map(|(at, _)| &name[..at]));
    let near = wholes
        .find_map(|whole| nearest(whole, names(job)))
        .or_else(|| names(job).find(|known| known.rsplit('.').next() == last));
    Diagnostic::new(Rule::UndeclaredProperty, format!("`{name}` is not a property of the job `{}`", job.name))
        .about(Subject::Property(vec![name.to_owned()]))
        .help(match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`jobsmith spec RELEASE/JOB` lists its properties".to_owned(),
        })
}

/// A default only hints at what the templates take, so this is a warning.
fn compare_with_default(property: &Property, value: &Node) -> Option<Diagnostic> {
    let default = property.default.as_ref()?;
    if default.kind() == value.kind() || is_open(value) {
        return None;
    }
    let message =
        format!("`{}` is given {}, but its default is {}", property.name, value.kind(), default.kind());
    Some(Diagnostic::new(Rule::PropertyType, message).into_warning().note_at("the default", &default.origin))
}
