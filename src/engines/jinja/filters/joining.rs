//! Joins texts with `~`, `+` and `join`. If one of them is a fragment, so is the result.

use minijinja::value::{Kwargs, Rest, StringInput};
use minijinja::{Environment, Error, State, Value};

use super::booleans::spelled;
use crate::engines::jinja::quoting::{Content, Language};
use crate::engines::jinja::rewrite::{CONCATENATE, SUM, TERM};
use crate::engines::jinja::value::to_node;
use crate::engines::jinja::writing::{fragment_of, language, mark, pay_for, string_of};
use crate::yaml::Node;

/// The sides of each `+` that the engine is working out.
#[derive(Default)]
struct Terms(Vec<Value>);

pub(super) fn register(environment: &mut Environment) {
    environment.add_filter(CONCATENATE, |state: &mut State, parts: Rest<Value>| concatenate(state, &parts));
    environment.add_filter(TERM, |state: &mut State, term: Value| {
        state.get_or_insert_extension_with(Terms::default).0.push(term.clone());
        term
    });
    environment.add_filter(SUM, |state: &mut State, sum: Value| {
        let Terms(terms) = state.get_or_insert_extension_with(Terms::default);
        let sides = terms.split_off(terms.len().saturating_sub(2));
        if sides.iter().all(|side| fragment_of(state, side).is_some()) {
            concatenate(state, &sides)
        } else {
            Ok(sum)
        }
    });
}

/// A fragment's marked text, or the marker of any other value as text.
pub(super) fn marked_text(state: &mut State, value: &Value, language: Language) -> Result<String, Error> {
    if let Some(fragment) = fragment_of(state, value) {
        return pay_for(state, &fragment).map(|()| fragment.marked.clone());
    }
    let node = match to_node(state, value) {
        Ok(node) if !node.is_null() => node,
        _ => Node::from(StringInput::new(state, value)?.as_str()),
    };
    Ok(mark(state, Content::Value(node), None, language))
}

/// `a ~ b ~ …`.
fn concatenate(state: &mut State, parts: &[Value]) -> Result<Value, Error> {
    if let Some(language) = language(state)
        && parts.iter().any(|part| fragment_of(state, part).is_some())
    {
        let mut marked = String::new();
        for part in parts.iter().filter(|part| part.as_str() != Some("")) {
            marked.push_str(&marked_text(state, part, language)?);
        }
        return string_of(state, marked);
    }
    let mut text = String::new();
    for part in parts {
        text.push_str(StringInput::new(state, &spelled(state, part)?)?.as_str());
        // The engine charges for the result, but only once it is whole.
        let cost = text.len() as u64 / 64;
        if state.fuel_levels().is_some_and(|(_, remaining)| cost > remaining) {
            state.consume_fuel(cost)?;
        }
    }
    Ok(text.into())
}

pub(super) fn join_filter(state: &mut State, items: &Value, options: &[Value]) -> Result<Value, Error> {
    let (separator, attribute, named): (Option<Value>, Option<Value>, Kwargs) =
        minijinja::value::from_args(options)?;
    let separator = separator.or(named.get("d")?).unwrap_or_else(|| "".into());
    let attribute = attribute.or(named.get("attribute")?);
    named.assert_all_used()?;
    let Some(attribute) = attribute else { return join(state, items, separator) };
    let picked =
        state.apply_filter("map", &[items.clone(), Kwargs::from_iter([("attribute", attribute)]).into()])?;
    join(state, &picked, separator)
}

pub(crate) fn join(state: &mut State, items: &Value, separator: Value) -> Result<Value, Error> {
    let items: Vec<Value> = state.apply_filter("list", std::slice::from_ref(items))?.try_iter()?.collect();
    if items.iter().chain([&separator]).any(|part| fragment_of(state, part).is_some()) {
        let parts: Vec<Value> =
            items.into_iter().flat_map(|item| [separator.clone(), item]).skip(1).collect();
        return concatenate(state, &parts);
    }
    let items = items.iter().map(|item| spelled(state, item)).collect::<Result<Vec<_>, _>>()?;
    let separator = spelled(state, &separator)?;
    state.apply_filter("join", &[items.into(), separator])
}
