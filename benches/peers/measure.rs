//! Runs whole processes in turn, and takes their medians.

use std::fmt;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use camino::Utf8Path;
use tempfile::TempDir;
use wait4::Wait4;

pub const JOBSMITH: &str = env!("CARGO_BIN_EXE_jobsmith");

/// Rounds go on for this long, within [`ROUNDS`].
const BUDGET: Duration = Duration::from_secs(5);
const ROUNDS: std::ops::Range<usize> = 3..200;

/// A scratch directory, in which every command runs.
pub struct Bench {
    directory: TempDir,
    filter: String,
}

pub struct Work {
    words: Vec<String>,
    /// Removed before each run, off the clock.
    fresh: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The peak of the largest process.
    pub bytes: u64,
}

impl Work {
    pub fn new(program: &str, words: &str) -> Self {
        Self { words: vec![program.to_owned()], fresh: None }.with(words.split_whitespace())
    }

    pub fn with(mut self, more: impl IntoIterator<Item = impl ToString>) -> Self {
        self.words.extend(more.into_iter().map(|word| word.to_string()));
        self
    }

    pub fn without(self, fresh: &'static str) -> Self {
        Self { fresh: Some(fresh), ..self }
    }
}

impl Bench {
    pub fn new(parent: &Utf8Path, filter: String) -> Self {
        Self { directory: TempDir::new_in(parent).unwrap(), filter }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Writes the settings that mean what the arguments of a `jobsmith render` do.
    pub fn settings(&self, name: &str, args: &[String]) {
        let _ = fs::remove_file(self.path("jobsmith.yml"));
        self.run(&Work::new(JOBSMITH, "init . --from --").with(args));
        fs::rename(self.path("jobsmith.yml"), self.path(name)).unwrap();
    }

    pub fn wants(&self, row: &str) -> bool {
        row.contains(&self.filter)
    }

    pub fn table(&self, heading: &str) {
        println!("\n| {heading} |\n{}|", "|---".repeat(heading.split('|').count()));
    }

    /// Prints a row with the two costs, and the `ratio` of their times.
    pub fn compare(&self, row: &str, works: [Work; 2], ratio: fn(f64, f64) -> f64) {
        if self.wants(row) {
            let [ours, peer] = self.medians(&works);
            println!("| {row} | {ours} | {peer} | {:.2} |", ratio(ours.seconds, peer.seconds));
        }
    }

    pub fn medians<const N: usize>(&self, works: &[Work; N]) -> [Cost; N] {
        let (started, mut rounds) = (Instant::now(), Vec::new());
        while rounds.len() < ROUNDS.start || (rounds.len() < ROUNDS.end && started.elapsed() < BUDGET) {
            rounds.push(works.each_ref().map(|work| self.run(work)));
        }
        std::array::from_fn(|which| {
            rounds.sort_by(|a, b| a[which].seconds.total_cmp(&b[which].seconds));
            rounds[rounds.len() / 2][which]
        })
    }

    pub fn run(&self, work: &Work) -> Cost {
        if let Some(path) = work.fresh.map(|name| self.path(name)) {
            let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
            // Otherwise this run would pay for writing out the last.
            rustix::fs::sync();
        }
        let mut command = Command::new(&work.words[0]);
        command.args(&work.words[1..]).current_dir(&self.directory).stdin(Stdio::null());
        command.stdout(Stdio::null());
        command.stderr(File::create(self.path("stderr")).unwrap());
        let started = Instant::now();
        let ended = command.spawn().and_then(|child| child.wait4()).unwrap();
        let seconds = started.elapsed().as_secs_f64();
        let said = || fs::read_to_string(self.path("stderr")).unwrap();
        // `lint` ends with a count of its findings, which real deployments have.
        let has_findings = || work.words[1] == "lint" && said().contains(" warning");
        assert!(ended.status.success() || has_findings(), "{:?} failed:\n{}", work.words, said());
        Cost { seconds, bytes: ended.rusage.maxrss }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            ..0.1 => write!(f, "{:.1} ms", self.seconds * 1e3),
            ..1.0 => write!(f, "{:.0} ms", self.seconds * 1e3),
            _ => write!(f, "{:.2} s", self.seconds),
        }?;
        write!(f, ", {} MB", self.bytes / 1_000_000)
    }
}
