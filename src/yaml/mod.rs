//! A YAML tree whose every node knows its origin, read and written as the bosh CLI does.

mod fields;
mod json;
mod node;
mod number;
mod order;
mod read;
pub mod ruby;
mod scalar;
pub mod typed;
mod write;

pub use fields::Fields;
pub use node::{Map, Node, Value};
pub use number::Number;
pub use read::{load, parse, parse_all};
pub use scalar::resolve;
pub use write::{brief, write};
