//! Tells secrets from other text, and hides them in what is shown.

mod classify;
mod index;
mod mask;

pub(crate) use classify::mentions_credential as names_credential;
pub(crate) use classify::{is_address, is_inline_secret, mentions_credential};
pub use mask::Secrets;
pub(crate) fn holds_credential(text: &str) -> bool {
    is_inline_secret("", text)
}
