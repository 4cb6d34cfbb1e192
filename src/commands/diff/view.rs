//! Changes as text for a terminal, and as Markdown for a pull request.
//!
//! Both start with the summary: the plan, and what else a reviewer must see. The details and the diffs
//! follow, and Markdown folds them.

use std::collections::BTreeSet;

use anstyle::{AnsiColor, Style};
use indexmap::{IndexMap, IndexSet};

use super::model::{Action, Change, Changes, DiskAction, Host, Status, Step};
use super::summary::{Label, Row, Rows, brief, ranges};
use crate::diagnostic::report::layout::{inert, table};
use crate::diagnostic::{code_block, count};

/// GitHub refuses a comment of over 65,536 characters.
const COMMENT_BYTES: usize = 60_000;
/// No one section of a comment takes more than this.
const SECTION_BYTES: usize = 15_000;
/// Lists wrap at this column.
const WIDTH: usize = 120;

/// A heading and the lines below it.
struct Section {
    heading: &'static str,
    text: String,
}

impl Changes {
    /// The plan, a summary and unified diffs, with colour codes.
    pub fn text(&self) -> String {
        let (bold, rows) = (Style::new().bold(), Rows::of(self));
        let mut text = format!("{bold}{}{bold:#}\n", self.headline());
        if !rows.summary.is_empty() {
            text += &format!("\n{}", plan_lines(&rows.summary, true));
        }
        for Section { heading, text: lines } in self.summary().into_iter().chain(self.details(&rows)) {
            text += &format!("\n{heading}:\n{lines}");
        }
        for change in self.shown() {
            let [old, new] = change.labels().map(|label| one_line(&label));
            text += &format!("\n{bold}{}\n--- {old}\n+++ {new}{bold:#}\n", one_line(&change.title()));
            text.extend(change.remark().map(|remark| format!("({remark})\n")));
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
        let rows = Rows::of(self);
        let mut parts = vec![format!("### {}\n", self.headline())];
        if !rows.summary.is_empty() {
            parts
                .push(format!("\n{}\n", code_block("text", &first_lines(&plan_lines(&rows.summary, false)))));
        }
        for Section { heading, text } in self.summary() {
            parts.push(format!("\n**{heading}**\n\n{}\n", code_block("text", &first_lines(&text))));
        }
        let assumed = Section { heading: "Assumed", text: listed(&self.assumptions) };
        for Section { heading, text } in self.details(&rows).into_iter().chain([assumed]) {
            if !text.is_empty() {
                parts.push(folded(heading, &code_block("text", &first_lines(&text))));
            }
        }
        for change in self.shown() {
            let title = one_line(&change.title()).replace('&', "&amp;").replace('<', "&lt;");
            let remark = change.remark().map(|remark| format!("({remark})"));
            let diff = change.diff.as_ref().map(|diff| code_block("diff", &inert(diff)));
            let body = Vec::from_iter(remark.into_iter().chain(diff)).join("\n\n");
            parts.push(folded(&format!("<code>{title}</code>"), &body));
        }
        let (mut markdown, mut left_out) = (String::new(), 0);
        for part in parts {
            if markdown.len() + part.len() <= COMMENT_BYTES { markdown += &part } else { left_out += 1 }
        }
        if left_out > 0 {
            let items = count(left_out, "item");
            markdown += &format!("\n{items} did not fit in a comment. `jobsmith diff` prints them all.\n");
        }
        markdown
    }

    fn headline(&self) -> String {
        if self.plan.is_empty() {
            let headline = match (self.is_empty(), self.skipped.is_empty()) {
                (true, true) => "No changes",
                (true, false) => "Nothing differs in what could be compared",
                (false, true) => "Plan: no instance is touched",
                (false, false) => "Plan: no instance is touched by what could be compared",
            };
            return headline.to_owned();
        }
        let steps =
            |is_counted: &dyn Fn(&Step) -> bool| self.plan.iter().filter(|step| is_counted(step)).count();
        let mut parts = Vec::new();
        for action in [Action::Create, Action::Delete, Action::Recreate, Action::Update] {
            for (certain, verb) in [(true, "to"), (false, "that may")] {
                let number = steps(&|step| step.action == action && step.certain == certain);
                parts.extend((number > 0).then(|| format!("{number} {verb} {}", action.name())));
            }
        }
        for (disk, what) in [(DiskAction::Orphan, "orphaned"), (DiskAction::Migrate, "migrated")] {
            let number = steps(&|step| step.disk == Some(disk));
            parts.extend((number > 0).then(|| format!("{} {what}", count(number, "disk"))));
        }
        format!("Plan: {}", parts.join(", "))
    }

    /// The changes on instances that stay.
    fn shown(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.diff.is_some() || change.note.is_some())
    }

