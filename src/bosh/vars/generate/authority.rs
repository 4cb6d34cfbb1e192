//! A CA that is ready to sign.

use rcgen::{CertificateParams, Issuer, KeyPair, PublicKeyData};

use crate::bosh::vars::key::{crypto_failure, signing_key};
use crate::bosh::vars::store::Store;
use crate::bosh::vars::x509::{self, Certificate};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::source::Name;
use crate::yaml::Node;

pub(crate) struct Authority {
    name: Name,
    issuer: Issuer<'static, KeyPair>,
    pub certificate: Certificate,
    /// The `ca` field of what it signs: its certificate, and during a rotation its other one too.
    pub trusted: String,
}

impl Authority {
    /// Loads the value of a certificate variable.
    pub(crate) fn load(name: &Name, value: &Node) -> Result<Self> {
        let text = |field: &str| {
            let text = value.get(field).and_then(Node::as_str).filter(|text| text.contains("-----BEGIN"));
            text.ok_or_else(|| unusable(name, &format!("has no `{field}` in PEM form")))
        };
        let unreadable = || unusable(name, "has a certificate that cannot be read");
        let certificate = Certificate::first(text("certificate")?).ok_or_else(unreadable)?;
        let key = signing_key(text("private_key")?)
            .ok_or_else(|| unusable(name, "has a private key that cannot be read"))?;
        if certificate.public_key != key.der_bytes() {
            return Err(unusable(name, "has a private key that does not belong to its certificate"));
        }
        let issuer = Self::issuer(&certificate, key).ok_or_else(unreadable)?;
        Ok(Self { name: name.clone(), issuer, trusted: certificate.pem(), certificate })
    }

    /// If `store` says that it is being rotated, what it signs trusts its other certificate too.
    pub(crate) fn in_store(mut self, store: &Store) -> Self {
        if let Some(rotation) = store.rotation(&self.name) {
            self.trusted += rotation.other_certificate();
        }
        self
    }

    /// What signs with `key` in the name of `certificate`.
    pub(crate) fn issuer<S: rcgen::SigningKey>(
        certificate: &Certificate,
        key: S,
    ) -> Option<Issuer<'static, S>> {
        // rcgen panics on a part of the subject that is empty.
        if x509::parse(&certificate.der)?.subject().iter().any(|part| part.iter().next().is_none()) {
            return None;
        }
        Issuer::from_ca_cert_der(&certificate.der.as_slice().into(), key).ok()
    }

    pub(crate) fn sign(&self, params: &CertificateParams, key: &impl PublicKeyData) -> Result<Certificate> {
        let signed = params.signed_by(key, &self.issuer).map_err(crypto_failure)?;
        // rcgen keeps one value of each attribute, and a certificate that misnames its issuer never verifies.
        Certificate::from_der(signed.der())
            .filter(|signed| signed.issuer == self.certificate.subject)
            .ok_or_else(|| {
                unusable(&self.name, "has a subject that repeats an attribute, which is not supported")
            })
    }
}

fn unusable(name: &Name, why: &str) -> Diagnostic {
    Diagnostic::new(Rule::Variable, format!("the CA `{name}` {why}")).at(&name.origin)
}
