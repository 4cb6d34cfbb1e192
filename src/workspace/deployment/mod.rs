//! From a user's files to a planned deployment: first [`Documents`], the YAML with its operations applied and
//! its variables filled in, and then a [`Deployment`], which adds the releases and the plan.

mod documents;
mod follow_on_errors;
mod masking;
mod planning;
mod reading;
mod size;

pub(crate) use documents::Documents;
pub(crate) use planning::Deployment;
pub(crate) use reading::Purpose;
