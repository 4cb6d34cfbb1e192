//! Reads X.509 certificates.

use std::net::IpAddr;

use rcgen::{DistinguishedName, DnType, DnValue};
use time::OffsetDateTime;
use x509_parser::asn1_rs::Tag;
use x509_parser::extensions::ParsedExtension;
use x509_parser::prelude::{GeneralName, X509Certificate};
use x509_parser::x509::{AttributeTypeAndValue, X509Name};

use super::key::pem;
use crate::yaml::Node;

/// What a certificate says.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Certificate {
    pub der: Vec<u8>,
    pub common_name: Option<String>,
    pub organization: Option<String>,
    /// Host names and addresses.
    pub alternative_names: Vec<String>,
    pub is_ca: bool,
    /// Whether its extended key usage lets a server present it. Without that extension anyone may.
    pub allows_server: bool,
    pub allows_client: bool,
    pub expires: OffsetDateTime,
    /// Without the name of its algorithm.
    pub public_key: Vec<u8>,
    pub(super) subject: Vec<u8>,
    pub(super) issuer: Vec<u8>,
    pub(super) key_id: Option<Vec<u8>>,
    issuer_key_id: Option<Vec<u8>>,
}

impl Certificate {
    /// Every certificate in PEM text that can be read.
    pub(crate) fn all(text: &str) -> Vec<Self> {
        if !text.contains("CERTIFICATE-----") {
            return Vec::new();
        }
        let blocks = pem::parse_many(text).unwrap_or_default().into_iter();
        let certificates = blocks.filter(|block| block.tag() == "CERTIFICATE");
        certificates.filter_map(|block| Self::from_der(block.contents())).collect()
    }

    /// The first certificate in PEM text.
    pub(crate) fn first(text: &str) -> Option<Self> {
        Self::all(text).into_iter().next()
    }

    /// The certificate of a variable that has the fields of one, or that is PEM text itself.
    pub(crate) fn of_value(value: &Node) -> Option<Self> {
        Self::first(value.get("certificate").unwrap_or(value).as_str()?)
    }

    pub(crate) fn from_der(der: &[u8]) -> Option<Self> {
        let parsed = parse(der)?;
        let text = |value: Option<&AttributeTypeAndValue>| Some(value?.as_str().ok()?.to_owned());
        let mut certificate = Self {
            der: der.to_vec(),
            common_name: text(parsed.subject().iter_common_name().next()),
            organization: text(parsed.subject().iter_organization().next()),
            alternative_names: Vec::new(),
            is_ca: parsed.is_ca(),
            allows_server: true,
            allows_client: true,
            expires: parsed.validity().not_after.to_datetime(),
            public_key: parsed.public_key().subject_public_key.data.to_vec(),
            subject: parsed.subject().as_raw().to_vec(),
            issuer: parsed.issuer().as_raw().to_vec(),
            key_id: None,
            issuer_key_id: None,
        };
        for extension in parsed.extensions() {
            match extension.parsed_extension() {
                ParsedExtension::SubjectAlternativeName(names) => {
                    certificate.alternative_names.extend(names.general_names.iter().filter_map(host));
                }
                ParsedExtension::ExtendedKeyUsage(usage) => {
                    certificate.allows_server = usage.any || usage.server_auth;
                    certificate.allows_client = usage.any || usage.client_auth;
                }
                ParsedExtension::SubjectKeyIdentifier(id) => certificate.key_id = Some(id.0.to_vec()),
                ParsedExtension::AuthorityKeyIdentifier(id) => {
                    certificate.issuer_key_id = id.key_identifier.as_ref().map(|id| id.0.to_vec());
                }
                _ => {}
            }
        }
        Some(certificate)
    }

    /// Whether `ca` is its issuer, by name and by key. A self-signed certificate is its own.
    pub(crate) fn is_issued_by(&self, ca: &Self) -> bool {
        if self.issuer != ca.subject {
            return false;
        }
        if let (Some(wanted), Some(id)) = (&self.issuer_key_id, &ca.key_id) {
            return wanted == id;
        }
        let both = parse(&self.der).zip(parse(&ca.der));
        both.is_some_and(|(own, ca)| own.verify_signature(Some(ca.public_key())).is_ok())
    }

    pub(crate) fn is_self_signed(&self) -> bool {
        self.is_issued_by(self)
    }

    pub(crate) fn pem(&self) -> String {
        pem("CERTIFICATE", &self.der)
    }
}

pub(super) fn parse(der: &[u8]) -> Option<X509Certificate<'_>> {
    x509_parser::parse_x509_certificate(der).ok().map(|(_, parsed)| parsed)
}

/// The hosts and addresses that a certificate in PEM is for. Returns `None` if the text holds no certificate.
pub(crate) fn alternative_names(certificate: &str) -> Option<Vec<String>> {
    Certificate::first(certificate).map(|certificate| certificate.alternative_names)
}

fn host(name: &GeneralName) -> Option<String> {
    match name {
        GeneralName::DNSName(name) => Some((*name).to_owned()),
        GeneralName::IPAddress(bytes) => Some(address(bytes)?.to_string()),
        _ => None,
    }
}

pub(super) fn address(bytes: &[u8]) -> Option<IpAddr> {
    let v4 = <[u8; 4]>::try_from(bytes).map(IpAddr::from);
    v4.or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from)).ok()
}

/// A name in the form that rcgen writes back byte for byte. Returns `None` if it has no such form.
pub(super) fn distinguished_name(name: &X509Name) -> Option<DistinguishedName> {
    let mut copy = DistinguishedName::new();
    for attribute in name.iter_attributes() {
        let kind = DnType::from_oid(&attribute.attr_type().iter()?.collect::<Vec<_>>());
        let text = attribute.as_str().ok()?;
        let value = match attribute.attr_value().tag() {
            Tag::PrintableString => DnValue::PrintableString(text.try_into().ok()?),
            Tag::Ia5String => DnValue::Ia5String(text.try_into().ok()?),
            Tag::Utf8String => DnValue::Utf8String(text.to_owned()),
            _ => return None,
        };
        if copy.get(&kind).is_some() {
            return None;
        }
        copy.push(kind, value);
    }
    Some(copy)
}
