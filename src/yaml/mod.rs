//! A YAML tree whose every node knows its origin, read and written as the bosh CLI does.

mod events;
mod fields;
mod json;
mod letter;
mod node;
mod number;
mod order;
mod read;
pub mod ruby;
mod scalar;
mod size;
pub mod typed;
mod write;

pub use events::opens_with_string;
pub use fields::Fields;
pub use letter::is_letter;
pub use node::{Map, Node, Value};
pub use number::Number;
pub use read::{load, parse, parse_all, parse_with_advice};
pub use scalar::resolve;
pub use size::Size;
pub use write::{brief, write, write_within};
