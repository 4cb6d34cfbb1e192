//! The project that a file belongs to, what the file is to it, and its deployment.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::Editor;
use crate::commands::lint::{Environment, Lint};
use crate::diagnostic::Result;
use crate::source::{Files, Role, lock};
use crate::workspace::deployment::{Deployment, Documents, Purpose};
use crate::workspace::{Inputs, Settings};
use crate::yaml::position::{Cursor, Step};

pub(super) struct Project {
    pub settings: Settings,
    pub lint: Lint,
    /// There is at least one.
    pub environments: Vec<Environment>,
}

/// What a file is to a project.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Manifest,
    /// With its position among the ops files.
    OpsFile(usize),
    VarsFile,
    CloudConfig,
    RuntimeConfig,
    Settings,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freshness {
    /// From the text as it is, if that can be planned.
    Current,
    /// Whatever was planned last.
    Latest,
}

pub(super) fn root_of(files: &Files, file: &Utf8Path) -> Option<Utf8PathBuf> {
    let settings =
        file.ancestors().skip(1).map(|above| above.join(Settings::FILE)).find(|path| files.is_file(path));
    settings.or_else(|| Some(job_of(files, file)?.0.to_owned()))
}

/// The release directory and the job that a template, a `monit` or a spec belongs to.
pub(super) fn job_of<'a>(files: &Files, file: &'a Utf8Path) -> Option<(&'a Utf8Path, &'a str)> {
    let is_job = |above: &&Utf8Path| {
        above.parent().and_then(Utf8Path::file_name) == Some("jobs") && files.is_file(&above.join("spec"))
    };
    let job = file.ancestors().skip(1).find(is_job)?;
    Some((job.parent()?.parent()?, job.file_name()?))
}

impl Project {
    /// `root` is a settings file or a release directory.
    pub(super) fn read(files: &Files, root: &Utf8Path) -> Result<Self> {
        if files.is_directory(root) {
            let environments = vec![Environment { name: String::new(), inputs: Inputs::new(root) }];
            return Ok(Self { settings: Settings::default(), lint: Lint::default(), environments });
        }
        let settings = Settings::load(files, root)?;
        let environments = Environment::all_of(&settings, None)?;
        Ok(Self { lint: Lint::from_settings(&settings)?, settings, environments })
    }

    pub(super) fn of(files: &Files, file: &Utf8Path) -> Option<Self> {
        Self::read(files, &root_of(files, file)?).ok()
    }

    /// What a file is, and the inputs of the first environment that lists it.
    pub(super) fn listed(&self, files: &Files, file: &Utf8Path) -> Option<(Part, Inputs)> {
        let real = files.real_path(file).ok();
        let is_it = |path: &Utf8PathBuf| {
            path == file || (path.file_name() == file.file_name() && files.real_path(path).ok() == real)
        };
        self.environments.iter().find_map(|Environment { inputs, .. }| {
            let lists = [
                (Part::Manifest, std::slice::from_ref(&inputs.manifest)),
                (Part::VarsFile, &inputs.variables.vars_files),
                (Part::VarsFile, inputs.variables.store.as_slice()),
                (Part::CloudConfig, &inputs.cloud_configs),
                (Part::RuntimeConfig, &inputs.runtime_configs),
            ];
            let part = lists.into_iter().find(|(_, paths)| paths.iter().any(is_it)).map(|(part, _)| part);
            Some((
                part.or_else(|| inputs.ops_files.iter().position(is_it).map(Part::OpsFile))?,
                inputs.clone(),
            ))
        })
    }

    /// As [`Project::listed`]. An ops file that no environment lists goes on top of the first.
    pub(super) fn place(&self, files: &Files, file: &Utf8Path) -> Option<(Part, Inputs)> {
        self.listed(files, file).or_else(|| {
            let mut inputs = self.environments.first()?.inputs.clone();
            if self.settings.file() == Some(file) {
                return Some((Part::Settings, inputs));
            }
            inputs.ops_files.push(file.to_owned());
            is_ops_file(files, file).then(|| (Part::OpsFile(inputs.ops_files.len() - 1), inputs))
        })
    }
}

/// Whether a YAML file starts with an operation.
fn is_ops_file(files: &Files, file: &Utf8Path) -> bool {
    let source = files
        .text(file, Role::OpsFile)
        .ok()
        .filter(|_| matches!(file.extension(), Some("yml" | "yaml" | "json")));
    source.is_some_and(|source| {
        let cursor = source.text.match_indices("path").find_map(|(at, _)| Cursor::at(&source.text, at + 1));
        cursor.is_some_and(|cursor| matches!(&cursor.path[..], [Step::Item(_)]))
    })
}

impl Editor {
    /// The deployment that a file is part of. `cursor` is where it is being typed in.
    pub(super) fn deployment(
        &self,
        file: &Utf8Path,
        cursor: Option<usize>,
        freshness: Freshness,
    ) -> Option<Arc<Deployment>> {
        let latest = lock(&self.planned).get(file).cloned();
        if latest.is_some() && freshness == Freshness::Latest {
            return latest;
        }
        let plan = |files: Files| {
            let project = Project::of(&files, file)?;
            let inputs = project.place(&files, file).map(|(_, inputs)| inputs);
            let inputs = inputs.or(project.environments.into_iter().next().map(|first| first.inputs))?;
            let documents = Documents::read(&files, &inputs, Purpose::Inspect, &()).value?;
            Deployment::plan(&inputs, documents, &|| {}).value.map(Arc::new)
        };
        let without_line = || {
            let source = self.workspace.files().text(file, Role::Other).ok()?;
            let line = source.line_bytes(source.at(cursor?..cursor?).line());
            let mut text = source.text.clone();
            text.replace_range(line.clone(), &" ".repeat(line.len()));
            plan(self.workspace.files_with(file, Some(&text)))
        };
        let planned = plan(self.workspace.files())
            .or(latest)
            .or_else(without_line)
            .or_else(|| plan(self.workspace.files_with(file, None)))
            .or_else(|| plan(self.workspace.files_with(file, Some(""))))?;
        lock(&self.planned).insert(file.to_owned(), planned.clone());
        Some(planned)
    }
}
