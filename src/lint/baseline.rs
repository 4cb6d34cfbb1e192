//! The findings that a deployment had when it took up `lint`.

use std::collections::BTreeMap;
use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result, count};
use crate::secrets::Secrets;
use crate::yaml;

const VERSION: u32 = 1;
const HEADER: &str =
    "# Findings that `jobsmith lint` does not report. `--update-baseline` rewrites this file.\n";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Baseline {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    file: String,
    rule: String,
    message: String,
    count: usize,
}

/// Neither lines nor directories count, so that an edit above a finding, or another checkout, keeps it known.
fn key(found: &Diagnostic, secrets: &Secrets) -> (String, String, String) {
    let file = Utf8Path::new(found.origin.file()).file_name().unwrap_or("");
    (file.to_owned(), found.rule.to_owned(), secrets.mask(&found.message).into_owned())
}

/// Takes the known findings out of `found`, and says how many there were.
pub fn subtract(path: &Utf8Path, found: &mut Vec<Diagnostic>, secrets: &Secrets) -> Result<Option<String>> {
    let hint = |error: Diagnostic| error.help("`jobsmith lint --update-baseline` writes it");
    let baseline: Baseline = yaml::typed::load(path).map_err(hint)?;
    if baseline.version != VERSION {
        let why = format!("its format is version {}, and this jobsmith reads {VERSION}", baseline.version);
        return Err(Diagnostic::io("read", path, &why));
    }
    let mut known = BTreeMap::<_, usize>::new();
    for Entry { file, rule, message, count } in baseline.findings {
        let left = known.entry((file, rule, message)).or_default();
        *left = left.saturating_add(count);
    }
    let before = found.len();
    found.retain(|found| {
        known.get_mut(&key(found, secrets)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    });
    let hidden = format!("{path} hides {}", count(before - found.len(), "known finding"));
    Ok(match known.into_values().fold(0, usize::saturating_add) {
        0 => (before > found.len()).then_some(hidden),
        gone => {
            Some(format!("{hidden}, and lists {gone} that no longer occur; --update-baseline drops those"))
        }
    })
}

/// Moves all of `found` into the baseline.
pub fn record(path: &Utf8Path, found: &mut Vec<Diagnostic>, secrets: &Secrets) -> Result<Option<String>> {
    let mut counts = BTreeMap::new();
    found.iter().for_each(|found| *counts.entry(key(found, secrets)).or_default() += 1);
    let findings =
        counts.into_iter().map(|((file, rule, message), count)| Entry { file, rule, message, count });
    let baseline = Baseline { version: VERSION, findings: findings.collect() };
    write(path, &baseline).map_err(|error| Diagnostic::io("write", path, &error))?;
    Ok(Some(format!("wrote {} to {path}", count(std::mem::take(found).len(), "finding"))))
}

fn write(path: &Utf8Path, baseline: &Baseline) -> io::Result<()> {
    // The path is the user's, and a slip could name their manifest.
    if path.metadata().is_ok_and(|old| old.len() > 0) && yaml::typed::load::<Baseline>(path).is_err() {
        return Err(io::Error::other("it exists and is not a baseline"));
    }
    let beside = camino::absolute_utf8(path)?.with_file_name("");
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(beside)?;
    write!(file, "{HEADER}{}", serde_yaml::to_string(baseline).map_err(io::Error::other)?)?;
    file.persist(path).map(drop).map_err(|failed| failed.error)
}
