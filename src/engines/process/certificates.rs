//! What a native job's templates need to know of certificates, and to make of them.
//!
//! [`valid_for`] and [`first_address`] let a template refuse a certificate that clients would refuse.
//! [`reissue`] gives each instance a client certificate of its own, with nothing more to store.

use std::cell::RefCell;
use std::net::IpAddr;
use std::rc::Rc;

use aws_lc_rs::digest::{SHA256, digest};
use aws_lc_rs::hkdf::{HKDF_SHA256, Salt};
use aws_lc_rs::signature::Ed25519KeyPair;
use ipnet::IpNet;
use rcgen::{
    CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair, KeyUsagePurpose,
    PublicKeyData,
};

use crate::bosh::vars::{Authority, Certificate, alternative_names};
use crate::source::{Name, Origin};
use crate::yaml::Node;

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
    let (Some(model), Some(signer)) =
        (Certificate::first(model), Signer::load(ca_certificate, ca_private_key))
    else {
        return Ok(None);
    };
    let (_, parsed) = x509_parser::parse_x509_certificate(&model.der).map_err(failure)?;
    let key =
        derive_key(&signer.secret, &model.der, &format!("{organization}\0{common_name}")).map_err(failure)?;
    let key = KeyPair::try_from(key).map_err(failure)?;
    let mut params = CertificateParams::default();
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::OrganizationName, organization);
    params.distinguished_name.push(DnType::CommonName, common_name);
    params.serial_number = Some(digest(&SHA256, key.der_bytes()).as_ref()[..16].to_vec().into());
    params.not_before = parsed.validity().not_before.to_datetime();
    params.not_after = model.expires;
    params.is_ca = IsCa::ExplicitNoCa;
    params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
    // During a rotation, two trusted CAs have the same subject.
    params.use_authority_key_identifier_extension = true;

    let certificate =
        signer.authority.sign(&params, &key).map_err(|error| failure(error.message.as_str()))?;
    Ok(Some(Issued { certificate: certificate.pem(), private_key: key.serialize_pem() }))
}

/// A CA, with the texts that it was loaded from.
struct Signer {
    certificate: String,
    private_key: String,
    /// The key's bytes, which do not depend on how its text is wrapped.
    secret: Vec<u8>,
    authority: Authority,
}

impl Signer {
    fn load(certificate: &str, private_key: &str) -> Option<Rc<Self>> {
        thread_local! {
            /// Every instance of a group has the same CA, and loading its key costs more than signing.
            static LAST: RefCell<Option<Rc<Signer>>> = const { RefCell::new(None) };
        }
        if let Some(last) = LAST.with_borrow(Clone::clone)
            && last.certificate == certificate
            && last.private_key == private_key
        {
            return Some(last);
        }
        let name = Name { value: "ca_certificate".to_owned(), origin: Origin::default() };
        let value = Node::map([("certificate", certificate.into()), ("private_key", private_key.into())]);
        let signer = Rc::new(Self {
            certificate: certificate.to_owned(),
            private_key: private_key.to_owned(),
            secret: pem::parse_many(private_key)
                .ok()?
                .into_iter()
                .flat_map(pem::Pem::into_contents)
                .collect(),
            authority: Authority::load(&name, &value).ok()?,
        });
        LAST.set(Some(signer.clone()));
        Some(signer)
    }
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
