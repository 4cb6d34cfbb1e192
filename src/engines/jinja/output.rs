//! How a template's output is made: the filters that [`super::rewrite`] puts into every template, and
//! the engine's formatter.

use std::sync::Arc;

use minijinja::{Error, Output, State, Value};

use super::quoting::{self, Content, Language, Piece, Recording, Site, pieces, scalar_text};
use super::value::to_node;
use super::writing::{fragment_as_data, fragment_of, language, mark, pay_for, recording, string_of};

/// The value of a `{{ … }}`. In a language it is recorded, and its marker is what gets written.
pub(super) fn place(state: &mut State, value: &Value, site: Option<Arc<Site>>) -> Result<Value, Error> {
    match language(state) {
        _ if value.is_undefined() => Ok(value.clone()),
        Some(language) => {
            let value = captured(state, value)?;
            Ok(Value::from_safe_string(marker(state, &value, site, language)?))
        }
        None => Ok(value.clone()),
    }
}

/// Records a value or a fragment, and returns its marker.
fn marker(
    state: &mut State,
    value: &Value,
    site: Option<Arc<Site>>,
    language: Language,
) -> Result<String, Error> {
    let content = match fragment_of(state, value) {
        Some(fragment) => pay_for(state, &fragment).map(|()| Content::Fragment(fragment))?,
        None => Content::Value(to_node(state, value)?),
    };
    Ok(mark(state, content, site, language))
}

/// The result of a call or of a block. The engine calls the text of a macro or a block safe, and in a
/// language that is marked text.
pub(super) fn captured(state: &mut State, value: &Value) -> Result<Value, Error> {
    match value.as_str() {
        Some(marked) if value.is_safe() && language(state).is_some() => string_of(state, marked.to_owned()),
        _ => Ok(value.clone()),
    }
}

/// The text of an `include`. If the file has another language, its values are quoted for that first.
pub(super) fn included(state: &mut State, text: &Value) -> Result<Value, Error> {
    let (outer, marked) = (language(state), text.as_str().unwrap_or_default());
    let Some(inner) = foreign_language(state, outer, marked) else { return Ok(text.clone()) };
    Ok(Value::from_safe_string(match outer {
        Some(outer) => quoting::quote_values(recording(state), inner, outer, marked)?,
        None => quoting::finish(recording(state), inner, marked)?,
    }))
}

fn foreign_language(state: &State, outer: Option<Language>, marked: &str) -> Option<Language> {
    let recording = state.get_extension::<Recording>()?;
    pieces(marked).find_map(|piece| {
        let Ok(Piece::Marker(number)) = piece else { return None };
        let inner = recording.item(number).ok()?.language;
        (!outer.is_some_and(|outer| outer.reads(inner))).then_some(inner)
    })
}

/// Writes a value into the engine's output.
pub(super) fn print(out: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    match (value.as_str(), language(state)) {
        (Some(marked), _) if value.is_safe() => out.write_str(marked)?,
        (Some(text), None) => out.write_str(fragment_as_data(state, value)?.as_deref().unwrap_or(text))?,
        // Only `a if b` without an `else` gets here undefined, and it stands for nothing.
        _ if value.is_undefined() => {}
        (_, Some(language)) => out.write_str(&marker(state, value, None, language)?)?,
        (None, None) => out.write_str(scalar_text(&to_node(state, value)?)?)?,
    }
    Ok(())
}
