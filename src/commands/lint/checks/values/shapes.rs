//! Properties that are given text where their job wants a structure, or the other way round.
//!
//! A template that fails on such a value is reported by itself. These are the ones that render all the same.

use std::cell::LazyCell;

use crate::bosh::release::Property;
use crate::commands::lint::checks::reads::{self, Read, is_within};
use crate::commands::lint::checks::rendered::{self, is_operators};
use crate::diagnostic::{Diagnostic, Rule, Subject};
use crate::workspace::render::RenderedJob;
use crate::yaml::{Node, Value};

/// The `type`s of a spec whose values are maps.
const STRUCTURES: [&str; 4] = ["certificate", "rsa", "ssh", "user"];

pub(crate) fn check(job: &RenderedJob) -> Vec<Diagnostic> {
    let planned = job.task.job;
    if job.results.is_empty() || job.results.iter().flatten().any(Result::is_err) {
        return Vec::new();
    }
    let all_reads = LazyCell::new(|| reads::properties_of(&planned.spec));
    let mut found = Vec::new();
    for property in &planned.spec.properties {
        let name = &property.name;
        let Some(given) =
            planned.given.dig(name).filter(|given| is_operators(&given.origin) && !is_blank(given))
        else {
            continue;
        };
        let may_want_map =
            given.as_map().is_none() && property.default.as_ref().is_none_or(Node::is_collection);
        let expected = other_shape(property, given);
        if !may_want_map && expected.is_none() {
            continue;
        }
        let reads: Vec<&Read> = all_reads.iter().filter(|read| is_within(read.name, name)).collect();
        let finding = |expected: &str| {
            let message =
                format!("`{name}` of the job `{}` is {}, not {expected}", planned.spec.name, given.kind());
            Diagnostic::new(Rule::PropertyType, message)
                .at(&given.origin)
                .about(Subject::Property(vec![name.value.clone()]))
        };
        if may_want_map && is_lost(job, property, given, &reads) {
            let error = finding("a map").note("so the value reaches none of the job's files");
            found.push(match reads.first() {
                Some(read) => error.note_at(format!("the template reads `{}`", read.name), &read.origin()),
                None => error.note_at("declared here", &name.origin),
            });
        } else if let Some(expected) = expected
            && !reads.is_empty()
            && !reads.iter().any(|read| takes_several_types(read))
        {
            found.push(finding(expected).note_at("its default is one", &name.origin).into_warning());
        }
    }
    found
}

fn is_blank(value: &Node) -> bool {
    value.is_null() || value.as_str() == Some("") || value.as_bool() == Some(false)
}

/// Whether the templates look only for keys inside the value, which has none.
fn is_lost(job: &RenderedJob, property: &Property, given: &Node, reads: &[&Read]) -> bool {
    let spec = &job.task.job.spec;
    let name = property.name.as_str();
    if !reads.is_empty() && reads.iter().all(|read| read.name != name) {
        // A declared `name.key` makes the value's shape an error of planning.
        return reads.iter().all(|read| spec.property(read.name).is_none());
    }
    let is_structure = property.kind.as_ref().is_some_and(|kind| STRUCTURES.contains(&kind.as_str()));
    let longest_line = given.as_str().and_then(|text| text.lines().max_by_key(|line| line.len()));
    // Ruby finds no `["certificate"]` in a string, and gives nil.
    is_structure
        && reads.iter().any(|read| read.template.source.text[read.bytes.end + 1..].starts_with(")["))
        && longest_line.is_some_and(|line| !rendered::distinct(job).any(|file| file.text.contains(line)))
}

/// What the property's default is, if `given` is not like it.
fn other_shape(property: &Property, given: &Node) -> Option<&'static str> {
    let default = property.default.as_ref()?;
    let is_empty = |node: &Node| node.items().is_empty() && node.entries().next().is_none();
    let differs = match (&default.value, &given.value) {
        // Specs write `{}` and `[]` for each other.
        (Value::List(_), Value::Map(_)) | (Value::Map(_), Value::List(_)) => {
            !is_empty(default) && !is_empty(given)
        }
        (Value::List(_) | Value::Map(_), _) => !given.is_collection(),
        (Value::String(_) | Value::Number(_), Value::List(_) | Value::Map(_)) => {
            !is_blank(default) && !is_empty(given)
        }
        // A default of 0 or -1 often stands for "none", and a description may offer words such as `auto`.
        (Value::Number(_), Value::String(text)) => {
            let is_offered =
                property.description.as_ref().is_some_and(|description| description.contains(&**text));
            default.as_i64().is_some_and(|number| number > 0) && text.parse::<f64>().is_err() && !is_offered
        }
        _ => false,
    };
    differs.then(|| default.kind())
}

/// Whether the code just after a read asks which type the value has, or makes a list of it.
fn takes_several_types(read: &Read) -> bool {
    let tests =
        ["is_a?", "kind_of?", "instance_of?", "respond_to?", ".class", "Array", "String", "flatten", " is "];
    let text = &read.template.source.text;
    let line_start = text[..read.bytes.start].rfind('\n').map_or(0, |at| at + 1);
    text[line_start..].lines().take(8).any(|line| tests.iter().any(|test| line.contains(test)))
}
