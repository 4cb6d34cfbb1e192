//! Names that must be unique, or fit to name a directory.

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::Name;

pub(crate) fn report_duplicates<'a>(
    what: &str,
    names: impl IntoIterator<Item = &'a Name>,
    findings: &Findings,
) {
    let mut seen = HashMap::<&str, &Name>::default();
    for name in names {
        if let Some(first) = seen.insert(name, name) {
            let error = Diagnostic::new(Rule::DuplicateName, format!("the {what} `{name}` is listed twice"));
            findings.push(error.at(&name.origin).note_at("also listed here", &first.origin));
        }
    }
}

/// Refuses a name that cannot safely be one directory of the output.
pub(crate) fn check_directory_name(what: &str, name: &Name) -> Result<()> {
    if name.is_empty()
        || name.starts_with('.')
        || name.contains(['/', '\\'])
        || name.contains(char::is_control)
    {
        let message = format!("{:?} cannot be the name of {what}, since it names a directory", name.value);
        return Err(Diagnostic::new(Rule::UnsafePath, message)
            .at(&name.origin)
            .help("use no slash and no leading dot"));
    }
    Ok(())
}
