//! Finds a release's test files.

use camino::{Utf8Path, Utf8PathBuf};

use super::{fixtures, snapshots};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::Files;

/// The release that `path` is or is in, and the test files at or below `path`, in order.
pub(super) fn find(files: &Files, path: &Utf8Path) -> Result<(Utf8PathBuf, Vec<Utf8PathBuf>)> {
    let real = files.real_path(path)?;
    let release = real
        .ancestors()
        .find(|above| ["jobs", "spec"].iter().all(|name| files.is_directory(&above.join(name))));
    let release = release.ok_or_else(|| {
        Diagnostic::new(Rule::JobTest, format!("{path} is not in a release that has tests"))
            .help("a release's directory holds `jobs/`, and its tests go beside that in `spec/`")
    })?;
    let top = as_typed(if real == release { real.join("spec") } else { real.clone() });
    let mut found = Vec::new();
    if files.is_directory(&top) {
        collect(files, &top, &mut found)?
    } else {
        found.push(top.clone())
    }
    if found.is_empty() {
        return Err(Diagnostic::new(Rule::JobTest, format!("{top} holds no *.yml file of tests")));
    }
    found.sort();
    Ok((as_typed(release.to_owned()), found))
}

/// An absolute path as it would be typed from the current directory.
fn as_typed(path: Utf8PathBuf) -> Utf8PathBuf {
    match path.strip_prefix(std::env::current_dir().unwrap_or_default()) {
        Ok(below) if below == "" => ".".into(),
        Ok(below) => below.to_owned(),
        Err(_) => path,
    }
}

fn collect(files: &Files, directory: &Utf8Path, found: &mut Vec<Utf8PathBuf>) -> Result<()> {
    for entry in files.list(directory)? {
        let path = directory.join(&entry.name);
        if entry.name.starts_with('.')
            || [snapshots::DIRECTORY, fixtures::DIRECTORY].contains(&entry.name.as_str())
        {
            continue;
        }
        if entry.is_directory {
            collect(files, &path, found)?;
        } else if matches!(path.extension(), Some("yml" | "yaml")) {
            found.push(path);
        }
    }
    Ok(())
}
