//! `init`: the bundled release and its deployment, as a directory to start from.

use std::fs;
use std::io::{self, Write};

use camino::Utf8Path;
use include_dir::{Dir, include_dir};

use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};

static DIRECTORIES: [(&str, Dir); 6] = [
    ("config", include_dir!("$CARGO_MANIFEST_DIR/config")),
    ("jobs", include_dir!("$CARGO_MANIFEST_DIR/jobs")),
    ("manifests", include_dir!("$CARGO_MANIFEST_DIR/manifests")),
    ("ops-files", include_dir!("$CARGO_MANIFEST_DIR/ops-files")),
    ("spec", include_dir!("$CARGO_MANIFEST_DIR/spec")),
    ("templates", include_dir!("$CARGO_MANIFEST_DIR/templates")),
];
const SETTINGS: &str = include_str!("../../../jobsmith.yml");
const IGNORED: &str = "# These hold credentials.\n/creds.yml\n/rendered/\n/.jobsmith-*/\n";

/// Writes the bundled release, manifests and ops files into `directory`, and returns how many files
/// that is. It overwrites nothing, and leaves none of them behind if it fails.
pub fn init(directory: &Utf8Path) -> Result<usize> {
    let mut files = Vec::new();
    DIRECTORIES.iter().for_each(|(name, bundled)| collect(name, bundled, &mut files));
    files.push((crate::workspace::Settings::FILE.to_owned(), SETTINGS.as_bytes()));
    if let Some((taken, _)) = files.iter().find(|(name, _)| directory.join(name).symlink_metadata().is_ok()) {
        let error = Diagnostic::new(Rule::File, format!("{} exists already", directory.join(taken)));
        return Err(error.help("`init` overwrites nothing: choose another directory"));
    }
    for (done, (name, bytes)) in files.iter().enumerate() {
        let path = directory.join(name);
        if let Err(error) =
            fs::create_dir_all(path.parent().unwrap_or(directory)).and_then(|()| fs::write(&path, bytes))
        {
            files[..=done].iter().for_each(|(name, _)| drop(fs::remove_file(directory.join(name))));
            return Err(Diagnostic::io("write", path, &error));
        }
    }
    let path = directory.join(".gitignore");
    ignore_credentials(&path).map_err(|error| Diagnostic::io("write", path, &error))?;
    Ok(files.len() + 1)
}

fn collect(prefix: &str, bundled: &'static Dir, files: &mut Vec<(String, &'static [u8])>) {
    files
        .extend(bundled.files().map(|file| (format!("{prefix}/{}", file.path().display()), file.contents())));
    bundled.dirs().for_each(|below| collect(prefix, below, files));
}

/// Adds to the file, since a repository may have one already.
fn ignore_credentials(path: &Utf8Path) -> io::Result<()> {
    let mut file = fs::OpenOptions::new().create(true).append(true).open(path)?;
    let gap = if file.metadata()?.len() > 0 { "\n" } else { "" };
    write!(file, "{gap}{IGNORED}")
}
