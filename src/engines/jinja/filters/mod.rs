//! The filters, tests and functions that jobsmith adds to Jinja's, or puts in their place.

mod booleans;
mod data;
mod encodings;
mod joining;
mod patterns;
mod text;

pub(super) use joining::join;
use minijinja::Environment;

pub(super) fn register(environment: &mut Environment) {
    data::register(environment);
    encodings::register(environment);
    joining::register(environment);
    patterns::register(environment);
    text::register(environment);
}
