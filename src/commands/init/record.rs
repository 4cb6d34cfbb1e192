//! The [`Record`] of what `init` wrote, by which an upgrade tells an edited file from an old one.
//!
//! It is kept in the directory, in the format of `sha256sum`. The first release kept none, so its record is
//! compiled in.

use std::collections::BTreeMap;

use aws_lc_rs::digest::{Context, SHA256};
use camino::{Utf8Component, Utf8Path};

use super::bundled::Bundle;
use crate::diagnostic::{Diagnostic, Result, Rule};

/// Where a directory keeps its record.
pub(super) const FILE: &str = "config/bundled.sha256";
const HEADING: &str = "# For `jobsmith init --upgrade`: the files as written by jobsmith ";
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(super) struct Record {
    /// Each file's digest, by its path in the directory.
    pub digests: BTreeMap<String, String>,
}

impl Record {
    pub(super) fn of(bundle: &Bundle) -> Self {
        Self { digests: bundle.iter().map(|(name, bytes)| (name.clone(), digest(bytes))).collect() }
    }

    pub(super) fn of_first_release() -> Self {
        let lines = include_str!("first-release.sha256").lines();
        Self { digests: lines.filter_map(entry).collect() }
    }

    /// Reads the record at `path`. One from a newer jobsmith is refused, since using it would downgrade.
    pub(super) fn parse(path: &Utf8Path, text: &str) -> Result<Self> {
        let mut digests = BTreeMap::new();
        for (index, line) in text.trim_start_matches('\u{feff}').lines().map(str::trim).enumerate() {
            if let Some(version) = line.strip_prefix(HEADING)
                && numbers(version) > numbers(VERSION)
            {
                let message = format!("{path} is from jobsmith {version}, and this is {VERSION}");
                return Err(Diagnostic::new(Rule::File, message).help("upgrade jobsmith first"));
            }
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let Some((name, digest)) = entry(line) else {
                let message =
                    format!("{path}:{}: this is not a digest and a path in the directory", index + 1);
                return Err(
                    Diagnostic::new(Rule::File, message).help("restore the file from version control")
                );
            };
            digests.insert(name, digest);
        }
        Ok(Self { digests })
    }

    /// Whether these were the contents of the file.
    pub(super) fn matches(&self, name: &str, bytes: &[u8]) -> bool {
        self.digests.get(name).is_some_and(|recorded| *recorded == digest(bytes))
    }

    pub(super) fn text(&self) -> String {
        let lines: String = self.digests.iter().map(|(name, digest)| format!("{digest}  {name}\n")).collect();
        format!("{HEADING}{VERSION}\n{lines}")
    }
}

/// Reads one line as a path and its digest. An upgrade may delete that path, so it must be below the directory.
fn entry(line: &str) -> Option<(String, String)> {
    let (digest, name) = line.split_once(' ')?;
    let name = name.trim_start();
    let is_digest = digest.len() == 64 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_below = Utf8Path::new(name).components().all(|part| matches!(part, Utf8Component::Normal(_)));
    (is_digest && is_below).then(|| (name.to_owned(), digest.to_owned()))
}

/// A file's digest. A byte order mark and CRLF are no edit, since editors and git add them unasked.
pub(super) fn digest(bytes: &[u8]) -> String {
    let mut context = Context::new(&SHA256);
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(text) => context.update(&[text, b"\n"].concat()),
            None => context.update(line),
        }
    }
    context.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}
