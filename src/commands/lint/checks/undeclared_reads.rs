//! Properties that a template reads and its job's spec does not declare. A job is never given those.
//!
//! Releases have many harmless ones. A read is reported only if a value of the operator's is lost to it.

use foldhash::HashMap;

use super::nodes::keys_along;
use super::reads::{self, Read, is_within};
use super::spelling::misspelling_of;
use crate::bosh::plan::PlannedJob;
use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// Returns the operator's keys that it has reported, with those above them.
pub(super) fn check<'a>(deployment: &'a Deployment, findings: &Findings) -> Vec<&'a Node> {
    let mut by_spec = HashMap::default();
    let mut reported = Vec::new();
    for (_, job) in deployment.plan.jobs().filter(|(_, job)| job.given.entries().next().is_some()) {
        let reads = by_spec.entry(&job.spec.name.origin).or_insert_with(|| Reads::of(&job.spec));
        for read in &reads.undeclared {
            let name = read.name;
            if is_set(job, name) {
                let message =
                    format!("the job `{}` reads `{name}`, but its spec does not declare it", job.spec.name);
                findings.push(finding(message, job, name, read).help("declare it in the job's spec"));
                reported.extend(keys_along(&job.given, name));
            } else if let Some(meant) = misspelling_of(name, &reads.unread).filter(|meant| is_set(job, meant))
            {
                let message = format!("the job `{}` declares `{meant}`, but reads `{name}`", job.spec.name);
                findings.push(finding(message, job, meant, read).help("correct the name in the template"));
            }
        }
    }
    reported
}

struct Reads<'a> {
    undeclared: Vec<Read<'a>>,
    /// The declared names that no template asks for.
    unread: Vec<&'a str>,
}

impl<'a> Reads<'a> {
    fn of(spec: &'a Job) -> Self {
        let related = |a: &str, b: &str| is_within(a, b) || is_within(b, a);
        let declared = || spec.properties.iter().map(|property| property.name.as_str());
        let (known, mut undeclared): (Vec<Read>, Vec<Read>) =
            reads::properties_of(spec).into_iter().partition(|read| {
                spec.property(read.name).is_some() || declared().any(|name| related(name, read.name))
            });
        undeclared.sort_by_key(|read| read.name);
        undeclared.dedup_by_key(|read| read.name);
        let unread = match undeclared.is_empty() {
            true => Vec::new(),
            false => declared().filter(|name| !known.iter().any(|read| related(name, read.name))).collect(),
        };
        Self { undeclared, unread }
    }
}

fn is_set(job: &PlannedJob, name: &str) -> bool {
    job.given.dig(name).is_some_and(|value| !value.is_null())
}

fn finding(message: String, job: &PlannedJob, set: &str, read: &Read) -> Diagnostic {
    let key = keys_along(&job.given, set).last().map_or(&job.origin, |key| &key.origin);
    Diagnostic::new(Rule::UndeclaredRead, message)
        .at(key)
        .about(Subject::Property(vec![read.name.to_owned()]))
        .note_at("this never gets the value", &read.origin())
}
