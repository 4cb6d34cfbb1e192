//! Runs ERB templates on real Ruby. `docs/erb.md` describes what a template can count on.
//!
//! The [`Pool`] outlives a run. It has a few `WorkerSlot`s, each of which starts a confined Ruby process, a
//! `Worker`, when one is needed. A `TaskRenderer` takes one job through its instances. It asks the worker only for
//! the results that the job's `Memo` lacks. The worker's own code is in `ruby/`.

mod channel;
#[allow(unsafe_code)]
mod confine;
mod failure;
mod inputs;
mod interpreter;
mod json;
mod launch;
mod limits;
mod memo;
mod pool;
mod side_effects;
mod slot;
mod stopwatch;
mod task;
mod texts;
mod worker;

pub(crate) use pool::Pool;
