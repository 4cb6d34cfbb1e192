//! Places and variables, as an explanation names them.

use std::fmt;

use indexmap::IndexSet;
use serde::Serialize;

use crate::bosh::vars::{Provider, Variables, placeholder};
use crate::source::{Origin, Role};

/// Without a place, `file` is empty. A flag or an environment variable has no line.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Place {
    file: String,
    line: usize,
}

impl From<&Origin> for Place {
    fn from(origin: &Origin) -> Self {
        let line = if origin.role() == Some(Role::Variable) { 0 } else { origin.line() };
        Self { file: origin.file().to_owned(), line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// Where a placeholder gets its value.
#[derive(Serialize)]
pub(crate) struct Supply {
    pub name: String,
    pub source: &'static str,
    #[serde(flatten)]
    pub place: Place,
}

impl Supply {
    /// Those of the placeholders in `texts`.
    pub(crate) fn of<'a>(texts: impl IntoIterator<Item = &'a str>, variables: &Variables) -> Vec<Self> {
        let names: IndexSet<&str> =
            texts.into_iter().flat_map(placeholder::find).map(|found| found.name).collect();
        let supply = |name: &str| {
            let source = match variables.provider(name) {
                Provider::Supplied | Provider::Stored => "supplied",
                Provider::Generated => "generated",
                Provider::External => "external",
                Provider::BuiltIn => "built in",
                Provider::Missing => "missing",
            };
            let origin = variables.origin(name).or(variables.definition(name));
            Self { name: name.to_owned(), source, place: origin.map(Place::from).unwrap_or_default() }
        };
        names.into_iter().map(supply).collect()
    }
}

impl fmt::Display for Supply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, source, place } = self;
        match *source {
            "supplied" => write!(f, "(({name})) from {place}"),
            "generated" => write!(f, "(({name})) defined at {place}"),
            _ => write!(f, "(({name})) is {source}"),
        }
    }
}
