//! Writes job directories with the BOSH agent's modes.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{self, AtFlags, Mode, OFlags, RawMode};

use super::layout::{DIRECTORY_MODE, directories};
use crate::workspace::render::InstanceJobs;

pub(super) struct Tree {
    root: OwnedFd,
    /// Whether the umask takes from the modes, which then cost a second call to set.
    masked: bool,
}

impl Tree {
    /// Makes the directories of the groups.
    pub(super) fn new<'a>(root: &Path, groups: impl IntoIterator<Item = &'a str>) -> io::Result<Self> {
        let mut tree = Self { root: open(fs::CWD, root)?, masked: false };
        tree.directory(&tree.root, ".probe")?;
        let probe = fs::statat(&tree.root, ".probe", AtFlags::empty())?;
        fs::unlinkat(&tree.root, ".probe", AtFlags::REMOVEDIR)?;
        tree.masked = Mode::from_raw_mode(probe.st_mode) != mode(DIRECTORY_MODE);
        for group in groups {
            tree.directory(&tree.root, group)?;
        }
        Ok(tree)
    }

    pub(super) fn instance(&self, name: &str, jobs: &InstanceJobs) -> io::Result<()> {
        let path = format!("{name}/jobs");
        self.directory(&self.root, name)?;
        self.directory(&self.root, &path)?;
        let parent = open(&self.root, path)?;
        for (job, position) in jobs {
            let name = job.task.job.spec.name.as_str();
            self.directory(&parent, name)?;
            let home = open(&parent, name)?;
            let within = |path: &str, error: io::Error| io::Error::other(format!("{name}/{path}: {error}"));
            for path in directories(job) {
                self.directory(&home, path).map_err(|error| within(path, error))?;
            }
            for file in job.files(*position) {
                self.create(&home, file.path, file.mode(), file.bytes)
                    .map_err(|error| within(file.path, error))?;
            }
        }
        Ok(())
    }

    pub(super) fn file(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.create(&self.root, path, 0o640, bytes)
    }

    fn directory(&self, parent: &OwnedFd, path: &str) -> io::Result<()> {
        fs::mkdirat(parent, path, mode(DIRECTORY_MODE))?;
        if self.masked {
            fs::chmodat(parent, path, mode(DIRECTORY_MODE), AtFlags::empty())?;
        }
        Ok(())
    }

    fn create(&self, parent: &OwnedFd, path: &str, bits: u32, bytes: &[u8]) -> io::Result<()> {
        let file = fs::openat(
            parent,
            path,
            OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC,
            mode(bits),
        )?;
        if self.masked {
            fs::fchmod(&file, mode(bits))?;
        }
        File::from(file).write_all(bytes)
    }
}

fn open(parent: impl std::os::fd::AsFd, path: impl rustix::path::Arg) -> io::Result<OwnedFd> {
    Ok(fs::openat(parent, path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?)
}

fn mode(bits: u32) -> Mode {
    Mode::from_raw_mode(bits as RawMode)
}
