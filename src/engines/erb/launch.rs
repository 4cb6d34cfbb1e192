//! The [`Launcher`] finds Ruby, starts it confined, and sends it the worker's code.

use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::channel::Channel;
use super::confine::{Confinement, limit_memory};
use super::interpreter::{Interpreter, complaint};
use super::limits::MEMORY_BYTES;
use super::stopwatch::Stopwatch;
use super::worker::{RubyProcess, Worker};
use crate::bosh::release::Template;
use crate::diagnostic::{Diagnostic, Rule};
use crate::source::limits::OUTPUT_BYTES;
use crate::source::lock;

const START_TIME: Duration = Duration::from_secs(10);

macro_rules! ruby_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("ruby/", $name, ".rb")))),*] };
}

/// In the order that they run.
const FILES: [(&str, &str); 11] = ruby_files!(
    "channel",
    "trace",
    "libraries",
    "extensions",
    "api",
    "structs",
    "job",
    "scope",
    "translator",
    "template",
    "worker"
);
/// What stands in for a gem of that name when a template uses it.
const SUBSTITUTES: [(&str, &str); 3] = ruby_files!("active_support", "bcrypt", "rubygems");

/// Why no worker would start. It completes "needs Ruby, but".
pub(super) struct NoRuby(pub String);

impl NoRuby {
    /// The error at a template that needs Ruby, which the message calls `described`.
    pub(super) fn diagnostic(&self, described: &str, template: &Template) -> Diagnostic {
        Diagnostic::new(Rule::Ruby, format!("{described} is ERB and needs Ruby, but {}", self.0))
            .at(&template.source.at_line(1))
            .unread()
            .help(
                "install Ruby 3.1 or later (`apt install ruby`, `brew install ruby`, or see \
                 https://www.ruby-lang.org/en/downloads/), then put it on PATH or name it in JOBSMITH_RUBY",
            )
    }
}

/// What all workers start from. Ruby is looked for until it is found, so that an editor notices a new install.
#[derive(Default)]
pub(super) struct Launcher {
    found: OnceLock<(Interpreter, Confinement)>,
    /// Held while Ruby is looked for, so that workers that start together look once.
    looking: Mutex<()>,
}

impl Launcher {
    /// What this system cannot enforce, once a worker has started.
    pub(super) fn unconfined(&self) -> Option<String> {
        let (_, confinement) = self.found.get()?;
        confinement.gap().map(String::from)
    }

    /// The worker dies with the thread that calls this.
    pub(super) fn start(&self) -> Result<Worker, NoRuby> {
        let (ruby, confinement) = self.find()?;
        start(ruby, confinement)
            .map_err(|error| NoRuby(format!("`{}` did not start: {error}", ruby.executable.display())))
    }

    fn find(&self) -> Result<&(Interpreter, Confinement), NoRuby> {
        let _looking = lock(&self.looking);
        if let Some(found) = self.found.get() {
            return Ok(found);
        }
        let ruby = Interpreter::find().map_err(NoRuby)?;
        let confinement = Confinement::new(&ruby);
        Ok(self.found.get_or_init(|| (ruby, confinement)))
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
    let mut process = RubyProcess(command.spawn()?);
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
