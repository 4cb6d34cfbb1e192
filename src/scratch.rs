//! A private directory for work in progress, removed however the process ends.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// Work in progress holds secrets, and no handler runs on SIGKILL. So a small process waits on a
/// pipe from this one, and removes the directory if the pipe closes without a word.
pub struct Scratch {
    directory: Option<TempDir>,
    janitor: Option<Child>,
}

impl Scratch {
    /// A new directory of mode 0700 inside `parent`, so that its files can be renamed into `parent`.
    pub fn within(parent: impl AsRef<Path>) -> io::Result<Self> {
        let directory = tempfile::Builder::new()
            .prefix(".jobsmith-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)?;
        // Its own process group keeps it clear of Ctrl-C. An image without a shell goes without it.
        let janitor = Command::new("/bin/sh")
            .args(["-c", "read -r _ || command -p rm -rf -- \"$0\""])
            .arg(directory.path())
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        Ok(Self { directory: Some(directory), janitor: janitor.ok() })
    }

    pub fn path(&self) -> &Path {
        self.directory.as_ref().map_or(Path::new(""), TempDir::path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.directory = None;
        if let Some(janitor) = &mut self.janitor {
            let _ = janitor.kill().and_then(|()| janitor.wait());
        }
    }
}
