//! Evaluates the conditions of `rules.yml`: Jinja expressions that name settings in backquotes.

use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, Value};

use super::program::Program;
use super::setting::{Author, Setting};
use super::syntax::range;
use crate::diagnostic::{Diagnostic, Result, Rule};

/// Finds a setting by its name in an expression.
pub(super) type Lookup<'a> = &'a dyn Fn(&str) -> Option<Setting>;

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
        let range = range(text)?;
        range.hosts().find(|host| *host != range.network()).map(|host| host.to_string())
    });
    jinja
});

/// The names in backquotes.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// `text` with each name in backquotes replaced. `with` is given the name's number too.
pub(super) fn replace_names(text: &str, with: impl Fn(usize, &str) -> String) -> String {
    let part = |(at, part): (usize, &str)| if at % 2 == 0 { part.to_owned() } else { with(at / 2, part) };
    text.split('`').enumerate().map(part).collect()
}

/// The settings that an expression names. Returns `None` if this version lacks one of them.
pub(super) fn settings(expression: &str, get: Lookup) -> Option<Vec<Setting>> {
    names(expression).map(|name| get(name.trim_end_matches('?'))).collect()
}

/// Returns `None` if the value of one of the settings is not known.
pub(super) fn evaluate(expression: &str, settings: &[Setting], program: &Program) -> Result<Option<bool>> {
    let values = names(expression).zip(settings).map(|(name, setting)| value(name, setting));
    let Some(values) = values.collect::<Option<Vec<_>>>() else { return Ok(None) };
    let result = JINJA
        .compile_expression_owned(replace_names(expression, |number, _| format!("v[{number}]")))
        .and_then(|compiled| {
            compiled.eval(minijinja::context! { v => values, minor => program.version.minor })
        })
        .map_err(|error| {
            Diagnostic::new(Rule::Catalog, format!("rules.yml cannot judge \"{expression}\": {error}"))
        })?;
    Ok(Some(result.is_true()))
}

/// Whether a condition is known to hold.
pub(super) fn is_true(expression: &str, get: Lookup, program: &Program) -> Result<bool> {
    let Some(settings) = settings(expression, get) else { return Ok(false) };
    Ok(evaluate(expression, &settings, program)? == Some(true))
}

/// What a name stands for. With `?` after it, that is whether the setting is given.
fn value(name: &str, setting: &Setting) -> Option<Value> {
    if name.ends_with('?') {
        let is_known = setting.author != Author::Job || setting.value.is_some();
        is_known.then(|| Value::from(setting.author != Author::Program))
    } else if setting.is_duration {
        setting.amount().map(Value::from)
    } else {
        setting.value.as_ref().map(|node| Value::from(Serde(node)))
    }
}
