//! Properties that no job's spec declares, which BOSH drops without a word.
//!
//! A [`Survey`] walks each map of properties beside the names that its [`Readers`] declare. A key that none
//! declares is an error if it is plainly meant as one that they do, and otherwise a warning: manifests often keep
//! what an older release read.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Bound;

use foldhash::HashSet;

use super::reads::is_within;
use super::spelling::misspelling_of;
use super::undeclared_reads;
use crate::bosh::manifest::InstanceGroup;
use crate::bosh::plan::PlannedJob;
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Findings, Fix, Rule, Subject, nearest};
use crate::source::Origin;
use crate::workspace::deployment::Deployment;
use crate::yaml::{Node, edit};

/// Advice costs a pass over all declared names, so a flood of mistakes gets only this much of it.
const MOST_ADVICE: usize = 500;

#[derive(Default)]
struct Survey<'a> {
    /// The keys that some job reads. An anchor gives one key to jobs that need different parts of it.
    read: HashSet<(&'a Origin, Cow<'a, str>)>,
    unread: Vec<(&'a Node, Diagnostic)>,
}

/// The jobs that get one map of properties.
struct Readers<'a> {
    /// What to call them in a message.
    description: String,
    given: &'a Node,
    declared: &'a BTreeSet<&'a str>,
    /// The jobs that would get the map too, if they had no `properties` of their own.
    shut_out: &'a [&'a PlannedJob],
    /// The other jobs of the instance group.
    neighbours: &'a [PlannedJob],
}

/// What an undeclared key was probably meant to be.
struct Advice {
    help: String,
    is_certain: bool,
    fix: Option<Fix>,
}

pub(crate) fn check(deployment: &Deployment, findings: &Findings) {
    let mut survey = Survey::default();
    let (mut everywhere, mut all_are_known) = (BTreeSet::new(), true);
    let mut shut_out = Vec::new();
    for (written, group) in deployment.manifest.groups.iter().zip(&deployment.plan.groups) {
        let (mut shared, first_shut_out) = (BTreeSet::new(), shut_out.len());
        for job in &group.jobs {
            let declared = declared(written, job);
            if written.jobs.iter().any(|entry| *entry.name == *job.spec.name && entry.properties.is_none()) {
                shared.extend(declared);
                continue;
            }
            let description = format!("the job `{}`", job.spec.name);
            let readers = Readers {
                description,
                given: &job.given,
                declared: &declared,
                shut_out: &[],
                neighbours: &group.jobs,
            };
            survey.walk("", &job.given, &readers);
            shut_out.push(job);
        }
        let mut sharing = written.jobs.iter().filter(|entry| entry.properties.is_none());
        if sharing.all(|entry| group.jobs.iter().any(|job| *job.spec.name == *entry.name)) {
            let description = format!("any job that takes the properties of the group `{}`", group.name);
            let (given, shut_out) = (&written.properties, &shut_out[first_shut_out..]);
            survey.walk(
                "",
                given,
                &Readers { description, given, declared: &shared, shut_out, neighbours: &[] },
            );
        } else {
            all_are_known = false;
        }
        everywhere.extend(shared);
    }
    if all_are_known {
        let (description, given) =
            ("any job that takes the global properties".to_owned(), &deployment.manifest.properties);
        survey.walk(
            "",
            given,
            &Readers { description, given, declared: &everywhere, shut_out: &shut_out, neighbours: &[] },
        );
    }
    for key in undeclared_reads::check(deployment, findings) {
        survey.read.insert((&key.origin, key.key_text()));
    }
    for (key, found) in survey.unread {
        if !survey.read.contains(&(&key.origin, key.key_text())) {
            findings.push(found);
        }
    }
}

/// The dotted names that a job reads. A link can carry a property that its job does not declare.
fn declared<'a>(written: &'a InstanceGroup, job: &'a PlannedJob) -> BTreeSet<&'a str> {
    let entries = written.jobs.iter().filter(|entry| *entry.name == *job.spec.name);
    let links = job.spec.provides.iter().chain(entries.flat_map(|entry| &entry.custom_providers));
    let own = job.spec.properties.iter().map(|property| &property.name);
    own.chain(links.flat_map(|link| &link.properties)).map(|name| name.as_str()).collect()
}

impl<'a> Survey<'a> {
    /// `map` is the part of the readers' properties at `prefix`, which is empty or ends with a dot.
    fn walk(&mut self, prefix: &str, map: &'a Node, readers: &Readers) {
        // A job is often given a whole certificate from a variable, and takes only some of its fields.
        let has_spare_keys = placeholder::is_in(map.origin.text())
            && map.keys().any(|key| readers.declared.contains(format!("{prefix}{key}").as_str()));
        for (key, value) in map.entries() {
            let text = key.key_text();
            let name = format!("{prefix}{text}");
            let inner = format!("{name}.");
            let is_declared = readers.declared.contains(name.as_str());
            if !text.contains('.') && (is_declared || readers.below(&inner).next().is_some()) {
                self.read.insert((&key.origin, text));
                if !is_declared {
                    self.walk(&inner, value, readers);
                }
            } else if !has_spare_keys {
                let advice =
                    if self.unread.len() < MOST_ADVICE { readers.advise(prefix, key, value) } else { None };
                let message =
                    format!("`{name}` is not a property of {}, so it is ignored", readers.description);
                let error = Diagnostic::new(Rule::UndeclaredProperty, message)
                    .at(&key.origin)
                    .about(Subject::Property(vec![name]));
                let found = match advice {
                    Some(advice) if advice.is_certain => error.help(advice.help).with_fix(advice.fix),
                    Some(advice) => error.help(advice.help).into_warning(),
                    None => error.into_warning(),
                };
                self.unread.push((key, found));
            }
        }
    }
}

