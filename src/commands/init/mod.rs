//! `init`: the bundled release and its deployment, as a directory to start from.
//!
//! [`init`] writes the files with a record of their digests. [`upgrade`] later uses the record to replace
//! only those that the user has left alone.

mod bundled;
mod record;
mod upgrade;

use std::fs;
use std::io::{self, Write};

use camino::Utf8Path;

use self::record::Record;
pub use self::upgrade::{Upgrade, upgrade};
use crate::diagnostic::{Diagnostic, Result, Rule};

const IGNORED: &str = "# These hold credentials.\n/creds.yml\n/rendered/\n/.jobsmith-*/\n";

/// Writes the bundled release, manifests and ops files into `directory`, and returns how many files
/// that is. It overwrites nothing, and leaves none of them behind if it fails.
pub fn init(directory: &Utf8Path) -> Result<usize> {
    let bundle = bundled::bundle();
    let record = Record::of(&bundle).text();
    let mut files: Vec<_> = bundle.iter().map(|(name, bytes)| (directory.join(name), *bytes)).collect();
    files.push((directory.join(record::FILE), record.as_bytes()));
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let advice = "`init` overwrites nothing: choose another directory, or add `--upgrade` if `init` wrote this one";
        return Err(Diagnostic::new(Rule::File, format!("{taken} exists already")).help(advice));
    }
    for (done, (path, bytes)) in files.iter().enumerate() {
        if let Err(error) =
            fs::create_dir_all(path.parent().unwrap_or(directory)).and_then(|()| fs::write(path, bytes))
        {
            for (written, _) in &files[..=done] {
                // The first failure is the one to report.
                let _ = fs::remove_file(written);
            }
            return Err(Diagnostic::io("write", path, &error));
        }
    }
    let path = directory.join(".gitignore");
    ignore_credentials(&path).map_err(|error| Diagnostic::io("write", path, &error))?;
    Ok(files.len() + 1)
}

/// Adds to the file, since a repository may have one already.
fn ignore_credentials(path: &Utf8Path) -> io::Result<()> {
    let mut file = fs::OpenOptions::new().create(true).append(true).open(path)?;
    let gap = if file.metadata()?.len() > 0 { "\n" } else { "" };
    write!(file, "{gap}{IGNORED}")
}
