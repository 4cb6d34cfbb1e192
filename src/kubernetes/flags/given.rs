//! Each flag on its own: whether the program has it, and can read its value.

use std::collections::BTreeMap;

use super::effective::{Author, Setting, accumulate};
use super::program::Program;
use super::syntax::quoted;
use super::{Flag, Invocation};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result, nearest};
use crate::kubernetes::catalog::{FlagSpec, Kind};
use crate::kubernetes::schema::is_unresolved;
use crate::yaml::Node;

/// The flags by name, with those that variables stand for.
pub(crate) fn read(
    program: &Program,
    invocation: &Invocation,
    findings: &Findings,
) -> Result<BTreeMap<String, Setting>> {
    let mut flags = BTreeMap::<String, Setting>::new();
    for flag in &invocation.flags {
        let Some((name, spec)) = program.flag(&flag.name) else {
            if !is_unresolved(&flag.name) && flag.origin.is_known() {
                findings.push(unknown(program, &flag.name)?.at(&flag.origin));
            }
            continue;
        };
        if spec.deprecated && !flag.by_job {
            findings.push(deprecated(program, name).at(&flag.origin));
        }
        let mut setting = setting(format!("--{name}"), flag, spec, findings);
        if let Some(earlier) = flags.remove(name) {
            if spec.kind.accumulates() {
                setting.value = earlier.value.zip(setting.value).map(|(mut all, more)| {
                    accumulate(&mut all, more);
                    all
                });
            } else if earlier.author == Author::Operator && !flag.by_job && earlier.value != setting.value {
                let message = format!("`--{name}` is given again, and only the last one counts");
                let lost = Diagnostic::new(Rule::IgnoredFlag, message).at(&earlier.origin);
                findings.push(lost.note_at("the last one", &flag.origin));
            }
        }
        flags.insert(name.clone(), setting);
    }
    for variable in &invocation.env {
        let rest = program.rules.env_prefix.as_ref().and_then(|prefix| variable.name.strip_prefix(prefix));
        let Some((name, spec)) = rest.and_then(|rest| program.flag(&rest.to_lowercase().replace('_', "-")))
        else {
            continue;
        };
        match flags.get(name) {
            Some(flag) => {
                let message =
                    format!("{} refuses `{}` together with `--{name}`", program.name(), variable.name);
                let clash = Diagnostic::new(Rule::EnvConflict, message).at(&variable.origin);
                findings.push(clash.note_at("the flag", &flag.origin).help("set the flag alone"));
            }
            None => {
                drop(flags.insert(name.clone(), setting(variable.name.clone(), variable, spec, findings)))
            }
        }
    }
    Ok(flags)
}

fn setting(label: String, flag: &Flag, spec: &FlagSpec, findings: &Findings) -> Setting {
    let value = match flag.value.as_deref() {
        Some(text) if is_unresolved(text) => None,
        Some(text) => findings.ok(spec.kind.parse(text, &flag.written).map_err(|refusal| {
            let found = quoted(&refusal.part).map(|part| format!(", not {part}")).unwrap_or_default();
            let error =
                Diagnostic::new(Rule::FlagValue, format!("`{label}` must be {}{found}", refusal.expected));
            let error = error.at(refusal.part.origin.or(&flag.origin));
            match spec.kind {
                Kind::Duration if text.parse::<f64>().is_ok() => {
                    error.help("add a unit: `ms`, `s`, `m` or `h`")
                }
                Kind::Duration if text.ends_with('d') => error.help("the longest unit is `h`"),
                Kind::Thresholds if flag.written.as_map().is_some() => error.help("write it as one string"),
                _ => error,
            }
        })),
        None if spec.kind.may_be_bare() => Some(Node::new(true, &flag.origin)),
        None => {
            let message = format!("`{label}` needs a value: {}", spec.kind.expected());
            findings.ok(Err(Diagnostic::new(Rule::FlagValue, message).at(&flag.origin)))
        }
    };
    let author = if flag.by_job { Author::Job } else { Author::Operator };
    Setting { label, value, author, origin: flag.origin.clone(), is_duration: spec.kind == Kind::Duration }
}

fn deprecated(program: &Program, name: &str) -> Diagnostic {
    let warning =
        Diagnostic::new(Rule::DeprecatedFlag, format!("`--{name}` is deprecated in {}", program.name()));
    match program.rules.config.as_ref().and_then(|file| Some((&file.kind, file.fields.get(name)?))) {
        Some((kind, field)) => warning.help(format!("set `{field}` in the {kind}")),
        None => warning,
    }
}

fn unknown(program: &Program, written: &str) -> Result<Diagnostic> {
    let (name, whose, rules) = (program.spelling(written), program.name(), &program.rules);
    let has = |version| {
        let other = program.store.catalog(&program.catalog.component, version)?;
        Ok(other.is_some_and(|other| other.flags.contains_key(&name)))
    };
    let removed = || Diagnostic::new(Rule::RemovedFlag, format!("{whose} no longer has `--{name}`"));
    let unknown = Diagnostic::new(Rule::UnknownFlag, format!("{whose} has no flag `--{written}`"));
    let advice = rules.advice.get(&name).map_or("remove it", String::as_str);
    Ok(match program.neighbours(has)? {
        [Some(last), _] => removed().note(format!("{last} is the last version with it")).help(advice),
        [_, Some(first)] => unknown.note(format!("it is new in {first}")),
        _ if rules.former.contains(&name) => removed().help(advice),
        _ if rules.later.contains(&name) => {
            let message = format!("`--{name}` needs a later version than {whose}, so it is not checked");
            Diagnostic::new(Rule::NoCatalog, message)
                .help("make a catalogue of yours with `jobsmith flags import`")
        }
        _ => {
            let mut fields = rules.config.iter().flat_map(|file| &file.fields);
            let by_field = fields.find(|(_, field)| field.eq_ignore_ascii_case(&name)).map(|(flag, _)| flag);
            let dashed = program.catalog.flags.get_key_value(&name.replace('_', "-")).map(|(flag, _)| flag);
            match by_field.or(dashed).or_else(|| nearest(&name, program.catalog.flags.keys())) {
                Some(near) => unknown.help(format!("did you mean `{near}`?")),
                None => unknown,
            }
        }
    })
}
