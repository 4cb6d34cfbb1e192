//! Sets the engine up for one job: its limits, its filters, and where it finds templates.

use std::sync::Arc;

use minijinja::{AutoEscape, Environment, Error, State, UndefinedBehavior, Value};

use super::error::invalid;
use super::quoting::Language;
use super::rewrite::{self, Rewrite};
use super::script::Scripts;
use super::syntax::syntax;
use super::writing::INHERITED;
use super::{bounds, filters, output};
use crate::source::limits;

/// A name with this prefix is itself the template: a string of the job's spec.
pub(super) const SPEC_TEXT: &str = "spec:";

pub(super) fn environment(scripts: &Arc<Scripts>) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_syntax(syntax());
    environment.set_recursion_limit(limits::JINJA_DEPTH);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(limits::JINJA_STEPS as u64));
    // Otherwise the text of an error depends on how jobsmith was built.
    environment.set_debug(true);
    environment.set_auto_reload(false);
    environment.set_unknown_method_callback(python_method);
    environment.set_formatter(output::print);
    environment.add_filter(rewrite::KEEP, bounds::keep);
    environment.add_filter(rewrite::CAPTURED, output::captured);
    environment.add_filter(rewrite::INCLUDED, output::included);
    filters::register(&mut environment);

    let known = scripts.clone();
    environment.set_loader(move |name| {
        Ok(match name.strip_prefix(SPEC_TEXT) {
            Some(text) => Some(Rewrite::of(text).apply(text)),
            None => known.get(name).map(|script| script.text()),
        })
    });
    let known = scripts.clone();
    environment.set_auto_escape_callback(move |name| match known.get(name) {
        Some(script) if script.language.is_none() && Scripts::is_import(name) => {
            AutoEscape::Custom(INHERITED.into())
        }
        script => script.and_then(|script| script.language).map_or(AutoEscape::None, Language::mode),
    });
    let known = scripts.clone();
    environment.add_filter(rewrite::PLACE, move |state: &mut State, value: &Value, number: usize| {
        let site = known.get(state.name()).and_then(|script| script.site(number));
        output::place(state, value, site)
    });
    environment
}

fn python_method(state: &mut State, value: &Value, method: &str, args: &[Value]) -> Result<Value, Error> {
    match (method, args) {
        // Unlike the filter of this name, it pads to any width without paying for it.
        ("format", _) => Err(invalid("strings have no `format` method; use the `format` filter or `~`")),
        ("join", [items]) if value.as_str().is_some() => filters::join(state, items, value.clone()),
        _ => minijinja_contrib::pycompat::unknown_method_callback(state, value, method, args),
    }
}
