//! Finds a release's test files.

use camino::{Utf8Path, Utf8PathBuf};

use super::snapshots;
use crate::diagnostic::{Diagnostic, Result};

/// The release that `path` is or is in, and the test files at or below `path`, in order.
pub(super) fn find(path: &Utf8Path) -> Result<(Utf8PathBuf, Vec<Utf8PathBuf>)> {
    let real = path.canonicalize_utf8().map_err(|error| Diagnostic::io("read", path, &error))?;
    let release = real.ancestors().find(|above| above.join("jobs").is_dir() && above.join("spec").is_dir());
    let release = release.ok_or_else(|| {
        Diagnostic::error("job-test", format!("{path} is not in a release that has tests"))
            .help("a release's directory holds `jobs/`, and its tests go beside that in `spec/`")
    })?;
    let top = as_typed(if real == release { real.join("spec") } else { real.clone() });
    let mut files = Vec::new();
    if top.is_dir() {
        collect(&top, &mut files)?
    } else {
        files.push(top.clone())
    }
    if files.is_empty() {
        return Err(Diagnostic::error("job-test", format!("{top} holds no *.yml file of tests")));
    }
    files.sort();
    Ok((as_typed(release.to_owned()), files))
}

/// An absolute path as it would be typed from the current directory.
fn as_typed(path: Utf8PathBuf) -> Utf8PathBuf {
    match path.strip_prefix(std::env::current_dir().unwrap_or_default()) {
        Ok(below) if below == "" => ".".into(),
        Ok(below) => below.to_owned(),
        Err(_) => path,
    }
}

fn collect(directory: &Utf8Path, files: &mut Vec<Utf8PathBuf>) -> Result<()> {
    let unreadable = |error: std::io::Error| Diagnostic::io("read", directory, &error);
    for entry in directory.read_dir_utf8().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name();
        if name.starts_with('.') || [snapshots::DIRECTORY, "fixtures"].contains(&name) {
            continue;
        }
        if entry.file_type().map_err(unreadable)?.is_dir() {
            collect(entry.path(), files)?;
        } else if matches!(entry.path().extension(), Some("yml" | "yaml")) {
            files.push(entry.into_path());
        }
    }
    Ok(())
}
