//! Runs the template engines over a plan, giving files in memory.

mod engines;
mod failures;
mod files;
mod patches;
mod select;

pub use engines::Renderer;
pub use failures::misses_unresolved_link;
pub use files::{File, InstanceJobs, RenderedJob, by_instance};
pub use select::{Selector, tasks};
