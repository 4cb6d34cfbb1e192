//! Makes credentials, with the fields and formats of the bosh CLI.
//!
//! A [`Recipe`] is a definition's type and options, checked. A certificate's options become a [`Profile`], which
//! an [`Authority`] signs.

mod authority;
mod copy;
mod password;
mod profile;
mod recipe;

pub(crate) use authority::Authority;
pub(super) use password::{Characters, PasswordOptions, user};
pub(crate) use profile::Profile;
pub(super) use profile::certificate_value;
pub(super) use recipe::{CertificateOptions, Generator, Recipe};

use super::key::{RsaKey, crypto_failure};
use crate::diagnostic::Result;
use crate::source::Name;
use crate::yaml::Node;

/// A new value. `authority` loads the CA that a certificate names.
pub(super) fn generate(recipe: &Recipe, authority: impl Fn(&Name) -> Result<Authority>) -> Result<Node> {
    let mut random = |bytes: &mut [u8]| aws_lc_rs::rand::fill(bytes).map_err(crypto_failure);
    match recipe {
        Recipe::Password(options) => Ok(options.draw(&mut random)?.into()),
        Recipe::User { username, password } => {
            user(username.as_deref(), &password.draw(&mut random)?, &mut random)
        }
        Recipe::Rsa { bits } => Ok(RsaKey::generate(*bits)?.rsa_value()),
        Recipe::Ssh { bits, comment } => Ok(RsaKey::generate(*bits)?.ssh_value(comment.as_deref())),
        Recipe::Certificate(options) => {
            options.profile()?.issue(options.ca.as_ref().map(authority).transpose()?.as_ref())
        }
    }
}