    /// What a reviewer must see beside the plan.
    fn summary(&self) -> Vec<Section> {
        let renamed = self.renamed.iter().map(|name| [format!("{} -> {}", name.old, name.new)]);
        let releases = self.releases.iter().map(|release| match (&release.old, &release.new) {
            (Some(old), Some(new)) => format!("{} {old} -> {new}", release.name),
            (_, Some(new)) => format!("{} {new} added", release.name),
            (_, None) => format!("{} removed", release.name),
        });
        let mut variables = String::new();
        let names = &self.variables;
        for (label, names) in
            [("added", &names.added), ("removed", &names.removed), ("generated again", &names.regenerated)]
        {
            variables += &wrapped(&format!("  {label}: "), names.iter().cloned(), ", ");
        }
        let mut removed = IndexMap::<_, Vec<&str>>::new();
        for it in &self.removed_properties {
            removed.entry((&it.job, &it.property, &it.file, it.line)).or_default().push(&it.group);
        }
        let removed = removed.into_iter().map(|((job, property, file, line), groups)| {
            [format!("{}/{job} {property}", groups.join(",")), format!("{file}:{line}")]
        });
        let hosts = self.plan.iter().filter_map(|step| Some(host_row(step, step.host.as_ref()?)));
        sections([
            ("Deployment name", table("  ", renamed)),
            ("Releases", wrapped("  ", releases, ", ")),
            ("Variables", variables),
            ("Removed properties that the manifest still sets", table("  ", removed)),
            ("Hosts, in order", table("  ", hosts)),
            ("Not compared", listed(&self.skipped)),
        ])
    }

    fn details(&self, rows: &Rows) -> Vec<Section> {
        let mut reasons = String::new();
        for row in &rows.in_full {
            let instances = row.who.split(", ").map(str::to_owned);
            reasons += &wrapped(&format!("  {} ", row.label.text()), instances, ", ");
            reasons += &table("    ", row.reasons.iter().map(|reason| [reason.clone()]));
        }
        let defaults = (self.changed_defaults.iter())
            .map(|it| [format!("{} {}", it.job, it.property), format!("{} -> {}", it.old, it.new)]);
        let mut jobs = IndexMap::<&str, (IndexSet<&String>, BTreeSet<&str>)>::new();
        for change in self.shown() {
            let (instances, paths) = jobs.entry(&change.job).or_default();
            instances.extend(&change.instances);
            paths.insert(&change.path);
        }
        let jobs = jobs.into_iter().map(|(job, (instances, paths))| {
            [format!("{job} on {}", brief(instances)), Vec::from_iter(paths).join(", ")]
        });
        sections([
            ("Reasons in full", reasons),
            ("Changed defaults that the manifest relies on", table("  ", defaults)),
            ("Jobs whose files change", table("  ", jobs)),
        ])
    }
}

impl Change {
    fn title(&self) -> String {
        format!("{}/{} on {}", self.job, self.path, ranges(&self.instances).join(", "))
    }

