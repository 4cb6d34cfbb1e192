//! What downloads and git have in common: how long they wait, how often they try, and when they stop.

use std::num::NonZeroU32;
use std::thread;
use std::time::Duration;

use crate::bosh::release::Url;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::Cancellation;

const TIMEOUT_VARIABLE: &str = "JOBSMITH_FETCH_SECONDS";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// The pause before each further attempt.
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

pub(super) struct Network {
    /// How long a server may stay silent. A slow transfer that keeps moving has no limit.
    pub timeout: Duration,
    cancellation: Cancellation,
}

/// An attempt that failed.
pub(super) enum Attempt {
    /// Another may succeed.
    Again(Diagnostic),
    Final(Diagnostic),
}

impl From<Diagnostic> for Attempt {
    fn from(error: Diagnostic) -> Self {
        Self::Final(error)
    }
}

impl Attempt {
    pub(super) fn into_error(self) -> Diagnostic {
        let (Self::Again(error) | Self::Final(error)) = self;
        error
    }
}

impl Network {
    pub(super) fn new(cancellation: Cancellation) -> Self {
        let seconds = std::env::var(TIMEOUT_VARIABLE).ok().and_then(|text| text.parse::<NonZeroU32>().ok());
        let timeout = seconds.map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.get().into()));
        Self { timeout, cancellation }
    }

    pub(super) fn with_retries<T>(&self, mut attempt: impl FnMut() -> Result<T, Attempt>) -> Result<T> {
        for pause in PAUSES {
            match attempt() {
                Err(Attempt::Again(_)) => self.check_cancelled()?,
                ended => return ended.map_err(Attempt::into_error),
            }
            thread::sleep(pause);
        }
        attempt().map_err(|last| match last {
            Attempt::Again(error) => error.note(format!("it was tried {} times", PAUSES.len() + 1)),
            Attempt::Final(error) => error,
        })
    }

    pub(super) fn check_cancelled(&self) -> Result<()> {
        if self.cancellation.is_cancelled() {
            return Err(Diagnostic::new(Rule::Fetch, "it was cancelled"));
        }
        Ok(())
    }

    pub(super) fn timed_out(&self, url: &Url) -> Diagnostic {
        Diagnostic::new(Rule::Fetch, format!("{url} sent nothing for {:?}", self.timeout))
            .help(format!("if the server needs longer, set {TIMEOUT_VARIABLE}"))
    }
}
