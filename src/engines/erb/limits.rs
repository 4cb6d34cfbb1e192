//! How much time and memory a template may use. The limits stop runaways, and real templates stay far below them.

use std::sync::LazyLock;
use std::time::Duration;

/// Bytes that a worker may allocate once it has started.
pub(super) const MEMORY_BYTES: usize = 192 << 20;

pub(super) const TIME_VARIABLE: &str = "JOBSMITH_ERB_SECONDS";

/// How long one template may compute or sleep on one instance. Hashing a password takes a quarter of a second.
pub(super) static TIME: LazyLock<Duration> = LazyLock::new(|| {
    let seconds = std::env::var(TIME_VARIABLE).ok().and_then(|text| text.parse().ok());
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(Duration::from_secs(20))
});
