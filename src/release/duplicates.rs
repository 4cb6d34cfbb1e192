//! Names that must be unique.

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Findings};
use crate::source::Name;

pub fn report_duplicates<'a>(what: &str, names: impl IntoIterator<Item = &'a Name>, findings: &Findings) {
    let mut seen = HashMap::<&str, &Name>::default();
    for name in names {
        if let Some(first) = seen.insert(name, name) {
            let error = Diagnostic::error("duplicate-name", format!("the {what} `{name}` is listed twice"));
            findings.push(error.at(&name.origin).note_at("also listed here", &first.origin));
        }
    }
}
