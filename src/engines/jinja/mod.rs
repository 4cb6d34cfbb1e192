//! Runs Jinja templates.

mod bounds;
mod context;
mod error;
mod filters;
mod format;
mod ini;
mod position;
mod quote;
mod resolve;
mod script;
mod tasks;
mod value;

use std::sync::Arc;

use foldhash::HashMap;
use minijinja::{Environment, State, UndefinedBehavior, Value};

pub(crate) use context::Scope;
use context::Shared;
use format::Format;
pub(crate) use resolve::{resolve, resolve_partly};
use script::Script;
pub(crate) use tasks::render;
pub(crate) use value::{to_node, to_value};

use crate::bosh::plan::{Instance, PlannedJob};
use crate::bosh::release::{Job, Template};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Result;
use crate::source::Origin;
use crate::source::limits;

/// Prefixes that keep what jobsmith starts apart from what a template imports.
const TEMPLATE: &str = "template:";
const SPEC_TEXT: &str = "spec:";

/// By the names that the environment knows them under.
type Scripts = HashMap<String, Script>;

/// The templates of one job on one group. Each is compiled when it is first used.
pub(crate) struct Templates<'a> {
    job: &'a PlannedJob,
    shared: Arc<Shared>,
    scripts: Arc<Scripts>,
    environment: Environment<'static>,
}

impl<'a> Templates<'a> {
    /// `root` is the directory that holds `jobs/` on the host.
    pub(crate) fn new(job: &'a PlannedJob, root: &str) -> Self {
        let mut environment = Environment::new();
        environment.set_syntax(script::syntax());
        environment.set_recursion_limit(limits::JINJA_DEPTH);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(limits::JINJA_STEPS as u64));
        // Otherwise the text of an error depends on how jobsmith was built.
        environment.set_debug(true);
        environment.set_auto_reload(false);
        environment.set_unknown_method_callback(|state, value, method, args| match method {
            // Unlike the filter of this name, it pads to any width without paying for it.
            "format" => {
                Err(error::invalid("strings have no `format` method; use the `format` filter or `~`"))
            }
            _ => minijinja_contrib::pycompat::unknown_method_callback(state, value, method, args),
        });
        environment.add_filter(script::KEEP, bounds::keep);
        environment.set_formatter(format::print);
        filters::register(&mut environment);

        let scripts = Arc::new(scripts(&job.spec));
        let known = scripts.clone();
        environment.set_loader(move |name| {
            Ok(name.strip_prefix(SPEC_TEXT).map(str::to_owned).or_else(|| known.get(name).map(Script::text)))
        });
        let known = scripts.clone();
        environment.set_auto_escape_callback(move |name| {
            known.get(name).map_or(Format::Text, |script| script.format).into()
        });
        let known = scripts.clone();
        environment.add_filter(script::PLACE, move |state: &State, value: &Value, number: usize| {
            let position =
                known.get(state.name()).and_then(|script| script.position(number, Format::current(state)));
            format::place(state, value, position)
        });
        Self { job, shared: Arc::new(Shared::new(job, root)), scripts, environment }
    }

    /// Adds a filter that a later stage defines.
    pub(crate) fn add_filter(&mut self, name: &'static str, filter: Value) {
        self.environment.add_filter(name, move |state: &mut State, args: &[Value]| filter.call(state, args));
    }

    /// What templates see on one instance.
    pub(crate) fn scope(&self, instance: &Instance) -> Scope {
        Scope::new(self.shared.clone(), instance)
    }

    /// Renders one of the job's templates.
    pub(crate) fn render(&self, template: &Template, scope: &Scope) -> Result<String> {
        let what = || format!("template `{}`", template.name);
        let start = || template.source.at_line(1);
        let text = self
            .run(&format!("{TEMPLATE}{}", template.name), scope)
            .map_err(|error| error::explain(self.job, &self.scripts, &what(), &start(), &error))?;
        if text.len() > limits::OUTPUT_BYTES {
            let what = format!("the result of {} of job `{}`", what(), self.job.spec.name);
            return Err(Diagnostic::over_limit(what, limits::OUTPUT_BYTES, "bytes").at(&start()));
        }
        Ok(text)
    }

    /// Renders a string that the job's spec has at `origin`.
    pub(crate) fn expand(&self, text: &str, origin: &Origin, scope: &Scope) -> Result<String> {
        self.run(&format!("{SPEC_TEXT}{text}"), scope)
            .map_err(|error| error::explain(self.job, &self.scripts, "the `process`", origin, &error))
    }

    fn run(&self, name: &str, scope: &Scope) -> Result<String, minijinja::Error> {
        self.environment.get_template(name)?.render(Value::from_object(scope.clone()))
    }
}

/// An import looks in the release's `templates/` first, and then among the job's own.
fn scripts(job: &Job) -> Scripts {
    let own = job.templates.iter().flat_map(|template| {
        [format!("{TEMPLATE}{}", template.name), template.name.clone()]
            .map(|name| (name, Script::new(&template.source, &template.name, &template.destination)))
    });
    let shared = job.macros.iter().map(|(name, source)| (name.clone(), Script::new(source, name, name)));
    own.chain(shared).collect()
}
