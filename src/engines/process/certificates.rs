//! What a native job's templates need to know of certificates, and to make of them.
//!
//! [`valid_for`] and [`first_address`] let a template refuse a certificate that clients would refuse.
//! [`reissue`] gives each instance a client certificate of its own, with nothing more to store.

use std::net::IpAddr;

use aws_lc_rs::digest::{SHA256, digest};
use aws_lc_rs::hkdf::{HKDF_SHA256, Salt};
use aws_lc_rs::signature::Ed25519KeyPair;
use ipnet::IpNet;
use rcgen::{
    CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose, PublicKeyData,
};
use x509_parser::parse_x509_certificate;

use crate::bosh::vars::alternative_names;

/// Whether a client that connects to `host` accepts the certificate's names.
/// Returns `None` if the text is not a certificate.
pub(crate) fn valid_for(certificate: &str, host: &str) -> Option<bool> {
    let names = alternative_names(certificate)?;
    if let Ok(address) = host.parse::<IpAddr>() {
        return Some(names.iter().any(|name| name.parse() == Ok(address)));
    }
    let host = host.trim_end_matches('.');
    let parent = host.split_once('.').map(|(_, parent)| parent);
    Some(names.iter().any(|name| match name.strip_prefix("*.") {
        Some(domain) => parent.is_some_and(|parent| parent.eq_ignore_ascii_case(domain)),
        None => name.eq_ignore_ascii_case(host),
    }))
}

/// The address after a range's own, which Kubernetes gives to its API's service.
/// Returns `None` if the text is not a range that has one.
pub(crate) fn first_address(range: &str) -> Option<String> {
    let range: IpNet = range.trim().parse().ok()?;
    let first = range.hosts().find(|address| *address != range.network())?;
    Some(first.to_string())
}

/// A certificate and its key, in PEM.
pub(crate) struct Issued {
    pub certificate: String,
    pub private_key: String,
}

/// A client certificate with the dates of `model`, another subject, and a key of its own.
///
/// The key is derived from the CA's key, the model and the subject. So it is the same in every render,
/// it changes when the model is renewed, and its holder learns nothing of another instance's.
/// Returns `None` if the texts are not two certificates and the key of the second, as in a job's tests.
pub(crate) fn reissue(
    model: &str,
    common_name: &str,
    organization: &str,
    ca_certificate: &str,
    ca_private_key: &str,
) -> Result<Option<Issued>, String> {
    let (Ok(model_der), Ok(ca_der), Ok(ca_key_der)) = (der(model), der(ca_certificate), der(ca_private_key))
    else {
        return Ok(None);
    };
    let (Ok((_, model)), Ok((_, ca)), Ok(ca_key)) = (
        parse_x509_certificate(&model_der),
        parse_x509_certificate(&ca_der),
        KeyPair::try_from(ca_key_der.as_slice()),
    ) else {
        return Ok(None);
    };
    if *ca.public_key().subject_public_key.data != *ca_key.der_bytes() {
        return Ok(None);
    }

    let key =
        derive_key(&ca_key_der, &model_der, &format!("{organization}\0{common_name}")).map_err(failure)?;
    let key = KeyPair::try_from(key).map_err(failure)?;
    let mut params = CertificateParams::default();
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::OrganizationName, organization);
    params.distinguished_name.push(DnType::CommonName, common_name);
    params.serial_number = Some(digest(&SHA256, key.der_bytes()).as_ref()[..16].to_vec().into());
    params.not_before = model.validity().not_before.to_datetime();
    params.not_after = model.validity().not_after.to_datetime();
    params.is_ca = IsCa::ExplicitNoCa;
    params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
    // During a rotation, two trusted CAs have the same subject.
    params.use_authority_key_identifier_extension = true;

    let issuer = Issuer::from_ca_cert_der(&ca_der.as_slice().into(), ca_key).map_err(failure)?;
    let certificate = params.signed_by(&key, &issuer).map_err(failure)?;
    // rcgen keeps one value of each attribute, and a certificate that misnames its issuer never verifies.
    let (_, issued) = parse_x509_certificate(certificate.der()).map_err(failure)?;
    if issued.issuer().as_raw() != ca.subject().as_raw() {
        return Err(failure("the CA's subject repeats an attribute, which is not supported"));
    }
    Ok(Some(Issued { certificate: certificate.pem(), private_key: key.serialize_pem() }))
}

/// The contents of the first PEM block.
fn der(text: &str) -> Result<Vec<u8>, pem::PemError> {
    Ok(pem::parse(text)?.into_contents())
}

/// An Ed25519 key in PKCS #8. Any 32 bytes are such a key, so HKDF alone is enough to make one.
fn derive_key(secret: &[u8], salt: &[u8], subject: &str) -> Result<Vec<u8>, aws_lc_rs::error::Unspecified> {
    let mut seed = [0; 32];
    let extracted = Salt::new(HKDF_SHA256, salt).extract(secret);
    extracted.expand(&[b"jobsmith reissue\0", subject.as_bytes()], HKDF_SHA256)?.fill(&mut seed)?;
    Ok(Ed25519KeyPair::from_seed_unchecked(&seed)?.to_pkcs8v1()?.as_ref().to_vec())
}

fn failure(cause: impl std::fmt::Display) -> String {
    format!("the certificate cannot be reissued: {cause}")
}
