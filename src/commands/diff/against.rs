//! Tells what the path after `--against` is.

use camino::{Utf8Path, Utf8PathBuf};

use crate::commands::render::is_output;
use crate::diagnostic::Result;
use crate::source::{Files, Role};
use crate::workspace::Settings;
use crate::yaml;

/// Something other than the current inputs to compare them with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Against {
    /// A whole manifest, such as the output of `bosh manifest`.
    Manifest(Utf8PathBuf),
    /// Another `jobsmith.yml`.
    Settings(Utf8PathBuf),
    /// A directory that `render` wrote.
    Rendered(Utf8PathBuf),
}

impl Against {
    /// Judges a path by what it holds. A directory with a `jobsmith.yml` stands for that file.
    pub fn detect(path: &Utf8Path) -> Result<Self> {
        let files = Files::default();
        if files.is_directory(path) {
            let settings = path.join(Settings::FILE);
            let is_project = files.is_file(&settings) && !is_output(path);
            return Ok(if is_project { Self::Settings(settings) } else { Self::Rendered(path.into()) });
        }
        // A pipe can be read only once, and settings would find no files beside one.
        if !files.is_file(path) {
            return Ok(Self::Manifest(path.into()));
        }
        let document = yaml::load(&files, path, Role::Settings)?;
        let is_settings = ["manifest", "environments"].into_iter().any(|key| document.get(key).is_some());
        Ok(if is_settings { Self::Settings(path.into()) } else { Self::Manifest(path.into()) })
    }
}
