//! Which files are the user's own, and so may be edited.

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};

use crate::bosh::release::FETCHED_MARK;
use crate::commands::lint::{Environment, Lint};
use crate::source::{Files, Role, Source};

pub(super) struct Ownership<'a> {
    lint: &'a Lint,
    /// The files as they are saved.
    files: Files,
    /// These three are real paths, so that a symlink is no way round them.
    vendored: Vec<Utf8PathBuf>,
    stores: Vec<Utf8PathBuf>,
    /// What is being linted. A spec is the user's own only if that is its release, and `fetch` did not write it.
    subjects: Vec<Utf8PathBuf>,
}

impl<'a> Ownership<'a> {
    pub(super) fn new(lint: &'a Lint, environments: &[Environment], files: Files) -> Self {
        let real = |path: &Utf8PathBuf| files.real_path(path).ok();
        let inputs = || environments.iter().map(|environment| &environment.inputs);
        Self {
            vendored: lint.vendored.iter().filter_map(real).collect(),
            stores: inputs().filter_map(|inputs| real(inputs.variables.store.as_ref()?)).collect(),
            subjects: inputs()
                .filter_map(|inputs| real(&inputs.manifest))
                .filter(|path| !files.exists(&path.join(FETCHED_MARK)))
                .collect(),
            lint,
            files,
        }
    }

    /// The real path of the file to edit, or why it must be left alone.
    pub(super) fn check(&self, source: &Source) -> Result<Utf8PathBuf, &'static str> {
        let path = Utf8Path::new(&source.name);
        if source.role == Role::Variable || !self.files.is_file(path) {
            return Err("it is not in a file that can be written");
        }
        let real = self.files.real_path(path).map_err(|_| "its file cannot be reached")?;
        let is_below = |tops: &[Utf8PathBuf]| tops.iter().any(|top| real.starts_with(top));
        let is_of_deployment =
            matches!(source.role, Role::Manifest | Role::OpsFile | Role::VarsFile | Role::Patch);
        if self.lint.is_vendored(path) || self.lint.is_vendored(&real) || is_below(&self.vendored) {
            Err("its file is vendored")
        } else if is_below(&self.stores) {
            Err("it is in the vars store")
        } else if !(is_of_deployment || (source.role == Role::Spec && is_below(&self.subjects))) {
            Err("it is not in a manifest, config, ops file, vars file, patch or spec of your own")
        } else if fs::metadata(&real).is_ok_and(|found| found.permissions().readonly()) {
            Err("its file is read-only")
        } else if self.files.bytes(path).is_ok_and(|bytes| str::from_utf8(&bytes).is_err()) {
            Err("its file is not UTF-8")
        } else {
            Ok(real)
        }
    }
}
