//! What is kept out of the text that users see.
//!
//! [`classify`] says which names and texts look like credentials. [`Secrets`] knows where a run's secrets are
//! written, so that an excerpt can leave them out. A [`ShownText`] is real text with a mask in place of each part
//! that a secret made. Which values are secret is decided in the workspace, from their origins.

mod classify;
mod index;
mod mask;
mod shown_text;

pub(crate) use classify::{
    credential_ranges, holds_credential, is_address, is_inline_secret, is_no_password, names_credential,
    variable_names_credential,
};
pub(crate) use index::Index;
pub use mask::Secrets;
pub(crate) use shown_text::{Mask, Piece, ShownText};
