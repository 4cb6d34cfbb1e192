//! Measures a template's time, leaving out the time that it waits for a busy processor.

use std::time::{Duration, Instant};

use super::channel::TICK;

/// One part in this many of the elapsed time counts anyway, in case a process neither computes nor sleeps.
const BACKSTOP_SHARE: u32 = 20;

pub(super) struct Stopwatch {
    process: u32,
    sampled: Instant,
    /// The process's CPU time at the last sample. Most templates end before the first.
    cpu: Option<Duration>,
    spent: Duration,
}

impl Stopwatch {
    pub(super) fn start(process: u32) -> Self {
        Self { process, sampled: Instant::now(), cpu: None, spent: Duration::ZERO }
    }

    /// The time used so far. Call it about every [`TICK`].
    pub(super) fn spent(&mut self) -> Duration {
        let elapsed = self.sampled.elapsed();
        if elapsed < TICK {
            return self.spent;
        }
        // A longer gap means that jobsmith was suspended or starved.
        let elapsed = elapsed.min(2 * TICK);
        self.sampled = Instant::now();
        self.spent += match sample(self.process) {
            Some((cpu, asleep)) => {
                let computed = cpu.saturating_sub(self.cpu.replace(cpu).unwrap_or(cpu));
                if asleep && computed.is_zero() { elapsed } else { computed.max(elapsed / BACKSTOP_SHARE) }
            }
            // This system cannot say what a process is doing.
            None => elapsed,
        };
        self.spent
    }
}

/// A process's CPU time, and whether it is waiting of its own accord.
fn sample(process: u32) -> Option<(Duration, bool)> {
    let stat = std::fs::read(format!("/proc/{process}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let hundredths =
        fields.get(11..13)?.iter().map(|ticks| ticks.parse::<u64>().ok()).sum::<Option<u64>>()?;
    Some((Duration::from_millis(hundredths * 10), matches!(fields[0], "S" | "T")))
}
