//! Keeps a template's values text, whatever surrounds them.
//!
//! While a template in a [`Language`] runs, its values go into a [`Recording`] and only markers go
//! into its output. [`finish`] then turns the output into a draft with a hole for each value, and the
//! language's parser says where each hole really is. So nothing is decided from the template's source:
//! branches, loops and macros have all run by then. What a parser does not understand is refused.

mod draft;
mod expand;
mod grammar;
mod ini;
mod json;
mod language;
mod recording;
mod shell;
mod text;
mod toml;
mod unit;
mod yaml;

pub(super) use draft::{Refusal, Site};
pub(super) use expand::{finish, finish_if_code, flatten, quote_values};
pub(super) use grammar::alone;
pub(super) use ini::document as ini_document;
pub(super) use json::document as json_document;
pub(super) use language::Language;
pub(super) use recording::{Content, Fragment, Item, Piece, Recording, pieces};
pub(super) use text::{indent_rest, indentation, scalar_text};
pub(super) use toml::document as toml_document;
