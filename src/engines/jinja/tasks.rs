//! Renders a job's Jinja templates, with its process, on every instance.
//!
//! A template is run on the first instance. It is run again on the others only if it read something
//! of the instance's own.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::context::Scope;
use super::resolve::evaluate;
use super::templates::Templates;
use crate::bosh::plan::{Instance, Task};
use crate::bosh::release::{Engine, Template};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::engines::{Budget, Output, RenderedFile};
use crate::yaml::Node;

type File = Result<RenderedFile>;

/// For each task, the results of its Jinja templates, followed by the problems of its process.
pub(crate) fn render(tasks: &[Task], root: &str, budget: &Budget) -> Vec<Output> {
    tasks.par_iter().map(|task| render_task(task, root, budget)).collect()
}

/// Renders the first instance, and for the others only what was seen to depend on the instance.
fn render_task(task: &Task, root: &str, budget: &Budget) -> Output {
    let spec = &task.job.spec;
    let files: Vec<&Template> =
        spec.templates.iter().filter(|template| template.engine == Engine::Jinja).collect();
    let Some((first, rest)) =
        task.instances.split_first().filter(|_| !files.is_empty() || spec.process.is_some())
    else {
        return vec![Vec::new(); task.instances.len()];
    };
    let templates = Templates::new(task.job, root);
    let prepare = |instance: &Instance, shared: Option<&Resolved>| {
        let mut scope = templates.scope(instance);
        let resolved = shared.cloned().or_else(|| {
            let (process, problems) = evaluate(spec.process.as_ref()?, task.job, root, &templates, &scope);
            let varies = scope.take_varies() && !problems.iter().any(is_over_limit);
            Some(Resolved { process: process.to_node(), problems, varies })
        });
        if let Some(resolved) = &resolved {
            scope.set_process(&resolved.process, resolved.varies);
        }
        (scope, resolved)
    };

    let (scope, resolved) = prepare(first, None);
    let firsts: Vec<FirstResult> =
        files.iter().map(|template| FirstResult::render(template, &templates, &scope, budget)).collect();
    let mut output = vec![report(firsts.iter().map(|first| first.file.clone()), resolved.as_ref())];
    let shared = resolved.as_ref().filter(|resolved| !resolved.varies);
    output.par_extend(rest.par_iter().map(|instance| {
        if let Err(refusal) = budget.check() {
            return vec![Err(refusal)];
        }
        let (scope, resolved) = prepare(instance, shared);
        report(firsts.iter().map(|first| first.again(&templates, &scope)), resolved.as_ref())
    }));
    output
}

/// The job's process on one instance, as templates see it.
#[derive(Clone)]
struct Resolved {
    process: Node,
    problems: Vec<Diagnostic>,
    varies: bool,
}

/// A template's result on the first instance.
struct FirstResult<'a> {
    template: &'a Template,
    file: File,
    varies: bool,
    budget: &'a Budget,
    /// Set once the template has run into a limit, which is too slow to repeat on every instance.
    refused: OnceLock<Diagnostic>,
}

impl<'a> FirstResult<'a> {
    fn render(template: &'a Template, templates: &Templates, scope: &Scope, budget: &'a Budget) -> Self {
        let text = budget.check().and_then(|()| templates.render(template, scope));
        let file = text.map(|text| keep(text, template, budget));
        let varies = scope.take_varies() && !file.as_ref().is_err_and(is_over_limit);
        Self { template, file, varies, budget, refused: OnceLock::new() }
    }

    fn again(&self, templates: &Templates, scope: &Scope) -> File {
        if !self.varies {
            return self.file.clone();
        }
        if let Some(refusal) = self.refused.get() {
            return Err(refusal.clone());
        }
        match (templates.render(self.template, scope), &self.file) {
            (Ok(text), Ok(first)) if text.as_bytes() == &first.bytes[..] => Ok(first.clone()),
            (Ok(text), _) => Ok(keep(text, self.template, self.budget)),
            (Err(error), _) if is_over_limit(&error) => Err(self.refused.get_or_init(|| error).clone()),
            (Err(error), _) => Err(error),
        }
    }
}

fn keep(text: String, template: &Template, budget: &Budget) -> RenderedFile {
    budget.spend(text.len(), &template.source);
    RenderedFile::stable(text.into_bytes())
}

fn is_over_limit(problem: &Diagnostic) -> bool {
    problem.is(Rule::Limit)
}

/// The files, and then the process's problems.
fn report(files: impl Iterator<Item = File>, resolved: Option<&Resolved>) -> Vec<File> {
    files.chain(resolved.into_iter().flat_map(|resolved| &resolved.problems).cloned().map(Err)).collect()
}
