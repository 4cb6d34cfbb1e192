//! X.509 certificates.

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use rcgen::string::PrintableString;
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, DnValue, IsCa, Issuer, KeyIdMethod,
    KeyPair, PublicKeyData, SanType,
};
use time::{Duration, OffsetDateTime};

use super::{Certificate, Key, crypto_failure, pem};
use crate::bosh::vars::values::Values;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Name;
use crate::yaml::Node;

/// What a certificate for `key` says, valid from `now`.
pub(crate) fn describe(options: &Certificate, key: &Key, now: OffsetDateTime) -> Result<CertificateParams> {
    let mut params = CertificateParams::new(options.alternative_names.clone()).map_err(|_| {
        Diagnostic::new(Rule::Variable, "an alternative name is not ASCII").help("write it in Punycode")
    })?;
    params.subject_alt_names.sort_by_key(|name| matches!(name, SanType::IpAddress(_)));
    params.distinguished_name = DistinguishedName::new();
    let organization = options.organization.as_deref().unwrap_or("Cloud Foundry");
    let subject = [
        (DnType::CountryName, Some("US")),
        (DnType::OrganizationName, Some(organization)),
        (DnType::CommonName, options.common_name.as_deref()),
    ];
    for (kind, text) in subject {
        // Go uses the narrowest string type that fits.
        let narrowest = |text: &str| {
            PrintableString::try_from(text).map_or_else(|_| text.into(), DnValue::PrintableString)
        };
        if let Some(text) = text { params.distinguished_name.push(kind, narrowest(text)); }
    }
    let key_id = digest(&SHA1_FOR_LEGACY_USE_ONLY, &key.modulus).as_ref().to_vec();
    // The key is new, so its hash is as random as a serial number needs to be.
    params.serial_number = Some(key_id[..16].to_vec().into());
    params.key_identifier_method = KeyIdMethod::PreSpecified(key_id);
    params.use_authority_key_identifier_extension = true;
    params.not_before = now;
    params.not_after = now + Duration::days(options.days);
    params.is_ca = if options.is_ca { IsCa::Ca(BasicConstraints::Unconstrained) } else { IsCa::ExplicitNoCa };
    params.key_usages = options.usages.clone();
    params.extended_key_usages = options.extended_usages.clone();
    Ok(params)
}

/// The value of a certificate variable. Without `ca` it is its own.
pub(crate) fn fields(ca: Option<&str>, certificate: &rcgen::Certificate, key: &Key) -> Node {
    let certificate = pem("CERTIFICATE", certificate.der());
    let fields = [
        ("ca", ca.unwrap_or(&certificate)),
        ("certificate", &certificate),
        ("private_key", &key.private_pem()),
    ];
    Node::map(fields.map(|(name, text)| (name, text.into())))
}

pub(crate) fn generate(options: &Certificate, values: &Values) -> Result<Node> {
    let authority = options.ca.as_ref().map(|name| Authority::load(name, values)).transpose()?;
    let key = Key::generate(options.bits)?;
    let params = describe(options, &key, OffsetDateTime::now_utc())?;
    let Some(Authority { name, issuer, certificate: ca, subject }) = authority else {
        let own = KeyPair::try_from(&*key.private).map_err(crypto_failure)?;
        return Ok(fields(None, &params.self_signed(&own).map_err(crypto_failure)?, &key));
    };
    let certificate = params.signed_by(&key, &issuer).map_err(crypto_failure)?;
    // rcgen keeps one value of each attribute, and a certificate that misnames its issuer never verifies.
    let (_, parsed) = x509_parser::parse_x509_certificate(certificate.der()).map_err(crypto_failure)?;
    if parsed.issuer().as_raw() != subject {
        return Err(unusable(name, "has a subject that repeats an attribute, which is not supported"));
    }
    Ok(fields(Some(&ca), &certificate, &key))
}

struct Authority<'a> {
    name: &'a Name,
    issuer: Issuer<'static, KeyPair>,
    certificate: String,
    subject: Vec<u8>,
}

impl<'a> Authority<'a> {
    fn load(name: &'a Name, values: &Values) -> Result<Self> {
        let variable = values.get(name).ok_or_else(|| missing_ca(name, values))?;
        let block = |field: &str| {
            let block =
                variable.value.get(field).and_then(Node::as_str).and_then(|text| ::pem::parse(text).ok());
            block
                .map(::pem::Pem::into_contents)
                .ok_or_else(|| unusable(name, &format!("has no `{field}` in PEM form")))
        };
        let der = block("certificate")?;
        let key = KeyPair::try_from(block("private_key")?)
            .map_err(|_| unusable(name, "has a private key that cannot be read"))?;
        let unreadable = || unusable(name, "has a certificate that cannot be read");
        let (_, parsed) = x509_parser::parse_x509_certificate(&der).map_err(|_| unreadable())?;
        if *parsed.public_key().subject_public_key.data != *key.der_bytes() {
            return Err(unusable(name, "has a private key that does not belong to its certificate"));
        }
        if parsed.subject().iter().any(|part| part.iter().next().is_none()) {
            return Err(unreadable());
        }
        let subject = parsed.subject().as_raw().to_vec();
        let issuer = Issuer::from_ca_cert_der(&der.as_slice().into(), key).map_err(|_| unreadable())?;
        Ok(Self { name, issuer, certificate: pem("CERTIFICATE", &der), subject })
    }
}

pub(crate) fn missing_ca(name: &Name, values: &Values) -> Diagnostic {
    let certificates = values.0.iter().filter(|(_, variable)| variable.value.get("certificate").is_some());
    Diagnostic::new(Rule::UnknownCa, format!("the CA `{name}` is neither defined nor supplied"))
        .at(&name.origin)
        .suggest(name, certificates.map(|(name, _)| name))
}

fn unusable(name: &Name, why: &str) -> Diagnostic {
    Diagnostic::new(Rule::Variable, format!("the CA `{name}` {why}")).at(&name.origin)
}
