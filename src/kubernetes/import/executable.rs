//! Runs an [`Executable`] with arguments that make it stop before it starts.

use std::fs;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use camino::{Utf8Path, Utf8PathBuf};
use tempfile::TempDir;

use crate::diagnostic::{Diagnostic, Result};
use crate::source::limits;

/// How long a program may take to answer.
const TIME_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Executable {
    path: Utf8PathBuf,
    /// The working directory, for whatever the program writes on its way out.
    scratch: TempDir,
}

/// Whether the program succeeded, and all that it printed.
pub(super) struct Answer {
    pub accepted: bool,
    pub text: String,
}

impl Executable {
    pub(super) fn new(path: &Utf8Path) -> Result<Self> {
        let failed = |error| Diagnostic::io("run", path, &error);
        Ok(Self { path: path.canonicalize_utf8().map_err(failed)?, scratch: TempDir::new().map_err(failed)? })
    }

    pub(super) fn bytes(&self) -> Result<Vec<u8>> {
        fs::read(&self.path).map_err(|error| Diagnostic::io("read", &self.path, &error))
    }

    pub(super) fn ask<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Result<Answer> {
        self.run(Command::new(&self.path).args(args))
            .map_err(|error| Diagnostic::io("run", &self.path, &error))
    }

    /// Gives one flag a value and has the program stop once it has read its flags.
    pub(super) fn try_flag(&self, flag: &str, value: &str) -> Result<Answer> {
        self.ask([&*format!("--{flag}={value}"), "--version"])
    }

    fn run(&self, command: &mut Command) -> std::io::Result<Answer> {
        let mut output = tempfile::tempfile()?;
        // Without an environment no default comes from this machine, and no cluster is found through it.
        command.env_clear().current_dir(&self.scratch).stdin(Stdio::null());
        let mut child = command.stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
        let started = Instant::now();
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if started.elapsed() < TIME_LIMIT => std::thread::sleep(Duration::from_millis(5)),
                None => {
                    child.kill()?;
                    child.wait()?;
                    return Err(std::io::ErrorKind::TimedOut.into());
                }
            }
        };
        let mut bytes = Vec::new();
        output.rewind()?;
        output.take(limits::FILE_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Answer { accepted: status.success(), text: String::from_utf8_lossy(&bytes).into_owned() })
    }
}
