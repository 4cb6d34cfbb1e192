//! What the bosh CLI and the director do with a deployment, short of running templates.
//!
//! [`Layers`] are a manifest and its [`ops`] files, and [`vars`] fills in the result. [`manifest`] gives typed
//! views of that, [`release`] reads jobs, and [`plan`] puts the two together for each instance.

mod layers;
pub(crate) mod manifest;
pub(crate) mod ops;
pub(crate) mod plan;
pub(crate) mod release;
pub(crate) mod vars;

pub(crate) use layers::Layers;
