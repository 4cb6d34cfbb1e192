//! A native job's process: the program, with its flags, environment and volumes.
//!
//! A job's spec describes the process as data, and the operator adds to it through properties such as
//! `k8s-args`. [`read`] combines the two into a [`Process`], from which templates write a launcher, a
//! unit or a static Pod. Each flag or variable is a [`Setting`] that knows who chose it, and where.

mod certificates;
mod description;
mod env;
mod flags;
mod model;
mod operator;
mod ownership;
mod version;
mod volumes;

pub(crate) use certificates::{Issued, first_address, reissue, valid_for};
pub(crate) use description::{patch_targets, read};
pub(crate) use flags::{last_flag, read_flags};
pub(crate) use model::{Kind, Process, Setting};
