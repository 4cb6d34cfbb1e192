//! Reports feature gates that do not exist, are locked, or will be removed.

use super::effective::Effective;
use super::program::{OtherVersions, Program};
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, Subject, nearest};
use crate::kubernetes::catalog::{Catalog, FlagKind, Stage, quoted_key};
use crate::yaml::{self, Node};

const PREFIX: &str = "kube:";

pub(super) fn check(effective: &Effective, findings: &Findings) -> Result<()> {
    let program = &effective.program;
    let given = effective.get("feature-gates").and_then(|setting| setting.value).unwrap_or_default();
    if given.entries().next().is_none() {
        return Ok(());
    }
    let catalog = program.gates()?;
    if catalog.gates.is_empty() {
        return Ok(());
    }
    let takes_prefix =
        program.flag("feature-gates").is_some_and(|(_, spec)| spec.kind == FlagKind::ComponentGates);
    // The stages are then those of another version.
    let emulates = effective.flags.contains_key("emulated-version");
    let has_unprefixed = given.keys().any(|key| !key.contains(':'));
    for (key, value) in given.entries() {
        let written = key.key_text();
        let name = if takes_prefix { written.strip_prefix(PREFIX).unwrap_or(&written) } else { &written };
        // A name that the catalogue has is no secret, wherever it is written.
        let shown = format!("`{name}`");
        let mut finding = match catalog.gates.get(name) {
            None => unknown(program, &catalog, name, key)?,
            Some(_) if has_unprefixed && name != written => {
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
                let warning = Diagnostic::new(Rule::DeprecatedGate, message);
                if gate.locked { warning.help("remove it: it changes nothing") } else { warning }
            }
            Some(_) => continue,
        };
        // One string can hold many gates, so the place does not tell them apart.
        if catalog.gates.contains_key(name) || quoted_key(key).is_some() {
            finding = finding.about(Subject::Name(name.to_owned()));
        }
        findings.push(finding.at(key.origin.or(&effective.invocation.origin)));
    }
    Ok(())
}

fn unknown(program: &Program, catalog: &Catalog, name: &str, key: &Node) -> Result<Diagnostic> {
    let others = program.other_versions(|version| Ok(program.gates_of(version)?.gates.contains_key(name)))?;
    let was_catalogued = others.last_before.or(others.first_after).is_some();
    let shown = if was_catalogued { Some(format!("`{name}`")) } else { quoted_key(key) };
    let message =
        format!("{} has no feature gate {}", program.name(), shown.as_deref().unwrap_or("of this name"));
    let mut error = Diagnostic::new(Rule::UnknownGate, message);
    Ok(match others {
        OtherVersions { last_before: Some(last), .. } => {
            error.note(format!("{last} is the last version with it")).help("remove it")
        }
        OtherVersions { first_after: Some(first), .. } if program.is_version_assumed => {
            error.into_warning().help(format!("say which version you run; it is new in {first}"))
        }
        OtherVersions { first_after: Some(first), .. } => {
            program.as_sure_as(catalog, error.note(format!("it is new in {first}")))
        }
        _ if name.starts_with(PREFIX) => error.help(format!("remove the prefix `{PREFIX}`")),
        _ => {
            error.help = nearest(name, catalog.gates.keys()).map(|near| format!("did you mean `{near}`?"));
            let fix = yaml::edit::correct(&key.origin, name, catalog.gates.keys());
            program.as_sure_as(catalog, error.with_fix(fix))
        }
    })
}
