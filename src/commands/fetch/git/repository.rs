//! A [`Repository`] is a scratch clone that starts empty, and takes from its remote only what it is asked for.
//!
//! It runs the user's `git`, so their credential helpers, SSH keys, proxies and `insteadOf` rules apply.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::super::network::{Attempt, Network};
use crate::bosh::release::Url;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::{Scratch, git, limits};

/// How often a running git is checked on.
const TICK: Duration = Duration::from_millis(100);
/// How many of the last lines of git's standard error are shown.
const MESSAGE_LINES: usize = 6;

pub(super) struct Repository<'a> {
    directory: Scratch,
    url: &'a Url,
    network: &'a Network,
}

impl<'a> Repository<'a> {
    pub(super) fn new(url: &'a Url, network: &'a Network) -> Result<Self> {
        let temporary = std::env::temp_dir();
        let directory = Scratch::within(&temporary)
            .map_err(|error| Diagnostic::io("write to", temporary.display(), &error))?;
        let repository = Self { directory, url, network };
        repository.local(&["init", "--quiet", "--bare", "--template="])?;
        repository.local(&["remote", "add", "--", "origin", url.with_credentials()])?;
        Ok(repository)
    }

    /// Those of the references that the remote has.
    pub(super) fn remote_references(&self, wanted: &[String]) -> Result<Vec<String>> {
        let mut arguments = vec!["ls-remote", "origin"];
        arguments.extend(wanted.iter().map(String::as_str));
        let listing = self.text(self.remote(&arguments, "")?)?;
        let is_listed = |name: &str| listing.lines().any(|line| line.split('\t').nth(1) == Some(name));
        Ok(wanted.iter().filter(|name| is_listed(name)).cloned().collect())
    }

    /// Fetches commits and their trees, to the given depth. If the server can filter, it sends no blobs.
    pub(super) fn fetch_commits(&self, refspecs: &[String], depth: u32) -> Result<()> {
        self.fetch(&[&format!("--depth={depth}")], refspecs)
    }

    pub(super) fn fetch_blobs(&self, ids: &[String]) -> Result<()> {
        self.fetch(&[], ids)
    }

    fn fetch(&self, options: &[&str], wanted: &[String]) -> Result<()> {
        let fetch = ["fetch", "--progress", "--no-tags", "--recurse-submodules=no", "--filter=blob:none"];
        self.remote(&[&fetch, options, &["--stdin", "origin"]].concat(), &lines(wanted)).map(drop)
    }