impl Readers<'_> {
    /// What follows `prefix` in the declared names that start with it.
    fn below(&self, prefix: &str) -> impl Iterator<Item = &str> {
        let from = (Bound::Included(prefix), Bound::Unbounded);
        self.declared.range::<str, _>(from).map_while(move |name| name.strip_prefix(prefix))
    }

    fn advise(&self, prefix: &str, key: &Node, value: &Node) -> Option<Advice> {
        let text = key.key_text();
        let name = format!("{prefix}{text}");
        // A file that sets the right name too has lost nothing: the other is for another version of the release.
        let is_lost = |given: &Node, meant: &str| {
            given.dig(meant).is_none_or(|set| set.origin.file() != key.origin.file())
        };
        let instead = |meant: &str, is_certain: bool| Advice {
            help: format!("did you mean `{meant}`?"),
            is_certain: is_certain && is_lost(self.given, meant),
            fix: None,
        };
        let declares =
            |job: &PlannedJob| job.spec.properties.iter().any(|property| is_within(&property.name, &name));

        if self.declared.iter().any(|declared| is_within(declared, &name)) {
            let nested =
                text.rsplit('.').fold("…".to_owned(), |inner, part| format!("{{{part}: {inner}}}"));
            return Some(Advice {
                help: format!("a dotted name is written as nested maps: `{nested}`"),
                ..instead(&name, true)
            });
        }
        if let Some(job) = self.shut_out.iter().find(|job| declares(job)) {
            let help = format!(
                "the job `{}` declares it, but has `properties` of its own and so gets no others",
                job.spec.name
            );
            let is_certain = leaves(&name, value)
                .iter()
                .any(|leaf| job.spec.property(leaf).is_some() && is_lost(&job.given, leaf));
            return Some(Advice { help, is_certain, fix: None });
        }
        let siblings: BTreeSet<&str> = self.below(prefix).filter_map(|rest| rest.split('.').next()).collect();
        if let Some(meant) = misspelling_of(&text, &siblings) {
            return Some(Advice {
                fix: edit::correct(&key.origin, &text, &siblings),
                ..instead(&format!("{prefix}{meant}"), true)
            });
        }
        for leaf in leaves(&name, value) {
            let mut one_level_off = self.declared.iter().filter(|declared| is_one_level_off(declared, &leaf));
            if let Some(meant) = one_level_off.next() {
                let advice = instead(meant, one_level_off.next().is_none());
                let help =
                    if leaf == name { advice.help } else { format!("is `{leaf}` meant as `{meant}`?") };
                return Some(Advice { help, ..advice });
            }
        }
        if let Some(near) = nearest(&text, &siblings) {
            return Some(instead(&format!("{prefix}{near}"), false));
        }
        // A key of several words is not there by chance.
        let ends_alike =
            |declared: &&&str| text.contains(['_', '-']) && declared.rsplit('.').next() == Some(&*text);
        if let Some(meant) = self.declared.iter().find(ends_alike) {
            return Some(instead(meant, false));
        }
        let neighbour = self.neighbours.iter().find(|job| declares(job) && job.given.dig(&name).is_none())?;
        let help = format!("the job `{}` on the same instance group declares it", neighbour.spec.name);
        Some(Advice { help, is_certain: false, fix: None })
    }
}

/// `name`, and the first dotted names below it in `value`.
fn leaves(name: &str, value: &Node) -> Vec<String> {
    const MOST: usize = 16;
    let mut found = vec![(name.to_owned(), value)];
    let mut next = 0;
    while let Some((name, value)) = found.get(next).cloned() {
        let room = MOST - found.len();
        found.extend(
            value.entries().take(room).map(|(key, inner)| (format!("{name}.{}", key.key_text()), inner)),
        );
        next += 1;
    }
    found.into_iter().map(|(name, _)| name).collect()
}

/// Whether one dotted name is the other with one more map around its last key, or around those before it.
fn is_one_level_off(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    if short.rsplit('.').next() != long.rsplit('.').next() {
        return false;
    }
    let (short, long): (Vec<&str>, Vec<&str>) = (short.split('.').collect(), long.split('.').collect());
    let common = short.iter().zip(&long).take_while(|(a, b)| a == b).count();
    long.len() == short.len() + 1 && short[common..] == long[common + 1..]
}
