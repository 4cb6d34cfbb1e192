//! A deployment's inputs as they were at a git revision.

use std::io::ErrorKind;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Inputs, Run, Settings};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{AtRevision, Commit, Files, git, git_output};

/// A commit of the git repository that holds the deployment.
pub struct Revision {
    name: String,
    commit: Arc<Commit>,
}

impl Revision {
    /// Finds `name` in the repository of the current directory, or else in that of `manifest`.
    pub fn open(name: &str, manifest: &Utf8Path) -> Result<Self> {
        let failed = |error: std::io::Error| Diagnostic::new(Rule::File, format!("git failed: {error}"));
        let top = |directory: &Utf8Path| git_output(git(directory).args(["rev-parse", "--show-toplevel"]));
        let beside = Utf8Path::new(".").join(manifest).with_file_name("");
        let top = top(".".into()).or_else(|_| top(&beside)).map_err(failed)?;
        let commit =
            Commit::read(top.trim_end_matches('\n').into(), name).map_err(|error| match error.kind() {
                ErrorKind::NotFound => {
                    Diagnostic::new(Rule::File, format!("the git repository has no revision `{name}`"))
                        .help("in CI, fetch it first: a shallow clone has no other commits")
                }
                _ => failed(error),
            })?;
        Ok(Self { name: name.to_owned(), commit: Arc::new(commit) })
    }

    /// The revision as the user named it.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The settings file at `path` as it was, or `None` if it was not there.
    pub fn settings(&self, path: &Utf8Path) -> Result<Option<Settings>> {
        let files = Files::new(self.over(&Files::default()), None);
        files.exists(path).then(|| Settings::load(&files, path)).transpose()
    }

    /// The files as they were. What `inputs` name and the revision lacked is taken out of them.
    pub(crate) fn files(&self, inputs: &mut Inputs, run: &Run) -> Result<Files> {
        let (then, name) = (self.over(&run.files), &self.name);
        if then.is_new(&inputs.manifest) {
            return Err(Diagnostic::new(
                Rule::File,
                format!("{} is not in the revision `{name}`", inputs.manifest),
            ));
        }

        // These say what is out there, and are no part of a change. Without them the sides would differ in all.
        let mut surroundings = inputs.instances.clone();
        surroundings.extend(inputs.releases.paths.iter().map(|(_, path)| path.clone()));
        for directory in &inputs.releases.directories {
            let entries = run.files.list(directory).unwrap_or_default();
            surroundings.push(directory.clone());
            surroundings.extend(
                entries.iter().map(|entry| directory.join(&entry.name)).filter(|path| !self.tracks(path)),
            );
        }
        if inputs.cloud_configs.iter().all(|path| then.is_new(path)) {
            surroundings.extend_from_slice(&inputs.cloud_configs);
        }
        for path in surroundings.iter().filter(|path| then.is_new(path)) {
            then.exempt(path);
            run.note(format!("{path} is not in `{name}`, so it is read as it is now"));
        }

        let is_old = |path: &Utf8PathBuf| {
            let is_new = then.is_new(path);
            if is_new {
                run.note(format!("{path} is not in `{name}`, so all that it does is a change"));
            }
            !is_new
        };
        let Inputs { ops_files, cloud_configs, runtime_configs, linked, variables, patches, .. } = inputs;
        for paths in [ops_files, cloud_configs, runtime_configs, linked, &mut variables.vars_files] {
            paths.retain(is_old);
        }
        variables.var_files.retain(|(_, path)| is_old(path));
        patches.take_if(|path| !is_old(path));
        Ok(run.files.beside(then))
    }

    fn over(&self, now: &Files) -> Arc<AtRevision> {
        Arc::new(AtRevision::new(&self.name, self.commit.clone(), now.clone()))
    }

    /// Whether git keeps the path now.
    fn tracks(&self, path: &Utf8Path) -> bool {
        let listed =
            git_output(git(".".into()).args(["--literal-pathspecs", "ls-files", "--", path.as_str()]));
        listed.is_ok_and(|listed| !listed.is_empty())
    }
}
