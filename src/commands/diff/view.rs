//! Changes as text for a terminal, and as Markdown for a pull request.

use std::collections::BTreeSet;

use anstyle::{AnsiColor, Style};
use indexmap::{IndexMap, IndexSet};

use super::{Change, Changes, Status};
use crate::diagnostic::count;
use crate::diagnostic::report::layout::{inert, table};

/// GitHub refuses a comment of over 65,536 characters.
const COMMENT_BYTES: usize = 60_000;

/// A heading, and its rows of a subject and what is said about it.
type Section = (&'static str, Vec<[String; 2]>);

impl Changes {
    /// A summary and unified diffs, with colour codes.
    pub fn text(&self) -> String {
        let bold = Style::new().bold();
        let mut text = format!("{bold}{}{bold:#}\n", self.headline());
        for (heading, rows) in self.sections() {
            text += &format!("\n{heading}:\n{}", table("  ", rows));
        }
        for change in self.shown() {
            let [old, new] = change.labels().map(|label| inert(&label).into_owned());
            text += &format!("\n{bold}{}\n--- {old}\n+++ {new}{bold:#}\n", inert(&change.title()));
            text.extend(change.note.map(|note| format!("(no diff: {note})\n")));
            for line in inert(change.diff.as_deref().unwrap_or("")).lines() {
                let colours = [('+', AnsiColor::Green), ('-', AnsiColor::Red), ('@', AnsiColor::Cyan)];
                let colour = colours.into_iter().find(|(mark, _)| line.starts_with(*mark));
                let style = Style::new().fg_color(colour.map(|(_, colour)| colour.into()));
                text += &format!("{style}{line}{style:#}\n");
            }
        }
        text
    }

    /// The same for a pull request comment. What would not fit in one is left out, and counted.
    pub fn markdown(&self) -> String {
        let mut parts = vec![format!("### {}\n", self.headline())];
        for (heading, rows) in self.sections() {
            parts.push(format!("\n**{heading}**\n\n"));
            parts.extend(rows.iter().map(|row| {
                format!(
                    "- {}\n",
                    row.iter()
                        .filter(|cell| !cell.is_empty())
                        .map(|cell| span(cell))
                        .collect::<Vec<_>>()
                        .join(": ")
                )
            }));
        }
        for change in self.shown() {
            let title = inert(&change.title()).replace('&', "&amp;").replace('<', "&lt;").replace('\n', " ");
            let body = match &change.diff {
                Some(diff) => format!("{0}diff\n{1}{0}", backticks(diff, 3), inert(diff)),
                None => format!("No diff: {}.", change.note.unwrap_or("")),
            };
            parts.push(format!(
                "\n<details><summary><code>{title}</code></summary>\n\n{body}\n\n</details>\n"
            ));
        }
        let (mut markdown, mut left_out) = (String::new(), 0);
        for part in parts {
            if markdown.len() + part.len() <= COMMENT_BYTES { markdown += &part } else { left_out += 1 }
        }
        if left_out > 0 {
            markdown += &format!(
                "\n{} did not fit in a comment. `jobsmith diff` prints them all.\n",
                count(left_out, "item")
            );
        }
        markdown
    }

    fn headline(&self) -> String {
        match (self.is_empty(), self.skipped.is_empty()) {
            (true, true) => "No changes".to_owned(),
            (true, false) => "No changes in what was compared".to_owned(),
            _ => format!(
                "Instances: {} added, {} removed, {} changed",
                self.added.len(),
                self.removed.len(),
                self.changed.len()
            ),
        }
    }

    /// The changes on instances that stay.
    fn shown(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.diff.is_some() || change.note.is_some())
    }

    fn sections(&self) -> impl Iterator<Item = Section> {
        let mut jobs = IndexMap::<&str, (IndexSet<&String>, BTreeSet<&str>)>::new();
        for change in self.shown() {
            let (instances, paths) = jobs.entry(&change.job).or_default();
            instances.extend(&change.instances);
            paths.insert(&change.path);
        }
        let job = |(job, (instances, paths)): (_, (IndexSet<_>, BTreeSet<_>))| {
            [format!("{job} on {}", ranges(instances).join(", ")), Vec::from_iter(paths).join(", ")]
        };
        let alone = |texts: Vec<String>| texts.into_iter().map(|text| [text, String::new()]).collect();
        let removed = self.removed_properties.iter().map(|it| {
            [format!("{}/{} {}", it.group, it.job, it.property), format!("{}:{}", it.file, it.line)]
        });
        let defaults = self
            .changed_defaults
            .iter()
            .map(|it| [format!("{} {}", it.job, it.property), format!("{} -> {}", it.old, it.new)]);
        let sections = [
            ("Added", alone(ranges(&self.added))),
            ("Removed", alone(ranges(&self.removed))),
            ("Jobs whose files change", jobs.into_iter().map(job).collect()),
            ("Removed properties that the manifest still sets", removed.collect()),
            ("Changed defaults that the manifest relies on", defaults.collect()),
            ("Not compared", alone(self.skipped.clone())),
        ];
        sections.into_iter().filter(|(_, rows): &Section| !rows.is_empty())
    }
}

impl Change {
    fn title(&self) -> String {
        format!("{}/{} on {}", self.job, self.path, ranges(&self.instances).join(", "))
    }

    fn labels(&self) -> [String; 2] {
        let path = format!("{}/jobs/{}/{}", self.instances[0], self.job, self.path);
        [("a", Status::Added), ("b", Status::Removed)].map(|(side, absent)| {
            if self.status == absent { "/dev/null".to_owned() } else { format!("{side}/{path}") }
        })
    }
}

/// `web/0`, `web/1` and `web/2` as `web/0-2`.
fn ranges<'a>(instances: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut groups = IndexMap::<&str, Vec<usize>>::new();
    for (group, index) in instances.into_iter().filter_map(|name| name.rsplit_once('/')) {
        groups.entry(group).or_default().extend(index.parse::<usize>());
    }
    let of_group = |(group, mut indexes): (&str, Vec<usize>)| {
        indexes.sort_unstable();
        let run = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        format!("{group}/{}", indexes.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(","))
    };
    groups.into_iter().map(of_group).collect()
}

/// A code span, inside which no text is markup.
fn span(text: &str) -> String {
    let pad = if text.contains('`') { " " } else { "" };
    format!("{0}{pad}{1}{pad}{0}", backticks(text, 1), inert(text).replace('\n', " "))
}

/// A run of backticks that is longer than any in `text`.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
