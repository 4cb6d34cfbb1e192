//! Feature gates that do not exist, are locked, or are on their way out.

use super::effective::Effective;
use super::syntax::quoted_key;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result, nearest};
use crate::kubernetes::catalog::{Kind, Stage};

const PREFIX: &str = "kube:";

pub(crate) fn check(effective: &Effective, findings: &Findings) -> Result<()> {
    let program = &effective.program;
    let given = effective.get("feature-gates").and_then(|setting| setting.value).unwrap_or_default();
    if given.entries().next().is_none() {
        return Ok(());
    }
    let catalog = program.with_gates(program.catalog.version)?;
    let takes_prefix =
        program.flag("feature-gates").is_some_and(|(_, spec)| spec.kind == Kind::ComponentGates);
    // The stages are then those of another version.
    let emulates = effective.flags.contains_key("emulated-version");
    let is_mixed = takes_prefix && given.keys().any(|key| !key.contains(':'));
    for (key, value) in given.entries().filter(|_| !catalog.gates.is_empty()) {
        let written = key.key_text();
        let name = written.strip_prefix(PREFIX).filter(|_| takes_prefix).unwrap_or(&written);
        let shown = quoted_key(key).unwrap_or_else(|| "of this name".to_owned());
        let finding = match catalog.gates.get(name) {
            None => unknown(effective, name, &shown)?,
            Some(_) if is_mixed && name != written => {
                let message = format!("feature gates must all have the prefix `{PREFIX}`, or none");
                Diagnostic::new(Rule::FlagValue, message)
            }
            Some(_) if emulates => continue,
            Some(gate) if gate.locked && gate.default != value.as_bool() => {
                let value = gate.default.unwrap_or_default();
                let message = format!("the feature gate {shown} is locked to {value} in {}", program.name());
                Diagnostic::new(Rule::LockedGate, message).help("remove it")
            }
            Some(gate) if matches!(gate.stage, Stage::Ga | Stage::Deprecated) => {
                let stage = if gate.stage == Stage::Ga { "has graduated" } else { "is deprecated" };
                let message = format!("the feature gate {shown} {stage}, and a later version will refuse it");
                let mut warning = Diagnostic::new(Rule::DeprecatedGate, message);
                warning.help = gate.locked.then(|| "remove it: it changes nothing".to_owned());
                warning
            }
            Some(_) => continue,
        };
        findings.push(finding.at(key.origin.or(&effective.invocation.origin)));
    }
    Ok(())
}

fn unknown(effective: &Effective, name: &str, shown: &str) -> Result<Diagnostic> {
    let program = &effective.program;
    let error = Diagnostic::new(Rule::UnknownGate, format!("{} has no feature gate {shown}", program.name()));
    let catalog = program.with_gates(program.catalog.version)?;
    Ok(match program.neighbours(|version| Ok(program.with_gates(version)?.gates.contains_key(name)))? {
        [Some(last), _] => error.note(format!("{last} is the last version with it")).help("remove it"),
        [_, Some(first)] => error.note(format!("it is new in {first}")),
        _ if name.starts_with(PREFIX) => error.help(format!("remove the prefix `{PREFIX}`")),
        _ => match nearest(name, catalog.gates.keys()) {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None => error,
        },
    })
}
