//! Stand-ins: values with the shape of a credential and none of its secrecy. Each depends only on
//! its name and options, so it is the same in every run.

use aws_lc_rs::digest::{SHA256, digest};
use rcgen::{Issuer, PublicKeyData, SigningKey};
use time::OffsetDateTime;

use super::generate::{self, Certificate, Key, Recipe};
use super::inspect::Facts;
use super::values::Values;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::yaml::{Node, Value};

/// A value for a variable that is declared and not supplied.
pub(super) fn for_recipe(name: &str, recipe: &Recipe, values: &Values) -> Result<Node> {
    match recipe {
        Recipe::Password { length } => Ok(text(name, *length).into()),
        Recipe::Rsa { .. } => Ok(generate::public_fields(&Key::imitation(bytes(name))?, false)),
        Recipe::Ssh { .. } => Ok(generate::public_fields(&Key::imitation(bytes(name))?, true)),
        Recipe::Certificate(options) => {
            let ca = options.ca.as_ref().and_then(|ca| values.get(ca)?.value.get("certificate")?.as_str());
            certificate(name, options, ca)
        }
    }
}

/// A value for a type that only CredHub knows.
pub(super) fn for_type(name: &str, kind: &str) -> Node {
    match kind {
        "user" => Node::map(
            ["username", "password", "password_hash"]
                .map(|key| (key, text(&format!("{name}.{key}"), 20).into())),
        ),
        _ => text(name, 20).into(),
    }
}

/// A value to use in place of the secret `real`. It tells nothing of it but its shape, and the
/// names in a certificate.
pub(super) fn for_secret(name: &str, real: &Node) -> Value {
    let field =
        |value: Result<Node>, key: &str| value.ok().and_then(|value| Some(value.get(key)?.value.clone()));
    let key = |ssh: bool| Key::imitation(bytes(name)).map(|key| generate::public_fields(&key, ssh));
    let shaped = match (&real.value, real.as_str().unwrap_or("")) {
        (Value::Number(_), _) => {
            let mut number = [0; 4];
            bytes(name)(&mut number[1..]);
            Some((i64::from(u32::from_be_bytes(number)) + 10_000_000).into())
        }
        (_, real) if real.contains("PRIVATE KEY-----") => field(key(false), "private_key"),
        (_, real) if real.contains("PUBLIC KEY-----") => field(key(false), "public_key"),
        (_, real) if real.starts_with("ssh-") => field(key(true), "public_key"),
        (_, real) => Facts::of(real).and_then(|Facts { common_name, alternative_names, is_ca, .. }| {
            field(
                certificate(
                    name,
                    &Certificate { common_name, alternative_names, is_ca, ..Default::default() },
                    None,
                ),
                "certificate",
            )
        }),
    };
    shaped.unwrap_or_else(|| text(name, 32).into())
}

fn text(name: &str, length: usize) -> String {
    // A letter first, so that no YAML reader takes it for a number.
    format!("s{}", generate::password(length - 1, bytes(name)))
}

/// An endless stream of bytes that depends only on `name`.
fn bytes(name: &str) -> impl FnMut(&mut [u8]) {
    let mut state = digest(&SHA256, name.as_bytes());
    move |out| {
        for chunk in out.chunks_mut(32) {
            state = digest(&SHA256, state.as_ref());
            chunk.copy_from_slice(&state.as_ref()[..chunk.len()]);
        }
    }
}

fn certificate(name: &str, options: &Certificate, ca: Option<&str>) -> Result<Node> {
    let key = Key::imitation(bytes(name))?;
    let mut params = generate::describe(options, &key, OffsetDateTime::UNIX_EPOCH)?;
    params.not_after = rcgen::date_time_ymd(2999, 1, 1);
    let certificate = params.signed_by(&key, &Issuer::from_params(&params, Unsigned(&key)));
    let certificate = certificate.map_err(|error| {
        Diagnostic::new(Rule::Variable, format!("the certificate cannot be made: {error}"))
    })?;
    Ok(generate::certificate_fields(ca, &certificate, &key))
}

/// Fills the place of a signature. A real one would cost a real key.
struct Unsigned<'a>(&'a Key);

impl PublicKeyData for Unsigned<'_> {
    fn der_bytes(&self) -> &[u8] {
        self.0.der_bytes()
    }

    fn algorithm(&self) -> &'static rcgen::SignatureAlgorithm {
        self.0.algorithm()
    }
}

impl SigningKey for Unsigned<'_> {
    fn sign(&self, _message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        Ok(self.0.modulus.clone())
    }
}
