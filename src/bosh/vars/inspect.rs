//! Checks a stored certificate against the calendar and against its definition.

use std::collections::BTreeSet;
use std::net::IpAddr;

use time::{Duration, OffsetDateTime};
use x509_parser::prelude::{GeneralName, X509Certificate};

use super::generate::Certificate;
use super::values::Values;
use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings, list};
use crate::source::Name;
use crate::yaml::Node;

const NOTICE: Duration = Duration::days(30);

/// What a certificate says.
pub(super) struct Facts {
    pub common_name: Option<String>,
    pub alternative_names: Vec<String>,
    pub is_ca: bool,
    organization: Option<String>,
    expires: OffsetDateTime,
    key_id: Option<Vec<u8>>,
    issuer_key_id: Option<Vec<u8>>,
}

impl Facts {
    pub(crate) fn of(text: &str) -> Option<Self> {
        use x509_parser::extensions::ParsedExtension as Extension;
        let block = pem::parse(text).ok()?;
        let (_, parsed): (_, X509Certificate) = x509_parser::parse_x509_certificate(block.contents()).ok()?;
        let text =
            |value: Option<&x509_parser::x509::AttributeTypeAndValue>| Some(value?.as_str().ok()?.to_owned());
        let mut facts = Self {
            common_name: text(parsed.subject().iter_common_name().next()),
            organization: text(parsed.subject().iter_organization().next()),
            alternative_names: Vec::new(),
            is_ca: parsed.is_ca(),
            expires: parsed.validity().not_after.to_datetime(),
            key_id: None,
            issuer_key_id: None,
        };
        for extension in parsed.extensions() {
            match extension.parsed_extension() {
                Extension::SubjectAlternativeName(names) => {
                    facts.alternative_names.extend(names.general_names.iter().filter_map(name))
                }
                Extension::SubjectKeyIdentifier(id) => facts.key_id = Some(id.0.to_vec()),
                Extension::AuthorityKeyIdentifier(id) => {
                    facts.issuer_key_id = id.key_identifier.as_ref().map(|id| id.0.to_vec())
                }
                _ => {}
            }
        }
        Some(facts)
    }

    fn of_variable(name: &str, values: &Values) -> Option<Self> {
        let variable = values.get(name).filter(|variable| variable.origin.is_known())?;
        Self::of(variable.value.get("certificate").and_then(Node::as_str)?)
    }
}

/// The hosts and addresses that a certificate in PEM is for; nothing if the text is not one.
pub(crate) fn alternative_names(certificate: &str) -> Option<Vec<String>> {
    Facts::of(certificate).map(|facts| facts.alternative_names)
}

fn name(name: &GeneralName) -> Option<String> {
    match name {
        GeneralName::DNSName(name) => Some((*name).to_owned()),
        GeneralName::IPAddress(bytes) => {
            let v4 = <[u8; 4]>::try_from(*bytes).map(IpAddr::from);
            Some(v4.or_else(|_| <[u8; 16]>::try_from(*bytes).map(IpAddr::from)).ok()?.to_string())
        }
        _ => None,
    }
}

/// A certificate from outside the store may be one that the operator put in its place on purpose.
pub(super) fn check(name: &Name, options: &Certificate, stored: bool, values: &Values, findings: &Findings) {
    let Some(facts) = Facts::of_variable(name, values) else { return };
    let place = values.get(name).map(|variable| variable.origin.to_string()).unwrap_or_default();
    let signed = if facts.is_ca { " and the certificates that it signed" } else { "" };
    let finish = |diagnostic: Diagnostic| {
        diagnostic.at(&name.origin).help(format!("to make a new one, delete `{name}` ({place}){signed}"))
    };
    let (now, day) = (OffsetDateTime::now_utc(), facts.expires.date());
    if facts.expires < now {
        findings.advise(finish(Diagnostic::new(
            Rule::CertificateExpired,
            format!("the certificate `{name}` expired on {day}"),
        )));
    } else if facts.expires < now + NOTICE {
        findings.advise(finish(Diagnostic::new(
            Rule::CertificateExpiring,
            format!("the certificate `{name}` expires on {day}"),
        )));
    }
    let differences = differences(&facts, options, values);
    if !differences.is_empty() {
        let message = format!(
            "the stored certificate `{name}` no longer matches its options: {}",
            differences.join("; ")
        );
        let warning = finish(Diagnostic::new(Rule::CertificateStale, message));
        if stored { findings.push(warning) } else { findings.advise(warning) }
    }
}

fn differences(facts: &Facts, options: &Certificate, values: &Values) -> Vec<String> {
    let mut differences = Vec::new();
    let subject = [
        ("common name", &facts.common_name, &options.common_name),
        ("organization", &facts.organization, &options.organization),
    ];
    for (what, has, wanted) in subject {
        if let Some(wanted) = wanted.as_ref().filter(|_| has != wanted) {
            differences.push(format!("its {what} is `{}`, not `{wanted}`", has.as_deref().unwrap_or("")));
        }
    }
    let canonical = |name: &String| name.parse::<IpAddr>().map_or_else(|_| name.clone(), |ip| ip.to_string());
    let has: BTreeSet<_> = facts.alternative_names.iter().cloned().collect();
    let wanted: BTreeSet<_> = options.alternative_names.iter().map(canonical).collect();
    // bosh leaves a CA's names out, and CredHub adds those of links, so only a leaf's lack counts.
    if !options.is_ca && !wanted.is_subset(&has) {
        differences.push(format!("it lacks the alternative names {}", list(wanted.difference(&has))));
    }
    if options.is_ca != facts.is_ca {
        differences.push(format!("it is {}a CA", if facts.is_ca { "" } else { "not " }));
    }
    if let Some(ca) = &options.ca
        && let Some(Facts { key_id: Some(key_id), .. }) = Facts::of_variable(ca, values)
        && facts.issuer_key_id.as_ref().is_some_and(|issuer| *issuer != key_id)
    {
        differences.push(format!("it was not signed by the present `{ca}`"));
    }
    differences
}
