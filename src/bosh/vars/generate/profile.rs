//! Issues certificates.

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use rcgen::{CertificateParams, IsCa, KeyIdMethod, KeyPair};
use time::{Duration, OffsetDateTime};

use super::authority::Authority;
use crate::bosh::vars::key::{RsaKey, crypto_failure, signing_key};
use crate::bosh::vars::x509::{self, Certificate};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::yaml::Node;

/// What a certificate is to say, apart from its key, its dates and its issuer.
#[derive(Clone)]
pub(crate) struct Profile {
    pub(in crate::bosh::vars) params: CertificateParams,
    pub(super) days: i64,
    pub(super) bits: usize,
}

impl Profile {
    pub(crate) fn is_ca(&self) -> bool {
        matches!(self.params.is_ca, IsCa::Ca(_))
    }

    /// The value of a certificate variable, with a new key. Without an authority it signs itself.
    pub(crate) fn issue(&self, authority: Option<&Authority>) -> Result<Node> {
        let key = RsaKey::generate(self.bits)?;
        let pair = KeyPair::try_from(key.private.as_slice()).map_err(crypto_failure)?;
        let mut params = self.starting_now()?;
        // The bosh CLI hashes the modulus alone.
        let key_id = digest(&SHA1_FOR_LEGACY_USE_ONLY, &key.modulus);
        params.key_identifier_method = KeyIdMethod::PreSpecified(key_id.as_ref().to_vec());
        let certificate = sign(&params, &pair, authority)?.pem();
        let ca = authority.map_or(&certificate, |authority| &authority.trusted);
        Ok(certificate_value(ca, &certificate, &key.private_pem()))
    }

    /// A certificate with new dates, for the key and subject of `old`. What `old` signed verifies against both.
    pub(crate) fn extend(
        &self,
        old: &Certificate,
        private_key: &str,
        authority: Option<&Authority>,
    ) -> Result<Certificate> {
        let refusal = |why: &str| Diagnostic::new(Rule::Variable, format!("the CA cannot keep its {why}"));
        let key = signing_key(private_key).ok_or_else(|| refusal("key, since that cannot be read"))?;
        let mut params = self.starting_now()?;
        if let Some(id) = &old.key_id {
            params.key_identifier_method = KeyIdMethod::PreSpecified(id.clone());
        }
        if let Some(subject) = x509::parse(&old.der).and_then(|old| x509::distinguished_name(old.subject())) {
            params.distinguished_name = subject;
        }
        let new = sign(&params, &key, authority)?;
        if new.public_key != old.public_key {
            return Err(refusal("key, since that does not belong to its certificate"));
        }
        if new.subject != old.subject {
            return Err(refusal("subject, since that repeats an attribute or has a rare string type"));
        }
        Ok(new)
    }

    fn starting_now(&self) -> Result<CertificateParams> {
        let mut params = self.params.clone();
        let mut serial = [0; 16];
        aws_lc_rs::rand::fill(&mut serial).map_err(crypto_failure)?;
        params.serial_number = Some(serial.to_vec().into());
        params.not_before = OffsetDateTime::now_utc();
        params.not_after = params.not_before.saturating_add(Duration::days(self.days));
        Ok(params)
    }
}

fn sign(params: &CertificateParams, key: &KeyPair, authority: Option<&Authority>) -> Result<Certificate> {
    if let Some(authority) = authority {
        return authority.sign(params, key);
    }
    let signed = params.self_signed(key).map_err(crypto_failure)?;
    Certificate::from_der(signed.der()).ok_or_else(|| crypto_failure("its certificate cannot be read"))
}

/// The fields of a certificate variable.
pub(crate) fn certificate_value(ca: &str, certificate: &str, private_key: &str) -> Node {
    Node::map([("ca", ca.into()), ("certificate", certificate.into()), ("private_key", private_key.into())])
}
