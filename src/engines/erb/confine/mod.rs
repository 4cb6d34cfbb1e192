//! Keeps a worker to computing: no files but Ruby's, no connections and no other processes.

#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod syscalls;

/// The list of calls to refuse has been checked only for those two architectures.
#[cfg(all(target_os = "linux", not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod syscalls {
    #[derive(Clone)]
    pub(super) enum Filters {}

    impl Filters {
        pub(super) fn new() -> Option<Self> {
            None
        }

        pub(super) fn install(&mut self) -> std::io::Result<()> {
            match *self {}
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub use elsewhere::{Confinement, limit_memory};
#[cfg(target_os = "linux")]
pub(crate) use linux::{Confinement, limit_memory};

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::io;
    use std::process::{Child, Command};

    use crate::engines::erb::interpreter::Interpreter;

    pub struct Confinement;

    impl Confinement {
        pub fn new(_ruby: &Interpreter) -> Self {
            Self
        }

        pub fn gap(&self) -> Option<&'static str> {
            Some("ERB templates run unconfined, as any Ruby program would: only Linux can confine them")
        }

        pub fn apply(&self, _command: &mut Command) -> io::Result<()> {
            Ok(())
        }
    }

    pub fn limit_memory(_worker: &Child, _bytes: usize) -> io::Result<()> {
        Ok(())
    }
}
