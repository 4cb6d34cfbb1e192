//! The files of `catalogs/`: those in the binary, under those of a user's directory.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

use super::catalog::{Catalog, FORMAT, Version};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Files, Role, Source};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/catalogs");

/// Parses each file when it is first asked for.
#[derive(Default)]
pub(crate) struct Store {
    files: Files,
    dir: Option<Utf8PathBuf>,
    parsed: Mutex<HashMap<String, Arc<dyn Any + Send + Sync>>>,
}

pub(crate) fn file_name(component: &str, version: Version) -> String {
    format!("{component}-{version}.yml")
}

impl Store {
    pub(crate) fn new(files: &Files, dir: Option<&Utf8Path>) -> Self {
        Self { files: files.clone(), dir: dir.map(Utf8Path::to_owned), ..Self::default() }
    }

    /// The component and version of every catalogue, in order.
    pub(crate) fn index(&self) -> Result<Vec<(String, Version)>> {
        let mut names: Vec<_> = SHIPPED.files().map(|file| file.path().display().to_string()).collect();
        if let Some(dir) = &self.dir {
            names.extend(self.files.list(dir)?.into_iter().map(|entry| entry.name));
        }
        let split = |name: &String| {
            let (component, version) = name.strip_suffix(".yml")?.rsplit_once('-')?;
            let version = version.parse().ok()?;
            (*name == file_name(component, version)).then(|| (component.to_owned(), version))
        };
        let mut index: Vec<_> = names.iter().filter_map(split).collect();
        index.sort();
        index.dedup();
        Ok(index)
    }

    /// The versions of a component, oldest first.
    pub(crate) fn versions(&self, component: &str) -> Result<Vec<Version>> {
        let index = self.index()?.into_iter();
        Ok(index.filter(|(name, _)| name == component).map(|(_, version)| version).collect())
    }

    pub(crate) fn catalog(&self, component: &str, version: Version) -> Result<Option<Arc<Catalog>>> {
        self.read(&file_name(component, version))
    }

    pub(crate) fn newest(&self, component: &str) -> Result<Option<Arc<Catalog>>> {
        self.versions(component)?.last().map_or(Ok(None), |version| self.catalog(component, *version))
    }

    pub(crate) fn read<T: DeserializeOwned + Send + Sync + 'static>(
        &self,
        name: &str,
    ) -> Result<Option<Arc<T>>> {
        let parsed = || self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = parsed().get(name) {
            return Ok(known.clone().downcast().ok());
        }
        let own = self.dir.as_ref().map(|dir| dir.join(name)).filter(|path| self.files.exists(path));
        let value = match (own, SHIPPED.get_file(name).and_then(|file| file.contents_utf8())) {
            (Some(path), _) => self.files.derive(path.as_str(), |files| {
                decode::<T>(&refuse_other_formats(files.text(&path, Role::Other)?)?).map(Arc::new)
            }),
            (None, Some(text)) => self.files.derive(format!("the built-in {name}"), |_| {
                decode::<T>(&Source::new(format!("catalogs/{name}"), Role::Other, text)).map(Arc::new)
            }),
            (None, None) => return Ok(None),
        };
        let value = value.map_err(Diagnostic::unread)?;
        parsed().insert(name.to_owned(), value.clone());
        Ok(Some(value))
    }
}

fn refuse_other_formats(source: Arc<Source>) -> Result<Arc<Source>> {
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
    }
    match decode::<Header>(&source)?.format {
        FORMAT => Ok(source),
        other => {
            let message =
                format!("this catalogue has format {other}, and this jobsmith reads format {FORMAT}");
            Err(Diagnostic::new(Rule::Catalog, message)
                .at(&source.at_line(1))
                .help("make it again with `jobsmith flags import`, or use the jobsmith that made it"))
        }
    }
}

fn decode<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    serde_yaml::from_str(&source.text).map_err(|error| {
        Diagnostic::new(Rule::Catalog, format!("invalid catalogue: {error}"))
            .at(&source.at_line(error.location().map_or(1, |location| location.line())))
    })
}
