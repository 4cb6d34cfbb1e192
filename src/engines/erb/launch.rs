//! Starts workers, and keeps each for as long as it is of use.

use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use super::channel::Channel;
use super::confine::{Confinement, limit_memory};
use super::interpreter::{Interpreter, complaint};
use super::stopwatch::Stopwatch;
use super::worker::{Process, Worker};
use crate::source::limits::OUTPUT_BYTES;

/// Bytes that a worker may allocate once it has started.
pub(crate) const MEMORY_BYTES: usize = 192 << 20;
const START_TIME: Duration = Duration::from_secs(10);

macro_rules! ruby_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("ruby/", $name, ".rb")))),*] };
}

/// In the order that they run.
const FILES: [(&str, &str); 10] = ruby_files!(
    "channel",
    "trace",
    "libraries",
    "extensions",
    "api",
    "structs",
    "job",
    "scope",
    "template",
    "worker"
);
/// What stands in for a gem of that name when a template uses it.
const SUBSTITUTES: [(&str, &str); 3] = ruby_files!("active_support", "bcrypt", "rubygems");

/// What all workers start from, worked out when the first does.
#[derive(Default)]
pub(crate) struct Launcher(OnceLock<Result<(Interpreter, Confinement), String>>);

impl Launcher {
    pub(crate) fn unconfined(&self) -> Option<String> {
        let (_, confinement) = self.0.get()?.as_ref().ok()?;
        confinement.gap().map(String::from)
    }

    fn start(&self) -> Result<Worker, String> {
        let found = self.0.get_or_init(|| {
            let ruby = Interpreter::find()?;
            let confinement = Confinement::new(&ruby);
            Ok((ruby, confinement))
        });
        let (ruby, confinement) = found.as_ref()?;
        start(ruby, confinement)
            .map_err(|error| format!("`{}` did not start: {error}", ruby.executable.display()))
    }
}

fn start(ruby: &Interpreter, confinement: &Confinement) -> io::Result<Worker> {
    let (mut channel, other_end) = Channel::open()?;
    let mut command = Command::new(&ruby.executable);
    command
        .args(["--disable-all", "--encoding=UTF-8", "-W0", "-e", include_str!("ruby/boot.rb"), "--"])
        .args(&ruby.load_path)
        .env_clear()
        .envs([("LC_ALL", "C.UTF-8"), ("TZ", "UTC0")])
        .envs(std::env::var_os("LD_LIBRARY_PATH").map(|paths| ("LD_LIBRARY_PATH", paths)))
        .current_dir("/")
        .stdin(OwnedFd::from(other_end.try_clone()?))
        .stdout(OwnedFd::from(other_end))
        .stderr(Stdio::piped());
    confinement.apply(&mut command)?;
    let mut process = Process(command.spawn()?);
    // The command holds the worker's end open, which would hide the worker's death.
    drop(command);

    let serve = format!("Jobsmith::Worker.new.serve({OUTPUT_BYTES})");
    for (name, source) in FILES.into_iter().chain([("serve", serve.as_str())]) {
        channel.send_raw(format!("jobsmith:{name}.rb {}\n{source}", source.len()).as_bytes());
    }
    let mut stopwatch = Stopwatch::start(process.0.id());
    while stopwatch.spent() < START_TIME {
        match channel.receive() {
            Ok(None) => {}
            Ok(Some(_ready)) => {
                limit_memory(&process.0, MEMORY_BYTES)?;
                for (gem, source) in SUBSTITUTES {
                    channel.send(&[b"substitute", gem.as_bytes(), source.as_bytes()]);
                }
                return Ok(Worker::new(process, channel));
            }
            Err(_) => break,
        }
    }
    let (stderr, mut said) = (process.0.stderr.take(), Vec::new());
    drop(process);
    stderr.map(|mut stderr| stderr.read_to_end(&mut said)).transpose()?;
    Err(io::Error::other(format!("it gave no answer{}", complaint(&said))))
}

/// The place of one worker, which is filled when it is needed.
#[derive(Default)]
pub(crate) struct Seat {
    worker: Option<Worker>,
    starting: Option<Receiver<Result<Worker, String>>>,
    /// The kernel kills a worker when the thread that started it ends, and that thread waits on this.
    lease: Option<Sender<()>>,
}

impl Seat {
    /// Starts a worker in the background, unless there is one.
    pub(crate) fn warm(&mut self, launcher: &Arc<Launcher>) {
        if self.lease.is_some() {
            return;
        }
        let ((deliver, starting), (lease, expiry)) = (mpsc::channel(), mpsc::channel());
        (self.starting, self.lease) = (Some(starting), Some(lease));
        let launcher = launcher.clone();
        // If the thread cannot start, `deliver` is dropped and `worker` reports that.
        let _ = thread::Builder::new().spawn(move || {
            drop(deliver.send(launcher.start()));
            drop(deliver);
            expiry.recv()
        });
    }

    /// The error completes "needs Ruby, but".
    pub(crate) fn worker(&mut self, launcher: &Arc<Launcher>) -> Result<&mut Worker, String> {
        self.warm(launcher);
        if let Some(started) = self.starting.take().and_then(|starting| starting.recv().ok()) {
            self.worker = Some(started.inspect_err(|_| self.lease = None)?);
        }
        self.worker.as_mut().ok_or_else(|| "the system has no room for another thread".into())
    }

    /// Makes the worker forget which job it was sent.
    pub(crate) fn leave_job(&mut self) {
        self.worker.iter_mut().for_each(|worker| worker.has_job = false);
    }

    pub(crate) fn dismiss(&mut self) {
        *self = Self::default();
    }

    pub(crate) fn dismiss_if_spoiled(&mut self) {
        if self.worker.as_ref().is_some_and(|worker| worker.spoiled) {
            self.dismiss();
        }
    }
}
