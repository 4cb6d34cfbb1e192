//! The JSON report.

use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Edit};
use crate::source::Origin;

pub(crate) fn render(diagnostics: &[Diagnostic], skipped: &[String]) -> String {
    format!(
        "{:#}\n",
        json!({"findings": Vec::from_iter(diagnostics.iter().map(finding)), "skipped": skipped})
    )
}

/// Without a place, `file` is empty and `line` is 0.
fn finding(found: &Diagnostic) -> Value {
    let note = |(message, origin): &(String, Origin)| json!({"message": message, "file": origin.file(), "line": origin.line(), "column": origin.column()});
    let fix = found
        .fix
        .as_ref()
        .map(|fix| json!({"title": fix.title, "edits": Vec::from_iter(fix.edits.iter().map(edit))}));
    json!({
        "rule": found.rule,
        "severity": found.severity,
        "message": found.headline(),
        "file": found.origin.file(),
        "line": found.origin.line(),
        "column": found.origin.column(),
        "help": found.help,
        "notes": Vec::from_iter(found.notes.iter().map(note)),
        "fix": fix,
    })
}

fn edit(Edit { origin, replacement }: &Edit) -> Value {
    let end = origin.end();
    json!({
        "file": origin.file(),
        "line": origin.line(),
        "column": origin.column(),
        "end_line": end.line(),
        "end_column": end.column(),
        "replacement": replacement,
    })
}
