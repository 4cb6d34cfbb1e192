//! What becomes of `k8s-args` in an ERB job, which pastes them into a script or a list of arguments.

use std::ops::Range;

use super::rendered::Text;
use crate::bosh::release::{Engine, Template};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::engines::jinja::shell;
use crate::workspace::render::RenderedJob;
use crate::yaml::Node;

struct Flag<'a> {
    key: &'a Node,
    value: &'a Node,
    /// `--name`.
    name: String,
    /// With `=value`, as kubo's templates write it.
    argument: String,
}

pub(super) fn check(job: &RenderedJob, findings: &Findings) {
    let Some(given) = job.task.job.properties.get("k8s-args") else { return };
    if job.results.is_empty() {
        return;
    }
    let flags: Vec<Flag> = given.entries().map(Flag::new).collect();
    for file in job.files(0).filter_map(|file| Text::of(job.task.job, &file)) {
        if file.template.engine == Engine::Erb && file.template.source.text.contains("k8s-args") {
            for flag in &flags {
                flag.check(&flags, file.text, file.template, &job.name(), findings);
            }
        }
    }
}

impl<'a> Flag<'a> {
    fn new((key, value): (&'a Node, &'a Node)) -> Self {
        let items = value.items().iter().map(|item| item.key_text().into_owned());
        let pairs = value.entries().map(|(key, value)| format!("{}={}", key.key_text(), value.key_text()));
        let name = format!("--{}", key.key_text());
        let argument = match value {
            _ if value.is_null() => name.clone(),
            _ if value.is_collection() => {
                format!("{name}={}", items.chain(pairs).collect::<Vec<_>>().join(","))
            }
            _ => format!("{name}={}", value.key_text()),
        };
        Self { key, value, name, argument }
    }

    fn check(&self, all: &[Flag], text: &str, template: &Template, job: &str, findings: &Findings) {
        let is_script = text.starts_with("#!");
        let around = |place: &Range<usize>| {
            if is_script { shell::command_around(text, place) } else { list(text, place) }
        };
        // A script may give the same flag to another program too.
        let company = |place: &Range<usize>| {
            all.iter().filter(|flag| text[around(place)].contains(&flag.argument)).count()
        };
        let Some(place) = words(text, &self.argument).max_by_key(company) else { return };
        let command = around(&place);
        let quoted_by_others = all
            .iter()
            .map(|flag| words(&flag.argument[flag.name.len()..], &self.name).count())
            .sum::<usize>();
        if words(&text[command.clone()], &self.name).count() > 1 + quoted_by_others {
            let own = words(&template.source.text, &self.name)
                .last()
                .map(|bytes| template.source.at(bytes))
                .unwrap_or_default();
            let message = format!("{job} sets `{}` itself, so the program gets it twice", self.name);
            let error = Diagnostic::new(Rule::FlagSetTwice, message)
                .at(&self.key.origin)
                .note_at("the job's own", &own);
            findings.push(
                error.help("take it out of `k8s-args`: the later of the two wins, or for a list they add up"),
            );
        }
        let value = (place.start + self.name.len() + 1).min(place.end)..place.end;
        if is_script && let Some(effect) = shell::hazard(&text[command.start..value.start], &text[value]) {
            let message =
                format!("{job} pastes `{}` into a script, where the shell would {effect}", self.name);
            let error =
                Diagnostic::new(Rule::ShellUnsafeValue, message).at(self.value.origin.or(&self.key.origin));
            findings.push(
                error
                    .note(format!("the script is {}", template.destination))
                    .help("wrap the value in quotes that the shell will see, as in \"'a<b'\""),
            );
        }
    }
}

/// Where `wanted` stands in `text` as an argument or as the name of one, outside comments.
fn words<'t>(text: &'t str, wanted: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
    let is_edge = |character: Option<char>| {
        character.is_none_or(|character| character.is_whitespace() || "\"'".contains(character))
    };
    text.match_indices(wanted).map(|(at, _)| at..at + wanted.len()).filter(move |place| {
        let (before, after) = (&text[..place.start], text[place.end..].chars().next());
        let line = before.rsplit('\n').next().unwrap_or("");
        is_edge(before.chars().next_back())
            && (is_edge(after) || after == Some('='))
            && !line.trim_start().starts_with('#')
    })
}

/// The YAML list that has an item at `place`.
fn list(text: &str, place: &Range<usize>) -> Range<usize> {
    let start = text[..place.start].rfind('\n').map_or(0, |at| at + 1);
    let marker = text[start..place.start].split_inclusive("- ").next().unwrap_or("");
    let length = |lines: &mut dyn Iterator<Item = &str>| {
        lines
            .take_while(|line| line.starts_with(marker) || line.trim().is_empty())
            .map(str::len)
            .sum::<usize>()
    };
    start - length(&mut text[..start].split_inclusive('\n').rev())
        ..start + length(&mut text[start..].split_inclusive('\n'))
}
