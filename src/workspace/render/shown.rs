//! What may be shown of the text that templates wrote or said.

use indexmap::IndexMap;

use super::{RenderedJob, Renderer};
use crate::bosh::plan::Task;
use crate::diagnostic::secrets::ShownText;
use crate::workspace::deployment::Deployment;
use crate::workspace::secrets::{StandIns, Variant};

/// One file of a job, on the instance at `position` in its task.
#[derive(Clone, Copy)]
pub(crate) struct FileOnInstance<'a> {
    pub job: &'a RenderedJob<'a>,
    pub position: usize,
    pub path: &'a str,
}

const NEEDS_SECRETS: &str = "it does not render without its secrets; list harmless variables under `public-vars`, or pass --show-secrets";

impl Renderer<'_> {
    /// Each file less what a secret made or changed, or why none of it can be shown.
    pub(crate) fn shown(
        &self,
        deployment: &Deployment,
        files: &[FileOnInstance],
    ) -> Vec<Result<ShownText, &'static str>> {
        let bytes = |job: &'_ RenderedJob, position, path: &str| {
            job.files(position)
                .find(|file| file.path == path)
                .map(|file| String::from_utf8(file.bytes.to_vec()))
        };
        let real: Vec<_> = files.iter().map(|file| bytes(file.job, file.position, file.path)).collect();
        let wanted = files.iter().zip(&real).map(|(file, real)| {
            let text = real.as_ref().and_then(|real| real.as_deref().ok()).unwrap_or("");
            (file.job.task.on_one(file.position), text)
        });
        let shown = self.shown_texts(deployment, &Vec::from_iter(wanted), |number, twin| {
            bytes(twin, 0, files[number].path)?.ok()
        });
        let judge = |(real, shown): (&Option<_>, Option<_>)| match real {
            None => Err("its template failed"),
            Some(Err(_)) => Err("it is not text"),
            Some(Ok(_)) => shown.ok_or(NEEDS_SECRETS),
        };
        real.iter().zip(shown).map(judge).collect()
    }

    /// What may be shown of real texts, each of which came from a job on one instance. `same` is given a text's
    /// number and that job rendered with stand-ins, and finds the same text there.
    pub(crate) fn shown_texts(
        &self,
        deployment: &Deployment,
        texts: &[(Task, &str)],
        same: impl Fn(usize, &RenderedJob) -> Option<String>,
    ) -> Vec<Option<ShownText>> {
        let masking = if texts.is_empty() { None } else { deployment.masking() };
        let Some(masking) = masking.filter(|masking| !masking.is_empty()) else {
            return texts.iter().map(|(_, real)| Some(ShownText::public(real))).collect();
        };
        let real_tasks: Vec<Task> = texts.iter().map(|(task, _)| task.clone()).collect();
        let with = |variant| {
            let stand_ins = StandIns::new(masking, variant, &real_tasks);
            let twin = deployment.with_stand_ins(&stand_ins)?;
            let twins = texts.iter().filter_map(|(task, _)| Some((place(task), twin.plan.twin(task)?)));
            let tasks: IndexMap<_, _> = twins.collect();
            let jobs = self.run(&twin, tasks.values().cloned().collect()).ok()?;
            let pieces = |(number, (task, _)): (usize, &(Task, &str))| {
                Some(stand_ins.pieces(&same(number, &jobs[tasks.get_index_of(&place(task))?])?))
            };
            Some(texts.iter().enumerate().map(pieces).collect::<Vec<_>>())
        };
        let [first, second] =
            [Variant::First, Variant::Second].map(|variant| with(variant).unwrap_or(vec![None; texts.len()]));
        let pairs = first.into_iter().zip(second);
        texts
            .iter()
            .zip(pairs)
            .map(|((_, real), (first, second))| Some(ShownText::new(real, first?, second?)))
            .collect()
    }
}

fn place<'a>(task: &Task<'a>) -> (&'a str, &'a str, usize) {
    (&task.group.name, &task.job.spec.name, task.instances[0].index)
}

impl<'a> Task<'a> {
    /// The same job on only the instance at `position`.
    pub(crate) fn on_one(&self, position: usize) -> Self {
        Self { group: self.group, job: self.job, instances: vec![self.instances[position]] }
    }
}
