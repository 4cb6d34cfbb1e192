//! A property or link that a template asked for and did not get, and the advice that both engines give for it.

use crate::bosh::plan::PlannedJob;
use crate::bosh::release::Engine;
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
        let (rule, subject) = match self {
            Self::Property(names) => (Rule::MissingProperty, Subject::Property(names.clone())),
            Self::LinkProperty { names, .. } => (Rule::MissingProperty, Subject::LinkProperty(names.clone())),
            Self::Link(name) => (Rule::MissingLink, Subject::Link(name.clone())),
        };
        let names = list(subject.names()).replace("`, `", "` or `");
        // A name that the template computed could be made of a secret.
        let is_written = subject.names().iter().all(|name| {
            origin.source().is_some_and(|source| source.text.contains(name))
                || job.spec.property(name).is_some()
        });
        let is_erb = job
            .spec
            .templates
            .iter()
            .any(|own| own.engine == Engine::Erb && own.source.name == origin.file());
        // Each engine has its own words, which users' job tests expect.
        let (message, derived) = match (is_erb, is_written) {
            (true, true) => (format!("{template} needs {} {names}, which is missing", self.kind()), None),
            (true, false) => (format!("{template} needs {}, which is missing", self.kind()), Some(names)),
            (false, true) => (format!("{template} failed: {}", self.sentence(&names)), None),
            (false, false) => (format!("{template} failed"), Some(self.sentence(&names))),
        };
        let mut error = Diagnostic::new(rule, message).at(origin);
        (error.derived, error.subject) = (derived, is_written.then_some(subject));
        self.advise(error, job)
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Property(_) => "property",
            Self::LinkProperty { .. } => "a link's property",
            Self::Link(_) => "link",
        }
    }

    fn sentence(&self, names: &str) -> String {
        match self {
            Self::LinkProperty { link: Some(link), .. } => {
                format!("property {names} of link `{link}` has no value")
            }
            Self::Property(_) | Self::LinkProperty { .. } => format!("property {names} has no value"),
            Self::Link(_) => format!("there is no link {names}"),
        }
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
