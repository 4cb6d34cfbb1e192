//! PEM that OpenSSL and Go cannot read, in a rendered file or in a property.

use foldhash::{HashMap, HashSet};

use super::holdings::{Holdings, PemValue};
use crate::bosh::vars::Certificate;
use crate::commands::lint::checks::rendered::{Text, distinct};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::workspace::render::RenderedJob;

const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Glued,
    EscapedLineBreaks,
    LostLineBreaks,
    Indented,
    Unfinished,
    Undecodable,
}

impl Fault {
    fn cause(self) -> &'static str {
        match self {
            Self::Glued => "one block begins on the line where another ends",
            Self::EscapedLineBreaks => "it has `\\n` where line breaks belong",
            Self::LostLineBreaks => "a BEGIN or END marker is not alone on its line",
            Self::Indented => "a BEGIN or END marker is indented",
            Self::Unfinished => "a block lacks its END marker",
            Self::Undecodable => "what is between the markers cannot be decoded",
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::Glued => "end each value with a line break; YAML's `|-` and a shell's `$(…)` remove it",
            Self::EscapedLineBreaks | Self::LostLineBreaks => {
                "write it as a block after `|`, or use --var-file"
            }
            Self::Indented => "start every line of a block at the margin",
            Self::Unfinished | Self::Undecodable => "copy the whole block again",
        }
    }
}

pub(super) fn check(holdings: &[Holdings], jobs: &[RenderedJob], findings: &Findings) {
    let by_job: HashMap<_, _> = holdings.iter().map(|job| ((job.group, job.job), job)).collect();
    let mut faults = Faults::default();
    let mut reported = HashSet::default();
    for job in jobs {
        let held = by_job.get(&(job.task.group.name.as_str(), job.task.job.spec.name.as_str()));
        let values: Vec<&PemValue> =
            held.iter().flat_map(|held| held.values.iter().chain(&held.linked)).collect();
        for file in distinct(job).filter(|file| file.text.trim_start().starts_with(BEGIN)) {
            if let Some(fault) = faults.of(file.text) {
                let culprit = culprit(fault, file.text, &values, &mut faults);
                let found = in_file(&file, fault, culprit);
                if reported.insert(found.origin.clone()) {
                    findings.push(found);
                }
            }
        }
    }
    // A template may mend a value, or the program may take it as it is, so these only warn.
    for value in holdings.iter().flat_map(|job| &job.values).filter(|value| value.text.starts_with(BEGIN)) {
        if let Some(fault) = faults.of(value.text)
            && reported.insert(value.origin.clone())
        {
            let message = format!("`{}` is not valid PEM: {}", value.name(), fault.cause());
            let warning = Diagnostic::new(Rule::InvalidPem, message).into_warning().at(value.origin);
            findings.push(warning.about(Subject::Property(vec![value.name()])).help(fault.help()));
        }
    }
}

/// The value that has the file's fault itself, or that lacks the line break that would have kept two blocks apart.
fn culprit<'v, 'a>(
    fault: Fault,
    file: &str,
    values: &[&'v PemValue<'a>],
    faults: &mut Faults<'a>,
) -> Option<&'v PemValue<'a>> {
    let is_glued =
        |value: &PemValue| fault == Fault::Glued && file.contains(&format!("{}{BEGIN}", value.text));
    let mut written = values.iter().copied().filter(|value| file.contains(value.text.trim()));
    written.find(|value| {
        faults.of(value.text) == Some(fault) || (is_glued(value) && !value.text.ends_with('\n'))
    })
}

fn in_file(file: &Text, fault: Fault, culprit: Option<&PemValue>) -> Diagnostic {
    let (path, job) = (file.path(), &file.job.spec.name);
    let found =
        Diagnostic::new(Rule::InvalidPem, format!("{path} of `{job}` is not valid PEM: {}", fault.cause()))
            .about(Subject::File(path.to_owned()));
    match culprit {
        Some(value) => found.at(value.origin).help(fault.help()),
        // The release's own doing, which its program may well put up with.
        None => found.into_warning().at(&file.template.source.at_line(1)),
    }
}

/// By their text, since most are written to many files.
#[derive(Default)]
struct Faults<'a>(HashMap<&'a str, Option<Fault>>);

impl<'a> Faults<'a> {
    fn of(&mut self, text: &'a str) -> Option<Fault> {
        *self.0.entry(text.trim_end()).or_insert_with(|| first_fault(text))
    }
}

fn first_fault(text: &str) -> Option<Fault> {
    // The label and the start of the block that is open.
    let mut open: Option<(&str, usize)> = None;
    let mut position = 0;
    for line in text.split_inclusive('\n') {
        let start = position;
        position += line.len();
        if !line.contains(BEGIN) && !line.contains(END) {
            continue;
        }
        let label = |marker: &str| {
            line.trim_end().strip_prefix(marker)?.strip_suffix("-----").filter(|it| !it.contains("--"))
        };
        match (label(BEGIN), label(END), open) {
            (Some(label), _, None) => open = Some((label, start)),
            (_, Some(label), Some((opened, from))) if label == opened => {
                if !decodes(label, &text[from..position]) {
                    return Some(Fault::Undecodable);
                }
                open = None;
            }
            (None, None, _) => return Some(fault_of_marker(line)),
            _ => return Some(Fault::Unfinished),
        }
    }
    open.map(|_| Fault::Unfinished)
}

fn fault_of_marker(line: &str) -> Fault {
    if line.contains("\\n") {
        Fault::EscapedLineBreaks
    } else if line.starts_with(END) && line.contains(BEGIN) {
        Fault::Glued
    } else if line.starts_with([' ', '\t']) {
        Fault::Indented
    } else {
        Fault::LostLineBreaks
    }
}

fn decodes(label: &str, block: &str) -> bool {
    // OpenPGP's armour only looks like PEM. Blank lines inside a block are passed over.
    let lines: Vec<&str> =
        block.lines().filter(|line| !line.trim().is_empty() || block.contains(':')).collect();
    label.starts_with("PGP ")
        || ::pem::parse(lines.join("\n"))
            .is_ok_and(|block| label != "CERTIFICATE" || Certificate::from_der(block.contents()).is_some())
}