    /// The commit that a reference or an abbreviated id names, if it has been fetched.
    pub(super) fn commit(&self, name: &str) -> Option<String> {
        let id = self.local(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]).ok()?;
        Some(id.trim().to_owned())
    }

    /// The contents of blobs that have been fetched, in order.
    pub(super) fn blobs(&self, ids: &[String]) -> Result<Vec<Vec<u8>>> {
        let output = self.run(&["cat-file", "--batch"], &lines(ids), None).map_err(Attempt::into_error)?;
        let mut output = BufReader::new(output);
        let mut blobs = Vec::new();
        let mut total = 0;
        for id in ids {
            let mut header = String::new();
            output.read_line(&mut header).map_err(cannot_run)?;
            let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
            let Some(size) = size else {
                return Err(Diagnostic::new(Rule::Fetch, format!("{} did not send the blob {id}", self.url)));
            };
            total += size;
            if size > limits::FILE_BYTES {
                return Err(Diagnostic::over_limit("one of its files", limits::FILE_BYTES, "bytes"));
            } else if total > limits::RELEASE_BYTES {
                return Err(Diagnostic::over_limit("the size of its jobs", limits::RELEASE_BYTES, "bytes"));
            }
            let mut bytes = vec![0; size];
            output.read_exact(&mut bytes).and_then(|()| output.skip_until(b'\n')).map_err(cannot_run)?;
            blobs.push(bytes);
        }
        Ok(blobs)
    }

    /// Runs a command that needs no network, and returns what it prints.
    pub(super) fn local(&self, arguments: &[&str]) -> Result<String> {
        self.text(self.run(arguments, "", None).map_err(Attempt::into_error)?)
    }

    /// git's status does not tell a passing fault from a lasting one, so every failure is tried again.
    fn remote(&self, arguments: &[&str], input: &str) -> Result<File> {
        self.network.with_retries(|| self.run(arguments, input, Some(self.network.timeout)))
    }

    fn text(&self, mut output: File) -> Result<String> {
        let mut bytes = Vec::new();
        output.read_to_end(&mut bytes).map_err(cannot_run)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Runs git, and returns a file of its output. It is stopped if it says nothing for `timeout`.
    fn run(&self, arguments: &[&str], input: &str, timeout: Option<Duration>) -> Result<File, Attempt> {
        let (input_path, output_path) = (self.directory.path().join("in"), self.directory.path().join("out"));
        let start = || {
            fs::write(&input_path, input)?;
            let mut command = self.command();
            command.args(arguments).stdin(File::open(&input_path)?).stdout(File::create(&output_path)?);
            command.stderr(Stdio::piped()).spawn()
        };
        let mut child = start().map_err(cannot_run)?;
        let ended = self.wait(&mut child, timeout);
        // These fail only if git has ended already.
        let _ = child.kill();
        let _ = child.wait();
        ended?;
        Ok(File::open(&output_path).map_err(cannot_run)?)
    }

    fn command(&self) -> Command {
        let mut command = git(".".into());
        command.arg("--git-dir").arg(self.directory.path().join("git"));
        // Version 2 of the protocol can ask for single blobs. With no negotiation the server does not assume
        // that whoever has a commit has its blobs.
        for setting in ["protocol.version=2", "fetch.negotiationAlgorithm=noop", "maintenance.auto=false"] {
            command.args(["-c", setting]);
        }
        // A hook of the user's own repository may set these.
        for variable in ["GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE"]
        {
            command.env_remove(variable);
        }
        command.envs([
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_LITERAL_PATHSPECS", "1"),
        ]);
        // git's HTTP helper outlives a git that is killed, so it needs a time-out of its own.
        let helper_timeout = (self.network.timeout.as_secs() + 2).to_string();
        command.envs([("GIT_HTTP_LOW_SPEED_LIMIT", "1"), ("GIT_HTTP_LOW_SPEED_TIME", &helper_timeout)]);
        command
    }

    fn wait(&self, child: &mut Child, timeout: Option<Duration>) -> Result<(), Attempt> {
        let (sender, pieces) = mpsc::channel();
        let mut stderr = child.stderr.take().expect("standard error is piped");
        // The thread is not joined, since SSH may leave a process that keeps the pipe open.
        let listen = move || {
            let mut piece = [0; 1024];
            while let Ok(count @ 1..) = stderr.read(&mut piece)
                && sender.send(piece[..count].to_vec()).is_ok()
            {}
        };
        thread::Builder::new().spawn(listen).map_err(cannot_run)?;
        let (mut said, mut last_heard) = (Vec::new(), Instant::now());
        let status = loop {
            self.network.check_cancelled()?;
            match pieces.recv_timeout(TICK) {
                Ok(piece) => {
                    said.extend(piece);
                    last_heard = Instant::now();
                }
                Err(RecvTimeoutError::Disconnected) => break child.wait().map_err(cannot_run)?,
                Err(RecvTimeoutError::Timeout) => {
                    if let Some(status) = child.try_wait().map_err(cannot_run)? {
                        said.extend(pieces.try_iter().flatten());
                        break status;
                    } else if timeout.is_some_and(|timeout| last_heard.elapsed() > timeout) {
                        return Err(Attempt::Again(self.network.timed_out(self.url)));
                    }
                }
            }
        };
        if status.success() {
            return Ok(());
        }
        let error = Diagnostic::new(Rule::Fetch, format!("git cannot read {}", self.url));
        if self.url.is_masked() {
            let help = "what git said may repeat a secret of the URL; pass --show-secrets to see it";
            return Err(Attempt::Again(error.help(help)));
        }
        Err(Attempt::Again(explanation(&said).into_iter().fold(error, Diagnostic::note)))
    }
}

fn lines(items: &[String]) -> String {
    items.iter().map(|item| format!("{item}\n")).collect()
}

/// The last lines that git wrote, without its progress or the credentials in a URL.
fn explanation(stderr: &[u8]) -> Vec<String> {
    let hide = |word: &str| {
        let url = word.trim_end_matches([':', '\'', '"']);
        if url.contains("://") { format!("{}{}", Url::new(url), &word[url.len()..]) } else { word.to_owned() }
    };
    let text = String::from_utf8_lossy(stderr);
    let finished = text.lines().filter(|line| !line.contains('\r') && !line.trim().is_empty());
    let mut shown: Vec<String> = finished
        .rev()
        .take(MESSAGE_LINES)
        .map(|line| line.split(' ').map(hide).collect::<Vec<_>>().join(" "))
        .collect();
    shown.reverse();
    shown
}

fn cannot_run(error: io::Error) -> Diagnostic {
    match error.kind() {
        ErrorKind::NotFound => {
            Diagnostic::new(Rule::Fetch, "`git` was not found").help("install git 2.29 or later")
        }
        _ => Diagnostic::new(Rule::Fetch, format!("cannot run git: {error}")),
    }
}
