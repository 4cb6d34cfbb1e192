//! `diff`: what a deploy of the current inputs does to each instance, why, and which files it changes.
//!
//! [`Diff`] plans the earlier inputs, and then the current ones on top of them as a second deploy.
//! `pairs` matches the instances of the two sides, `files` compares what they render, and `steps` turns
//! the reasons that `machine` and `jobs` find into the plan. [`Changes`] holds the result, which
//! `summary` and `view` lay out. [`RenderedDiff`] gives the same for a directory that `render` wrote.

mod against;
mod causes;
mod comparison;
mod differences;
mod files;
mod hosts;
mod hunks;
mod jobs;
mod machine;
mod model;
mod pairs;
mod releases;
mod rendered;
mod run;
mod show;
mod specs;
mod steps;
mod summary;
mod variables;
mod view;
mod withheld;

pub use self::against::Against;
pub use self::model::{
    Action, Change, ChangedDefault, Changes, DiskAction, Errand, Host, Reason, ReleaseChange,
    RemovedProperty, Renamed, Status, Step, VariableChanges,
};
pub use self::rendered::RenderedDiff;
pub use self::run::Diff;
