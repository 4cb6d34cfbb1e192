//! Reads each flag on its own: whether the program has it, and can parse its value.

use std::collections::BTreeMap;

use super::invocation::{Flag, Invocation};
use super::program::{OtherVersions, Program};
use super::setting::{Author, Setting};
use super::variables::{variable_clashes, variable_for};
use crate::bosh::vars::placeholder;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule, nearest};
use crate::kubernetes::catalog::{FlagKind, FlagSpec, quoted};
use crate::yaml::{self, Node};

/// The flags by name, with their repeats combined, and with those that variables stand for.
pub(super) fn read(
    program: &Program,
    invocation: &Invocation,
    findings: &Findings,
) -> Result<BTreeMap<String, Setting>> {
    let mut flags = BTreeMap::<String, Setting>::new();
    for flag in &invocation.flags {
        let Some((name, spec)) = program.flag(&flag.name) else {
            if !placeholder::is_in(&flag.name) && flag.origin.is_known() {
                findings.push(unknown(program, flag)?.at(&flag.origin));
            }
            continue;
        };
        if spec.deprecated && !flag.by_job {
            findings.extend(deprecated(program, invocation, name).map(|warning| warning.at(&flag.origin)));
        }
        let label = if flag.is_key { name.clone() } else { format!("--{name}") };
        let mut setting = setting(label, flag, spec, findings);
        if let Some(earlier) = flags.remove(name) {
            if spec.kind.accumulates() {
                setting.value = earlier.value.zip(setting.value).map(|(first, more)| added_up(first, &more));
            } else if earlier.author == Author::Operator && !flag.by_job && earlier.value != setting.value {
                let message = format!("`{}` is given again, and only the last one counts", earlier.label);
                let lost = Diagnostic::new(Rule::IgnoredFlag, message).at(&earlier.origin);
                findings.push(lost.note_at("the last one", &flag.origin));
            }
        }
        flags.insert(name.clone(), setting);
    }
    if let Some(prefix) = &program.rules.env_prefix {
        add_variables(program, prefix, &invocation.env, &mut flags, findings);
    }
    Ok(flags)
}

/// Adds the flags that variables stand for, and reports a variable whose flag is given too.
fn add_variables(
    program: &Program,
    prefix: &str,
    env: &[Flag],
    flags: &mut BTreeMap<String, Setting>,
    findings: &Findings,
) {
    let given: Vec<_> = flags.iter().map(|(name, flag)| (name.as_str(), &flag.origin)).collect();
    let variables: Vec<_> = env.iter().map(|variable| (variable.name.as_str(), &variable.origin)).collect();
    findings.extend(variable_clashes(Rule::EnvConflict, prefix, &given, &variables));
    for (name, spec) in &program.catalog.flags {
        let wanted = variable_for(prefix, name);
        if let Some(variable) = env.iter().rfind(|variable| variable.name == wanted) {
            flags.entry(name.clone()).or_insert_with(|| setting(wanted, variable, spec, findings));
        }
    }
}

/// A list or a map, with what a repeat of its flag adds.
fn added_up(mut first: Node, more: &Node) -> Node {
    if let Some(items) = first.as_list_mut() {
        items.extend_from_slice(more.items());
    } else if let Some(map) = first.as_map_mut() {
        map.extend(more.entries().map(|(key, value)| (key.clone(), value.clone())));
    }
    first
}

fn setting(label: String, flag: &Flag, spec: &FlagSpec, findings: &Findings) -> Setting {
    let value = findings.ok(parse(&label, flag, spec.kind)).flatten();
    let author = if flag.by_job { Author::Job } else { Author::Operator };
    Setting {
        label,
        value,
        author,
        origin: flag.origin.clone(),
        is_duration: spec.kind == FlagKind::Duration,
    }
}

