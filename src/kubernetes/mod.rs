//! What jobsmith knows of Kubernetes.

mod catalog;
pub(crate) mod flags;
pub(crate) mod import;
pub(crate) mod patches;
mod quantity;
mod schema;
mod store;

pub use catalog::Version;
