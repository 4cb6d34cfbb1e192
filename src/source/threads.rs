//! A second thread for work that takes only milliseconds.

use std::io;
use std::thread::{self, Scope, ScopedJoinHandle};

/// Starts `work` so that it runs beside the caller from the first moment.
///
/// Linux may start a thread on its parent's processor, and take longer to move it than a small run lasts.
#[cfg(target_os = "linux")]
pub(crate) fn spawn_beside<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

    let parents = sched_getcpu();
    let started = thread::Builder::new().spawn_scoped(scope, move || {
        if sched_getcpu() == parents
            && let Ok(allowed) = sched_getaffinity(None)
        {
            let mut others = allowed;
            others.unset(parents);
            // This fails if there is no other processor. Otherwise the thread moves, and is then free again.
            let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
        work()
    });
    // The new thread has to run in order to move.
    thread::yield_now();
    started
}

/// Starts `work` so that it runs beside the caller.
#[cfg(not(target_os = "linux"))]
pub(crate) fn spawn_beside<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().spawn_scoped(scope, work)
}
