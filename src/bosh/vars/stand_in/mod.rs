//! Stand-ins: values that work as credentials do, and have none of their secrecy.
//!
//! Each depends only on its name and options, so it is the same in every run. A defined variable gets one from its
//! recipe ([`for_recipes`]), and an external one from its shape ([`for_shape`]). [`for_secret`] replaces a value
//! that exists, for the render that finds what secrets changed.

mod certificate;
mod key;

use aws_lc_rs::digest::{SHA256, digest};
use foldhash::HashMap;
use rayon::prelude::*;

use self::certificate::StandInCa;
use self::key::{FOR_SECRETS, FOR_VARIABLES};
use super::external::{CredentialType, Shape};
use super::generate::{self, CertificateOptions, Characters, PasswordOptions, Recipe};
use super::values::Values;
use super::x509::Certificate;
use crate::diagnostic::Result;
use crate::source::Name;
use crate::yaml::{Node, Value};

/// A value for each recipe. Their CAs are among `values`.
pub(super) fn for_recipes(recipes: &[(&Name, Recipe)], values: &Values) -> Vec<Result<Node>> {
    let mut authorities = HashMap::default();
    for (_, recipe) in recipes {
        if let Recipe::Certificate(CertificateOptions { ca: Some(ca), .. }) = recipe {
            authorities.entry(ca.as_str()).or_insert_with(|| StandInCa::of(ca, values.get(ca)?));
        }
    }
    let make = |(name, recipe): &(&Name, Recipe)| match recipe {
        Recipe::Password(options) => Ok(password(name, options)?.into()),
        Recipe::User { username, password: options } => user(name, username.as_deref(), options),
        Recipe::Rsa { .. } => Ok(FOR_VARIABLES.own_key(name)?.rsa_value()),
        Recipe::Ssh { comment, .. } => Ok(FOR_VARIABLES.own_key(name)?.ssh_value(comment.as_deref())),
        Recipe::Certificate(options) => {
            let ca = options.ca.as_ref().and_then(|ca| authorities.get(ca.as_str())?.as_ref());
            certificate::defined(name, options, ca)
        }
    };
    recipes.par_iter().map(make).collect()
}

/// A value for a variable that only CredHub has. `name` has the subkeys that lead to `shape`.
pub(super) fn for_shape(name: &str, shape: &Shape) -> Result<Node> {
    let whole = |kind: &CredentialType| match kind {
        CredentialType::Password => Ok(text(name, 30).into()),
        CredentialType::Certificate => certificate::external(name, false),
        CredentialType::Ca => certificate::external(name, true),
        CredentialType::Rsa => Ok(FOR_VARIABLES.shared_key(name)?.rsa_value()),
        CredentialType::Ssh => Ok(FOR_VARIABLES.own_key(name)?.ssh_value(None)),
        CredentialType::User => user(name, None, &PasswordOptions::plain(30)),
    };
    match shape {
        Shape::Whole(kind) => whole(kind),
        Shape::Field(kind, field) => Ok(whole(kind)?.get(field).cloned().unwrap_or_default()),
        Shape::Unknown => Ok(text(name, 20).into()),
        Shape::Literal(value) => Ok(value.clone().into()),
        Shape::List(items) => {
            let items =
                items.iter().enumerate().map(|(index, item)| for_shape(&format!("{name}.{index}"), item));
            Ok(items.collect::<Result<Vec<_>>>()?.into())
        }
        Shape::Map(entries) => {
            let mut map = Vec::new();
            for (key, shape) in entries {
                map.push((key.as_str(), for_shape(&format!("{name}.{key}"), shape)?));
            }
            Ok(Node::map(map))
        }
    }
}

/// A value to use in place of the secret `real`. It tells nothing of it but its shape, and the names in a
/// certificate.
pub(super) fn for_secret(name: &str, real: &Node) -> Value {
    if let Value::Number(_) = real.value {
        let [a, b, c] = digest(&SHA256, name.as_bytes()).as_ref()[..3].try_into().unwrap_or([0; 3]);
        return (i64::from(u32::from_be_bytes([0, a, b, c])) + 10_000_000).into();
    }
    let real = real.as_str().unwrap_or("");
    let mut shaped = String::new();
    for (index, real) in Certificate::all(real).iter().enumerate() {
        shaped.extend(certificate::for_secret(&format!("{name}.{index}"), real));
    }
    if real.contains("PRIVATE KEY-----") {
        shaped.extend(FOR_SECRETS.shared_key(name).map(|key| key.private_pem()));
    } else if real.contains("PUBLIC KEY-----") {
        shaped.extend(FOR_SECRETS.own_key(name).map(|key| key.public_pem()));
    } else if real.starts_with("ssh-")
        && let Ok(key) = FOR_SECRETS.own_key(name)
    {
        shaped.extend(key.ssh_value(None).get("public_key").and_then(Node::as_str));
    }
    if shaped.is_empty() { text(&format!("{name} hidden"), 32).into() } else { shaped.into() }
}

/// Lower-case letters and digits.
pub(super) fn text(name: &str, length: usize) -> String {
    password(name, &PasswordOptions::plain(length)).unwrap_or_default()
}

fn password(name: &str, options: &PasswordOptions) -> Result<String> {
    // Whether a real password breaks a file is chance, so a stand-in has only characters that break none.
    let mut options = options.clone();
    for class in options.classes.iter_mut().filter(|class| **class == Characters::SPECIAL) {
        *class = "_.";
    }
    let has_letters = options.classes.iter().any(|class| class.starts_with(char::is_alphabetic));
    let mut bytes = bytes(name);
    loop {
        let password = options.draw(&mut bytes)?;
        // A letter first, so that no YAML reader takes it for a number.
        if !has_letters || password.starts_with(char::is_alphabetic) {
            return Ok(password);
        }
    }
}

fn user(name: &str, username: Option<&str>, options: &PasswordOptions) -> Result<Node> {
    generate::user(username, &password(&format!("{name}.password"), options)?, &mut bytes(name))
}

/// An endless stream of bytes that depends only on `name`.
fn bytes(name: &str) -> impl FnMut(&mut [u8]) -> Result<()> + use<> {
    let mut state = digest(&SHA256, name.as_bytes());
    move |out| {
        for chunk in out.chunks_mut(32) {
            state = digest(&SHA256, state.as_ref());
            chunk.copy_from_slice(&state.as_ref()[..chunk.len()]);
        }
        Ok(())
    }
}
