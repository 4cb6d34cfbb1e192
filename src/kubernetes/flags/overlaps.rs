//! Flags that meet the configuration file. Each [`Overlap`] has a winner, and the loser is reported.

use super::effective::{Effective, Winner};
use super::setting::{Author, Setting};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::Origin;

/// A flag that meets the configuration file.
#[derive(Clone, Debug)]
pub(crate) struct Overlap {
    /// Without a leading `--`.
    pub flag: String,
    /// The dotted path of the field that the flag stands for, if that is known.
    pub field: Option<String>,
    /// `None` if the file leaves the field out; an unknown origin if the job wrote it.
    pub field_origin: Option<Origin>,
    pub winner: Winner,
}

/// Each flag that the file silences, or whose field the file sets.
pub(super) fn list(effective: &Effective) -> Vec<Overlap> {
    let mut overlaps = Vec::new();
    for name in effective.flags.keys() {
        let (winner, field) = (effective.winner(name), effective.written_field_of(name));
        if field.is_some() || winner == Winner::File {
            overlaps.push(Overlap {
                flag: name.clone(),
                field: effective.field_of(name).map(str::to_owned),
                field_origin: field.map(|field| field.origin),
                winner,
            });
        }
    }
    overlaps
}

pub(super) fn check(effective: &Effective, findings: &Findings) {
    for (name, flag) in &effective.flags {
        match (effective.winner(name), effective.written_field_of(name)) {
            (_, Some(field)) if says_the_same(flag, &field) => {}
            (Winner::File, field) if flag.author == Author::Operator => {
                let program = effective.program.name();
                let message = format!("{program} ignores `{}` when it has a configuration file", flag.label);
                let mut ignored = Diagnostic::new(Rule::IgnoredFlag, message).at(&flag.origin);
                if let Some(field) = field {
                    ignored = ignored.note_at(format!("`{}` counts instead", field.label), &field.origin);
                }
                ignored.help = effective.field_of(name).map(|path| format!("set `{path}` in the file"));
                findings.push(ignored);
            }
            (winner @ (Winner::Flag | Winner::Both), Some(field)) if field.author == Author::Operator => {
                findings.extend(overridden(flag, &field, winner));
            }
            _ => {}
        }
    }
}

/// Returns `None` if the two merge, and agree on every key that both have.
fn overridden(flag: &Setting, field: &Setting, winner: Winner) -> Option<Diagnostic> {
    let written = field.value.as_ref()?;
    let differs = written.entries().any(|(key, value)| {
        flag.value.as_ref().and_then(|map| map.get(&key.key_text())).is_some_and(|other| other != value)
    });
    if winner == Winner::Both && !differs {
        return None;
    }
    let whole = if winner == Winner::Flag && written.is_collection() { "all of " } else { "" };
    let message = format!("`{}` overrides {whole}`{}`", flag.label, field.label);
    let lost = Diagnostic::new(Rule::OverriddenField, message).at(&field.origin);
    Some(lost.note_at("the flag", &flag.origin).help("keep one of them"))
}

fn says_the_same(flag: &Setting, field: &Setting) -> bool {
    flag.value == field.value || flag.amount().is_some_and(|amount| field.amount() == Some(amount))
}
