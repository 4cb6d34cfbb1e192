//! Leads from a template that failed to the line that an operator can fix.
//!
//! A finding about a missing property or link is moved to that line. Any other failure stays at the template,
//! as does a line that monit or bpm refuses, and gains a note for each of the operator's values that it works on.

use foldhash::HashSet;

use super::reads::{self, Kind, Read, is_within};
use super::rendered::is_operators;
use crate::bosh::ops::Action;
use crate::bosh::plan::PlannedJob;
use crate::diagnostic::{Diagnostic, Rule, Subject, count};
use crate::source::{Origin, Role};
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// More notes than this would bury the error.
const MOST_NOTES: usize = 3;
/// How many lines are followed back from the failing one.
const MOST_LINES: usize = 12;

pub(crate) fn operator(deployment: &Deployment, found: &mut [Diagnostic]) {
    for found in found {
        if found.is(Rule::MissingProperty) || found.is(Rule::MissingLink) {
            move_to_operator(deployment, found);
        } else if [Rule::TemplateError, Rule::Monit, Rule::Bpm].into_iter().any(|rule| found.is(rule)) {
            add_inputs(deployment, found);
        }
    }
}

fn move_to_operator(deployment: &Deployment, found: &mut Diagnostic) {
    let Some(position) = found.notes.iter().position(|(_, origin)| is_operators(origin)) else { return };
    let (remark, configured) = found.notes.remove(position);
    let removal = removal(deployment, found, &configured);
    if removal.is_some() {
        found.help = Some("this operation removes it".to_owned());
    }
    found.help.get_or_insert(remark);
    let needed = std::mem::replace(&mut found.origin, removal.unwrap_or(configured));
    found.notes.insert(0, ("needed here".to_owned(), needed));
}

/// The last operation that removed the property, or a map around it, from the job at `entry`.
fn removal(deployment: &Deployment, found: &Diagnostic, entry: &Origin) -> Option<Origin> {
    let Some(Subject::Property(wanted)) = &found.subject else { return None };
    let (group, job) = deployment.plan.jobs().find(|(_, job)| job.origin == *entry)?;
    removal_of(deployment, &group.name, job, |removed| wanted.iter().any(|wanted| is_within(wanted, removed)))
}

/// The last operation that removed a property of the job whose dotted name `is_wanted`.
fn removal_of(
    deployment: &Deployment,
    group: &str,
    job: &PlannedJob,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<Origin> {
    let prefix = format!("/instance_groups/name={group}/jobs/name={}/properties/", job.spec.name);
    let operation = deployment.documents.layers.operations.iter().rfind(|operation| {
        matches!(operation.action, Action::Remove)
            && (operation.path.to_string().replace('?', "").strip_prefix(&prefix))
                .is_some_and(|rest| is_wanted(&rest.replace('/', ".")))
    })?;
    Some(operation.path_origin.clone())
}

/// Adds a note for each input of the operator's that the template's line depends on.
fn add_inputs(deployment: &Deployment, found: &mut Diagnostic) {
    let is_noted = |job: &PlannedJob| found.notes.iter().any(|(_, origin)| *origin == job.origin);
    let concerned = deployment.plan.jobs().find(|(owner, planned)| match &found.subject {
        Some(Subject::Job { group, job }) => *owner.name == *group && *planned.spec.name == *job,
        _ => is_noted(planned),
    });
    let Some((group, job)) = concerned else { return };
    let mut notes = inputs_of_line(deployment, &group.name, job, &found.origin).unwrap_or_default();
    if notes.is_empty() && !is_noted(job) {
        notes.push(("the job is configured here".to_owned(), job.origin.clone()));
    }
    found.notes.splice(0..0, notes);
}

fn inputs_of_line(
    deployment: &Deployment,
    group: &str,
    job: &PlannedJob,
    line: &Origin,
) -> Option<Vec<(String, Origin)>> {
    let template = job.spec.templates.iter().find(|template| template.source.name == line.file())?;
    let lines: Vec<&str> = template.source.text.lines().take(line.line()).collect();
    let failure = Failure { deployment, group, job, code: lines.last()? };
    let reads: Vec<(usize, Read)> =
        reads::scan(template).into_iter().map(|read| (read.origin().line(), read)).collect();

    let mut notes = Vec::new();
    for number in lines_behind(&lines) {
        for (_, read) in reads.iter().filter(|(line, _)| *line == number) {
            notes.extend(failure.note(read));
        }
    }
    let mut seen = HashSet::default();
    notes.retain(|(_, origin)| seen.insert(origin.clone()));
    notes.truncate(MOST_NOTES);
    Some(notes)
}

/// The numbers of the last of `lines` and of those that it depends on, nearest first.
///
/// A line depends on those that set its variables, and a `raise` on the condition above it.
fn lines_behind(lines: &[&str]) -> Vec<usize> {
    let mut found = vec![lines.len()];
    if words(lines[lines.len() - 1]).any(|word| ["raise", "abort", "fail"].contains(&word)) {
        found.extend(conditions_above(lines));
    }
    let mut next = 0;
    while next < MOST_LINES
        && let Some(&number) = found.get(next)
    {
        for word in words(lines[number - 1]) {
            let earlier = lines[..number - 1].iter().rposition(|line| sets(line, word));
            if let Some(index) = earlier.filter(|index| !found.contains(&(index + 1))) {
                found.push(index + 1);
            }
        }
        next += 1;
    }
    found
}

/// The numbers of the lines that decide whether the last of `lines` is reached: its branch, and those before it.
fn conditions_above(lines: &[&str]) -> Vec<usize> {
    let depth = |line: &str| line.chars().take_while(|character| " \t<%-{".contains(*character)).count();
    let starts_with =
        |line: &str, keywords: &[&str]| words(line).next().is_some_and(|word| keywords.contains(&word));
    let opens = |line: &str| starts_with(line, &["if", "unless", "case", "if_p", "if_link", "begin"]);
    let Some((failing, above)) = lines.split_last() else { return Vec::new() };
    let (mut conditions, mut limit) = (Vec::new(), depth(failing));
    for (index, line) in above.iter().enumerate().rev() {
        if depth(line) < limit && starts_with(line, &["else", "elsif", "elif", "when", "rescue"]) {
            conditions.push(index + 1);
            limit = depth(line) + 1;
        } else if depth(line) < limit && opens(line) {
            conditions.push(index + 1);
            return conditions;
        }
    }
    // The template is not indented, or the condition is on the failing line.
    if !words(failing).any(|word| ["if", "unless"].contains(&word)) {
        conditions.extend(above.iter().rposition(|line| opens(line)).map(|index| index + 1));
    }
    conditions
}

/// The keys that a line looks up, as in `site["host"]` or `site.fetch("host")`.
fn keys_in(line: &str) -> impl Iterator<Item = &str> {
    let starts = ["[", ".fetch(", ".dig("].into_iter().flat_map(|opening| line.split(opening).skip(1));
    starts.filter_map(|code| Some(reads::literal(code)?.0))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let parts = line.split(|character: char| !character.is_alphanumeric() && character != '_');
    parts.filter(|word| !word.is_empty())
}

/// Whether the line gives `variable` a value: by `=`, as a block's parameter, or in a `for`.
fn sets(line: &str, variable: &str) -> bool {
    if !line.contains(variable) {
        return false;
    }
    let is_last_word = |text: &str| words(text).last() == Some(variable);
    let assigned =
        line.split_once(" = ").is_some_and(|(before, _)| is_last_word(before) && !before.ends_with(']'));
    let parameters = line.split('|').nth(1).into_iter();
    let looped =
        line.split_once("for ").and_then(|(_, rest)| rest.split_once(" in ")).map(|(names, _)| names);
    assigned || parameters.chain(looped).any(|names| words(names).any(|name| name == variable))
}

struct Failure<'a> {
    deployment: &'a Deployment,
    group: &'a str,
    job: &'a PlannedJob,
    /// The line that failed.
    code: &'a str,
}

