//! Properties that no job's spec declares, which BOSH silently drops.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::bosh::manifest::InstanceGroup;
use crate::bosh::plan::{Group, PlannedJob};
use crate::diagnostic::Rule;
use crate::diagnostic::Subject;
use crate::diagnostic::{Diagnostic, Findings, nearest};
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// A suggestion costs a pass over all declared names, so a flood of mistakes gets only this many.
const SUGGESTIONS: usize = 500;

/// The dotted names that some jobs read.
type Declared<'a> = BTreeSet<&'a str>;

#[derive(Default)]
struct Survey<'a> {
    /// The keys that some job reads. An anchor gives one key to jobs that need different parts of it.
    read: HashSet<(&'a Origin, Cow<'a, str>)>,
    unread: Vec<(&'a Node, Diagnostic)>,
}

pub(crate) fn check(deployment: &Deployment, findings: &Findings) {
    let mut survey = Survey::default();
    let (mut everywhere, mut all_known) = (Declared::new(), true);
    let mut shut_out = Vec::new();
    for (written, group) in deployment.manifest.groups.iter().zip(&deployment.plan.groups) {
        let (mut shared, first_shut_out) = (Declared::new(), shut_out.len());
        for job in &group.jobs {
            let names = declared(written, job);
            match written.jobs.iter().find(|entry| *entry.name == *job.spec.name) {
                Some(entry) if entry.properties.is_none() => shared.extend(names),
                _ => {
                    survey.walk("", &job.given, &names, &format!("the job `{}`", job.spec.name), &[]);
                    shut_out.push(job);
                }
            }
        }
        let known = knows_sharing_jobs(written, group);
        if known {
            let owner = format!("any job that takes the properties of the group `{}`", group.name);
            survey.walk("", &written.properties, &shared, &owner, &shut_out[first_shut_out..]);
        }
        all_known &= known;
        everywhere.extend(shared);
    }
    if all_known {
        survey.walk(
            "",
            &deployment.manifest.properties,
            &everywhere,
            "any job that takes the global properties",
            &shut_out,
        );
    }
    let Survey { read, unread } = survey;
    let unread = unread.into_iter().filter(|(key, _)| !read.contains(&(&key.origin, key.key_text())));
    unread.for_each(|(_, error)| findings.push(error));
}

fn knows_sharing_jobs(written: &InstanceGroup, group: &Group) -> bool {
    let mut sharing = written.jobs.iter().filter(|entry| entry.properties.is_none());
    sharing.all(|entry| group.jobs.iter().any(|job| *job.spec.name == *entry.name))
}

/// A link can carry a property that its job does not declare.
fn declared<'a>(written: &'a InstanceGroup, job: &'a PlannedJob) -> Declared<'a> {
    let custom = written
        .jobs
        .iter()
        .filter(|entry| *entry.name == *job.spec.name)
        .flat_map(|entry| &entry.custom_providers);
    let linked = job.spec.provides.iter().chain(custom).flat_map(|link| &link.properties);
    job.spec
        .properties
        .iter()
        .map(|property| &property.name)
        .chain(linked)
        .map(|name| name.as_str())
        .collect()
}

fn below<'a>(declared: &Declared<'a>, prefix: &str) -> impl Iterator<Item = &'a str> {
    let from = (std::ops::Bound::Included(prefix), std::ops::Bound::Unbounded);
    declared.range::<str, _>(from).map_while(move |name| name.strip_prefix(prefix))
}

impl<'a> Survey<'a> {
    /// `shut_out` are the jobs that would get `given` if they had no `properties` of their own.
    fn walk(
        &mut self,
        prefix: &str,
        given: &'a Node,
        declared: &Declared,
        owner: &str,
        shut_out: &[&PlannedJob],
    ) {
        // A job is often given a whole certificate from a variable, and takes only some of its fields.
        let is_spare = given.origin.text().contains("((")
            && given.keys().any(|key| declared.contains(format!("{prefix}{key}").as_str()));
        for (key, value) in given.entries() {
            let text = key.key_text();
            let name = format!("{prefix}{text}");
            let inner = format!("{name}.");
            let is_whole = declared.contains(name.as_str());
            if !text.contains('.') && (is_whole || below(declared, &inner).next().is_some()) {
                self.read.insert((&key.origin, text));
                if !is_whole {
                    self.walk(&inner, value, declared, owner, shut_out);
                }
            } else if !is_spare {
                let message = format!("`{name}` is not a property of {owner}, so it is ignored");
                let mut error = Diagnostic::new(Rule::UndeclaredProperty, message)
                    .at(&key.origin)
                    .about(Subject::Property(vec![name]));
                error.help = (self.unread.len() < SUGGESTIONS)
                    .then(|| advice(prefix, &text, declared, shut_out))
                    .flatten();
                self.unread.push((key, error));
            }
        }
    }
}

fn advice(prefix: &str, key: &str, declared: &Declared, shut_out: &[&PlannedJob]) -> Option<String> {
    let name = format!("{prefix}{key}");
    let starts = |declared: &str| {
        declared.strip_prefix(&name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    if declared.iter().any(|declared| starts(declared)) {
        let nested = key.rsplit('.').fold("…".to_owned(), |inner, part| format!("{{{part}: {inner}}}"));
        return Some(format!("a dotted name is written as nested maps: `{nested}`"));
    }
    if let Some(job) =
        shut_out.iter().find(|job| job.spec.properties.iter().any(|property| starts(&property.name)))
    {
        return Some(format!(
            "the job `{}` declares it, but has `properties` of its own and so gets no others",
            job.spec.name
        ));
    }
    let siblings: BTreeSet<&str> =
        below(declared, prefix).filter_map(|rest| rest.split('.').next()).collect();
    let misspelt = nearest(key, &siblings).map(|near| format!("{prefix}{near}"));
    // One level too deep or too shallow; or elsewhere, if the key is too long to be there by chance.
    let is_misplaced = |other: &&&str| {
        let ends = |whole: &str, end: &str| {
            whole.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('.'))
        };
        ends(other, &name) || ends(&name, other) || (key.contains(['_', '-']) && ends(other, key))
    };
    let near = misspelt.or_else(|| declared.iter().find(is_misplaced).map(|other| (*other).to_owned()));
    near.map(|near| format!("did you mean `{near}`?"))
}
