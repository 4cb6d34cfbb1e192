//! Compares the properties and links that a job's templates name with those that its spec declares.
//!
//! Where a name is computed, doubt counts for the release: whatever it could be is taken as used, and
//! it is never reported as undeclared.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::Arc;

use wildmatch::WildMatch;

use crate::bosh::release::Job;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, nearest};
use crate::engines::names::{NameKind, NameUse, Need, TemplateNames};
use crate::source::{Origin, Source};

/// What the code in one file names.
pub(super) struct Inspected {
    pub source: Arc<Source>,
    pub names: TemplateNames,
}

pub(super) fn report_undeclared(job: &Job, inspected: &[Inspected], findings: &Findings) {
    let (properties, links) = (Declared::properties(job), Declared::links(job));
    for Inspected { source, names } in inspected {
        for used in names.uses.iter().filter(|used| used.need != Need::Unknown) {
            let declared = match used.kind {
                NameKind::Property => &properties,
                NameKind::Link => &links,
                NameKind::PropertyChain => continue,
            };
            let missing: Vec<_> = used
                .names
                .iter()
                .filter(|name| !name.contains('*') && declared.reached_by(name).is_empty())
                .collect();
            let always_fails = used.need == Need::Always && missing.len() == used.names.len();
            for name in missing {
                let found = undeclared(job, used, name, declared).at(&place(source, used.line, name));
                findings.push(if always_fails {
                    found.into_error().note("every render fails here")
                } else {
                    found
                });
            }
        }
    }
}

fn undeclared(job: &Job, used: &NameUse, name: &str, declared: &Declared) -> Diagnostic {
    let (found, section) = if used.kind == NameKind::Link {
        let message =
            format!("the job `{}` does not consume the link `{name}`, so it is always absent", job.name);
        (
            Diagnostic::new(Rule::UndeclaredTemplateLink, message).about(Subject::Link(name.to_owned())),
            "consumes",
        )
    } else {
        let message = format!("the job `{}` does not declare `{name}`, so it never has a value", job.name);
        let subject = Subject::Property(vec![name.to_owned()]);
        (Diagnostic::new(Rule::UndeclaredTemplateProperty, message).about(subject), "properties")
    };
    found.help(match nearest(name, &declared.0) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("add it to `{section}` in the spec"),
    })
}

/// The name on that line, or else the whole line: a call can run over several.
fn place(source: &Arc<Source>, line: usize, name: &str) -> Origin {
    let bytes = source.line_bytes(line);
    let quoted = ['\'', '"']
        .into_iter()
        .find_map(|quote| source.text[bytes.clone()].find(&format!("{quote}{name}{quote}")));
    quoted.map_or_else(
        || source.at_line(line),
        |at| source.at(bytes.start + at + 1..bytes.start + at + 1 + name.len()),
    )
}

pub(super) fn report_unused(job: &Job, inspected: &[Inspected], findings: &Findings) {
    let (properties, links) = (Declared::properties(job), Declared::links(job));
    let (mut used_properties, mut used_links) = (BTreeSet::new(), BTreeSet::new());
    for carried in job.provides.iter().flat_map(|link| &link.properties) {
        used_properties.extend(properties.reached_by(carried));
    }
    for Inspected { names, .. } in inspected {
        let distinct: BTreeSet<_> =
            names.uses.iter().flat_map(|used| used.names.iter().map(|name| (used.kind, name))).collect();
        for (kind, name) in distinct {
            match kind {
                NameKind::Property => used_properties.extend(properties.may_be(name, &names.strings)),
                NameKind::PropertyChain => used_properties.extend(properties.reached_by_chain(name)),
                NameKind::Link => used_links.extend(links.may_be(name, &names.strings)),
            }
        }
    }
    for name in job
        .properties
        .iter()
        .map(|property| &property.name)
        .filter(|name| !used_properties.contains(name.as_str()))
    {
        let message = format!("no template of the job `{}` reads `{name}`, and no link carries it", job.name);
        findings.push(
            Diagnostic::new(Rule::UnusedSpecProperty, message)
                .at(&name.origin)
                .about(Subject::Property(vec![name.to_string()])),
        );
    }
    for name in job.consumes.iter().map(|link| &link.name).filter(|name| !used_links.contains(name.as_str()))
    {
        let message = format!("no template of the job `{}` uses the link `{name}`", job.name);
        findings.push(
            Diagnostic::new(Rule::UnusedSpecLink, message)
                .at(&name.origin)
                .about(Subject::Link(name.to_string())),
        );
    }
}

/// The dotted names of a job's properties, or the names of its links.
pub(super) struct Declared<'a>(BTreeSet<&'a str>);

impl<'a> Declared<'a> {
    pub(super) fn properties(job: &'a Job) -> Self {
        Self(job.properties.iter().map(|property| property.name.as_str()).collect())
    }

    fn links(job: &'a Job) -> Self {
        Self(job.consumes.iter().map(|link| link.name.as_str()).collect())
    }

    /// The names that asking for `name` reads: itself, those that it lies inside, and those inside it.
    pub(super) fn reached_by(&self, name: &str) -> Vec<&'a str> {
        let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
        let around = ends.filter_map(|end| self.0.get(&name[..end]).copied());
        let prefix = format!("{name}.");
        let onward = self.0.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        around.chain(onward.copied().take_while(|other| other.starts_with(&prefix))).collect()
    }

    /// The end of a chain may be methods, such as `.to_json`, which read all of what they are called on.
    fn reached_by_chain(&self, mut chain: &str) -> Vec<&'a str> {
        while !chain.is_empty() {
            let reached = self.reached_by(chain);
            if !reached.is_empty() {
                return reached;
            }
            chain = chain.rsplit_once('.').map_or("", |(start, _)| start);
        }
        self.0.iter().copied().collect()
    }

    /// The names that a pattern can stand for. One that is all computed is made of the template's `strings`.
    fn may_be(&self, pattern: &str, strings: &[String]) -> Vec<&'a str> {
        let has_text = |pattern: &str| pattern.contains(char::is_alphanumeric);
        if !pattern.contains('*') {
            return self.reached_by(pattern);
        }
        if has_text(pattern) {
            let matchers =
                [pattern.to_owned(), format!("{pattern}.*")].map(|pattern| WildMatch::new(&pattern));
            let matches = |name: &&str| {
                matchers.iter().any(|matcher| matcher.matches(name))
                    || pattern.starts_with(&format!("{name}."))
            };
            return self.0.iter().copied().filter(matches).collect();
        }
        let whole = strings.iter().filter(|text| has_text(text)).flat_map(|text| self.may_be(text, &[]));
        let parts: BTreeSet<&str> = strings.iter().map(String::as_str).collect();
        whole
            .chain(
                self.0
                    .iter()
                    .copied()
                    .filter(|name| name.rsplit('.').next().is_some_and(|last| parts.contains(last))),
            )
            .collect()
    }
}
