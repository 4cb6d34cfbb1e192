//! `catalogs/import.yml`: a [`Recipe`] says how to question one program without starting it.

use std::collections::BTreeMap;

use regex::Regex;
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::kubernetes::catalog::Words;

#[derive(Deserialize)]
pub(super) struct Recipes {
    pub programs: BTreeMap<String, Recipe>,
}

/// How to question one program.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Recipe {
    /// The arguments that print the version, if not `--version`.
    pub version: Option<Words>,
    /// Arguments that the program refuses once it has logged its flags and set its gates.
    pub refused: Words,
    /// Flags to try that neither the help nor the log shows.
    pub hidden: Words,
    /// Flags whose help lists every value.
    pub listed: Words,
    /// The Go types to describe.
    pub types: Words,
    /// The help gives no types, so they are found by trying values.
    pub untyped_help: bool,
    /// Only the Go types are wanted, and no flags.
    pub types_only: bool,
}

/// The error that a catalogue cannot be made.
pub(super) fn failure(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Rule::Catalog, message)
}

pub(super) fn pattern(text: &str) -> Result<Regex> {
    Regex::new(text).map_err(|error| failure(error.to_string()))
}
