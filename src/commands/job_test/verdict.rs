//! Holds what a job rendered to a test's expectations.

use super::compare::{Actual, failure};
use super::expectation::Expectation;
use super::file::Scenario;
use super::snapshots::Snapshots;
use super::trial::Trial;
use crate::bosh::ops::{self, Pointer};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Located, Name, Role, Source};
use crate::yaml::{self, Node};

/// What an expectation looks at, or the failure to report if that was expected to exist.
enum Found {
    Present(Actual),
    Absent(Diagnostic),
}

/// Why the test fails. It is empty if the test passes.
pub(super) fn failures(scenario: &Scenario, trial: &Trial, snapshots: &mut Snapshots) -> Vec<Diagnostic> {
    if !trial.mistakes.is_empty() {
        return trial.mistakes.clone();
    }
    if !trial.errors.is_empty() && !scenario.expect.iter().any(Expectation::is_about_an_error) {
        let unexpected =
            |error: &Diagnostic| error.clone().note_at("this test expects no error", &scenario.name.origin);
        return trial.errors.iter().map(unexpected).collect();
    }
    let check = |expectation: &Expectation| match expectation.is_about_an_error() {
        true => check_error(expectation, trial).err(),
        false => check_value(expectation, trial, snapshots).err(),
    };
    scenario.expect.iter().filter_map(check).collect()
}

fn check_error(expectation: &Expectation, trial: &Trial) -> Result<()> {
    let mut errors: Vec<_> = trial.errors.iter().collect();
    if let Some(name) = &expectation.file {
        if !trial.files.contains_key(name.as_str()) {
            return Err(no_such_file(name, trial));
        }
        errors = trial.errors_of(name).collect();
    }
    let (text, pattern) = (&expectation.error, &expectation.error_matches);
    let is_wanted = |error: &&Diagnostic| {
        let said =
            [Some(error.headline()), error.help.clone()].into_iter().flatten().collect::<Vec<_>>().join("\n");
        text.iter().all(|text| said.contains(text.as_str()))
            && pattern.iter().all(|pattern| pattern.is_match(&said))
    };
    if errors.iter().any(is_wanted) {
        return Ok(());
    }
    let message = match (&expectation.file, errors.is_empty()) {
        (Some(name), true) => format!("{name} rendered without an error"),
        (None, true) => "the job rendered without an error".to_owned(),
        _ if pattern.is_some() => "no error matches this pattern".to_owned(),
        _ => "no error has this text".to_owned(),
    };
    let origin = pattern.as_ref().map(|pattern| &pattern.origin).or(text.as_ref().map(|text| &text.origin));
    let mut failure = failure(message, origin.unwrap_or(&expectation.origin));
    for error in errors {
        failure = failure.note(format!("there is: {error}"));
    }
    Err(failure)
}

fn check_value(expectation: &Expectation, trial: &Trial, snapshots: &mut Snapshots) -> Result<()> {
    let actual = match (look(expectation, trial)?, expectation.exists) {
        (Found::Absent(_), Some(false)) => return Ok(()),
        (Found::Present(actual), Some(false)) => {
            return Err(failure(format!("{} exists", actual.what), &expectation.origin));
        }
        (Found::Absent(absent), _) => return Err(absent),
        (Found::Present(actual), _) => actual,
    };
    let checks = [
        expectation.equals.as_ref().map(|expected| actual.equals(expected)),
        expectation.contains.as_ref().map(|expected| actual.contains(expected)),
        expectation.omits.as_ref().map(|unwanted| actual.omits(unwanted)),
        expectation.lines.as_ref().map(|expected| actual.has_lines(expected)),
        expectation.omits_lines.as_ref().map(|unwanted| actual.omits_lines(unwanted)),
        expectation.only_lines.as_ref().map(|expected| actual.has_only_lines(expected)),
        expectation.matches.as_ref().map(|pattern| actual.matches(pattern)),
        expectation.omits_match.as_ref().map(|pattern| actual.omits_match(pattern)),
    ];
    checks.into_iter().flatten().collect::<Result<()>>()?;
    expectation.snapshot.as_ref().map_or(Ok(()), |name| snapshots.check(name, &actual))
}

/// What the expectation is about: its subject, narrowed by its `path` and then by its `section`. Only
/// the innermost may be absent, so that a misspelt name does not pass for something that is not there.
fn look(expectation: &Expectation, trial: &Trial) -> Result<Found> {
    let mut found = subject(expectation, trial)?;
    if let Some(path) = &expectation.path {
        let whole = found.present()?;
        found = at_path(if expectation.file.is_some() { as_data(whole, expectation)? } else { whole }, path);
    }
    for heading in expectation.section.iter().flat_map(|section| section.headings()) {
        let (outer, line) = (found.present()?, &heading.line);
        found = match heading.lines_in(&outer.text()) {
            Some(lines) => {
                Found::Present(Actual { what: format!("`{line}` in {}", outer.what), value: lines.into() })
            }
            None => Found::Absent(outer.mismatch("has no section", &Node::new(line.as_str(), &line.origin))),
        };
    }
    let is_text = expectation.section.is_some() || expectation.file.is_some() && expectation.path.is_none();
    match found {
        Found::Present(actual) if is_text && expectation.compares_data() => {
            as_data(actual, expectation).map(Found::Present)
        }
        found => Ok(found),
    }
}

impl Found {
    fn present(self) -> Result<Actual> {
        match self {
            Self::Present(actual) => Ok(actual),
            Self::Absent(absent) => Err(absent),
        }
    }
}

fn subject(expectation: &Expectation, trial: &Trial) -> Result<Found> {
    if let Some(name) = &expectation.file {
        return match trial.files.get(name.as_str()) {
            Some(Ok(text)) => {
                Ok(Found::Present(Actual { what: name.value.clone(), value: text.as_str().into() }))
            }
            Some(Err(error)) => Err(error.clone().note_at("the test looks at the file here", &name.origin)),
            None => Ok(Found::Absent(no_such_file(name, trial))),
        };
    }
    let part = expectation.process.as_deref().map_or("", String::as_str);
    match trial.process.as_ref().and_then(|process| process.get(part)) {
        Some(value) => {
            Ok(Found::Present(Actual { what: format!("`{part}` of the process"), value: value.clone() }))
        }
        None => Err(failure("the job's spec has no `process`, or it has errors", &expectation.origin)),
    }
}

fn no_such_file(name: &Name, trial: &Trial) -> Diagnostic {
    failure(format!("the job has no file {name}"), &name.origin).suggest(name, &trial.destinations)
}

fn as_data(text: Actual, expectation: &Expectation) -> Result<Actual> {
    let source = Source::new(format!("{} as rendered", text.what), Role::Other, text.text());
    let value = yaml::parse(&source).map_err(|error| {
        failure(format!("{} is not YAML or JSON", text.what), &expectation.origin)
            .note_at(error.headline(), &error.origin)
    })?;
    Ok(Actual { value, ..text })
}

fn at_path(whole: Actual, path: &Located<Pointer>) -> Found {
    match ops::find(&whole.value, &path.value.clone().required()) {
        Ok(value) => Found::Present(Actual { what: format!("{path} in {}", whole.what), value }),
        Err(why) => {
            let mut absent =
                failure(format!("{} has nothing at {path}", whole.what), &path.origin).note(why.headline());
            absent.help.clone_from(&why.help);
            Found::Absent(absent)
        }
    }
}
