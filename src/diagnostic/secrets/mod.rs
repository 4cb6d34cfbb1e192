//! Tells secrets from other text, and hides them in what is shown.

mod classify;
mod index;
mod mask;

pub(crate) use classify::{is_address, is_inline_secret, mentions_credential};
pub use mask::Secrets;
