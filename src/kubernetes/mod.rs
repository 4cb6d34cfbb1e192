//! What jobsmith knows of Kubernetes.
//!
//! A [`catalog`] lists the flags, feature gates and configuration fields of one version of one program, and
//! [`import`] makes one from the real program. [`flags`] judges a start of a program by its catalogue.
//! [`patches`] applies a kubeadm patches directory.

mod catalog;
pub(crate) mod flags;
pub(crate) mod import;
pub(crate) mod patches;

pub use catalog::Version;
