//! Makes the diffs that users see, from a render with stand-ins for secrets.

use indexmap::IndexMap;

use super::Change;
use super::compare::{Pending, Version, lines};
use crate::bosh::plan::Task;
use crate::workspace::Run;
use crate::workspace::deployment::Deployment;

pub(super) fn changes(pending: Vec<Pending>, [old, new]: [&Deployment; 2], run: &Run) -> Vec<Change> {
    let (before, after) = (texts(&pending, 0, old, run), texts(&pending, 1, new, run));
    let secrets = new.documents.secrets();
    let rotated =
        if new.inputs.show_secrets { Vec::new() } else { secrets.changed_from(&old.documents.secrets()) };
    let mark = |text: String| {
        rotated
            .iter()
            .fold(text, |text, name| text.replace(&format!("(({name}))"), &format!("(({name}, changed))")))
    };
    let change = |(pending, (before, after)): (Pending, (Shown, Shown))| {
        let shown = before.and_then(|before| {
            let diff = lines(&before, &mark(after?)).unified_diff().to_string();
            match diff.is_empty() {
                true if pending.versions.iter().all(Option::is_some) => Err("it differs only by a secret"),
                true => Err("it is empty"),
                false => Ok(diff),
            }
        });
        let shown = pending.versions.iter().any(Option::is_some).then_some(shown);
        Change {
            job: pending.job.to_owned(),
            path: pending.path.to_owned(),
            status: pending.status,
            instances: pending.instances,
            note: shown.as_ref().and_then(|shown| shown.as_ref().err().copied()),
            diff: shown.and_then(Result::ok),
        }
    };
    pending.into_iter().zip(before.into_iter().zip(after)).map(change).collect()
}

/// A file's text, or why it cannot be shown.
type Shown = Result<String, &'static str>;

/// Each change's file on one side; empty where that side has none.
fn texts(pending: &[Pending], side: usize, deployment: &Deployment, run: &Run) -> Vec<Shown> {
    let versions = || pending.iter().filter_map(|pending| pending.versions[side]);
    let single = |version: &Version<'_>| (std::ptr::from_ref(version.job).addr(), version.position);
    let hidden =
        (!deployment.inputs.show_secrets && versions().next().is_some()).then(|| deployment.with_stand_ins());
    let hidden = hidden.filter(|(_, stand_ins)| !stand_ins.is_empty());
    let twins = hidden.as_ref().map(|(plan, stand_ins)| {
        let twin = |version: Version| {
            let Task { group, job, instances } = &version.job.task;
            Some((
                single(&version),
                plan.twin(&Task { group, job, instances: vec![instances[version.position]] })?,
            ))
        };
        let tasks: IndexMap<_, Task> = versions().filter_map(twin).collect();
        let jobs = run.renderer.run(deployment, tasks.values().cloned().collect()).unwrap_or_default();
        (tasks.into_keys().zip(jobs).collect::<IndexMap<_, _>>(), stand_ins)
    });
    let secrets = run.secrets();
    let text = |pending: &Pending| {
        let Some(version) = pending.versions[side] else { return Ok(String::new()) };
        let real = version.bytes.ok_or("its template failed before")?;
        let utf8 = |bytes| str::from_utf8(bytes).map_err(|_| "it is not text");
        let text = match &twins {
            None => utf8(real)?.into(),
            Some((jobs, stand_ins)) => {
                let file = jobs
                    .get(&single(&version))
                    .and_then(|job| job.files(0).find(|file| file.path == pending.path));
                stand_ins.mask(utf8(
                    file.ok_or("it does not render without its secrets; --show-secrets shows it")?.bytes,
                )?)
            }
        };
        Ok(secrets.mask(&text).into_owned())
    };
    pending.iter().map(text).collect()
}
