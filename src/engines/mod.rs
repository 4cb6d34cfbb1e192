//! The template engines. Each takes [`Task`](crate::bosh::plan::Task)s and gives an [`Output`] for each.
//!
//! [`erb`] runs templates on real Ruby. [`jinja`] runs those of native jobs, whose flags and environment
//! [`process`] works out.

mod budget;
pub(crate) mod erb;
pub(crate) mod jinja;
mod missing;
pub(crate) mod names;
mod output;
pub(crate) mod process;

pub(crate) use budget::Budget;
pub(crate) use missing::Missing;
pub(crate) use output::{Output, RenderedFile};
