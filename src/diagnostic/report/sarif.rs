//! The reports that are matched to a repository's files: SARIF, and GitHub's annotations.

use std::collections::BTreeSet;

use camino::Utf8Path;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::full_text;
use crate::diagnostic::{Diagnostic, Edit, Rule, Subject};
use crate::source::{Origin, Role, paths};

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(crate) fn render(diagnostics: &[Diagnostic], skipped: &[String]) -> String {
    let top = paths::repository_top();
    let names: BTreeSet<_> = diagnostics.iter().map(|found| found.rule).collect();
    let rule = |name: &str| match Rule::named(name) {
        Ok(rule) => json!({
            "id": name,
            "shortDescription": {"text": rule.summary()},
            "help": {"text": rule.page(), "markdown": rule.page()},
        }),
        Err(_) => json!({"id": name}),
    };
    let notification = |line: &String| json!({"level": "warning", "message": {"text": line}});
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "jobsmith",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(names.into_iter().map(rule)),
            }},
            "invocations": [{
                "executionSuccessful": diagnostics.iter().all(|found| found.unread.is_none()),
                "toolExecutionNotifications": Vec::from_iter(skipped.iter().map(notification)),
            }],
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(diagnostics.iter().map(|found| result(found, &top))),
        }],
    });
    format!("{log:#}\n")
}

fn result(found: &Diagnostic, top: &Utf8Path) -> Value {
    // GitHub refuses a whole report if one result has no location.
    let (file, line, column) = match (place(found), &found.subject) {
        (Some(origin), _) => (origin.file(), origin.line(), origin.column()),
        (None, Some(Subject::File(file))) => (file.as_str(), 1, 1),
        (None, _) => (".", 1, 1),
    };
    let mut result = json!({
        "ruleId": found.rule,
        "level": found.severity,
        "message": {"text": full_text(found)},
        "locations": [{"physicalLocation": {
            "artifactLocation": artifact(file, top),
            "region": {"startLine": line, "startColumn": column},
        }}],
    });
    if let Some(fix) = &found.fix {
        let changes = Vec::from_iter(fix.edits.iter().map(|edit| change(edit, top)));
        result["fixes"] = json!([{"description": {"text": fix.title}, "artifactChanges": changes}]);
    }
    result
}

fn change(Edit { origin, replacement }: &Edit, top: &Utf8Path) -> Value {
    let end = origin.end();
    json!({
        "artifactLocation": artifact(origin.file(), top),
        "replacements": [{
            "deletedRegion": {
                "startLine": origin.line(),
                "startColumn": origin.column(),
                "endLine": end.line(),
                "endColumn": end.column(),
            },
            "insertedContent": {"text": replacement},
        }],
    })
}

fn artifact(file: &str, top: &Utf8Path) -> Value {
    json!({"uri": utf8_percent_encode(&as_git_names(file, top), ESCAPED_IN_URI).to_string()})
}

/// Workflow commands for GitHub Actions. Escaping keeps the user's text from starting another.
pub(crate) fn annotations(diagnostics: &[Diagnostic], skipped: &[String]) -> String {
    let top = paths::repository_top();
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let mut commands = String::new();
    for found in diagnostics {
        let level = if found.is_error() { "error" } else { "warning" };
        let place = place(found).map_or(String::new(), |origin| {
            let file = escape(&as_git_names(origin.file(), &top)).replace(':', "%3A").replace(',', "%2C");
            format!("file={file},line={},col={},", origin.line(), origin.column())
        });
        commands += &format!("::{level} {place}title={}::{}\n", found.rule, escape(&full_text(found)));
    }
    commands.extend(skipped.iter().map(|line| format!("::notice title=skipped::{}\n", escape(line))));
    commands
}

/// The first of a finding's places that is in a file.
fn place(found: &Diagnostic) -> Option<&Origin> {
    let mut places = [&found.origin].into_iter().chain(found.notes.iter().map(|(_, origin)| origin));
    places.find(|origin| origin.role().is_some_and(|role| role != Role::Variable))
}

/// The path from the top of the repository. A file outside it is named by its absolute path.
fn as_git_names(file: &str, top: &Utf8Path) -> String {
    let absolute = paths::absolute(file.into());
    if absolute.starts_with(top) { paths::relative(&absolute, top) } else { absolute }.into_string()
}
