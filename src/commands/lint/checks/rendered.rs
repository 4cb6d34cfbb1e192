//! Leads from a place in a rendered file back to the template's line or the operator's value that made it.

use foldhash::HashSet;

use crate::bosh::plan::PlannedJob;
use crate::bosh::release::Template;
use crate::source::{Origin, Role};
use crate::workspace::render::{File, RenderedJob};
use crate::yaml::Node;

/// A rendered file that is text.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub job: &'a PlannedJob,
    pub template: &'a Template,
    pub text: &'a str,
}

impl<'a> Text<'a> {
    pub(super) fn of(job: &'a PlannedJob, file: &File<'a>) -> Option<Self> {
        Some(Self { job, template: file.template?, text: str::from_utf8(file.bytes).ok()? })
    }

    /// Below the job's directory.
    pub(super) fn path(&self) -> &'a str {
        &self.template.destination
    }

    /// Whether a shell or another interpreter runs it.
    pub(super) fn is_script(&self) -> bool {
        self.path().starts_with("bin/") || self.path().ends_with(".sh") || self.text.starts_with("#!")
    }

    /// The line that holds the byte at `offset`.
    pub(super) fn line_at(&self, offset: usize) -> &'a str {
        let start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        self.text[start..].lines().next().unwrap_or("")
    }

    /// The line of the template that most likely wrote the byte at `offset`, or else its first.
    pub(super) fn origin(&self, offset: usize) -> Origin {
        let (source, rendered) = (&self.template.source, self.line_at(offset));
        let number = self.text[..offset].matches('\n').count();
        let candidates = source.text.lines().enumerate().filter_map(|(index, line)| {
            Some((literal_length(line, rendered)?, std::cmp::Reverse(index.abs_diff(number)), index))
        });
        source.at_line(candidates.max().map_or(0, |(.., index)| index) + 1)
    }

    /// `word` in backquotes if the template spells it out, and otherwise `fallback`.
    ///
    /// Any other text of the file may have been made from a secret.
    pub(super) fn quote(&self, word: &str, fallback: &str) -> String {
        let stem = word.trim_end_matches(|last: char| last.is_ascii_digit());
        let is_spelt = self.template.source.text.contains(if stem.is_empty() { word } else { stem });
        if is_spelt { format!("`{word}`") } else { fallback.to_owned() }
    }
}

/// Each different text file of a job, over all of its instances.
pub(super) fn distinct<'a>(job: &'a RenderedJob) -> impl Iterator<Item = Text<'a>> {
    let mut seen = HashSet::default();
    (0..job.results.len())
        .flat_map(|position| job.files(position))
        .filter(move |file| seen.insert((file.path.as_ptr(), file.bytes.as_ptr())))
        .filter_map(|file| Text::of(job.task.job, &file))
}

/// How many characters of `rendered` a template's line has outside its tags. `None` if it cannot have written it.
fn literal_length(line: &str, rendered: &str) -> Option<usize> {
    let (mut rest, mut length) = (rendered, 0);
    for (index, piece) in line.split("<%").enumerate() {
        let literal = if index == 0 { piece } else { piece.split_once("%>").map_or("", |(_, after)| after) };
        rest = rest.split_once(literal.trim())?.1;
        length += literal.trim().len();
    }
    (length > 0).then_some(length)
}

/// Whether the place is in a manifest, a config or an ops file.
pub(super) fn is_operators(origin: &Origin) -> bool {
    matches!(origin.role(), Some(Role::Manifest | Role::OpsFile))
}

/// The strings that the operator gave a job's declared properties, at any depth.
pub(super) fn operator_strings(job: &PlannedJob) -> Vec<(&str, &Node)> {
    let mut strings = Vec::new();
    job.properties.walk(&mut |node| {
        if let Some(text) = node.as_str()
            && is_operators(&node.origin)
        {
            strings.push((text, node));
        }
    });
    strings
}

/// Whether another file of the job names this one. Some releases render a file only to run its template's checks.
pub(super) fn is_read(job: &RenderedJob, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name == "bpm.yml" || job.files(0).any(|file| memchr::memmem::find(file.bytes, name.as_bytes()).is_some())
}
