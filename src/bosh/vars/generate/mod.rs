//! Makes passwords, certificates, rsa and ssh keys with the fields and formats of the bosh CLI.

mod certificate;
mod key;
#[allow(unsafe_code)]
mod prime;
mod recipe;

pub(super) use certificate::{describe, fields as certificate_fields, missing_ca};
pub(super) use key::{Key, pem, public_fields};
pub(super) use recipe::{Certificate, Recipe};

use super::values::Values;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::yaml::Node;

/// A new value. A certificate's CA is among `values`.
pub(super) fn generate(recipe: &Recipe, values: &Values) -> Result<Node> {
    match recipe {
        Recipe::Password { length } => {
            let mut failed = false;
            let password = password(*length, |bytes| failed |= aws_lc_rs::rand::fill(bytes).is_err());
            if failed { Err(crypto_failure(())) } else { Ok(password.into()) }
        }
        Recipe::Rsa { bits } => Ok(public_fields(&Key::generate(*bits)?, false)),
        Recipe::Ssh { bits } => Ok(public_fields(&Key::generate(*bits)?, true)),
        Recipe::Certificate(options) => certificate::generate(options, values),
    }
}

/// Lower-case letters and digits, each equally likely.
pub(super) fn password(length: usize, mut fill: impl FnMut(&mut [u8])) -> String {
    const ALPHABET: &[u8; 36] = b"abcdefghijklmnopqrstuvwxyz0123456789";
    let mut password = String::new();
    while password.len() < length {
        let mut bytes = [0; 32];
        fill(&mut bytes);
        password.extend(
            bytes
                .iter()
                .filter_map(|byte| ALPHABET.get(usize::from(byte & 63)))
                .map(|&letter| char::from(letter)),
        );
    }
    password.truncate(length);
    password
}

fn crypto_failure(error: impl std::fmt::Debug) -> Diagnostic {
    Diagnostic::new(Rule::Variable, format!("the cryptography library failed: {error:?}"))
}
