//! kubeadm's patches directory: strategic, merge and JSON patches, chosen by file name.
//!
//! [`Patches`] holds those of one directory, and applies them to the document of a `Target`. [`check_pod`] says
//! whether a patched Pod can still run.

mod apply;
mod directory;
mod json;
mod merge;
mod model;
mod pod;
mod reencode;
mod strategic;

pub(crate) use apply::Patches;
pub(crate) use model::{Applied, TARGETS};
pub(crate) use pod::check_pod;
