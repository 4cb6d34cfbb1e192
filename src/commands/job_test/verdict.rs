//! Holds what a job rendered to a test's expectations.

use super::compare::{Actual, failure};
use super::expectation::Expectation;
use super::file::Test;
use super::snapshots::Snapshots;
use super::trial::Trial;
use crate::bosh::ops;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Role, Source};
use crate::yaml::{self, Node};

/// Why the test fails; nothing if it passes.
pub(super) fn failures(test: &Test, trial: &Trial, snapshots: &mut Snapshots) -> Vec<Diagnostic> {
    if !trial.mistakes.is_empty() {
        return trial.mistakes.clone();
    }
    if !trial.errors.is_empty() && test.expect.iter().all(|expectation| expectation.error.is_none()) {
        let unexpected =
            |error: &Diagnostic| error.clone().note_at("this test expects no error", &test.name.origin);
        return trial.errors.iter().map(unexpected).collect();
    }
    test.expect.iter().filter_map(|expectation| check(expectation, trial, snapshots).err()).collect()
}

fn check(expectation: &Expectation, trial: &Trial, snapshots: &mut Snapshots) -> Result<()> {
    if let Some(wanted) = &expectation.error {
        let says = |error: &Diagnostic| {
            [Some(error.headline()), error.help.clone()]
                .iter()
                .flatten()
                .any(|text| text.contains(wanted.as_str()))
        };
        if trial.errors.iter().any(says) {
            return Ok(());
        }
        let message = if trial.errors.is_empty() {
            "the job rendered without an error"
        } else {
            "no error has this text"
        };
        let with_error = |failure: Diagnostic, error: &Diagnostic| failure.note(format!("there is: {error}"));
        return Err(trial.errors.iter().fold(failure(message, &wanted.origin), with_error));
    }
    let actual = match (look(expectation, trial)?, expectation.exists) {
        (Err(_), Some(false)) => return Ok(()),
        (Ok(actual), Some(false)) => {
            return Err(failure(format!("{} exists", actual.what), &expectation.origin));
        }
        (found, _) => found?,
    };
    expectation.equals.iter().try_for_each(|expected| actual.equals(expected))?;
    expectation.contains.iter().try_for_each(|expected| actual.contains(expected))?;
    expectation.omits.iter().try_for_each(|unwanted| actual.omits(unwanted))?;
    expectation.matches.iter().try_for_each(|pattern| actual.matches(pattern))?;
    expectation.snapshot.iter().try_for_each(|name| snapshots.check(name, &actual))
}

/// What the expectation is about. The inner error is that it does not exist.
fn look(expectation: &Expectation, trial: &Trial) -> Result<Result<Actual>> {
    let mut actual = match (&expectation.file, &expectation.process) {
        (Some(name), _) => match trial.files.get(name.as_str()) {
            Some(Ok(text)) => Actual { what: name.value.clone(), value: text.as_str().into() },
            Some(Err(error)) => {
                return Err(error.clone().note_at("the test looks at the file here", &name.origin));
            }
            None => {
                let absent = failure(format!("the job has no file {name}"), &name.origin)
                    .suggest(name, trial.files.keys());
                // A misspelt name must not pass for a path that is absent.
                return if expectation.path.is_some() { Err(absent) } else { Ok(Err(absent)) };
            }
        },
        (None, part) => {
            let part = part.as_deref().map_or("", String::as_str);
            let value = trial.process.as_ref().and_then(|process| process.get(part)).cloned();
            let value = value.ok_or_else(|| {
                failure("the job's spec has no `process`, or it has errors", &expectation.origin)
            })?;
            Actual { what: format!("`{part}` of the process"), value }
        }
    };
    let is_data = |node: &Node| node.as_map().is_some();
    let wants_data = expectation.path.is_some()
        || expectation.equals.as_ref().is_some_and(Node::is_collection)
        || expectation.contains.iter().chain(&expectation.omits).any(is_data);
    if wants_data && expectation.file.is_some() {
        let source = Source::new(format!("{} as rendered", actual.what), Role::Other, actual.text());
        actual.value = yaml::parse(&source).map_err(|error| {
            failure(format!("{} is not YAML or JSON", actual.what), &expectation.origin)
                .note_at(error.headline(), &error.origin)
        })?;
    }
    let Some(path) = &expectation.path else { return Ok(Ok(actual)) };
    Ok(match ops::find(&actual.value, &path.value.clone().required()) {
        Ok(value) => Ok(Actual { what: format!("{path} in {}", actual.what), value }),
        Err(why) => {
            let mut absent =
                failure(format!("{} has nothing at {path}", actual.what), &path.origin).note(why.headline());
            absent.help.clone_from(&why.help);
            Err(absent)
        }
    })
}
