//! Passwords, and the values of CredHub's `user` type.

use sha_crypt::{PasswordHasher, ShaCrypt};

use crate::bosh::vars::key::crypto_failure;
use crate::diagnostic::Result;
use crate::yaml::Node;

/// Fills a buffer with bytes: random ones for a credential, and fixed ones for a stand-in.
pub(crate) type Bytes<'a> = dyn FnMut(&mut [u8]) -> Result<()> + 'a;

/// The classes of characters that a password is made of.
pub(crate) struct Characters;

impl Characters {
    pub(crate) const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
    pub(crate) const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    pub(crate) const DIGITS: &str = "0123456789";
    /// What CredHub's `include_special` adds.
    pub(crate) const SPECIAL: &str = "!\"#$%&'()*,-./:;<=>?@[\\]^_`{|}~";
}

#[derive(Clone)]
pub(crate) struct PasswordOptions {
    pub length: usize,
    /// At least one, each of ASCII characters.
    pub classes: Vec<&'static str>,
    /// CredHub promises a character of each class. The bosh CLI does not.
    pub uses_every_class: bool,
}

impl PasswordOptions {
    /// As the bosh CLI makes them.
    pub(crate) fn plain(length: usize) -> Self {
        Self { length, classes: vec![Characters::LOWER, Characters::DIGITS], uses_every_class: false }
    }

    /// One of the passwords that these options allow, each equally likely.
    pub(crate) fn draw(&self, fill: &mut Bytes) -> Result<String> {
        let alphabet = self.classes.concat().into_bytes();
        let needs_every_class = self.uses_every_class && self.length >= self.classes.len();
        loop {
            let mut password = String::new();
            while password.len() < self.length {
                let mut bytes = [0; 32];
                fill(&mut bytes)?;
                // A byte past the alphabet is dropped, since wrapping it would favour the first letters.
                let letters = bytes.iter().filter_map(|byte| alphabet.get(usize::from(byte & 127)));
                password.extend(letters.map(|&letter| char::from(letter)));
            }
            password.truncate(self.length);
            let has = |class: &&str| password.contains(|letter| class.contains(letter));
            if !needs_every_class || self.classes.iter().all(has) {
                return Ok(password);
            }
        }
    }
}

/// The value of a `user` variable. Without a `username` it gets 20 letters.
pub(crate) fn user(username: Option<&str>, password: &str, fill: &mut Bytes) -> Result<Node> {
    let letters =
        PasswordOptions { classes: vec![Characters::LOWER, Characters::UPPER], ..PasswordOptions::plain(20) };
    let username = match username {
        Some(username) => username.to_owned(),
        None => letters.draw(fill)?,
    };
    let mut salt = [0; 12];
    fill(&mut salt)?;
    let hash =
        ShaCrypt::SHA512.hash_password_with_salt(password.as_bytes(), &salt).map_err(crypto_failure)?;
    Ok(Node::map([
        ("username", username.into()),
        ("password", password.into()),
        ("password_hash", hash.as_str().into()),
    ]))
}
