//! [`Templates`], which renders the files and the spec's strings of one job.

use std::sync::Arc;

use minijinja::{Environment, Error, Value};

use super::context::{Scope, Shared};
use super::environment::{SPEC_TEXT, environment};
use super::explain::Attempt;
use super::quoting::{self, Language, Recording};
use super::script::Scripts;
use crate::bosh::plan::{Instance, PlannedJob};
use crate::bosh::release::Template;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Origin, limits};

/// The templates of one job on one group. Each is compiled when it is first used.
pub(super) struct Templates<'a> {
    job: &'a PlannedJob,
    shared: Arc<Shared>,
    scripts: Arc<Scripts>,
    environment: Environment<'static>,
}

impl<'a> Templates<'a> {
    /// `root` is the directory that holds `jobs/` on the host.
    pub(super) fn new(job: &'a PlannedJob, root: &str) -> Self {
        let scripts = Arc::new(Scripts::of(&job.spec));
        Self { job, shared: Arc::new(Shared::new(job, root)), environment: environment(&scripts), scripts }
    }

    /// What templates see on one instance.
    pub(super) fn scope(&self, instance: &Instance) -> Scope {
        Scope::new(self.shared.clone(), instance)
    }

    /// Renders one of the job's templates.
    pub(super) fn render(&self, template: &Template, scope: &Scope) -> Result<String> {
        let name = Scripts::name_of(template);
        let language = self.scripts.get(&name).and_then(|script| script.language);
        self.run(&name, language, scope).map_err(|error| {
            self.attempt(format!("template `{}`", template.name), template.source.at_line(1)).explain(&error)
        })
    }

    /// Renders a string that the job's spec has at `origin`.
    pub(super) fn expand(&self, text: &str, origin: &Origin, scope: &Scope) -> Result<String> {
        self.run(&format!("{SPEC_TEXT}{text}"), None, scope)
            .map_err(|error| self.attempt("the `process`".to_owned(), origin.clone()).explain(&error))
    }

    fn attempt(&self, what: String, start: Origin) -> Attempt<'_> {
        Attempt { job: self.job, scripts: &self.scripts, what, start }
    }

    fn run(&self, name: &str, language: Option<Language>, scope: &Scope) -> Result<String, Error> {
        let scope = Value::from_object(scope.writing(language));
        let run = self.environment.get_template(name)?.render_captured(scope)?;
        let text = match language.zip(run.state().get_extension::<Recording>()) {
            Some((language, recording)) => quoting::finish(recording, language, run.output())?,
            None => run.into_output(),
        };
        if text.len() > limits::OUTPUT_BYTES {
            return Err(Diagnostic::over_limit("its result", limits::OUTPUT_BYTES, "bytes").into());
        }
        Ok(text)
    }
}
