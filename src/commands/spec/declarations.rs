//! What `spec` prints, as text and as JSON.

use serde::Serialize;
use wildmatch::WildMatch;

use crate::bosh::release::{Job, Property, Release};
use crate::diagnostic::report::layout::{inert, table};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, count};
use crate::yaml::{self, Node};

/// What a job declares, or the jobs of a release.
#[derive(Serialize)]
pub struct Declarations {
    /// Its name, or the path of a directory that has none.
    release: String,
    version: Option<String>,
    #[serde(flatten)]
    body: Body,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body {
    Release { jobs: Vec<JobSummary> },
    Job(JobDetails),
}

#[derive(Serialize)]
struct JobSummary {
    name: String,
    description: Option<String>,
    /// How many it has.
    properties: usize,
}

#[derive(Serialize)]
struct JobDetails {
    job: String,
    description: Option<String>,
    consumes: Vec<ConsumedLink>,
    provides: Vec<ProvidedLink>,
    properties: Vec<DeclaredProperty>,
}

#[derive(Serialize)]
struct ConsumedLink {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    optional: bool,
}

#[derive(Serialize)]
struct ProvidedLink {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    properties: Vec<String>,
}

#[derive(Serialize)]
struct DeclaredProperty {
    name: String,
    description: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    default: Option<Node>,
    example: Option<Node>,
    file: String,
    line: usize,
}

impl Declarations {
    pub(super) fn of_release(release: &Release, pattern: Option<&str>, findings: &Findings) -> Result<Self> {
        let matches = matcher(pattern);
        let readable = release.job_names().filter(|name| matches(name)).filter_map(|name| {
            let job = release.job(&super::unplaced(name), findings)?;
            Some(JobSummary {
                name: name.to_owned(),
                description: description(&job.spec),
                properties: job.properties.len(),
            })
        });
        let jobs: Vec<_> = readable.collect();
        match pattern {
            Some(pattern) if jobs.is_empty() => {
                Err(Diagnostic::new(Rule::UnknownJob, format!("no job matches `{pattern}`"))
                    .suggest(pattern, release.job_names()))
            }
            _ => Ok(Self::new(release, Body::Release { jobs })),
        }
    }

    pub(super) fn of_job(release: &Release, job: &Job, pattern: Option<&str>) -> Result<Self> {
        let matches = matcher(pattern);
        let consumes = job.consumes.iter().filter(|link| matches(&link.name)).map(|link| ConsumedLink {
            name: link.name.to_string(),
            kind: link.kind.to_string(),
            optional: link.optional,
        });
        let provides = job.provides.iter().filter(|link| matches(&link.name)).map(|link| ProvidedLink {
            name: link.name.to_string(),
            kind: link.kind.to_string(),
            properties: link.properties.iter().map(ToString::to_string).collect(),
        });
        let properties = job.properties.iter().filter(|property| matches(&property.name));
        let details = JobDetails {
            job: job.name.to_string(),
            description: description(&job.spec),
            consumes: consumes.collect(),
            provides: provides.collect(),
            properties: properties.map(|property| DeclaredProperty::of(property, job)).collect(),
        };
        let is_empty =
            details.consumes.is_empty() && details.provides.is_empty() && details.properties.is_empty();
        match pattern {
            Some(pattern) if is_empty => {
                let message = format!("no property or link of the job `{}` matches `{pattern}`", job.name);
                let names = job.properties.iter().map(|property| property.name.as_str());
                Err(Diagnostic::new(Rule::UnknownReference, message).suggest(pattern, names))
            }
            _ => Ok(Self::new(release, Body::Job(details))),
        }
    }

    fn new(release: &Release, body: Body) -> Self {
        let name = release.name().unwrap_or(release.path().as_str());
        Self { release: name.to_owned(), version: release.version.clone(), body }
    }

    /// For a terminal.
    pub fn text(&self) -> String {
        let version = self.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        let release = format!("{}{version}", self.release);
        let text = match &self.body {
            Body::Release { jobs } => {
                let row = |job: &JobSummary| {
                    let properties = if job.properties == 1 { "property" } else { "properties" };
                    let summary = job.description.as_deref().and_then(|text| text.lines().next());
                    [
                        job.name.clone(),
                        format!("{} {properties}", job.properties),
                        summary.unwrap_or("").to_owned(),
                    ]
                };
                format!(
                    "Release {release}, {}\n{}",
                    count(jobs.len(), "job"),
                    table("  ", jobs.iter().map(row))
                )
            }
            Body::Job(details) => format!("{} of release {release}\n{}", details.job, details.text()),
        };
        inert(&text).into_owned()
    }
}

impl JobDetails {
    fn text(&self) -> String {
        let consumed = |link: &ConsumedLink| {
            [
                link.name.clone(),
                format!("type {}", link.kind),
                if link.optional { "optional" } else { "" }.to_owned(),
            ]
        };
        let provided = |link: &ProvidedLink| {
            [link.name.clone(), format!("type {}", link.kind), link.properties.join(", ")]
        };
        let sections = [
            ("Consumes", table("  ", self.consumes.iter().map(consumed))),
            ("Provides", table("  ", self.provides.iter().map(provided))),
            ("Properties", self.properties.iter().map(DeclaredProperty::text).collect()),
        ];
        let mut text = indented("", self.description.as_deref().unwrap_or(""));
        for (heading, body) in sections {
            if !body.is_empty() {
                text += &format!("\n{heading}:\n{body}");
            }
        }
        text
    }
}

impl DeclaredProperty {
    fn of(property: &Property, job: &Job) -> Self {
        let definition = job.spec.get("properties").and_then(|all| all.get(&property.name));
        Self {
            name: property.name.to_string(),
            description: definition.and_then(description),
            kind: property.kind.as_ref().map(ToString::to_string),
            default: property.default.clone(),
            example: definition
                .and_then(|found| found.get("example"))
                .filter(|example| !example.is_null())
                .cloned(),
            file: property.name.origin.file().to_owned(),
            line: property.name.origin.line(),
        }
    }

    fn text(&self) -> String {
        let facts = [
            ("type", self.kind.as_deref().map(Node::from)),
            ("default", self.default.clone()),
            ("example", self.example.clone()),
        ];
        let mut body = indented("", self.description.as_deref().unwrap_or(""));
        for (key, value) in facts {
            if let Some(value) = value {
                body += &yaml::write(&Node::map([(key, value)]));
            }
        }
        format!("  {}\n{}", self.name, indented("      ", &body))
    }
}

fn description(owner: &Node) -> Option<String> {
    let text = owner.get("description")?.text()?.trim();
    (!text.is_empty()).then(|| text.to_owned())
}

fn matcher(pattern: Option<&str>) -> impl Fn(&str) -> bool {
    let pattern = pattern.unwrap_or("").to_lowercase();
    let whole = WildMatch::new(&if pattern.contains('*') { pattern } else { format!("*{pattern}*") });
    move |name| whole.matches(&name.to_lowercase())
}

fn indented(indent: &str, text: &str) -> String {
    text.lines().map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n").collect()
}
