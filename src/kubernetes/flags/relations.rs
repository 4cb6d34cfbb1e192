//! Conditions on several settings, of one program or of two.

use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, Value};

use super::effective::{Author, Effective, Setting};
use super::program::Program;
use super::rules::Relation;
use super::syntax::{quoted, range};
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::kubernetes::schema::is_zero;
use crate::source::{Origin, Role};
use crate::yaml;

static JINJA: LazyLock<Environment> = LazyLock::new(|| {
    let mut jinja = Environment::new();
    jinja.add_filter("prefix", |text: &str| range(text).map_or(0, |range| range.prefix_len()));
    jinja
        .add_filter("minor", |text: &str| text.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok()));
    jinja.add_test("ipv6", |text: &str| text.contains(':'));
    jinja.add_test("overlapping", |text: &str, others: Vec<String>| {
        let mut pairs = others.iter().filter_map(|other| range(text).zip(range(other)));
        pairs.any(|(one, other)| one.contains(&other) || other.contains(&one))
    });
    jinja.add_filter("first_address", |text: &str| {
        range(text)
            .and_then(|range| range.hosts().find(|host| *host != range.network()))
            .map(|host| host.to_string())
    });
    jinja
});

/// The names in backquotes.
fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// `text` with each name in backquotes replaced, given its number too.
fn replace(text: &str, with: impl Fn(usize, &str) -> String) -> String {
    let part = |(at, part): (usize, &str)| if at % 2 == 0 { part.to_owned() } else { with(at / 2, part) };
    text.split('`').enumerate().map(part).collect()
}

/// The settings that an expression names. Nothing if one of them does not exist.
fn settings(expression: &str, get: &impl Fn(&str) -> Option<Setting>) -> Option<Vec<Setting>> {
    names(expression).map(|name| get(name.trim_end_matches('?'))).collect()
}

/// Nothing if a value is not known.
fn evaluate(expression: &str, settings: &[Setting], program: &Program) -> Result<Option<bool>> {
    let value = |(name, setting): (&str, &Setting)| match name.ends_with('?') {
        true if setting.author == Author::Job => setting.value.as_ref().map(|_| Value::from(true)),
        true => Some(Value::from(setting.author == Author::Operator)),
        false if setting.is_duration => setting.amount().map(Value::from),
        false => setting.value.as_ref().map(|node| Value::from(Serde(node))),
    };
    let Some(values) = names(expression).zip(settings).map(value).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let compiled = JINJA.compile_expression_owned(replace(expression, |number, _| format!("v[{number}]")));
    let result = compiled.and_then(|compiled| {
        compiled.eval(minijinja::context! { v => values, minor => program.catalog.version.minor })
    });
    let failed =
        |error| Diagnostic::new(Rule::Catalog, format!("rules.yml cannot judge \"{expression}\": {error}"));
    Ok(Some(result.map_err(failed)?.is_true()))
}

/// Whether a condition is known to hold.
pub(crate) fn is_true(expression: &str, effective: &Effective) -> Result<bool> {
    let settings = settings(expression, &|name| effective.get(name));
    Ok(settings.map_or(Ok(None), |settings| evaluate(expression, &settings, &effective.program))?
        == Some(true))
}

pub(crate) fn check(effective: &Effective, findings: &Findings) -> Result<()> {
    let (program, invocation) = (&effective.program, effective.invocation);
    for name in program.rules.required.iter().filter(|_| invocation.complete) {
        if effective.get(name).is_some_and(|setting| setting.author == Author::Program) {
            let message = format!("{} does not start without `--{name}`", program.name());
            findings.push(Diagnostic::new(Rule::MissingFlag, message).at(&invocation.origin));
        }
    }
    program
        .relations()
        .try_for_each(|relation| judge(relation, &[effective], &|name| effective.get(name), findings))
}

/// The programs of a relation that names its settings `program/setting`.
pub(crate) fn programs(relation: &Relation) -> Option<[&str; 2]> {
    let mut programs = names(&relation.holds).filter_map(|name| Some(name.split_once('/')?.0));
    let first = programs.next()?;
    Some([first, programs.find(|other| *other != first)?])
}

pub(crate) fn check_across(relation: &Relation, pair: [&Effective; 2], findings: &Findings) -> Result<()> {
    let get = |name: &str| {
        let (component, name) = name.split_once('/')?;
        let setting = pair.iter().find(|effective| effective.invocation.component == component)?.get(name)?;
        Some(Setting { label: format!("{component} {}", setting.label), ..setting })
    };
    judge(relation, &pair, &get, findings)
}

fn judge(
    relation: &Relation,
    among: &[&Effective],
    get: &impl Fn(&str) -> Option<Setting>,
    findings: &Findings,
) -> Result<()> {
    let applies = among.iter().all(|Effective { program, invocation, .. }| {
        (invocation.complete || !relation.complete) && program.is_between(relation.since, relation.until)
    });
    let Some(settings) = settings(&relation.holds, get).filter(|_| applies) else { return Ok(()) };
    // What an ops file or a patch set is the likelier cause.
    let given = settings.iter().filter(|setting| setting.author == Author::Operator);
    let is_base = |setting: &&Setting| !matches!(setting.place().role(), Some(Role::OpsFile | Role::Patch));
    let Some(blamed) = given.min_by_key(is_base) else { return Ok(()) };
    if evaluate(&relation.holds, &settings, &among[0].program)? != Some(false) {
        return Ok(());
    }
    let message =
        replace(&relation.says, |_, name| format!("`{}`", get(name).map_or(name.to_owned(), |it| it.label)));
    let mut finding = match relation.warning {
        true => Diagnostic::new(Rule::FlagRelation, message),
        false => Diagnostic::new(Rule::FlagConflict, message),
    };
    let mut noted = vec![&blamed.label];
    for setting in &settings {
        if !noted.contains(&&setting.label) {
            noted.push(&setting.label);
            finding.notes.extend(describe(setting).map(|note| (note, setting.place().clone())));
        }
    }
    findings.push(finding.at(blamed.place()));
    Ok(())
}

impl Setting {
    /// An operation that changes a value leaves the key where it was, so the value is the place to look.
    fn place(&self) -> &Origin {
        let value = self.value.as_ref().map(|value| &value.origin);
        value.filter(|origin| origin.role().is_some_and(|role| !role.is_secret())).unwrap_or(&self.origin)
    }
}

fn describe(setting: &Setting) -> Option<String> {
    let (label, value) = (&setting.label, setting.value.as_ref()?);
    match setting.author {
        Author::Program if value.as_bool().is_none() && is_zero(value) => None,
        Author::Program => Some(format!("`{label}` is {} by default", yaml::brief(value))),
        _ => Some(format!("`{label}` is {}", quoted(value).as_deref().unwrap_or("set here"))),
    }
}
