//! Checks a job's spec on its own, and against the packages and files of its release.

use std::collections::BTreeSet;

use super::names::Declared;
use crate::bosh::release::{Engine, Job, Release, confined};
use crate::commands::lint::checks::monit;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, nearest};
use crate::yaml::{Node, edit};

const SPEC_KEYS: [&str; 9] =
    ["name", "description", "templates", "packages", "properties", "provides", "consumes", "logs", "process"];
const PROPERTY_KEYS: [&str; 4] = ["description", "default", "example", "type"];
const LINK_KEYS: [&str; 5] = ["name", "type", "optional", "properties", "description"];

/// `packages` are the release's, if they are known.
pub(super) fn check(job: &Job, release: &Release, packages: Option<&BTreeSet<String>>, findings: &Findings) {
    misspelt_keys(&job.spec, "a job spec", &SPEC_KEYS, findings);
    for links in ["provides", "consumes"].into_iter().filter_map(|key| job.spec.get(key)) {
        for link in links.items() {
            misspelt_keys(link, "a link", &LINK_KEYS, findings);
        }
    }
    for (name, definition) in job.spec.get("properties").into_iter().flat_map(Node::entries) {
        misspelt_keys(definition, "a property", &PROPERTY_KEYS, findings);
        nested_properties(name, definition, findings);
    }
    conflicting_properties(job, findings);
    undeclared_link_properties(job, findings);
    unlisted_templates(job, release, findings);
    findings.extend(monit_syntax(job));
    if let Some(packages) = packages {
        for name in job.packages.iter().filter(|name| !packages.contains(name.as_str())) {
            findings.push(
                Diagnostic::new(Rule::MissingPackage, format!("the release has no package `{name}`"))
                    .at(&name.origin)
                    .about(Subject::Name(name.to_string()))
                    .suggest(name, packages)
                    .with_fix(edit::correct(&name.origin, name, packages)),
            );
        }
    }
}

/// Releases keep keys of their own in specs, so only a near miss is reported.
fn misspelt_keys(map: &Node, what: &str, known: &[&str], findings: &Findings) {
    let unset = || known.iter().filter(|known| map.get(known).is_none());
    for (key, _) in map.entries() {
        let name = key.key_text();
        if !known.contains(&&*name) && nearest(&name, unset()).is_some() {
            findings.push(
                Diagnostic::new(
                    Rule::UnknownSpecKey,
                    format!("`{name}` is not a key of {what}, so it is ignored"),
                )
                .at(&key.origin)
                .suggest(&name, unset())
                .with_fix(edit::correct(&key.origin, &name, unset())),
            );
        }
    }
}

/// A definition inside another declares nothing.
fn nested_properties(outer: &Node, definition: &Node, findings: &Findings) {
    for (key, value) in definition.entries() {
        let name = key.key_text();
        let is_definition = value.get("description").is_some() || value.get("default").is_some();
        if is_definition && !PROPERTY_KEYS.contains(&&*name) && nearest(&name, PROPERTY_KEYS).is_none() {
            let outer = outer.key_text();
            findings.push(
                Diagnostic::new(
                    Rule::UnknownSpecKey,
                    format!("`{name}` is nested in the property `{outer}`, so its definition is ignored"),
                )
                .at(&key.origin)
                .help(format!("declare it beside the others, as `{outer}.{name}` or under its own name")),
            );
        }
    }
}

/// The director sets properties in the spec's order, so one that holds another can overwrite it or be in its way.
fn conflicting_properties(job: &Job, findings: &Findings) {
    for inner in &job.properties {
        for outer in inner.name.match_indices('.').filter_map(|(at, _)| job.property(&inner.name[..at])) {
            let (name, around) = (&inner.name, &outer.name);
            // Ruby takes false for absent, and puts a map in its place.
            let is_in_the_way =
                |default: &Node| default.as_map().is_none() && default.as_bool() != Some(false);
            let found = if name.origin.is_above(&around.origin) && inner.default.is_some() {
                Diagnostic::new(
                    Rule::PropertyConflict,
                    format!("the default of `{name}` is overwritten by `{around}`"),
                )
                .help(format!("declare `{around}` first"))
            } else if around.origin.is_above(&name.origin)
                && outer.default.as_ref().is_some_and(is_in_the_way)
            {
                Diagnostic::new(
                    Rule::PropertyConflict,
                    format!("`{name}` is inside `{around}`, whose default is not a map"),
                )
                .help("rename one of them")
            } else {
                continue;
            };
            findings.push(found.at(&name.origin).note_at("declared here", &around.origin));
        }
    }
}

/// A deploy fails on one, unless its manifest happens to set it. Links often carry a whole map of declared
/// properties, such as `db` for `db.host` and `db.port`, and that is let pass.
fn undeclared_link_properties(job: &Job, findings: &Findings) {
    let declared = || job.properties.iter().map(|property| property.name.as_str());
    let known = Declared::properties(job);
    for link in &job.provides {
        for name in link.properties.iter().filter(|name| known.reached_by(name).is_empty()) {
            let message =
                format!("the link `{}` carries `{name}`, which the spec does not declare", link.name);
            findings.push(
                Diagnostic::new(Rule::LinkPropertyUndeclared, message)
                    .at(&name.origin)
                    .about(Subject::LinkProperty(vec![name.to_string()]))
                    .note("a deploy fails unless its manifest sets it")
                    .suggest(name, declared())
                    .with_fix(edit::correct(&name.origin, name, declared())),
            );
        }
    }
}

/// A monit file with no ERB tag is the same in every deployment. On Windows it is JSON, and monit never sees it.
fn monit_syntax(job: &Job) -> Option<Diagnostic> {
    let file = job.templates.iter().find(|file| file.name == "monit" && file.engine == Engine::Verbatim)?;
    if file.source.text.trim_start().starts_with('{') {
        return None;
    }
    let error = monit::parse(&file.source.text).err()?;
    let place = file.source.at(error.found.offset..error.found.offset + error.found.text.len());
    Some(Diagnostic::new(Rule::Monit, format!("monit expects {} here", error.expected)).at(&place))
}

fn unlisted_templates(job: &Job, release: &Release, findings: &Findings) {
    let listed: BTreeSet<String> =
        job.templates.iter().filter_map(|template| confined(&template.name)).collect();
    let place = job.spec.entry("templates").map_or(&job.name.origin, |(key, _)| &key.origin);
    for file in release.template_files(&job.name) {
        if !listed.contains(&file) {
            let message =
                format!("the spec does not list `templates/{file}`, so it is left out of the release");
            findings.push(
                Diagnostic::new(Rule::UnlistedTemplate, message)
                    .at(place)
                    .about(Subject::Name(file))
                    .help("list it here, or delete it"),
            );
        }
    }
}