/// The flag's value, or `None` if it is not known.
fn parse(label: &str, flag: &Flag, kind: FlagKind) -> Result<Option<Node>> {
    let text = match flag.value.as_deref() {
        Some(text) if placeholder::is_in(text) => return Ok(None),
        Some(text) => text,
        None if kind.may_be_bare() => return Ok(Some(Node::new(true, &flag.origin))),
        None => {
            let message = format!("`{label}` needs a value: {}", kind.expected());
            return Err(Diagnostic::new(Rule::FlagValue, message).at(&flag.origin));
        }
    };
    kind.parse(text, &flag.written).map(Some).map_err(|wrong| {
        let found = quoted(&wrong).map(|part| format!(", not {part}")).unwrap_or_default();
        let error = Diagnostic::new(Rule::FlagValue, format!("`{label}` must be {}{found}", kind.expected()))
            .at(wrong.origin.or(&flag.origin));
        match kind {
            FlagKind::Duration if text.parse::<f64>().is_ok() => {
                error.help("add a unit: `ms`, `s`, `m` or `h`")
            }
            FlagKind::Duration if text.ends_with('d') => error.help("the longest unit is `h`"),
            FlagKind::Thresholds if flag.written.as_map().is_some() => error.help("write it as one string"),
            _ => error,
        }
    })
}

/// Returns `None` if the flag gave way to a file that the user has no way to write.
fn deprecated(program: &Program, invocation: &Invocation, name: &str) -> Option<Diagnostic> {
    let warning =
        Diagnostic::new(Rule::DeprecatedFlag, format!("`--{name}` is deprecated in {}", program.name()));
    match program.rules.config.as_ref().and_then(|file| Some((&file.kind, file.fields.get(name)?))) {
        Some(_) if invocation.is_embedded => None,
        Some((kind, field)) => Some(warning.help(format!("set `{field}` in the {kind}"))),
        None => Some(match successor(program, name) {
            Some(successor) => warning.help(successor),
            None => warning,
        }),
    }
}

/// Advice on what takes a flag's place.
fn successor(program: &Program, name: &str) -> Option<String> {
    let graduated = name.strip_prefix("experimental-").and_then(|rest| program.flag(rest));
    program.rules.advice.get(name).cloned().or(graduated.map(|(flag, _)| format!("it is now `--{flag}`")))
}

fn unknown(program: &Program, flag: &Flag) -> Result<Diagnostic> {
    let (name, whose, rules) = (program.spelling(&flag.name), program.name(), &program.rules);
    let OtherVersions { last_before, first_after } = program.other_versions(|version| {
        let other = program.store.catalog(&program.catalog.component, version)?;
        Ok(other.is_some_and(|other| other.flags.contains_key(&name)))
    })?;
    if last_before.is_some() || first_after.is_none() && rules.former.contains(&name) {
        let removed = Diagnostic::new(Rule::RemovedFlag, format!("{whose} no longer has `--{name}`"))
            .help(successor(program, &name).unwrap_or_else(|| "remove it".to_owned()));
        return Ok(match last_before {
            Some(last) => removed.note(format!("{last} is the last version with it")),
            None => removed,
        });
    }
    let needs_later = || {
        let message = format!("`--{name}` needs a later version than {whose}, so it is not checked");
        Diagnostic::new(Rule::NoCatalog, message)
    };
    let unknown = Diagnostic::new(Rule::UnknownFlag, format!("{whose} has no flag `--{}`", flag.name));
    Ok(match first_after {
        Some(first) if program.is_version_assumed => {
            needs_later().help(format!("say which version you run; it is new in {first}"))
        }
        Some(first) => program.as_sure_as(&program.catalog, unknown.note(format!("it is new in {first}"))),
        None if rules.later.contains(&name) => {
            needs_later().help("make a catalogue of yours with `jobsmith flags import`")
        }
        None => program.as_sure_as(&program.catalog, with_suggestion(program, flag, unknown)),
    })
}

/// Offers the flag that an unknown name may mean: by its field's name, or by its spelling.
pub(super) fn with_suggestion(program: &Program, flag: &Flag, mut unknown: Diagnostic) -> Diagnostic {
    let (name, known) = (&flag.name, &program.catalog.flags);
    let mut fields = program.rules.config.iter().flat_map(|file| &file.fields);
    let by_field = fields.find(|(_, field)| field.eq_ignore_ascii_case(name)).map(|(flag, _)| flag);
    let near = by_field.or_else(|| nearest(name, known.keys()));
    unknown.help = near.map(|near| format!("did you mean `{near}`?"));
    unknown.with_fix(yaml::edit::correct(&flag.origin, name, known.keys()))
}
