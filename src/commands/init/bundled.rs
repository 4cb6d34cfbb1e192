//! The files that `init` writes, which are compiled into the program.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};

use crate::workspace::Settings;

static DIRECTORIES: [(&str, Dir); 6] = [
    ("config", include_dir!("$CARGO_MANIFEST_DIR/config")),
    ("jobs", include_dir!("$CARGO_MANIFEST_DIR/jobs")),
    ("manifests", include_dir!("$CARGO_MANIFEST_DIR/manifests")),
    ("ops-files", include_dir!("$CARGO_MANIFEST_DIR/ops-files")),
    ("spec", include_dir!("$CARGO_MANIFEST_DIR/spec")),
    ("templates", include_dir!("$CARGO_MANIFEST_DIR/templates")),
];
const SETTINGS: &str = include_str!("../../../jobsmith.yml");

/// Each file's contents, by its path in the directory.
pub(super) type Bundle = BTreeMap<String, &'static [u8]>;

pub(super) fn bundle() -> Bundle {
    let mut files = Bundle::from([(Settings::FILE.to_owned(), SETTINGS.as_bytes())]);
    for (name, directory) in &DIRECTORIES {
        collect(name, directory, &mut files);
    }
    files
}

fn collect(prefix: &str, directory: &'static Dir, files: &mut Bundle) {
    for file in directory.files() {
        files.insert(format!("{prefix}/{}", file.path().display()), file.contents());
    }
    for below in directory.dirs() {
        collect(prefix, below, files);
    }
}
