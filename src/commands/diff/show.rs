//! Makes the diffs that users see, from texts that hold no secret.

use indexmap::IndexMap;

use super::causes::Sides;
use super::files::{Pending, Version};
use super::hunks;
use super::model::{Change, Status};
use super::withheld::{self, Texts};
use crate::bosh::plan::Task;
use crate::workspace::Run;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::RenderedJob;

/// A text or a diff, or why it cannot be shown.
pub(super) type Shown = Result<String, &'static str>;

pub(super) fn changes(pending: Vec<Pending>, sides: &Sides, run: &Run) -> Vec<Change> {
    let before = side_texts(&pending, 0, sides.old, None, run);
    let after = side_texts(&pending, 1, sides.new, Some(sides.old), run);
    // The bosh CLI writes the values of variables into the manifest that it gives a director.
    let may_hold_secrets =
        sides.old.inputs.manifest != sides.new.inputs.manifest && !sides.new.inputs.show_secrets;
    let change = |(pending, (before, after)): (Pending, (Shown, Shown))| {
        let diff = || {
            let (before, after) = (before?, after?);
            let hunks = if may_hold_secrets {
                let [old, new] = pending.versions.map(real_text);
                withheld::unified(old, Some(&before), Texts { real: new, shown: &after })
            } else {
                hunks::unified(&before, &after)
            };
            or_why_not(hunks, pending.status)
        };
        let shown = pending.versions.iter().any(Option::is_some).then(diff);
        Change::new(pending.job, pending.path, pending.status, pending.instances, shown)
    };
    pending.into_iter().zip(before.into_iter().zip(after)).map(change).collect()
}

fn real_text(version: Option<Version<'_>>) -> &str {
    version.and_then(|version| str::from_utf8(version.bytes?).ok()).unwrap_or("")
}

/// The hunks of a file that is known to differ, or why there are none.
pub(super) fn or_why_not(hunks: String, status: Status) -> Shown {
    match status {
        _ if !hunks.is_empty() => Ok(hunks),
        Status::Changed => Err("it differs only by a secret"),
        Status::Added | Status::Removed => Err("it is empty"),
    }
}

impl Change {
    /// `shown` is `None` where the instances come or go whole.
    pub(super) fn new(
        job: &str,
        path: &str,
        status: Status,
        instances: Vec<String>,
        shown: Option<Shown>,
    ) -> Self {
        let note = shown.as_ref().and_then(|shown| shown.as_ref().err().copied());
        Self { job: job.into(), path: path.into(), status, instances, note, diff: shown.and_then(Result::ok) }
    }
}

/// Each change's file on one side; empty where that side has none.
fn side_texts(
    pending: &[Pending],
    side: usize,
    deployment: &Deployment,
    earlier: Option<&Deployment>,
    run: &Run,
) -> Vec<Shown> {
    let rendered = pending.iter().filter_map(|pending| {
        let version = pending.versions[side].filter(|version| version.bytes.is_some())?;
        Some((version.job, version.position, pending.path))
    });
    let mut texts = texts(deployment, earlier, run, &Vec::from_iter(rendered)).into_iter();
    let text = |pending: &Pending| match pending.versions[side] {
        None => Ok(String::new()),
        Some(Version { bytes: None, .. }) => Err("its template failed before"),
        Some(_) => texts.next().unwrap_or_else(|| Ok(String::new())),
    };
    pending.iter().map(text).collect()
}

/// The text of each file less its secrets, from a render with stand-ins.
pub(super) fn texts(
    deployment: &Deployment,
    earlier: Option<&Deployment>,
    run: &Run,
    files: &[(&RenderedJob, usize, &str)],
) -> Vec<Shown> {
    let single = |job: &RenderedJob, position: usize| (std::ptr::from_ref(job).addr(), position);
    let hides = !deployment.inputs.show_secrets && !files.is_empty();
    let hidden = hides.then(|| deployment.with_stand_ins()).filter(|(_, stand_ins)| !stand_ins.is_empty());
    let twins = hidden.as_ref().map(|(plan, stand_ins)| {
        let twin = |&(rendered, position, _): &(&RenderedJob, usize, &str)| {
            let Task { group, job, instances } = &rendered.task;
            Some((
                single(rendered, position),
                plan.twin(&Task { group, job, instances: vec![instances[position]] })?,
            ))
        };
        let tasks: IndexMap<_, Task> = files.iter().filter_map(twin).collect();
        let jobs = run.renderer.run(deployment, tasks.values().cloned().collect()).unwrap_or_default();
        (tasks.into_keys().zip(jobs).collect::<IndexMap<_, _>>(), stand_ins)
    });
    let secrets = run.secrets();
    let own = deployment.documents.secrets();
    let rotated = match earlier {
        Some(earlier) if hides => own.changed_from(&earlier.documents.secrets()),
        _ => Vec::new(),
    };
    let text = |&(job, position, path): &(&RenderedJob, usize, &str)| {
        let (job, position) = match &twins {
            None => (Some(job), position),
            Some((jobs, _)) => (jobs.get(&single(job, position)), 0),
        };
        let file = job.and_then(|job| job.files(position).find(|file| file.path == path));
        let file = file.ok_or("it does not render without its secrets; --show-secrets shows it")?;
        let text = str::from_utf8(file.bytes).map_err(|_| "it is not text")?;
        let text = twins.as_ref().map_or(text.into(), |(_, stand_ins)| stand_ins.mask(text));
        let mark =
            |text: String, name: &_| text.replace(&format!("(({name}))"), &format!("(({name}, changed))"));
        Ok(rotated.iter().fold(secrets.mask(&text).into_owned(), mark))
    };
    files.iter().map(text).collect()
}
