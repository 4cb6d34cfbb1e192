//! Booleans and numbers that are written as text, such as `"false"`, which an `if` takes as true.
//!
//! Often the quotes do no harm, as the template only prints the value. So each [`Suspect`] job is rendered again
//! with the value that was meant, and is reported only if its files then differ.

use foldhash::HashSet;

use crate::bosh::plan::{PlannedJob, Task};
use crate::bosh::release::Property;
use crate::commands::lint::checks::rendered::is_operators;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::workspace::Run;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::RenderedJob;
use crate::yaml::{Node, Value};

/// Each suspect costs a render of its job, so a flood of them is cut short.
const MOST_SUSPECTS: usize = 500;

struct Suspect<'a> {
    job: &'a RenderedJob<'a>,
    property: &'a Property,
    value: &'a Node,
    meant: Value,
    /// Whether the spec shows which type it wants here.
    is_typed: bool,
}

/// How a job's files differ from those with the value that was meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Difference {
    None,
    /// The value is written in quotes, so the program that reads the file gets text.
    Quotes,
    Behaviour,
}

pub(crate) fn check(deployment: &Deployment, run: &Run, jobs: &[RenderedJob], findings: &Findings) {
    let mut seen = HashSet::default();
    let mut suspects: Vec<Suspect> =
        jobs.iter().filter(|job| !job.results.is_empty()).flat_map(suspects).collect();
    suspects.retain(|suspect| seen.insert((&suspect.value.origin, &suspect.property.name.origin)));
    if suspects.len() > MOST_SUSPECTS {
        run.skip(format!("skipped the quoted booleans and numbers after the first {MOST_SUSPECTS}"));
        suspects.truncate(MOST_SUSPECTS);
    }
    if suspects.is_empty() {
        return;
    }
    let corrected: Vec<PlannedJob> = suspects.iter().map(Suspect::corrected).collect();
    let tasks = suspects.iter().zip(&corrected).map(|(suspect, job)| {
        let task = &suspect.job.task;
        Task { group: task.group, job, instances: vec![task.instances[0]] }
    });
    let again = findings.ok(run.renderer.run(deployment, tasks.collect())).unwrap_or_default();
    for (suspect, again) in suspects.iter().zip(&again) {
        findings.extend(suspect.finding(suspect.difference(again)));
    }
}

fn suspects<'a>(job: &'a RenderedJob<'a>) -> Vec<Suspect<'a>> {
    let planned = job.task.job;
    let mut suspects = Vec::new();
    for property in &planned.spec.properties {
        let Some(given) = planned.given.dig(&property.name).filter(|given| is_operators(&given.origin))
        else {
            continue;
        };
        if let Some(meant) = as_declared(property, given) {
            suspects.push(Suspect { job, property, value: given, meant, is_typed: true });
        } else if property.default.as_ref().is_none_or(Node::is_collection) {
            given.walk(&mut |value| {
                if value.as_str() == Some("false") && !compares_with_text(planned) {
                    suspects.push(Suspect { job, property, value, meant: false.into(), is_typed: false });
                }
            });
        }
    }
    suspects
}

/// The value in the type of the property's default or `type`, if it is of another and plainly means one.
fn as_declared(property: &Property, given: &Node) -> Option<Value> {
    let kind = property.kind.as_ref().map_or("", |kind| kind.as_str());
    let default = property.default.as_ref().map(|default| &default.value);
    match (default, &given.value) {
        (Some(Value::String(default)), Value::Bool(_)) if ["true", "false"].contains(&&**default) => {
            Some(given.text()?.into())
        }
        (_, Value::Bool(_)) => None,
        _ if matches!(default, Some(Value::Bool(_))) || ["boolean", "bool"].contains(&kind) => {
            match given.text()?.to_lowercase().as_str() {
                "false" | "no" | "off" | "0" | "" => Some(false.into()),
                "true" | "yes" | "on" | "1" => Some(true.into()),
                _ => None,
            }
        }
        (Some(Value::Number(_)), Value::String(text)) => {
            text.parse::<i64>().ok().filter(|number| number.to_string() == **text).map(Value::from)
        }
        _ => None,
    }
}

