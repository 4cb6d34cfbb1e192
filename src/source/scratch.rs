//! A private directory for work in progress, removed however the process ends.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub(crate) struct Scratch {
    path: PathBuf,
    _janitor: Janitor,
}

/// Work in progress holds secrets, and no handler runs on SIGKILL. So a small process waits on a
/// pipe from this one, and removes the directory if the pipe closes without a word.
struct Janitor(Option<Child>);

impl Scratch {
    /// A new directory of mode 0700 inside `parent`, so that its files can be renamed into `parent`.
    pub(crate) fn within(parent: impl AsRef<Path>) -> io::Result<Self> {
        let make = |path: &Path| {
            // First, so that the directory is never without one.
            let janitor = Janitor::of(path);
            DirBuilder::new().mode(0o700).create(path)?;
            Ok(Self { path: path.to_owned(), _janitor: janitor })
        };
        Ok(tempfile::Builder::new()
            .prefix(".jobsmith-")
            .disable_cleanup(true)
            .make_in(parent, make)?
            .into_file())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

impl Janitor {
    /// Its own process group keeps it clear of Ctrl-C. An image without a shell goes without it.
    fn of(directory: &Path) -> Self {
        let process = Command::new("/bin/sh")
            .args(["-c", "read -r _ || command -p rm -rf -- \"$0\""])
            .arg(directory)
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        Self(process.ok())
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        if let Some(process) = &mut self.0 {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }
}
