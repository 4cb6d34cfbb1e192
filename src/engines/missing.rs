//! A property or link that a template asked for and did not get, and the advice that both engines give for it.

use crate::bosh::plan::PlannedJob;
use crate::diagnostic::{Diagnostic, Rule, Subject, list, nearest};
use crate::source::Origin;

#[derive(Clone, Debug)]
pub enum Missing {
    /// One of the job's own properties. Any of the names would have done.
    Property(Vec<String>),
    /// A property of a link, whose name the engine may know.
    LinkProperty {
        link: Option<String>,
        names: Vec<String>,
    },
    Link(String),
}

impl Missing {
    /// The error of `template`, which is how a message names what asked at `origin`.
    pub fn diagnostic(&self, template: &str, job: &PlannedJob, origin: &Origin) -> Diagnostic {
        let (rule, what, names) = match self {
            Self::Property(names) => (Rule::MissingProperty, "property".to_owned(), &names[..]),
            Self::LinkProperty { link: None, names } => {
                (Rule::MissingProperty, "a link's property".into(), &names[..])
            }
            Self::LinkProperty { link: Some(link), names } => {
                (Rule::MissingProperty, format!("the `{link}` link's property"), &names[..])
            }
            Self::Link(name) => (Rule::MissingLink, "link".into(), std::slice::from_ref(name)),
        };
        let shown = list(names).replace("`, `", "` or `");
        // A name that the template computed could be made of a secret.
        let is_written = |name: &String| {
            origin.source().is_some_and(|source| source.text.contains(name))
                || job.spec.property(name).is_some()
        };
        if !names.iter().all(is_written) {
            let error = Diagnostic::new(rule, format!("{template} needs {what}, which is missing"));
            return self.advise(error.derived(shown).at(origin), job);
        }
        let error = Diagnostic::new(rule, format!("{template} needs {what} {shown}, which is missing"));
        let subject = match self {
            Self::Property(names) => Subject::Property(names.clone()),
            Self::LinkProperty { names, .. } => Subject::LinkProperty(names.clone()),
            Self::Link(name) => Subject::Link(name.clone()),
        };
        self.advise(error.about(subject).at(origin), job)
    }

    fn advise(&self, error: Diagnostic, job: &PlannedJob) -> Diagnostic {
        let consumed = || job.spec.consumes.iter().map(|link| link.name.as_str());
        match self {
            Self::Property(names) => advise_on_property(error, names, job),
            Self::LinkProperty { .. } => error
                .help("the providing job must list it under `provides` in its spec, and have a value for it"),
            Self::Link(name) if consumed().any(|link| link == name) => error
                .note_at("the job is configured here", &job.origin)
                .help("add a job that provides it, or have the template do without it if it is optional"),
            Self::Link(name) => error.note("the job's spec does not consume it").suggest(name, consumed()),
        }
    }
}

fn advise_on_property(error: Diagnostic, names: &[String], job: &PlannedJob) -> Diagnostic {
    let declared = || job.spec.properties.iter().map(|property| property.name.as_str());
    let covers = |outer: &str, name: &str| {
        name.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    if let Some(property) = declared().find(|property| names.iter().any(|name| covers(property, name))) {
        let error = match names.iter().find_map(|name| misspelling(job, name)) {
            Some((near, place)) => error.note_at(format!("is `{near}` a misspelling of it?"), &place),
            None => error.note_at("the job is configured here", &job.origin),
        };
        return error.help(format!("set `{property}` in the job's `properties`"));
    }
    let error = error.note("the job's spec does not declare it");
    match names.iter().find_map(|name| nearest(name, declared())) {
        Some(near) => error.help(format!("did you mean `{near}`?")),
        None => error.help("a template sees only the properties that the job's spec declares"),
    }
}

/// The key that the manifest has in place of the first part of `name` that it lacks.
fn misspelling(job: &PlannedJob, name: &str) -> Option<(String, Origin)> {
    let (mut given, mut declared) = (&job.given, Some(&job.properties));
    for part in name.split('.') {
        let Some(inner) = given.get(part) else {
            let unknown = given.keys().filter(|key| declared.is_none_or(|known| known.get(key).is_none()));
            let near = nearest(part, unknown)?;
            return Some((near.to_string(), given.entry(&near)?.0.origin.clone()));
        };
        (given, declared) = (inner, declared.and_then(|known| known.get(part)));
    }
    None
}
