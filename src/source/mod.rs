//! Input files, and places in them.
//!
//! A [`FileSystem`] is the disk, a git revision or unsaved text over either. Every input is read through
//! [`Files`], which reads it once and remembers what was made from it. A file's text is a [`Source`], and
//! an [`Origin`] is a place in one. The sizes past which input is refused are in [`limits`].

mod decode;
mod file_system;
mod files;
mod git;
pub(crate) mod limits;
pub(crate) mod lock;
mod origin;
pub(crate) mod paths;
mod progress;
mod read_error;
mod revision;
mod scratch;
mod text;
mod threads;
mod unsaved;

pub(crate) use file_system::{Disk, Entry, FileSystem, Kind};
pub(crate) use files::{Cache, Files, STANDARD_INPUT, lock, read_to_limit};
pub(crate) use git::{Commit, git, git_output};
pub use origin::Origin;
pub(crate) use origin::{Located, Name};
pub use progress::{Cancellation, Progress};
pub(crate) use read_error::ReadError;
pub(crate) use revision::AtRevision;
pub(crate) use scratch::Scratch;
pub use text::{Role, Source};
pub(crate) use threads::spawn_beside;
pub(crate) use unsaved::Unsaved;
