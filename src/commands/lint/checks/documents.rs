//! Rendered YAML and JSON that does not parse.

use foldhash::HashSet;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::rendered::{self, Text};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::{Origin, Role};
use crate::workspace::render::RenderedJob;

#[derive(Clone, Copy)]
enum Format {
    Json,
    Yaml,
}

/// Why a file does not parse. It quotes none of the file's values.
struct ParseError {
    line: usize,
    reason: String,
}

pub(super) fn check(job: &RenderedJob, findings: &Findings) {
    let mut reported = HashSet::default();
    for file in rendered::distinct(job) {
        if let Some(format) = Format::of(file.path())
            && !reported.contains(file.path())
            && !file.text.trim().is_empty()
            && let Err(error) = format.parse(file.text)
        {
            reported.insert(file.path());
            if !only_validates(job, &file) {
                findings.push(finding(job, &file, format.name(), error));
            }
        }
    }
}

/// Whether the file is rendered only for its template's checks: nothing names it, and it is one tag that may raise.
fn only_validates(job: &RenderedJob, file: &Text) -> bool {
    let code = file.template.source.text.trim().strip_prefix("<%").and_then(|rest| rest.strip_suffix("%>"));
    code.is_some_and(|code| code.contains("raise") && !code.contains("%>"))
        && !rendered::is_read(job, file.path())
}

fn finding(job: &RenderedJob, file: &Text, format: &str, cause: ParseError) -> Diagnostic {
    let message = format!("{} of {} is not valid {format} once rendered", file.path(), job.name());
    let error = Diagnostic::new(Rule::InvalidOutput, message).note(cause.reason);
    let source = &file.template.source;
    if let Some(value) = unescaped_value(file, cause.line) {
        return error
            .at(&value)
            .note(format!("{} writes this value there without escaping it", source.name))
            .help(format!(
                "avoid the characters that {format} treats specially, or escape them in the value"
            ));
    }
    let error = error.at(&source.at_line(1)).note_at("the job is configured here", &file.job.origin);
    if rendered::is_read(job, file.path()) { error } else { error.into_warning() }
}

impl Format {
    fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "json" => Some(Self::Json),
            "yml" | "yaml" => Some(Self::Yaml),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Json => "JSON",
            Self::Yaml => "YAML",
        }
    }

    /// The YAML parser is libyaml, like those of the Ruby and Go programs that will read the file.
    fn parse(self, text: &str) -> Result<(), ParseError> {
        match self {
            Self::Json => {
                serde_json::from_str::<IgnoredAny>(text)
                    .map_err(|error| ParseError { line: error.line(), reason: error.to_string() })?;
            }
            Self::Yaml => {
                for document in serde_yaml::Deserializer::from_str(text) {
                    IgnoredAny::deserialize(document).map_err(|error| ParseError {
                        line: error.location().map_or(0, |location| location.line()),
                        reason: error.to_string(),
                    })?;
                }
            }
        }
        Ok(())
    }
}

/// The operator's value that stands, with special characters and as it is, where the parser gave up.
fn unescaped_value(file: &Text, line: usize) -> Option<Origin> {
    let near: Vec<&str> = file.text.lines().skip(line.saturating_sub(2)).take(2).collect();
    let is_special = |value: &str| {
        value.contains(['"', '\'', '\\', '\t', '\n'])
            || value.contains(": ")
            || value.ends_with(':')
            || value.starts_with(|first| "*&!|>%@`[{".contains(first))
    };
    // The value on the later line wins, and then the longer one.
    let mut candidates = Vec::new();
    file.job.properties.walk(&mut |node| {
        if let Some(value) =
            node.as_str().filter(|value| is_special(value) && node.origin.role() != Some(Role::Spec))
            && let Some(nearness) = near
                .iter()
                .rposition(|line| value.lines().any(|part| !part.trim().is_empty() && line.contains(part)))
            && file.text.contains(value)
        {
            candidates.push(((nearness, value.len()), &node.origin));
        }
    });
    candidates.into_iter().rev().max_by_key(|(rank, _)| *rank).map(|(_, origin)| origin.clone())
}
