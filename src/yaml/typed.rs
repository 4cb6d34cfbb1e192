//! Reads jobsmith's own files, such as settings and baselines, into serde types.

use std::sync::Arc;

use camino::Utf8Path;
use serde::de::DeserializeOwned;

use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Files, Role, Source};

pub(crate) fn load<T: DeserializeOwned>(files: &Files, path: &Utf8Path) -> Result<T> {
    parse(&files.text(path, Role::Other)?)
}

pub(crate) fn parse<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    // Our reader enforces the limits, and refuses duplicate keys and second documents.
    super::parse(source)?;
    serde_yaml::from_str(source.text.trim_start_matches('\u{feff}')).map_err(|error| {
        let text = error.to_string();
        let message = text.rsplit_once(" at line ").map_or(text.as_str(), |(message, _)| message);
        let origin = source.at_line(error.location().map_or(1, |location| location.line()));
        match message.split_once(", expected one of ").filter(|(problem, _)| problem.contains("unknown ")) {
            Some((problem, known)) => Diagnostic::new(Rule::UnknownKey, problem)
                .at(&origin)
                .suggest(problem.split('`').nth(1).unwrap_or(""), known.split('`').skip(1).step_by(2)),
            None => Diagnostic::new(Rule::WrongType, message).at(&origin),
        }
    })
}
