//! What is wrong, and where.
//!
//! A [`Diagnostic`] is one finding of one [`Rule`]. It says what it is about as a [`Subject`], so that no code
//! need read its message, and may carry a [`Fix`]. A stage gathers its own in [`Findings`] and returns them
//! with its value as [`Staged`]. A command ends with an [`Outcome`], whose text has its [`Secrets`] masked, and
//! which [`report`] prints in each format.

mod finding;
mod findings;
mod fix;
mod outcome;
pub(crate) mod report;
mod rule;
pub(crate) mod secrets;
pub(crate) mod silence;
mod subject;
mod wording;
mod words;

pub(crate) use finding::Result;
pub use finding::{Details, Diagnostic, Severity};
pub(crate) use findings::{Findings, Staged, tidy};
pub use fix::{Edit, Fix};
pub use outcome::Outcome;
pub use rule::Rule;
pub use secrets::Secrets;
pub use subject::{Subject, Unread};
pub(crate) use wording::{code_block, count, list, nearest};
pub(crate) use words::words;
