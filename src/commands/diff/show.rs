//! Makes the diffs that users see, from texts that hold no secret.

use super::causes::Sides;
use super::files::{Pending, Version};
use super::hunks;
use super::model::{Change, Status};
use super::withheld::{self, Texts};
use crate::diagnostic::secrets::ShownText;
use crate::workspace::Run;
use crate::workspace::deployment::Deployment;
use crate::workspace::render::FileOnInstance;

/// A text or a diff, or why it cannot be shown.
pub(super) type Shown = Result<String, &'static str>;

/// A file less its secrets, or why it cannot be shown.
type Masked = Result<ShownText, &'static str>;

/// `is_interpolated` says that the old manifest may have the values of secret variables written out.
pub(super) fn changes(pending: Vec<Pending>, sides: &Sides, is_interpolated: bool, run: &Run) -> Vec<Change> {
    let (before, after) = (side_texts(&pending, 0, sides.old, run), side_texts(&pending, 1, sides.new, run));
    let change = |(pending, (before, after)): (Pending, (Masked, Masked))| {
        let diff = || {
            let (before, after) = (before?, after?);
            let (before, after) = (before.text(), after.text_after(&before));
            let hunks = if is_interpolated && !sides.new.inputs.show_secrets {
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
fn side_texts(pending: &[Pending], side: usize, deployment: &Deployment, run: &Run) -> Vec<Masked> {
    let rendered = pending.iter().filter_map(|pending| {
        let version = pending.versions[side].filter(|version| version.bytes.is_some())?;
        Some(FileOnInstance { job: version.job, position: version.position, path: pending.path })
    });
    let mut texts = run.renderer.shown(deployment, &Vec::from_iter(rendered)).into_iter();
    let text = |pending: &Pending| match pending.versions[side] {
        Some(Version { bytes: None, .. }) => Err("its template failed before"),
        version => version.and_then(|_| texts.next()).unwrap_or_else(|| Ok(ShownText::public(""))),
    };
    pending.iter().map(text).collect()
}
