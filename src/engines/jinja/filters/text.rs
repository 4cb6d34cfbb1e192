//! The engine's filters for text, made to keep a macro's code apart from its values.
//!
//! Given an ordinary value, each does what the engine's does, but for the spelling of booleans. Given
//! a fragment, those that lay out or edit text work on its marked text and give a fragment again.

use std::sync::Arc;

use minijinja::value::{Rest, ValueOrKwargs};
use minijinja::{Environment, Error, State, Value};

use super::booleans::spelled;
use super::joining::{join_filter, marked_text};
use crate::engines::jinja::output::captured;
use crate::engines::jinja::quoting::{
    self, Content, Fragment, Item, Language, Piece, Recording, indent_rest, indentation, pieces,
};
use crate::engines::jinja::rewrite::TEXT_FILTERS;
use crate::engines::jinja::value::to_node;
use crate::engines::jinja::writing::{fragment_of, language, mark, pay_for, recording, remember, string_of};
use crate::yaml::Node;

pub(super) fn register(environment: &mut Environment) {
    for name in TEXT_FILTERS {
        environment.add_filter(format!("_{name}"), move |state: &mut State, args: Rest<ValueOrKwargs>| {
            text_filter(state, name, &args.into_values())
        });
    }
}

fn text_filter(state: &mut State, name: &str, args: &[Value]) -> Result<Value, Error> {
    let Some((value, options)) = args.split_first() else { return state.apply_filter(name, args) };
    if name == "join" {
        return join_filter(state, value, options);
    }
    let (given, mut args) = (args, args.to_vec());
    let texts = if matches!(name, "format" | "replace") { args.len() } else { 1 };
    for arg in &mut args[..texts] {
        *arg = spelled(state, arg)?;
    }
    let result = match state.apply_filter(name, &args) {
        // `%d` takes a boolean for a number, which one that is spelled is not.
        Err(_) if name == "format" => state.apply_filter(name, given)?,
        result => result?,
    };
    let Some(language) = language(state) else { return Ok(result) };
    let filter = Filter { name, options: &args[1..], language };
    match (name, fragment_of(state, value)) {
        ("e" | "escape", _) => captured(state, &result),
        ("safe", None) => string_of(state, Recording::verbatim(result.as_str().unwrap_or_default())?),
        ("safe", Some(fragment)) => {
            let marked = map_items(state, &fragment.marked, as_written)?;
            string_of(state, marked)
        }
        ("indent", fragment) => filter.indent(state, fragment, &result),
        ("trim" | "upper" | "lower" | "capitalize" | "replace", Some(fragment)) => {
            filter.edit(state, &fragment, &result)
        }
        ("split" | "lines", Some(fragment)) => filter.split(state, &fragment),
        _ => Ok(result),
    }
}

/// One of the engine's filters, with its arguments.
struct Filter<'a> {
    name: &'a str,
    options: &'a [Value],
    language: Language,
}