    fn remark(&self) -> Option<String> {
        Some(format!("{}{}", if self.diff.is_none() { "no diff: " } else { "" }, self.note?))
    }

    fn labels(&self) -> [String; 2] {
        let path = format!("{}/jobs/{}/{}", self.instances[0], self.job, self.path);
        [("a", Status::Added), ("b", Status::Removed)].map(|(side, absent)| {
            if self.status == absent { "/dev/null".to_owned() } else { format!("{side}/{path}") }
        })
    }
}

/// Those that have any text.
fn sections<const N: usize>(all: [(&'static str, String); N]) -> Vec<Section> {
    all.into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(heading, text)| Section { heading, text })
        .collect()
}

fn host_row(step: &Step, host: &Host) -> [String; 3] {
    let start = if step.action == Action::Create { "start" } else { "restart" };
    let both = format!("copy and {start}");
    let mut work = vec![("stop", &host.stop)];
    if host.copy == host.restart {
        work.push((&both, &host.copy));
    } else {
        work.extend([("copy", &host.copy), (start, &host.restart)]);
    }
    let work = work
        .iter()
        .filter(|(_, jobs)| !jobs.is_empty())
        .map(|(verb, jobs)| format!("{verb} {}", jobs.join(", ")));
    [step.instance.clone(), host.address.clone().unwrap_or_default(), Vec::from_iter(work).join("; ")]
}

/// The rows of the plan in three columns.
fn plan_lines(rows: &[Row], is_coloured: bool) -> String {
    let label_width = rows.iter().map(|row| row.label.text().len()).max().unwrap_or(0);
    let who_width = rows.iter().map(|row| one_line(&row.who).chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for Row { label, who, reasons } in rows {
        let start = format!("{:label_width$}  {:who_width$}  ", label.text(), one_line(who));
        let lines = wrapped(&start, reasons.iter().cloned(), "; ");
        let style = if is_coloured { style_of(*label) } else { Style::new() };
        text += &format!("{style}{}{style:#}{}", label.text(), &lines[label.text().len()..]);
    }
    text
}

fn style_of(label: Label) -> Style {
    match label {
        Label::DiskOrphaned => AnsiColor::Red.on_default().bold(),
        Label::Delete => AnsiColor::Red.on_default(),
        Label::DiskMigrated | Label::Recreate | Label::MayRecreate => AnsiColor::Yellow.on_default(),
        Label::Create => AnsiColor::Green.on_default(),
        Label::Update | Label::MayUpdate | Label::Errand => Style::new(),
    }
}

/// Items after `start`, going on below it where a line gets too long. Empty if there is no item.
fn wrapped(start: &str, items: impl Iterator<Item = String>, separator: &str) -> String {
    let indent = start.chars().count();
    let (mut text, mut column) = (String::new(), indent);
    for item in items.map(|item| one_line(&item)) {
        let width = item.chars().count();
        if text.is_empty() {
            text += start;
        } else if column + separator.len() + width >= WIDTH {
            text += &format!("{}\n{:indent$}", separator.trim_end(), "");
            column = indent;
        } else {
            text += separator;
            column += separator.len();
        }
        text += &item;
        column += width;
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text
}

fn listed(lines: &[String]) -> String {
    table("  ", lines.iter().map(|line| [line.clone()]))
}

fn one_line(text: &str) -> String {
    inert(text).replace('\n', "\\n")
}

/// The lines of a section that fit in a comment, and a count of the rest.
fn first_lines(text: &str) -> String {
    if text.len() <= SECTION_BYTES {
        return text.to_owned();
    }
    let end = text.as_bytes()[..SECTION_BYTES].iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
    format!(
        "{}({}, which `jobsmith diff` prints)\n",
        &text[..end],
        count(text[end..].lines().count(), "more line")
    )
}

fn folded(title: &str, body: &str) -> String {
    format!("\n<details><summary>{title}</summary>\n\n{body}\n\n</details>\n")
}
