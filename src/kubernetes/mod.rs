//! What jobsmith knows of Kubernetes.

mod catalog;
pub mod flags;
pub mod import;
pub mod patches;
mod quantity;
mod schema;
mod store;

pub use catalog::Version;
