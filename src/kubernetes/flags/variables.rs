//! Environment variables that stand for flags, as `ETCD_NAME` does for etcd's `--name`.

use crate::diagnostic::{Diagnostic, Rule};
use crate::source::Origin;

/// The name of the variable that stands for `flag`.
pub(super) fn variable_for(prefix: &str, flag: &str) -> String {
    format!("{prefix}{}", flag.to_uppercase().replace('-', "_"))
}

/// A finding of `rule` for each variable whose flag is given too. Both are names with their places.
pub(crate) fn variable_clashes(
    rule: Rule,
    prefix: &str,
    flags: &[(&str, &Origin)],
    variables: &[(&str, &Origin)],
) -> Vec<Diagnostic> {
    let flags: foldhash::HashMap<_, _> =
        flags.iter().map(|flag| (variable_for(prefix, flag.0), flag)).collect();
    let mut clashes = Vec::new();
    for (variable, origin) in variables {
        if let Some((flag, flag_origin)) = flags.get(*variable) {
            let message = format!("the program refuses `{variable}` together with `--{flag}`");
            let clash = Diagnostic::new(rule, message).at(origin).note_at("the flag", flag_origin);
            clashes.push(clash.help("set the flag alone"));
        }
    }
    clashes
}
