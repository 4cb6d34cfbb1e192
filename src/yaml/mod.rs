//! A YAML tree whose every node knows its origin, read and written as the bosh CLI does.
//!
//! [`parse`] builds [`Node`]s from text, and [`write`] prints them. [`Fields`] reads a map of BOSH's
//! field by field, and [`typed`] reads jobsmith's own files into serde types. [`ruby`] says what the
//! director makes of a scalar. [`edit`] changes the text itself, and so keeps its comments.

pub(crate) mod edit;
mod editable;
mod events;
mod fields;
mod json;
mod letter;
mod merge;
mod node;
mod number;
mod order;
pub(crate) mod position;
mod read;
pub(crate) mod ruby;
mod scalar;
mod size;
pub(crate) mod typed;
mod write;

pub(crate) use editable::{Editable, Obstacle};
pub(crate) use events::opens_with_string;
pub(crate) use fields::Fields;
pub(crate) use letter::is_letter;
pub(crate) use node::{Map, Node, Value};
pub(crate) use number::Number;
pub(crate) use read::{load, load_with_advice, parse, parse_all};
pub(crate) use scalar::resolve;
pub(crate) use size::Size;
pub(crate) use write::{brief, write, write_within};
