//! Progress bars for long work, on a terminal only.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use jobsmith::{FetchProgress, Progress};

/// Work that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(400);
const STEPS: &str = "{msg} {wide_bar} {pos}/{len}";

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

/// One bar, for the phase in hand.
#[derive(Default)]
pub(super) struct Bar(Mutex<Option<ProgressBar>>);

impl Progress for Bar {
    fn begin(&self, what: &'static str, steps: usize) {
        let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden());
        if let Ok(mut slot) = self.0.lock() {
            *slot = Some(bar.with_style(style(STEPS)).with_message(what));
        }
    }

    fn step(&self) {
        if let Ok(Some(bar)) = self.0.lock().as_deref() {
            if bar.is_hidden() && bar.elapsed() > DELAY {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(1);
        }
    }

    fn end(&self) {
        if let Ok(Some(bar)) = self.0.lock().as_deref() {
            bar.finish_and_clear();
        }
    }
}

/// A bar that counts releases, and below it one for each release that is being fetched.
pub(super) struct FetchBars {
    all: MultiProgress,
    count: ProgressBar,
    releases: Mutex<HashMap<usize, ProgressBar>>,
}

impl FetchBars {
    pub(super) fn new() -> Self {
        let all = MultiProgress::new();
        let count = all.add(ProgressBar::no_length().with_style(style(STEPS)));
        Self { all, count, releases: Mutex::default() }
    }
}

impl Progress for FetchBars {
    fn begin(&self, what: &'static str, steps: usize) {
        self.count.set_length(steps as u64);
        self.count.set_message(what);
    }

    fn step(&self) {
        self.count.inc(1);
    }

    fn end(&self) {
        self.count.finish_and_clear();
    }
}

impl FetchProgress for FetchBars {
    fn started(&self, release: usize, name: &str) {
        if self.all.is_hidden() {
            return;
        }
        let bar =
            ProgressBar::no_length().with_style(style("  {msg:24} {spinner}")).with_message(name.to_owned());
        let bar = self.all.add(bar);
        bar.enable_steady_tick(Duration::from_millis(100));
        if let Ok(mut releases) = self.releases.lock() {
            releases.insert(release, bar);
        }
    }

    fn received(&self, release: usize, bytes: u64, total: Option<u64>) {
        let Some(bar) = self.releases.lock().ok().and_then(|releases| releases.get(&release).cloned()) else {
            return;
        };
        if bar.position() == 0 {
            bar.set_style(style(match total {
                Some(_) => "  {msg:24} {wide_bar} {bytes}/{total_bytes} {bytes_per_sec}",
                None => "  {msg:24} {spinner} {bytes} {bytes_per_sec}",
            }));
            bar.set_length(total.unwrap_or(0));
        }
        bar.set_position(bytes);
    }

    fn ended(&self, release: usize) {
        if let Some(bar) = self.releases.lock().ok().and_then(|mut releases| releases.remove(&release)) {
            bar.finish_and_clear();
            self.all.remove(&bar);
        }
    }
}