/// Whether the job's templates may expect a boolean as text.
fn compares_with_text(job: &PlannedJob) -> bool {
    let comparisons = ["= \"false\"", "= 'false'", "= \"true\"", "= 'true'"];
    job.spec
        .templates
        .iter()
        .any(|template| comparisons.iter().any(|text| template.source.text.contains(text)))
}

impl Suspect<'_> {
    fn corrected(&self) -> PlannedJob {
        let mut job = self.job.task.job.clone();
        job.properties = job.properties.map_scalars(&mut |scalar| {
            let is_suspect = scalar.origin == self.value.origin && scalar == self.value;
            if is_suspect { self.meant.clone() } else { scalar.value.clone() }
        });
        job
    }

    fn difference(&self, again: &RenderedJob) -> Difference {
        let meant = Node::from(self.meant.clone());
        let (written, meant) = (self.value.text().unwrap_or(""), meant.text().unwrap_or(""));
        let respelt = |bytes: &[u8]| match written {
            "" => String::from_utf8_lossy(bytes).replace(meant, ""),
            _ => String::from_utf8_lossy(bytes).replace(written, meant),
        };
        let unquoted = |text: &str| text.replace(['"', '\'', '\\'], "");
        let mut difference = Difference::None;
        for pair in self.job.results[0].iter().zip(again.results.iter().flatten()) {
            difference = difference.max(match pair {
                (Ok(actual), Ok(corrected)) if actual.bytes != corrected.bytes && !actual.is_volatile => {
                    let (actual, corrected) = (respelt(&actual.bytes), respelt(&corrected.bytes));
                    if actual == corrected {
                        Difference::None
                    } else if unquoted(&actual) == unquoted(&corrected) {
                        Difference::Quotes
                    } else {
                        Difference::Behaviour
                    }
                }
                (Err(_), Ok(_)) => Difference::Behaviour,
                // The template cannot take the other type, so it expects this one.
                (Ok(_), Err(_)) => return Difference::None,
                _ => Difference::None,
            });
        }
        difference
    }

    fn finding(&self, difference: Difference) -> Option<Diagnostic> {
        let (name, job) = (&self.property.name, &self.job.task.job.spec);
        let meant = Node::from(self.meant.clone());
        let is_false = meant.as_bool() == Some(false);
        let is_linked =
            job.provides.iter().any(|link| link.properties.iter().any(|linked| **linked == **name));
        let effect = match difference {
            Difference::Behaviour if is_false => "so its templates take it as true",
            Difference::Behaviour => "so its templates do something else with it",
            Difference::Quotes if self.is_typed && meant.as_str().is_none() => {
                "and is written to its files as text"
            }
            _ if self.is_typed && is_false && is_linked => "so a job that links to it may take it as true",
            _ => return None,
        };
        let verb = if std::ptr::eq(self.job.task.job.given.dig(name)?, self.value) { "is" } else { "holds" };
        let message = format!(
            "`{name}` of the job `{}` {verb} {}, not {}, {effect}",
            job.name,
            self.value.kind(),
            meant.kind()
        );
        let help = match &self.meant {
            Value::Bool(meant) => format!("write {meant}, without quotes"),
            Value::String(_) => "write it in quotes".to_owned(),
            _ => "write it without quotes".to_owned(),
        };
        let error = Diagnostic::new(Rule::PropertyType, message)
            .at(&self.value.origin)
            .about(Subject::Property(vec![name.value.clone()]))
            .note_at("declared here", &name.origin)
            .help(help);
        Some(if difference == Difference::Behaviour && self.is_typed { error } else { error.into_warning() })
    }
}
