//! Rendered YAML and JSON that does not parse.

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Severity};
use crate::source::{Origin, Role};
use crate::workspace::render::{File, RenderedJob};
use crate::yaml::Node;

pub(crate) fn check(jobs: &[RenderedJob], findings: &Findings) {
    jobs.par_iter().for_each(|job| {
        let (mut parsed, mut reported) = (HashSet::default(), HashSet::default());
        for file in (0..job.results.len()).flat_map(|position| job.files(position)) {
            if let Some(template) = file.template
                && !reported.contains(&template.name)
                && let Some((format, parse)) = parser(file.path)
                && parsed.insert(file.bytes.as_ptr())
                && !file.bytes.trim_ascii().is_empty()
                && let Err((line, why)) = parse(file.bytes)
            {
                reported.insert(&template.name);
                let message = format!("{} of {} is not valid {format} once rendered", file.path, job.name());
                let error = Diagnostic::new(Rule::InvalidOutput, message).note(why);
                let mut error = match culprit(&job.task.job.properties, &file, line) {
                    Some(value) => error
                        .at(&value)
                        .note(format!("{} writes this value there without escaping it", template.source.name))
                        .help(format!(
                            "avoid the characters that {format} treats specially, or escape them in the value"
                        )),
                    None => error
                        .at(&template.source.at_line(1))
                        .note_at("the job is configured here", &job.task.job.origin),
                };
                if error.origin.role() == Some(Role::Template) && !is_read(job, file.path) {
                    error.severity = Severity::Warning;
                }
                findings.push(error);
            }
        }
    });
}

/// Some releases render a file only to run the checks in its template.
fn is_read(job: &RenderedJob, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name == "bpm.yml" || job.files(0).any(|file| memchr::memmem::find(file.bytes, name.as_bytes()).is_some())
}

/// Fails with the line and the reason. Ignoring the values keeps them out of the reason.
type Parse = fn(&[u8]) -> Result<(), (usize, String)>;

/// The YAML parser is libyaml, like those of the Ruby and Go programs that will read the file.
fn parser(path: &str) -> Option<(&'static str, Parse)> {
    match path.rsplit_once('.')?.1 {
        "json" => Some(("JSON", |bytes| {
            serde_json::from_slice::<IgnoredAny>(bytes)
                .map(drop)
                .map_err(|error| (error.line(), error.to_string()))
        })),
        "yml" | "yaml" => Some(("YAML", |bytes| {
            (serde_yaml::Deserializer::from_slice(bytes)
                .try_for_each(|document| IgnoredAny::deserialize(document).map(drop)))
            .map_err(|error| (error.location().map_or(0, |location| location.line()), error.to_string()))
        })),
        _ => None,
    }
}

/// The operator's value that stands, with special characters and as it is, where the parser gave up.
fn culprit(properties: &Node, file: &File, line: usize) -> Option<Origin> {
    let text = String::from_utf8_lossy(file.bytes);
    let near: Vec<&str> = text.lines().skip(line.saturating_sub(2)).take(2).collect();
    let is_special = |value: &str| {
        value.contains(['"', '\'', '\\', '\t', '\n'])
            || value.contains(": ")
            || value.ends_with(':')
            || value.starts_with(|first| "*&!|>%@`[{".contains(first))
    };
    let mut found: Option<(usize, usize, &Origin)> = None;
    properties.walk(&mut |node| {
        if let Some(value) =
            node.as_str().filter(|value| is_special(value) && node.origin.role() != Some(Role::Spec))
            && let Some(nearness) = near
                .iter()
                .rposition(|line| value.lines().any(|part| !part.trim().is_empty() && line.contains(part)))
            && text.contains(value)
            && found.is_none_or(|(best, length, _)| (nearness, value.len()) > (best, length))
        {
            found = Some((nearness, value.len(), &node.origin));
        }
    });
    found.map(|(.., origin)| origin.clone())
}
