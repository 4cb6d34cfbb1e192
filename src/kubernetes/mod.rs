//! What jobsmith knows of Kubernetes.

pub mod flags;
pub mod patches;
