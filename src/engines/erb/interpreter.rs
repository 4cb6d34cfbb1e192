//! Finds the real interpreter behind `ruby`, which may be a version manager's script.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

const OLDEST: [u32; 2] = [3, 1];
const MARKER: &[u8] = b"\0jobsmith\0";

/// Where Ruby's files are.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only confinement needs them all"))]
pub(super) struct Interpreter {
    pub executable: PathBuf,
    /// The standard library, with the gems that ship as part of it.
    pub load_path: Vec<PathBuf>,
    /// Directories of shared libraries, which may hold other things too.
    pub linked: Vec<PathBuf>,
    /// The dynamic linker.
    pub loaders: Vec<PathBuf>,
}

impl Interpreter {
    /// The error completes "needs Ruby, but".
    pub(super) fn find() -> Result<Self, String> {
        let chosen = std::env::var_os("JOBSMITH_RUBY").filter(|name| !name.is_empty());
        let program = Path::new(chosen.as_deref().unwrap_or("ruby".as_ref()));
        let name =
            format!("`{}`{}", program.display(), if chosen.is_some() { " (JOBSMITH_RUBY)" } else { "" });
        let output = Command::new(program)
            .args(["--disable-gems", "-e", include_str!("ruby/probe.rb")])
            .env_remove("RUBYOPT")
            .env_remove("RUBYLIB")
            .output()
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound => format!("{name} was not found"),
                _ => format!("{name} cannot be run: {error}"),
            })?;
        let answer =
            memchr::memmem::find(&output.stdout, MARKER).map(|at| &output.stdout[at + MARKER.len()..]);
        let fields: Vec<&[u8]> = answer.unwrap_or_default().split(|&byte| byte == 0).collect();
        let all = |key: &str| -> Vec<PathBuf> {
            let pairs = fields.as_chunks::<2>().0.iter().filter(|pair| pair[0] == key.as_bytes());
            pairs.map(|pair| OsStr::from_bytes(pair[1]).into()).collect()
        };
        if let Some(version) = all("version").first().and_then(|version| version.to_str())
            && version.split('.').map_while(|part| part.parse::<u32>().ok()).lt(OLDEST)
        {
            return Err(format!("{name} is version {version}, which is too old"));
        }
        match all("executable").pop().filter(|_| output.status.success()) {
            Some(executable) => {
                Ok(Self { executable, load_path: all("load"), linked: all("linked"), loaders: all("loader") })
            }
            None => Err(format!("{name} does not work as Ruby{}", complaint(&output.stderr))),
        }
    }
}

/// The first line of a program's standard error, to end a sentence with.
pub(super) fn complaint(stderr: &[u8]) -> String {
    String::from_utf8_lossy(stderr).trim().lines().next().map(|line| format!(": {line}")).unwrap_or_default()
}
