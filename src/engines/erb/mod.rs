//! Runs ERB templates on real Ruby. `docs/erb.md` describes what a template can count on.

mod channel;
#[allow(unsafe_code)]
mod confine;
mod failure;
mod inputs;
mod interpreter;
mod json;
mod launch;
mod memo;
mod pool;
mod reach;
mod run;
mod stopwatch;
mod worker;

pub(crate) use pool::Pool;

use std::sync::{Mutex, MutexGuard, PoisonError};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
