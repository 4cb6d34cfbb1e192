//! The findings of a project, as `lint` gives them for the same text.

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashSet;

use super::project::{Part, Project};
use crate::commands::fix;
use crate::commands::lint::Environment;
use crate::diagnostic::{Diagnostic, Outcome};
use crate::source::Progress;
use crate::workspace::Workspace;

pub(super) fn of(
    workspace: &Workspace,
    root: &Utf8Path,
    open: &[Utf8PathBuf],
    progress: &dyn Progress,
) -> Outcome<bool> {
    let files = workspace.files();
    let project = match Project::read(&files, root) {
        Ok(project) => project,
        Err(error) => return Outcome::new(Some(false), vec![error]),
    };
    let mut outcome = project.lint.run_all(workspace, &project.environments, progress);
    let key = |found: &Diagnostic| (found.origin.to_string(), found.origin.bytes(), found.headline());
    for file in open.iter().filter(|file| project.listed(&files, file).is_none()) {
        if let Some((Part::OpsFile(_), inputs)) = project.place(&files, file) {
            let known: HashSet<_> = outcome.diagnostics.iter().map(key).collect();
            let tried =
                project.lint.run_all(workspace, &[Environment { name: String::new(), inputs }], progress);
            let note =
                format!("with {} on top of the first environment", file.file_name().unwrap_or_default());
            let new = tried.diagnostics.into_iter().filter(|found| !known.contains(&key(found)));
            outcome
                .diagnostics
                .extend(new.map(|found| if found.origin.file() == file { found } else { found.note(&note) }));
            outcome.value = outcome.value.zip(tried.value).map(|(all, own)| all && own);
        }
    }
    fix::keep_admissible(&project.lint, &project.environments, files, &mut outcome.diagnostics);
    outcome
}
