//! Programs that run others inside them, as k3s does.
//!
//! k3s turns each key of its file into a flag. Flags such as `--kubelet-arg` then hold the flags of the programs
//! inside. Each of those becomes an [`Invocation`] of its own, which that program's catalogue judges.

use indexmap::IndexMap;

use super::command_line::assignment;
use super::given::with_suggestion;
use super::invocation::{Flag, Invocation};
use super::program::Program;
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::kubernetes::catalog::FlagKind;
use crate::source::Role;
use crate::yaml::Node;

/// The invocation, with its file's keys as flags if they are, and then those of the programs inside it.
pub(super) fn expand(program: &Program, invocation: &Invocation, findings: &Findings) -> Vec<Invocation> {
    let mut outer = invocation.clone();
    if program.rules.config.as_ref().is_some_and(|file| file.keys_are_flags)
        && let Some(config) = outer.config.take()
    {
        outer.flags.splice(0..0, keys_as_flags(program, &config, findings));
    }
    let mut inner = IndexMap::new();
    for flag in &outer.flags {
        let Some(embedded) = program.rules.embeds.get(&flag.name) else { continue };
        let Invocation { flags, .. } = inner.entry(&embedded.program).or_insert_with(|| Invocation {
            component: embedded.program.clone(),
            version: invocation.version,
            own_version: embedded.version,
            origin: invocation.origin.clone(),
            is_embedded: true,
            ..Invocation::default()
        });
        add_argument(flag, flags);
    }
    // For a version with no catalogue, only the outer program is judged.
    let is_catalogued = |inner: &Invocation| {
        Program::load(program.store, &inner.component, inner.version, inner.own_version).is_ok()
    };
    std::iter::once(outer).chain(inner.into_values().filter(is_catalogued)).collect()
}

/// One flag for each key, or for each item of a key's list.
fn keys_as_flags(program: &Program, config: &Node, findings: &Findings) -> Vec<Flag> {
    if config.as_map().is_none() && !config.is_null() {
        findings
            .push(Diagnostic::new(Rule::ConfigType, "the configuration must be a map").at(&config.origin));
    }
    let mut flags = Vec::new();
    for (key, value) in config.entries() {
        // `key+` adds to what earlier files gave.
        let name = key.key_text().trim_end_matches('+').to_owned();
        let by_job = !key.origin.is_known();
        let flag = Flag { name, origin: key.origin.clone(), by_job, is_key: true, ..Flag::default() };
        let Some((name, spec)) = program.flag(&flag.name) else {
            if !by_job && !placeholder::is_in(&flag.name) {
                let message = format!("{} has no key `{}`, and skips it", program.name(), flag.name);
                findings.push(with_suggestion(
                    program,
                    &flag,
                    Diagnostic::new(Rule::K3sKey, message).at(&key.origin),
                ));
            }
            continue;
        };
        for item in value.as_list().unwrap_or(std::slice::from_ref(value)) {
            if let Some(text) = item.text() {
                flags.push(Flag { value: Some(text.to_owned()), written: item.clone(), ..flag.clone() });
            } else if item.is_collection() {
                let error = if spec.kind == FlagKind::Repeated {
                    Diagnostic::new(Rule::FieldType, format!("`{name}` must be a list of strings"))
                        .help("write a pair as one item: `- name=value`")
                } else {
                    Diagnostic::new(
                        Rule::FieldType,
                        format!("`{name}` must be one value, not {}", item.kind()),
                    )
                };
                findings.push(error.at(&item.origin));
            }
        }
    }
    flags
}

/// Adds the flag that one `*-arg` holds: `name=value`, or `name` for `name=true`.
fn add_argument(outer: &Flag, flags: &mut Vec<Flag>) {
    let Some(text) = outer.value.as_deref().filter(|text| !text.is_empty()) else { return };
    let item = outer.written.items().iter().find(|item| item.text() == Some(text)).unwrap_or(&outer.written);
    let mut flag = assignment(text.trim_start_matches('-'), item.origin.or(&outer.origin));
    if let Some((key, value)) = outer.written.entry(&flag.name) {
        (flag.origin, flag.written) = (key.origin.clone(), value.clone());
    }
    if flag.origin.role().is_some_and(Role::is_secret) {
        flag.origin = outer.origin.clone();
    }
    // `name+=` and `name-=` add to k3s's own value, which is not known here.
    if let Some(name) = flag.name.strip_suffix(['+', '-']) {
        flags.push(Flag::unknown(name));
        flag.name = name.to_owned();
    }
    flag.value.get_or_insert_with(|| "true".to_owned());
    flags.push(Flag { by_job: outer.by_job, ..flag });
}
