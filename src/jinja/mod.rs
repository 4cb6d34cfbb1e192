//! Runs Jinja templates.

mod context;
mod error;
mod filters;
mod format;
mod ini;
mod value;

use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, Value};

pub use context::Scope;
use context::Shared;
use format::Format;
pub use value::{to_node, to_value};

use crate::diagnostic::Result;
use crate::limits;
use crate::plan::{Instance, PlannedJob};
use crate::release::{Job, Template};
use crate::source::{Origin, Source};

/// What one template may spend. A unit is one instruction or 64 bytes, so this bounds memory too.
const FUEL: u64 = 2_000_000;

/// Prefixes that keep what jobsmith starts apart from what a template imports.
const TEMPLATE: &str = "template:";
const SPEC_TEXT: &str = "spec:";

/// The templates of one job on one group. Each is compiled when it is first used.
pub struct Templates<'a> {
    job: &'a PlannedJob,
    shared: Arc<Shared>,
    environment: Environment<'static>,
}

impl<'a> Templates<'a> {
    /// `root` is the directory that holds `jobs/` on the host.
    pub fn new(job: &'a PlannedJob, root: &str) -> Self {
        let mut environment = Environment::new();
        let mut syntax = SyntaxConfig::builder();
        syntax.keep_trailing_newline(true).trim_blocks(true).lstrip_blocks(true);
        environment.set_syntax(syntax.build().unwrap_or_default());
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(FUEL));
        // Otherwise the text of an error depends on how jobsmith was built.
        environment.set_debug(true);
        environment.set_auto_reload(false);
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.set_formatter(format::print);
        filters::register(&mut environment);

        let spec = job.spec.clone();
        environment.set_loader(move |name| {
            let inline = name.strip_prefix(SPEC_TEXT).map(str::to_owned);
            Ok(inline.or_else(|| find(&spec, name).map(|(source, _)| source.text.clone())))
        });
        let spec = job.spec.clone();
        environment.set_auto_escape_callback(move |name| {
            find(&spec, name)
                .map_or(Format::Text, |(source, path)| Format::of(name, path, &source.text))
                .into()
        });
        Self { job, shared: Arc::new(Shared::new(job, root)), environment }
    }

    /// Adds a filter that a later stage defines.
    pub fn add_filter(&mut self, name: &'static str, filter: Value) {
        self.environment
            .add_filter(name, move |state: &mut minijinja::State, args: &[Value]| filter.call(state, args));
    }

    /// What templates see on one instance.
    pub fn scope(&self, instance: &Instance) -> Scope {
        Scope::new(self.shared.clone(), instance)
    }

    /// Renders one of the job's templates.
    pub fn render(&self, template: &Template, scope: &Scope) -> Result<String> {
        let what = || format!("template `{}`", template.name);
        let start = || template.source.at_line(1);
        if str::from_utf8(&template.bytes).is_err() {
            return Err(error::failure(self.job, &what(), "it is not UTF-8").at(&start()));
        }
        let text = self
            .run(&format!("{TEMPLATE}{}", template.name), scope)
            .map_err(|error| error::explain(self.job, &what(), &start(), &error))?;
        if text.len() > limits::OUTPUT_BYTES {
            let what = format!("the result of {} of job `{}`", what(), self.job.spec.name);
            return Err(limits::exceeded(what, limits::OUTPUT_BYTES, "bytes").at(&start()));
        }
        Ok(text)
    }

    /// Renders a string that the job's spec has at `origin`.
    pub fn expand(&self, text: &str, origin: &Origin, scope: &Scope) -> Result<String> {
        self.run(&format!("{SPEC_TEXT}{text}"), scope)
            .map_err(|error| error::explain(self.job, "the `process`", origin, &error))
    }

    fn run(&self, name: &str, scope: &Scope) -> Result<String, minijinja::Error> {
        self.environment.get_template(name)?.render(Value::from_object(scope.clone()))
    }
}

/// The file that the environment knows as `name`, and the path that says what it is written in.
/// An import looks in the release's `templates/` first, and then among the job's own.
fn find<'a>(job: &'a Job, name: &str) -> Option<(&'a Arc<Source>, &'a str)> {
    let own = |name: &str| {
        let template = job.templates.iter().find(|template| template.name == name)?;
        Some((&template.source, template.destination.as_str()))
    };
    match name.strip_prefix(TEMPLATE) {
        Some(name) => own(name),
        None => {
            let shared = job.macros.iter().find(|(known, _)| known == name);
            shared.map(|(name, source)| (source, name.as_str())).or_else(|| own(name))
        }
    }
}
