//! A [`Trial`] renders the files that one test names, and keeps what came of it.

use std::sync::Arc;

use camino::Utf8Path;
use indexmap::IndexMap;
use wildmatch::WildMatch;

use super::deployment;
use super::file::Scenario;
use super::setup::Setup;
use crate::bosh::plan::PlannedJob;
use crate::bosh::release::{Engine, Job};
use crate::commands::lint;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::engines::jinja;
use crate::source::Name;
use crate::workspace::Run;
use crate::workspace::render::{self, RenderedJob};
use crate::yaml::Node;

#[derive(Default)]
pub(super) struct Trial {
    /// Those of all the job's files.
    pub destinations: Vec<String>,
    /// The files that the test names, by destination.
    pub files: IndexMap<String, Result<String>>,
    /// As templates see it.
    pub process: Option<Node>,
    /// What a test may expect of the job.
    pub errors: Vec<Diagnostic>,
    /// Those of the errors that are no one file's: of its links, or of its process.
    job_errors: Vec<Diagnostic>,
    /// What is wrong with the test, or keeps it from running.
    pub mistakes: Vec<Diagnostic>,
}

impl Trial {
    pub(super) fn run(release: &Utf8Path, job: &Name, scenario: &Scenario, run: &Run) -> Self {
        let (mut trial, findings) = (Self::default(), Findings::default());
        let deployment = deployment::plan(&run.files, release, job, &scenario.setup, &findings);
        let problems: Vec<_> = findings.take().into_iter().filter(Diagnostic::is_error).map(advise).collect();
        let Some(mut deployment) = deployment else { return Self { mistakes: problems, ..trial } };
        let planned = deployment.plan.groups.first_mut().and_then(|group| group.jobs.first_mut());
        let Some(planned) = planned else { return Self { mistakes: problems, ..trial } };
        let misnamed = misnamed(planned, &scenario.setup);
        planned.spec = Arc::new(with_named_templates(&planned.spec, scenario));

        lint::checks::properties::check(&deployment, &findings);
        // A deployment may set a property that is ignored. In a test, that can only be a mistake.
        let is_mistake = |found: &Diagnostic| found.is_error() || found.is(Rule::UndeclaredProperty);
        trial.mistakes.extend(findings.take().into_iter().filter(is_mistake).map(Diagnostic::into_error));
        trial.mistakes.extend(misnamed);
        (trial.errors, trial.job_errors) = (problems.clone(), problems);
        match run.renderer.run(&deployment, render::tasks(&deployment.plan, &[])) {
            Ok(jobs) => {
                for rendered in &jobs {
                    trial.keep(rendered, scenario, deployment.inputs.root());
                }
            }
            Err(no_ruby) => trial.mistakes.push(no_ruby),
        }
        trial
    }

    /// The errors that keep a file from being deployed.
    pub(super) fn errors_of(&self, destination: &str) -> impl Iterator<Item = &Diagnostic> {
        self.files.get(destination).and_then(|file| file.as_ref().err()).into_iter().chain(&self.job_errors)
    }

    fn keep(&mut self, rendered: &RenderedJob, scenario: &Scenario, root: &str) {
        let job = rendered.task.job;
        self.destinations = job.spec.templates.iter().map(|template| template.destination.clone()).collect();
        for (position, result) in rendered.results[0].iter().enumerate() {
            let Err(error) = result else { continue };
            match self.destinations.get(position) {
                Some(path) => drop(self.files.insert(path.clone(), Err(error.clone()))),
                None => self.job_errors.push(error.clone()),
            }
            if !render::misses_unresolved_link(error, job) {
                self.errors.push(error.clone());
            }
        }
        for file in rendered.files(0).filter(|file| scenario.names(file.path)) {
            self.files.insert(file.path.to_owned(), Ok(String::from_utf8_lossy(file.bytes).into_owned()));
        }
        if scenario.expect.iter().any(|expectation| expectation.process.is_some()) {
            let process = jinja::resolve(job, rendered.task.instances[0], root);
            self.process = process.ok().flatten().map(|process| process.to_node());
        }
    }
}

fn advise(problem: Diagnostic) -> Diagnostic {
    if problem.is(Rule::UnresolvedLink) { problem.help("give it under the test's `links`") } else { problem }
}

/// The job with no engine for the files that the test does not name. They stay, since another may
/// import one.
fn with_named_templates(job: &Job, scenario: &Scenario) -> Job {
    let mut job = job.clone();
    for template in job.templates.iter_mut().filter(|template| !scenario.names(&template.destination)) {
        template.engine = Engine::Verbatim;
    }
    job
}

/// Names in the test that the job does not have, and that would otherwise be ignored.
fn misnamed(job: &PlannedJob, setup: &Setup) -> Vec<Diagnostic> {
    let unknown = |name: &Name, what: &str, known: &[&str]| {
        let message = format!("the job `{}` {what} `{name}`", job.spec.name);
        Diagnostic::new(Rule::JobTest, message).at(&name.origin).suggest(name, known)
    };
    let consumed: Vec<_> = job.spec.consumes.iter().map(|link| link.name.as_str()).collect();
    let destinations: Vec<_> =
        job.spec.templates.iter().map(|template| template.destination.as_str()).collect();
    let mut mistakes = Vec::new();
    for (name, _) in &setup.links {
        if !consumed.contains(&name.as_str()) {
            mistakes.push(unknown(name, "consumes no link", &consumed));
        }
    }
    for pattern in &setup.templates {
        if !destinations.iter().any(|destination| WildMatch::new(pattern).matches(destination)) {
            mistakes.push(unknown(pattern, "has no file", &destinations));
        }
    }
    mistakes
}
