//! The [`Store`] finds and parses the files of `catalogs/`. A file in the user's directory takes the place of
//! the built-in one of its name.

use std::any::Any;
use std::sync::{Arc, Mutex};

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

use super::model::{Catalog, FORMAT};
use super::rules::Rules;
use super::version::Version;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Files, Role, Source, lock};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/catalogs");
const RULES: &str = "rules.yml";

/// Parses each file when it is first asked for.
#[derive(Default)]
pub(crate) struct Store {
    files: Files,
    directory: Option<Utf8PathBuf>,
    /// What has been made of the files so far.
    made: Mutex<HashMap<String, Arc<dyn Any + Send + Sync>>>,
}

pub(crate) fn file_name(component: &str, version: Version) -> String {
    format!("{component}-{version}.yml")
}

impl Store {
    pub(crate) fn new(files: &Files, directory: Option<&Utf8Path>) -> Self {
        Self { files: files.clone(), directory: directory.map(Utf8Path::to_owned), ..Self::default() }
    }

    /// The catalogued versions of a component, oldest first.
    pub(crate) fn versions(&self, component: &str) -> Result<Vec<Version>> {
        let mut names: Vec<_> = BUILT_IN.files().map(|file| file.path().display().to_string()).collect();
        if let Some(directory) = &self.directory {
            names.extend(self.files.list(directory)?.into_iter().map(|entry| entry.name));
        }
        let mut versions = Vec::new();
        for name in &names {
            if let Some((_, version)) = name.trim_end_matches(".yml").rsplit_once('-')
                && let Ok(version) = version.parse()
                && *name == file_name(component, version)
            {
                versions.push(version);
            }
        }
        versions.sort();
        versions.dedup();
        Ok(versions)
    }

    /// The whole catalogue of a version, or `None` if there is no file for it.
    pub(crate) fn catalog(&self, component: &str, version: Version) -> Result<Option<Arc<Catalog>>> {
        let name = file_name(component, version);
        let Some(path) = self.users_file(&name) else { return self.built_in_catalog(component, version) };
        self.once(path.as_str(), || {
            let written = self.read_users::<Catalog>(&path)?;
            let Some(earlier) = written.based_on else { return Ok(Some(written)) };
            // Only going back in time keeps the files from leading in a circle.
            let base = if earlier < version { self.catalog(component, earlier)? } else { None };
            let Some(base) = base else {
                let message = format!("{path} is based on {earlier}, which is not an earlier catalogue");
                return Err(Diagnostic::new(Rule::Catalog, message).unread());
            };
            Ok(Some(Arc::new(base.with_changes(&written))))
        })
    }

    pub(crate) fn newest(&self, component: &str) -> Result<Option<Arc<Catalog>>> {
        self.versions(component)?.last().map_or(Ok(None), |version| self.catalog(component, *version))
    }

    /// `rules.yml`. If the user's copy lacks a program, that program keeps its built-in section.
    pub(crate) fn rules(&self) -> Result<Arc<Rules>> {
        let rules = self.once(RULES, || {
            let built_in = self.read_built_in::<Rules>(RULES)?.unwrap_or_default();
            let Some(path) = self.users_file(RULES) else { return Ok(Some(built_in)) };
            let mut rules: Rules = read_users(&self.files, &path)?;
            for (program, section) in &built_in.programs {
                rules.programs.entry(program.clone()).or_insert_with(|| section.clone());
            }
            Ok(Some(Arc::new(rules)))
        })?;
        Ok(rules.unwrap_or_default())
    }

    /// Any other file, or `None` if there is none of that name.
    pub(crate) fn read<T: DeserializeOwned + Send + Sync + 'static>(
        &self,
        name: &str,
    ) -> Result<Option<Arc<T>>> {
        match self.users_file(name) {
            Some(path) => self.read_users(&path).map(Some),
            None => self.read_built_in(name),
        }
    }

    /// A built-in catalogue's base is built in too, whatever the user's directory holds.
    fn built_in_catalog(&self, component: &str, version: Version) -> Result<Option<Arc<Catalog>>> {
        let name = file_name(component, version);
        self.once(&format!("the built-in {name}"), || {
            let Some(written) = self.read_built_in::<Catalog>(&name)? else { return Ok(None) };
            let Some(earlier) = written.based_on else { return Ok(Some(written)) };
            Ok(self.built_in_catalog(component, earlier)?.map(|base| Arc::new(base.with_changes(&written))))
        })
    }

    fn users_file(&self, name: &str) -> Option<Utf8PathBuf> {
        Some(self.directory.as_ref()?.join(name)).filter(|path| self.files.exists(path))
    }

    fn read_users<T: DeserializeOwned + Send + Sync + 'static>(&self, path: &Utf8Path) -> Result<Arc<T>> {
        self.files.derive(path.as_str(), |files| read_users(files, path).map(Arc::new))
    }

    fn read_built_in<T: DeserializeOwned + Send + Sync + 'static>(
        &self,
        name: &str,
    ) -> Result<Option<Arc<T>>> {
        let Some(text) = BUILT_IN.get_file(name).and_then(|file| file.contents_utf8()) else {
            return Ok(None);
        };
        self.files.derive(format!("the built-in {name}"), |_| {
            decode(&Source::new(format!("catalogs/{name}"), Role::Other, text))
                .map(|value| Some(Arc::new(value)))
        })
    }

    /// What `make` returned the first time that it was called with this key.
    fn once<T: Send + Sync + 'static>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<Option<Arc<T>>>,
    ) -> Result<Option<Arc<T>>> {
        if let Some(known) = lock(&self.made).get(key) {
            return Ok(known.clone().downcast().ok());
        }
        let made = make()?;
        if let Some(value) = &made {
            lock(&self.made).insert(key.to_owned(), value.clone());
        }
        Ok(made)
    }
}

/// Reads a file of the user's, which may be of a format that this version does not know.
fn read_users<T: DeserializeOwned>(files: &Files, path: &Utf8Path) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
    }
    let source = files.text(path, Role::Other)?;
    let format = decode::<Header>(&source)?.format;
    if format != FORMAT {
        let message = format!("this catalogue has format {format}, and this jobsmith reads format {FORMAT}");
        return Err(Diagnostic::new(Rule::Catalog, message)
            .at(&source.at_line(1))
            .help("make it again with `jobsmith flags import`, or use the jobsmith that made it")
            .unread());
    }
    decode(&source)
}

fn decode<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    serde_yaml::from_str(source.text.trim_start_matches('\u{feff}')).map_err(|error| {
        Diagnostic::new(Rule::Catalog, format!("invalid catalogue: {error}"))
            .at(&source.at_line(error.location().map_or(1, |location| location.line())))
            .unread()
    })
}
