//! A YAML tree whose every node knows its origin, read and written as the bosh CLI does.

mod events;
mod fields;
mod json;
mod letter;
mod node;
mod number;
mod order;
mod read;
pub(crate) mod ruby;
mod scalar;
mod size;
pub(crate) mod typed;
mod write;

pub(crate) use events::opens_with_string;
pub(crate) use fields::Fields;
pub(crate) use letter::is_letter;
pub(crate) use node::{Map, Node, Value};
pub(crate) use number::Number;
pub(crate) use read::{load, load_with_advice, parse, parse_all};
pub(crate) use scalar::resolve;
pub(crate) use size::Size;
pub(crate) use write::{brief, write, write_within};
