//! Regular expressions, with the habits of Ruby's: `^` and `$` match at each line, and `\1` is a group.

use foldhash::HashMap;
use minijinja::value::Kwargs;
use minijinja::{Environment, Error, State, Value};
use regex::{Captures, Regex, RegexBuilder};

use crate::engines::jinja::error::invalid;
use crate::engines::jinja::quoting::scalar_text;
use crate::engines::jinja::value::to_node;

/// The steps that compiling a pattern costs, and the bytes that its program may take.
const COMPILE_STEPS: u64 = 10_000;
const PROGRAM_BYTES: usize = 4 << 20;

/// The patterns that one run of a template has compiled.
#[derive(Default)]
struct Compiled(HashMap<String, Regex>);

pub(super) fn register(environment: &mut Environment) {
    environment.add_test("matching", |state: &mut State, value: &Value, pattern: &str| {
        let (text, regex) = prepare(state, value, pattern)?;
        Ok::<_, Error>(regex.is_match(&text))
    });
    environment.add_filter("regex_search", |state: &mut State, value: &Value, pattern: &str| {
        let (text, regex) = prepare(state, value, pattern)?;
        Ok::<_, Error>(Value::from(regex.captures(&text).map(|found| matched(&found))))
    });
    environment.add_filter("regex_findall", |state: &mut State, value: &Value, pattern: &str| {
        let (text, regex) = prepare(state, value, pattern)?;
        let each = |found: Captures| state.consume_fuel(found.len() as u64).map(|()| matched(&found));
        regex.captures_iter(&text).map(each).collect::<Result<Vec<_>, _>>()
    });
    environment.add_filter("regex_replace", replace);
    environment.add_filter("regex_escape", |state: &State, value: &Value| {
        Ok::<_, Error>(regex::escape(scalar_text(&to_node(state, value)?)?))
    });
}

/// The value as text and the compiled pattern, once the search is paid for.
fn prepare(state: &mut State, value: &Value, pattern: &str) -> Result<(String, Regex), Error> {
    let text = match value.as_str() {
        Some(text) => text.to_owned(),
        None => scalar_text(&to_node(state, value)?)?.to_owned(),
    };
    state.consume_fuel((text.len() * (1 + pattern.len() / 16) / 64) as u64)?;
    if let Some(regex) = state.get_extension::<Compiled>().and_then(|compiled| compiled.0.get(pattern)) {
        return Ok((text, regex.clone()));
    }
    state.consume_fuel(COMPILE_STEPS)?;
    let regex =
        RegexBuilder::new(pattern).multi_line(true).size_limit(PROGRAM_BYTES).build().map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            invalid(format!("this is not a regular expression: {cause}"))
        })?;
    state.get_or_insert_extension_with(Compiled::default).0.insert(pattern.to_owned(), regex.clone());
    Ok((text, regex))
}

/// What a pattern found: the whole match if it has no group, its one group, or a list of its groups.
fn matched(found: &Captures) -> Value {
    let text = |number: usize| Value::from(found.get(number).map(|part| part.as_str()));
    match found.len() {
        1 => text(0),
        2 => text(1),
        groups => (1..groups).map(text).collect(),
    }
}

fn replace(
    state: &mut State,
    value: &Value,
    pattern: &str,
    replacement: &Value,
    options: Kwargs,
) -> Result<String, Error> {
    let count = options.get::<Option<usize>>("count")?.unwrap_or(usize::MAX);
    options.assert_all_used()?;
    let replacement = scalar_text(&to_node(state, replacement)?)?.to_owned();
    let (text, regex) = prepare(state, value, pattern)?;
    let (mut result, mut copied) = (String::new(), 0);
    for found in regex.captures_iter(&text).take(count) {
        let whole = found.get_match();
        result.push_str(&text[copied..whole.start()]);
        copied = whole.end();
        expand(state, &replacement, &found, &mut result)?;
    }
    Ok(result + &text[copied..])
}

/// Writes a replacement, in which `\0` to `\9` are groups and `\\` is a backslash.
fn expand(state: &State, replacement: &str, found: &Captures, result: &mut String) -> Result<(), Error> {
    state.consume_fuel(1 + replacement.len() as u64 / 64)?;
    let mut characters = replacement.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped =
            characters.next_if(|next| character == '\\' && (next.is_ascii_digit() || *next == '\\'));
        let Some(number) = escaped.and_then(|digit| digit.to_digit(10)).map(|number| number as usize) else {
            result.push(character);
            continue;
        };
        if number >= found.len() {
            return Err(invalid(format!("the pattern has no group {number}")));
        }
        let group = found.get(number).map_or("", |group| group.as_str());
        state.consume_fuel(group.len() as u64 / 64)?;
        result.push_str(group);
    }
    Ok(())
}
