//! What a running template is writing: its language, and the [`Recording`] that the engine's state holds.

use std::sync::Arc;

use minijinja::{AutoEscape, Error, State, Value};

use super::quoting::{self, Content, Fragment, Item, Language, Recording, Site};

/// The escaping mode of an included file that has no language, and so writes that of the template.
pub(super) const INHERITED: &str = "inherited";

/// The name under which a template's scope has its language.
pub(super) const LANGUAGE: &str = "_language";

/// The language that the template is writing at this moment. A macro writes that of its caller.
pub(super) fn language(state: &State) -> Option<Language> {
    match state.auto_escape() {
        AutoEscape::Custom(mode) if mode == INHERITED => template_language(state),
        AutoEscape::Custom(mode) => Language::of_mode(mode),
        _ => None,
    }
}

/// The language of the template that was started.
fn template_language(state: &State) -> Option<Language> {
    Language::of_mode(state.lookup(LANGUAGE)?.as_str()?)
}

pub(super) fn recording<'s>(state: &'s mut State) -> &'s mut Recording {
    state.get_or_insert_extension_with(Recording::default)
}

/// The fragment that a string is, if a macro, a `set` block or a filter such as `to_yaml` made it.
pub(super) fn fragment_of(state: &State, value: &Value) -> Option<Arc<Fragment>> {
    state.get_extension::<Recording>()?.recall(value.as_str()?).cloned()
}

/// Records something that is written, and returns its marker.
pub(super) fn mark(
    state: &mut State,
    content: Content,
    site: Option<Arc<Site>>,
    language: Language,
) -> String {
    recording(state).mark(Item { content, site, language })
}

/// The string that a template sees for marked text.
pub(super) fn string_of(state: &mut State, marked: String) -> Result<Value, Error> {
    let fragment = recording(state).fragment(marked)?;
    remember(state, fragment)
}

pub(super) fn remember(state: &mut State, fragment: Fragment) -> Result<Value, Error> {
    pay_for(state, &fragment)?;
    Ok(recording(state).remember(fragment).into())
}

/// A few markers can stand for a great deal of text, so a fragment costs what it would as text.
pub(super) fn pay_for(state: &State, fragment: &Fragment) -> Result<(), Error> {
    state.consume_fuel(((fragment.marked.len() + fragment.text.len()) / 64) as u64)
}

/// The text of a fragment that is used as data, or `None` for any other value.
pub(super) fn fragment_as_data(state: &State, value: &Value) -> Result<Option<String>, Error> {
    let Some((fragment, recording)) = fragment_of(state, value).zip(state.get_extension::<Recording>())
    else {
        return Ok(None);
    };
    let Some(language) = language(state).or_else(|| template_language(state)) else { return Ok(None) };
    pay_for(state, &fragment)?;
    Ok(Some(quoting::finish_if_code(recording, language, &fragment)?))
}
