//! Runs the real binary in a scratch directory.

// Each test target uses a part of this module.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_jobsmith");

pub fn program(name: &str) -> PathBuf {
    let found = env::split_paths(&env::var_os("PATH").unwrap())
        .map(|path| path.join(name))
        .find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{name} is not on PATH; scripts/test installs it"))
}

/// A directory that is removed at the end of the test. Every name is relative to it.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::new().and(files)
    }

    /// The bundled deployment, as `init` writes it.
    pub fn starter() -> Self {
        let scratch = Self::new();
        scratch.run(&["init", "."]).succeeded();
        scratch
    }

    pub fn and(self, files: &[(&str, &str)]) -> Self {
        for (name, text) in files {
            self.write(name, text);
        }
        self
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Writes a file and the directories above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn write_executable(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.write(name, contents);
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        match fs::read_to_string(self.path(name)) {
            Ok(text) => text,
            Err(error) => panic!("cannot read {name}: {error}"),
        }
    }

    /// The permission bits of a file or directory.
    pub fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o7777
    }

    /// The text of every file below a directory, by its path from there.
    pub fn tree(&self, name: &str) -> BTreeMap<String, String> {
        let top = self.path(name);
        let mut files = BTreeMap::new();
        let mut pending = vec![top.clone()];
        while let Some(directory) = pending.pop() {
            for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    pending.push(path);
                } else {
                    let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
                    files.insert(path.strip_prefix(&top).unwrap().display().to_string(), text);
                }
            }
        }
        files
    }

    /// Any program, set to run in this directory.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env("NO_COLOR", "1").env("JOBSMITH_CACHE", self.path(".cache"));
        command
    }

    /// jobsmith, for a test that sets more than arguments. End with [`Run::run`].
    pub fn jobsmith(&self, args: &[&str]) -> Command {
        let mut command = self.command(BINARY);
        command.args(args);
        command
    }

    /// jobsmith, started by a shell that first runs `setup`.
    pub fn jobsmith_after(&self, setup: &str, args: &[&str]) -> Command {
        let mut command = self.command("sh");
        command.args(["-c", &format!("{setup}; exec \"$0\" \"$@\""), BINARY]).args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        self.jobsmith(args).run()
    }
}

pub trait Run {
    fn run(&mut self) -> Outcome;
}

impl Run for Command {
    #[track_caller]
    fn run(&mut self) -> Outcome {
        match self.output() {
            Ok(output) => output.into(),
            Err(error) => panic!("cannot run {:?}: {error}", self.get_program()),
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exited(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        self.exited(0)
    }

    /// The messages of a run that refuses its input: status 1, and no result.
    #[track_caller]
    pub fn refused(self) -> String {
        let outcome = self.exited(1);
        assert_eq!(outcome.stdout, "", "stderr:\n{}", outcome.stderr);
        outcome.stderr
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[track_caller]
pub fn assert_omits(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}