impl Filter<'_> {
    fn apply(&self, state: &mut State, text: &str) -> Result<Value, Error> {
        state.apply_filter(self.name, &[&[Value::from(text)], self.options].concat())
    }

    fn apply_to_text(&self, state: &mut State, text: &str) -> Result<String, Error> {
        Ok(self.apply(state, text)?.as_str().unwrap_or_default().to_owned())
    }

    fn flatten(&self, state: &mut State, fragment: &Fragment) -> Result<String, Error> {
        pay_for(state, fragment)?;
        Ok(quoting::flatten(recording(state), self.language, &fragment.marked)?)
    }

    /// Indents a fragment's own lines. The lines of a value are indented when it is known where it stands.
    fn indent(
        &self,
        state: &mut State,
        fragment: Option<Arc<Fragment>>,
        result: &Value,
    ) -> Result<Value, Error> {
        let sample = self.apply_to_text(state, "a\nb")?;
        let (lead, width) = (indentation(&sample), sample.lines().last().map_or(0, indentation));
        let marked = match fragment {
            Some(fragment) => {
                let flat = self.flatten(state, &fragment)?;
                let indented = map_items(state, &flat, |_, item| {
                    let Content::Spelled(node, text) = &item.content else { return Ok(Replacement::Same) };
                    Ok(Replacement::Content(Content::Spelled(node.clone(), indent_rest(text, width).into())))
                })?;
                self.apply_to_text(state, &indented)?
            }
            None if lead == 0 || self.language != Language::Yaml => return Ok(result.clone()),
            None => {
                let content = Content::Value(to_node(state, result)?);
                mark(state, content, None, self.language)
            }
        };
        let fragment = recording(state).fragment(marked)?;
        remember(state, Fragment { lead, text: result.as_str().unwrap_or_default().into(), ..fragment })
    }

    /// Applies the filter to a fragment's own text, and also to its values if the `result` shows that
    /// they change.
    fn edit(&self, state: &mut State, fragment: &Fragment, result: &Value) -> Result<Value, Error> {
        let mut flat = self.flatten(state, fragment)?;
        let mut options = self.options.to_vec();
        if self.name != "trim" {
            flat = map_items(state, &flat, as_written)?;
        }
        // What `replace` puts into code is a value.
        if let ("replace", [_, new, ..]) = (self.name, &mut options[..])
            && new.as_str() != Some("")
        {
            *new = marked_text(state, new, self.language)?.into();
        }
        let own_text = Filter { options: &options, ..*self }.apply_to_text(state, &flat)?;
        let edited = recording(state).fragment(own_text)?;
        if Some(&*edited.text) == result.as_str() {
            return remember(state, edited);
        }
        let values = map_items(state, &flat, |state, item| {
            let (Content::Value(node) | Content::Lines(node)) = &item.content else {
                return Ok(Replacement::Same);
            };
            let Some(text) = node.text() else { return Ok(Replacement::Same) };
            let changed = self.apply_to_text(state, text)?;
            Ok(if changed == text {
                Replacement::Same
            } else {
                Replacement::Content(Content::Value(Node::from(changed)))
            })
        })?;
        let both = Filter { options: &options, ..*self }.apply_to_text(state, &values)?;
        let both = recording(state).fragment(both)?;
        // These two treat the ends of a text specially, and a value inside it has no end of the text.
        let is_for_ends = matches!(self.name, "trim" | "capitalize");
        let chosen = if !is_for_ends || Some(&*both.text) == result.as_str() { both } else { edited };
        remember(state, Fragment { text: result.as_str().unwrap_or_default().into(), ..chosen })
    }

    fn split(&self, state: &mut State, fragment: &Fragment) -> Result<Value, Error> {
        let flat = self.flatten(state, fragment)?;
        let flat = map_items(state, &flat, as_written)?;
        let parts = self.apply(state, &flat)?.try_iter()?;
        let parts = parts.map(|part| string_of(state, part.as_str().unwrap_or_default().to_owned()));
        parts.collect::<Result<Vec<_>, _>>().map(Value::from)
    }
}

enum Replacement {
    Same,
    Content(Content),
    Text(String),
}

/// The text of a filter such as `to_yaml` becomes the template's own once the template edits it.
fn as_written(_: &mut State, item: &Item) -> Result<Replacement, Error> {
    Ok(match &item.content {
        Content::Spelled(_, text) => Replacement::Text(Recording::verbatim(text)?),
        _ => Replacement::Same,
    })
}

/// Marked text with each of its items replaced.
fn map_items(
    state: &mut State,
    marked: &str,
    mut replace: impl FnMut(&mut State, &Item) -> Result<Replacement, Error>,
) -> Result<String, Error> {
    let mut mapped = String::new();
    for piece in pieces(marked) {
        let number = match piece? {
            Piece::Text(text) => {
                mapped.push_str(text);
                continue;
            }
            Piece::Marker(number) => number,
        };
        let item = recording(state).item(number)?.clone();
        mapped.push_str(&match replace(state, &item)? {
            Replacement::Same => Recording::marker(number),
            Replacement::Content(content) => recording(state).mark(Item { content, ..item }),
            Replacement::Text(text) => text,
        });
    }
    Ok(mapped)
}
