//! From a user's files to a planned deployment.

mod documents;
mod fallout;
mod inputs;
mod planning;

pub use documents::{Documents, Purpose};
pub use inputs::Inputs;
pub use planning::Deployment;
