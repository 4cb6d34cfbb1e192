//! Judges a program's flags, configuration files and environment by its catalogue.
//!
//! An [`Invocation`] is one start of a program, and [`Catalogs`] checks it. Inside, a `Program` is what is known
//! of that version, and `Effective` gives the `Setting` that the program ends up with for each name, from its
//! flags, its file or its defaults. Each other module is one family of checks on those settings.

mod catalogs;
mod command_line;
mod defaults;
mod documents;
mod effective;
mod embedded;
mod expression;
mod file;
mod gates;
mod given;
mod invocation;
mod keys;
mod overlaps;
mod program;
mod relations;
mod setting;
mod skew;
mod syntax;
mod values;
mod variables;

pub(crate) use catalogs::Catalogs;
pub(crate) use command_line::{assignment, words};
pub(crate) use effective::Winner;
pub(crate) use invocation::{Flag, Invocation, UNKNOWN_VALUE};
pub(crate) use overlaps::Overlap;
pub(crate) use skew::Deployed;
pub(crate) use variables::variable_clashes;
