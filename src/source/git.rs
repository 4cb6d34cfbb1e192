//! Asks git what a commit holds. Neither the work tree nor the index is touched.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

/// One commit of one repository or submodule. Paths are from the top of its work tree.
pub(crate) struct Commit {
    pub top: Utf8PathBuf,
    pub(super) id: Arc<str>,
    objects: BTreeMap<Utf8PathBuf, Object>,
    /// The files and directories that git ignores now.
    ignored: BTreeSet<Utf8PathBuf>,
}

#[derive(Clone)]
pub(super) struct Object {
    pub mode: Mode,
    pub id: Arc<str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Directory,
    File,
    Executable,
    Symlink,
    Submodule,
}

impl Commit {
    /// The commit that `revision` names in the work tree at `top`. The error is `NotFound` if there is none.
    pub(crate) fn read(top: &Utf8Path, revision: &str) -> io::Result<Self> {
        let wanted = format!("{revision}^{{commit}}");
        let id = git_output(git(top).args(["rev-parse", "--verify", "--end-of-options", &wanted]))
            .map_err(|error| io::Error::new(io::ErrorKind::NotFound, error))?;
        let listing = git_output(git(top).args(["ls-tree", "-r", "-t", "-z", id.trim()]))?;
        let ignored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        Ok(Self {
            top: top.to_owned(),
            id: id.trim().into(),
            objects: listing.split('\0').filter_map(object).collect(),
            ignored: git_output(git(top).args(ignored))?.split_terminator('\0').map(Into::into).collect(),
        })
    }

    pub(super) fn object(&self, path: &Utf8Path) -> Option<&Object> {
        self.objects.get(path)
    }

    /// What is directly in a directory.
    pub(super) fn children<'a>(&'a self, directory: &'a Utf8Path) -> impl Iterator<Item = (&'a str, Mode)> {
        let below = self
            .objects
            .range(directory.to_owned()..)
            .take_while(move |(path, _)| path.starts_with(directory));
        let children = below.filter(move |(path, _)| path.parent() == Some(directory));
        children.filter_map(|(path, object)| Some((path.file_name()?, object.mode)))
    }

    /// Whether git ignores the path, or a repository of its own holds it.
    pub(super) fn leaves_out(&self, path: &Utf8Path) -> bool {
        let mut above = path.ancestors().filter(|above| *above != "");
        above.any(|above| self.ignored.contains(above) || self.top.join(above).join(".git").exists())
    }

    /// Whether git ignores something below a directory.
    pub(super) fn ignores_below(&self, directory: &Utf8Path) -> bool {
        self.ignored.range(directory.to_owned()..).next().is_some_and(|path| path.starts_with(directory))
    }

    pub(super) fn link_target(&self, link: &Object) -> io::Result<String> {
        git_output(git(&self.top).args(["cat-file", "blob", &link.id]))
    }

    /// A file as a checkout would write it, so through filters such as git-crypt's.
    pub(super) fn open(&self, path: &Utf8Path) -> io::Result<Box<dyn Read + Send>> {
        let mut command = git(&self.top);
        command.args(["cat-file", "--filters", &format!("{}:{path}", self.id)]);
        Ok(Box::new(Blob(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?)))
    }
}

/// One entry of `git ls-tree`.
fn object(entry: &str) -> Option<(Utf8PathBuf, Object)> {
    let (facts, path) = entry.split_once('\t')?;
    let mode = match facts.split(' ').next()? {
        "040000" => Mode::Directory,
        "100755" => Mode::Executable,
        "120000" => Mode::Symlink,
        "160000" => Mode::Submodule,
        _ => Mode::File,
    };
    Some((path.into(), Object { mode, id: facts.rsplit(' ').next()?.into() }))
}

/// The output of a running git, which fails at its end if git did.
struct Blob(Child);

impl Read for Blob {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.stdout.as_mut().map_or(Ok(0), |stdout| stdout.read(buffer))?;
        if count == 0 && !buffer.is_empty() && !self.0.wait()?.success() {
            return Err(io::Error::other("git cannot check it out"));
        }
        Ok(count)
    }
}

impl Drop for Blob {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// git, set to run in `directory`.
pub(crate) fn git(directory: &Utf8Path) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(directory);
    // A hook sets these, and they would hold for other repositories too.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    git
}

/// What git prints. The error has what it said if it failed.
pub(crate) fn git_output(command: &mut Command) -> io::Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
