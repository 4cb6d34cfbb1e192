//! The findings that a deployment had when it took up `lint`.
//!
//! A baseline lists each finding by its [`Identity`], which is data and so outlasts a change of wording.
//! [`version_1`] matches the entries of the first format, which held messages.

mod identity;
mod version_1;

use std::collections::BTreeMap;
use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;

use camino::Utf8Path;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use self::identity::{Identifier, Identity};
use crate::diagnostic::{Diagnostic, Result, count};
use crate::source::Files;
use crate::workspace::Run;
use crate::yaml;

const VERSION: u32 = 2;
const HEADER: &str =
    "# Findings that `jobsmith lint` does not report. `--update-baseline` rewrites this file.\n";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Baseline<E> {
    version: u32,
    findings: Vec<E>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    count: usize,
}

/// Takes the known findings out of `found`, and notes how many there were. `is_complete` says whether `found`
/// has all that there are.
pub(crate) fn subtract(
    path: &Utf8Path,
    found: &mut Vec<Diagnostic>,
    is_complete: bool,
    run: &Run,
) -> Result<()> {
    let hint = |error: Diagnostic| error.help("`jobsmith lint --update-baseline` writes it").unread();
    let version = yaml::typed::load::<Baseline<IgnoredAny>>(&run.files, path).map_err(hint)?.version;
    let mut identifier = Identifier::new(path, run.secrets());
    let before = found.len();
    let left = match version {
        1 => version_1::subtract(
            yaml::typed::load::<Baseline<_>>(&run.files, path)?.findings,
            found,
            &mut identifier,
        ),
        VERSION => subtract_entries(
            yaml::typed::load::<Baseline<_>>(&run.files, path)?.findings,
            found,
            &mut identifier,
        ),
        _ => {
            let why = format!("its format is version {version}, and this jobsmith reads up to {VERSION}");
            return Err(Diagnostic::io("read", path, &why));
        }
    };
    let hidden = format!("{path} hides {}", count(before - found.len(), "known finding"));
    if left > 0 && is_complete {
        run.note(format!("{hidden}, and lists {left} that no longer occur; --update-baseline drops those"));
    } else if before > found.len() {
        run.note(hidden);
    }
    Ok(())
}

/// Returns how many known findings did not occur.
fn subtract_entries(entries: Vec<Entry>, found: &mut Vec<Diagnostic>, identifier: &mut Identifier) -> usize {
    let mut known = BTreeMap::<Identity, usize>::new();
    for Entry { identity, count } in entries {
        let left = known.entry(identity).or_default();
        *left = left.saturating_add(count);
    }
    found.retain(|found| match known.get_mut(&identifier.identify(found)) {
        Some(left) if *left > 0 && found.unread.is_none() => {
            *left -= 1;
            false
        }
        _ => true,
    });
    known.into_values().fold(0, usize::saturating_add)
}

/// Moves all of `found` into the baseline.
pub(crate) fn record(path: &Utf8Path, found: &mut Vec<Diagnostic>, run: &Run) -> Result<()> {
    let (mut identifier, mut counts) = (Identifier::new(path, run.secrets()), BTreeMap::new());
    for found in found.iter() {
        *counts.entry(identifier.identify(found)).or_default() += 1;
    }
    let findings = counts.into_iter().map(|(identity, count)| Entry { identity, count }).collect();
    write(&run.files, path, &Baseline { version: VERSION, findings })
        .map_err(|error| Diagnostic::io("write", path, &error))?;
    run.note(format!("wrote {} to {path}", count(std::mem::take(found).len(), "finding")));
    Ok(())
}

fn write(files: &Files, path: &Utf8Path, baseline: &Baseline<Entry>) -> io::Result<()> {
    // The path is the user's, and a slip could name their manifest.
    if files.metadata(path).is_ok_and(|old| old.size > 0)
        && yaml::typed::load::<Baseline<IgnoredAny>>(files, path).is_err()
    {
        return Err(io::Error::other("it exists and is not a baseline"));
    }
    let beside = camino::absolute_utf8(path)?.with_file_name("");
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(beside)?;
    write!(file, "{HEADER}{}", yaml::write(&yaml::Node::from_json(&serde_json::to_value(baseline)?)))?;
    file.persist(path).map(drop).map_err(|failed| failed.error)
}
