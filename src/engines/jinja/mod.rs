//! Runs the Jinja templates of native jobs.
//!
//! [`render`] renders a job on each of its instances, [`resolve`] works out its process, and
//! [`inspect`] compiles a template without running it. The engine is MiniJinja, which is given each
//! template as [`rewrite`] changes it. [`quoting`] sees to it that a value stays text, with the help
//! of the parser in [`shell`] and those of other languages.

mod bounds;
mod context;
mod environment;
mod error;
mod explain;
mod filters;
mod inspect;
mod output;
mod quoting;
mod resolve;
mod rewrite;
mod script;
pub(crate) mod shell;
mod syntax;
mod tasks;
mod templates;
mod value;
mod writing;

pub(crate) use inspect::{inspect, inspect_process};
pub(crate) use resolve::{resolve, resolve_partly};
pub(crate) use tasks::render;