impl Failure<'_> {
    fn note(&self, read: &Read) -> Option<(String, Origin)> {
        let name = read.name;
        match read.kind {
            Kind::Property => self.value_note(name, self.job.properties.dig(name)).or_else(|| {
                let is_related = |removed: &str| is_within(name, removed) || is_within(removed, name);
                match removal_of(self.deployment, self.group, self.job, is_related) {
                    Some(removal) => {
                        Some((format!("it reads `{name}`, which this operation removes"), removal))
                    }
                    None if self.job.properties.dig(name).is_none_or(Node::is_null) => Some((
                        format!("it reads `{name}`, which is not set for the job"),
                        self.job.origin.clone(),
                    )),
                    None => None,
                }
            }),
            Kind::LinkProperty => {
                let mut links = self.job.links.iter();
                self.value_note(name, links.find_map(|(_, link)| link.data.get("properties")?.dig(name)))
            }
            Kind::Link => self.link_note(name),
        }
    }

    fn value_note(&self, name: &str, value: Option<&Node>) -> Option<(String, Origin)> {
        let mut parts = Vec::new();
        value?.walk(&mut |part| {
            if is_operators(&part.origin) {
                parts.push(part);
            }
        });
        // Of a list of maps, the item that lacks a key that the line asks for.
        for key in keys_in(self.code) {
            for list in value.into_iter().chain(parts.iter().copied()) {
                let mut items = list.items().iter().filter(|item| is_operators(&item.origin));
                if key != name
                    && let Some(item) = items.find(|item| item.as_map().is_some() && item.get(key).is_none())
                {
                    return Some((
                        format!("it reads `{name}`, and this item has no `{key}`"),
                        item.origin.clone(),
                    ));
                }
            }
        }
        // An operation's change is a likelier cause than the manifest that it started from.
        let changed = parts.iter().find(|part| part.origin.role() == Some(Role::OpsFile));
        Some((format!("it reads `{name}`, which is set here"), changed.or(parts.first())?.origin.clone()))
    }

    fn link_note(&self, name: &str) -> Option<(String, Origin)> {
        let (_, link) = self.job.links.iter().find(|(link, _)| link == name)?;
        let instances = link.data.get("instances").map_or(0, |instances| instances.items().len());
        let provider = link.data.get("instance_group").and_then(Node::text);
        let is_own =
            link.data.get("deployment_name").and_then(Node::text) == Some(&self.deployment.manifest.name);
        let Some(provider) = provider.filter(|_| is_own) else {
            let consumer = format!("{}/{}", self.group, self.job.spec.name);
            let mut wirings = self.deployment.plan.wiring.iter();
            let wiring = wirings.find(|wiring| wiring.consumer == consumer && wiring.link == name)?;
            return Some((format!("it reads the link `{name}`, which is set here"), wiring.origin.clone()));
        };
        if instances > 0 && !self.code.contains("instances") {
            return None;
        }
        let group = self.deployment.manifest.groups.iter().find(|group| *group.name == provider)?;
        let note =
            format!("the link `{name}` comes from `{provider}`, which has {}", count(instances, "instance"));
        Some((note, group.instances.origin.clone()))
    }
}
