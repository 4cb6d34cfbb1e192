//! Puts a process under the rules for files and system calls, between its fork and its exec.

use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::{fs, io};

use landlock::RulesetCreated;
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use rustix::thread::{self, CapabilitySet};

use super::{files, syscalls};
use crate::engines::erb::interpreter::Interpreter;

pub(crate) struct Confinement {
    files: Option<RulesetCreated>,
    syscalls: Option<syscalls::Filters>,
}

impl Confinement {
    pub(crate) fn new(ruby: &Interpreter) -> Self {
        Self { files: files::ruleset(ruby), syscalls: syscalls::Filters::new() }
    }

    /// What this system cannot enforce.
    pub(crate) fn gap(&self) -> Option<&'static str> {
        match (&self.files, &self.syscalls) {
            (None, _) => {
                Some("ERB templates run unconfined and can use your files: this kernel lacks Landlock")
            }
            (_, None) => {
                Some("ERB templates are not kept off the network: this system cannot filter system calls")
            }
            _ => None,
        }
    }

    /// The process that the command starts also dies with the thread that starts it.
    pub(crate) fn apply(&self, command: &mut Command) -> io::Result<()> {
        let mut files = self.files.as_ref().map(RulesetCreated::try_clone).transpose()?;
        let mut syscalls = self.syscalls.clone();
        let (parent, inherited) = (process::getpid(), open_descriptors());
        let confine = move || {
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            if process::getppid() != Some(parent) {
                return Err(Errno::SRCH.into());
            }
            for &descriptor in &inherited {
                // SAFETY: the number is only passed to fcntl, which refuses one that has been closed.
                let _ = fcntl_setfd(unsafe { BorrowedFd::borrow_raw(descriptor) }, FdFlags::CLOEXEC);
            }
            // A core file would hold the properties.
            process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
            thread::set_no_new_privs(true)?;
            drop_capabilities()?;
            if let Some(files) = files.take() {
                files.restrict_self().map_err(|_| io::Error::last_os_error())?;
            }
            syscalls.as_mut().map_or(Ok(()), syscalls::Filters::install)
        };
        // SAFETY: the closure makes system calls, and neither allocates nor takes a lock.
        unsafe { command.pre_exec(confine) };
        Ok(())
    }
}

/// Those that jobsmith's caller left open would otherwise reach the worker.
fn open_descriptors() -> Vec<RawFd> {
    let listed =
        |entries: fs::ReadDir| entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let mut open: Vec<RawFd> =
        fs::read_dir("/proc/self/fd").map_or_else(|_| (0..1024).collect(), |it| listed(it).collect());
    open.retain(|&descriptor| descriptor > 2);
    open
}

/// Root keeps only the right to read a Ruby that belongs to another user.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = thread::capabilities(None)?;
    for set in [&mut sets.effective, &mut sets.permitted, &mut sets.inheritable] {
        *set &= CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH;
    }
    Ok(thread::set_capabilities(None, sets)?)
}

/// Lets a worker grow by so many bytes. It counts from the present size, since Ruby reserves far more
/// than it uses, and how much depends on its version.
pub(crate) fn limit_memory(worker: &Child, bytes: usize) -> io::Result<()> {
    let status = fs::read_to_string(format!("/proc/{}/status", worker.id())).unwrap_or_default();
    // The first bounds the heap. The second is for shared mappings, with room for libraries.
    for (field, resource, room) in [("VmData:", Resource::Data, bytes), ("VmSize:", Resource::As, 3 * bytes)]
    {
        let kilobytes =
            status.split_once(field).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        let wanted = kilobytes.unwrap_or(1u64 << 20) * 1024 + room as u64;
        let limit = Some(wanted.min(process::getrlimit(resource).current.unwrap_or(u64::MAX)));
        process::prlimit(Some(Pid::from_child(worker)), resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}
