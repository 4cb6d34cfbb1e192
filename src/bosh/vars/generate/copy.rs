//! Reads a [`Profile`] off a certificate, to renew one that no manifest defines.

use rcgen::{
    BasicConstraints, CertificateParams, ExtendedKeyUsagePurpose as Extended, IsCa, KeyUsagePurpose as Usage,
    SanType,
};
use x509_parser::extensions::{ExtendedKeyUsage, GeneralName, KeyUsage, ParsedExtension};
use x509_parser::public_key::PublicKey;

use super::profile::Profile;
use crate::bosh::vars::key::LENGTHS;
use crate::bosh::vars::x509::{self, Certificate};

impl Profile {
    /// The subject, names, usages, lifetime and key length of `old`. Fails with what it has that cannot be copied.
    pub(crate) fn copy_of(old: &Certificate) -> Result<Self, &'static str> {
        let parsed = x509::parse(&old.der).ok_or("a form that cannot be read")?;
        let mut params = CertificateParams::default();
        params.distinguished_name = x509::distinguished_name(parsed.subject())
            .ok_or("a subject that repeats an attribute or has a rare string type")?;
        params.is_ca = IsCa::ExplicitNoCa;
        params.use_authority_key_identifier_extension = true;
        for extension in parsed.extensions() {
            match extension.parsed_extension() {
                ParsedExtension::SubjectAlternativeName(names) => {
                    let names: Option<_> = names.general_names.iter().map(alternative_name).collect();
                    params.subject_alt_names = names.ok_or("an alternative name of a rare kind")?;
                }
                ParsedExtension::BasicConstraints(constraints) if constraints.ca => {
                    params.is_ca = IsCa::Ca(match constraints.path_len_constraint {
                        Some(length) => BasicConstraints::Constrained(length.try_into().unwrap_or(u8::MAX)),
                        None => BasicConstraints::Unconstrained,
                    });
                }
                ParsedExtension::BasicConstraints(_) => {}
                ParsedExtension::KeyUsage(usage) => params.key_usages = usages(usage),
                ParsedExtension::ExtendedKeyUsage(usage) => {
                    params.extended_key_usages = extended_usages(usage)
                }
                ParsedExtension::NameConstraints(_) => return Err("name constraints"),
                _ if extension.critical => return Err("a critical extension of a rare kind"),
                _ => {}
            }
        }
        let lifetime = old.expires - parsed.validity().not_before.to_datetime();
        let old_bits = match parsed.public_key().parsed() {
            Ok(PublicKey::RSA(key)) => key.key_size(),
            _ => 3072,
        };
        let bits = LENGTHS.into_iter().find(|bits| *bits >= old_bits).unwrap_or(4096);
        Ok(Self { params, days: lifetime.whole_days().max(1), bits })
    }
}

fn alternative_name(name: &GeneralName) -> Option<SanType> {
    Some(match name {
        GeneralName::DNSName(name) => SanType::DnsName((*name).try_into().ok()?),
        GeneralName::URI(name) => SanType::URI((*name).try_into().ok()?),
        GeneralName::RFC822Name(name) => SanType::Rfc822Name((*name).try_into().ok()?),
        GeneralName::IPAddress(bytes) => SanType::IpAddress(x509::address(bytes)?),
        _ => return None,
    })
}

fn usages(usage: &KeyUsage) -> Vec<Usage> {
    chosen([
        (usage.digital_signature(), Usage::DigitalSignature),
        (usage.non_repudiation(), Usage::ContentCommitment),
        (usage.key_encipherment(), Usage::KeyEncipherment),
        (usage.data_encipherment(), Usage::DataEncipherment),
        (usage.key_agreement(), Usage::KeyAgreement),
        (usage.key_cert_sign(), Usage::KeyCertSign),
        (usage.crl_sign(), Usage::CrlSign),
        (usage.encipher_only(), Usage::EncipherOnly),
        (usage.decipher_only(), Usage::DecipherOnly),
    ])
}

fn extended_usages(usage: &ExtendedKeyUsage) -> Vec<Extended> {
    let mut usages = chosen([
        (usage.any, Extended::Any),
        (usage.server_auth, Extended::ServerAuth),
        (usage.client_auth, Extended::ClientAuth),
        (usage.code_signing, Extended::CodeSigning),
        (usage.email_protection, Extended::EmailProtection),
        (usage.time_stamping, Extended::TimeStamping),
        (usage.ocsp_signing, Extended::OcspSigning),
    ]);
    usages.extend(usage.other.iter().filter_map(|oid| Some(Extended::Other(oid.iter()?.collect()))));
    usages
}

fn chosen<T>(choices: impl IntoIterator<Item = (bool, T)>) -> Vec<T> {
    choices.into_iter().filter(|(is_set, _)| *is_set).map(|(_, choice)| choice).collect()
}
