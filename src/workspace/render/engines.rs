//! Gives each template to its engine.

use std::sync::OnceLock;

use super::RenderedJob;
use crate::bosh::plan::Task;
use crate::diagnostic::Result;
use crate::engines::{Budget, Output, erb, jinja};
use crate::source::Progress;
use crate::workspace::deployment::Deployment;

/// The engines of one run. Rendering again reuses what Ruby has compiled and computed.
pub(crate) struct Renderer<'p> {
    pub ruby: &'p erb::Pool,
    progress: &'p dyn Progress,
}

impl<'p> Renderer<'p> {
    pub(crate) fn new(ruby: &'p erb::Pool, progress: &'p dyn Progress) -> Self {
        Self { ruby, progress }
    }

    /// Leaves failures in the results. The error here is that no Ruby would start, or that there is too much output.
    pub(crate) fn run<'a>(
        &self,
        deployment: &Deployment,
        tasks: Vec<Task<'a>>,
    ) -> Result<Vec<RenderedJob<'a>>> {
        self.progress.begin("Rendering jobs", tasks.len());
        let budget = Budget::new(self.progress.cancellation());
        let jinja = jinja::render(&tasks, deployment.inputs.root(), &budget);
        let erb: Vec<OnceLock<Output>> = tasks.iter().map(|_| OnceLock::new()).collect();
        let ran = self.ruby.render(&tasks, &budget, &|index, output| {
            erb[index].get_or_init(|| output);
            self.progress.step();
        });
        self.progress.end();
        ran.and(budget.check())?;
        let outputs = erb.into_iter().map(|output| output.into_inner().unwrap_or_default()).zip(jinja);
        let jobs =
            tasks.into_iter().zip(outputs).map(|(task, (erb, jinja))| RenderedJob::new(task, erb, jinja));
        let mut jobs: Vec<_> = jobs.collect();
        for job in &mut jobs {
            job.patch(&deployment.patches);
        }
        Ok(jobs)
    }
}
