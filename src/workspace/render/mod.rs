//! Runs the template engines over a plan, giving files in memory.

mod engines;
mod failures;
mod files;
mod patches;
mod select;
mod shown;
mod stage;

pub(crate) use engines::Renderer;
pub(crate) use failures::misses_unresolved_link;
pub(crate) use files::{File, InstanceJobs, RenderedJob, by_instance};
pub use select::Selector;
pub(crate) use select::tasks;
pub(crate) use shown::FileOnInstance;
