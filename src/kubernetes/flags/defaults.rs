//! Reports a map that makes the program drop its default keys, as one `evictionHard` threshold does.

use super::effective::Effective;
use super::setting::Author;
use crate::diagnostic::{Diagnostic, Findings, Rule, list};

pub(super) fn check(effective: &Effective, findings: &Findings) {
    for defaults in &effective.program.rules.map_defaults {
        let Some(setting) = effective.get(&defaults.of) else { continue };
        // An empty map is the documented way to have none of them.
        let Some(given) = setting.value.as_ref().filter(|map| map.entries().next().is_some()) else {
            continue;
        };
        let dropped: Vec<_> = defaults.keys.iter().filter(|key| given.get(key).is_none()).collect();
        if setting.author != Author::Operator || dropped.is_empty() {
            continue;
        }
        let mut help = "give each of them a value".to_owned();
        if !effective.flags.contains_key(&defaults.of)
            && let Some(keeper) = effective.get(&defaults.kept_by)
        {
            if keeper.value.and_then(|value| value.as_bool()) != Some(false) {
                continue;
            }
            help = format!("{help}, or set `{}: true`", keeper.label);
        }
        let message =
            format!("`{}` replaces all the defaults, so it turns off {}", setting.label, list(dropped));
        findings.push(Diagnostic::new(Rule::DefaultsDropped, message).at(setting.place()).help(help));
    }
}
