//! Stand-in certificates. Each matches its key, and verifies against its `ca`.

use std::sync::OnceLock;

use aws_lc_rs::digest::{SHA256, digest};
use rcgen::{CertificateParams, CustomExtension, DnType, Issuer, KeyIdMethod, PublicKeyData};
use time::OffsetDateTime;

use super::key::{FOR_SECRETS, FOR_VARIABLES, Signer};
use crate::bosh::vars::generate::{Authority, CertificateOptions, Profile, certificate_value};
use crate::bosh::vars::key::{RsaKey, crypto_failure, pem};
use crate::bosh::vars::values::Variable;
use crate::bosh::vars::x509::{self, Certificate};
use crate::diagnostic::Result;
use crate::yaml::Node;

/// Marks a precertificate (RFC 6962, section 3.1). It is critical, so no TLS library accepts what has it.
const POISON: [u64; 10] = [1, 3, 6, 1, 4, 1, 11129, 2, 4, 3];

/// The CA of some stand-ins.
pub(super) struct StandInCa {
    issuer: Issuer<'static, Signer>,
    certificate: String,
    is_real: bool,
}

impl StandInCa {
    /// Returns `None` if the variable holds no certificate.
    pub(super) fn of(name: &str, variable: &Variable) -> Option<Self> {
        let certificate = Certificate::of_value(&variable.value)?;
        let is_real = variable.origin.is_known();
        let key = variable.value.get("private_key").and_then(Node::as_str).and_then(RsaKey::from_pem);
        match key.map(Signer::new) {
            Some(key) if key.der_bytes() == certificate.public_key && (!is_real || key.works()) => {
                let issuer = Authority::issuer(&certificate, key)?;
                Some(Self { issuer, certificate: certificate.pem(), is_real })
            }
            _ => Self::look_alike(name, &certificate),
        }
    }

    /// For a CA whose key is not at hand, or signs differently each time: one with its subject and key id.
    fn look_alike(name: &str, real: &Certificate) -> Option<Self> {
        let key = Signer::new(FOR_VARIABLES.own_key(name).ok()?);
        let mut params = fixed(external_profile(true).ok()?, name, &key);
        params.distinguished_name = x509::distinguished_name(x509::parse(&real.der)?.subject())?;
        if let Some(id) = &real.key_id {
            params.key_identifier_method = KeyIdMethod::PreSpecified(id.clone());
        }
        let certificate = pem("CERTIFICATE", params.self_signed(&key).ok()?.der());
        Some(Self { issuer: Issuer::new(params, key), certificate, is_real: false })
    }
}

/// The value of a defined certificate. Without a CA it signs itself.
pub(super) fn defined(name: &str, options: &CertificateOptions, ca: Option<&StandInCa>) -> Result<Node> {
    let key = FOR_VARIABLES.own_key(name)?;
    let mut params = fixed(options.profile()?, name, &key);
    let private_key = key.private_pem();
    let Some(ca) = ca else {
        let certificate = self_signed(&params, key)?;
        return Ok(certificate_value(&certificate, &certificate, &private_key));
    };
    // Anyone can work out a stand-in's key, so one that a real CA signs must be of no use.
    if ca.is_real {
        let mut poison = CustomExtension::from_oid_content(&POISON, vec![5, 0]);
        poison.set_criticality(true);
        params.custom_extensions.push(poison);
    }
    let signed = params.signed_by(&key, &ca.issuer).map_err(crypto_failure)?;
    Ok(certificate_value(&ca.certificate, &pem("CERTIFICATE", signed.der()), &private_key))
}

/// The value of a certificate that only CredHub has. Nothing says which of those belong together, so each matches
/// every key and verifies against every CA among them.
pub(super) fn external(name: &str, is_ca: bool) -> Result<Node> {
    let key = FOR_VARIABLES.shared_key(name)?;
    let signer = Signer::new(FOR_VARIABLES.shared_key("")?);
    let ca_params = fixed(external_profile(true)?, name, &key);
    let issuer = Issuer::from_params(&ca_params, signer);
    let sign = |params: &CertificateParams| {
        params.signed_by(&key, &issuer).map(|signed| pem("CERTIFICATE", signed.der())).map_err(crypto_failure)
    };
    let ca = sign(&ca_params)?;
    let leaf = || sign(&fixed(external_profile(false)?, &format!("{name}.certificate"), &key));
    let certificate = if is_ca { ca.clone() } else { leaf()? };
    Ok(certificate_value(&ca, &certificate, &key.private_pem()))
}

/// A certificate with the names and usages of `real`. All that this makes have one public key, so those that
/// verified or matched a key still do.
pub(super) fn for_secret(name: &str, real: &Certificate) -> Option<String> {
    static SIGNER: OnceLock<Option<Signer>> = OnceLock::new();
    let signer = SIGNER.get_or_init(|| FOR_SECRETS.shared_key("").map(Signer::new).ok()).as_ref()?;
    let profile = Profile::copy_of(real).or_else(|_| external_profile(real.is_ca)).ok()?;
    let params = fixed(profile, name, signer);
    let mut issuer = params.clone();
    if let Some(issuer_name) = x509::distinguished_name(x509::parse(&real.der)?.issuer()) {
        issuer.distinguished_name = issuer_name;
    }
    Some(pem("CERTIFICATE", params.signed_by(signer, &Issuer::new(issuer, signer)).ok()?.der()))
}

fn external_profile(is_ca: bool) -> Result<Profile> {
    let name = if is_ca { "stand-in CA" } else { "stand-in.invalid" };
    let options = CertificateOptions {
        subject: vec![(DnType::CommonName, name.to_owned())],
        alternative_names: if is_ca { Vec::new() } else { vec![name.to_owned()] },
        is_ca,
        ..CertificateOptions::default()
    };
    options.profile()
}

/// Completes a profile with nothing that comes from chance or the clock.
fn fixed(profile: Profile, name: &str, key: &impl PublicKeyData) -> CertificateParams {
    let hash = |bytes: &[u8], length: usize| digest(&SHA256, bytes).as_ref()[..length].to_vec();
    let mut params = profile.params;
    params.serial_number = Some(hash(name.as_bytes(), 16).into());
    params.key_identifier_method = KeyIdMethod::PreSpecified(hash(key.der_bytes(), 20));
    params.not_before = OffsetDateTime::UNIX_EPOCH;
    params.not_after = rcgen::date_time_ymd(2999, 1, 1);
    params
}

fn self_signed(params: &CertificateParams, key: RsaKey) -> Result<String> {
    Ok(pem("CERTIFICATE", params.self_signed(&Signer::new(key)).map_err(crypto_failure)?.der()))
}
