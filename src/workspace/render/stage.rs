//! Rendering as a stage of a run: the files, and what went wrong with them.

use super::{RenderedJob, Renderer, failures, patches};
use crate::bosh::plan::Task;
use crate::diagnostic::Staged;
use crate::workspace::deployment::Deployment;

impl Renderer<'_> {
    /// Renders those of `tasks` that can be, and reports each failure once.
    pub(crate) fn render<'a>(
        &self,
        deployment: &Deployment,
        mut tasks: Vec<Task<'a>>,
    ) -> Staged<Vec<RenderedJob<'a>>> {
        tasks.retain(|task| deployment.can_render(task.job));
        let rendered = Staged::run(|findings| {
            let jobs = findings.ok(self.run(deployment, tasks.clone())).unwrap_or_default();
            failures::report(self, deployment, &jobs, findings);
            patches::report(deployment, &jobs, findings);
            jobs
        });
        deployment.hide_secrets(rendered, &tasks, |twin| {
            self.render(twin, tasks.iter().filter_map(|task| twin.plan.twin(task)).collect()).into_findings()
        })
    }
}
