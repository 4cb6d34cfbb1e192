//! Checks the certificates that are stored or supplied: against the calendar, their definitions and their CAs.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::net::IpAddr;

use indexmap::IndexMap;
use rcgen::{DnType, ExtendedKeyUsagePurpose as Extended};
use time::{Duration, OffsetDateTime};

use super::external;
use super::generate::CertificateOptions;
use super::variables::{Provider, Variables};
use super::x509::Certificate;
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, list};
use crate::yaml::Node;

const NOTICE: Duration = Duration::days(30);

/// Reports the certificates that have expired, or soon will. A run that `deploys` refuses a stored one that is in use.
pub(super) fn check_expiry(variables: &Variables, documents: &[&Node], deploys: bool, findings: &Findings) {
    let now = OffsetDateTime::now_utc();
    let used = LazyCell::new(|| {
        let authorities = variables.authorities().map(|ca| ca.value);
        external::mentions(documents)
            .into_keys()
            .map(str::to_owned)
            .chain(authorities)
            .collect::<BTreeSet<_>>()
    });
    for (name, variable) in &variables.values.0 {
        let Some(certificate) = given(variables, name).filter(|it| it.expires < now + NOTICE) else {
            continue;
        };
        let definition = variables.first_definition(name).map(|definition| &definition.name.origin);
        let (is_used, is_stored) = (used.contains(name), variables.provider(name) == Provider::Stored);
        let day = certificate.expires.date();
        let found = match certificate.expires < now {
            true => Diagnostic::new(
                Rule::CertificateExpired,
                format!("the certificate `{name}` expired on {day}"),
            ),
            false => Diagnostic::new(
                Rule::CertificateExpiring,
                format!("the certificate `{name}` expires on {day}"),
            ),
        };
        let mut found = found
            .at(definition.unwrap_or(&variable.origin))
            .about(Subject::Variable(name.clone()))
            .help(how_to_renew(variables, name));
        // A certificate from elsewhere may be one that is only trusted, beside its successor.
        if !is_stored && (deploys || definition.is_none()) {
            found = found.into_warning();
        }
        if deploys && is_used {
            findings.push(found);
        } else if is_used || definition.is_some() {
            findings.advise(found);
        }
    }
}

/// Reports the certificates that are not what their definitions ask for today.
pub(super) fn check_options(variables: &Variables, findings: &Findings) {
    for definition in &variables.definitions {
        let name = &definition.name;
        let Some(certificate) = given(variables, name) else { continue };
        let Some(options) = variables.certificate_options(definition) else { continue };
        let differences = differences(&certificate, &options, variables);
        if differences.is_empty() {
            continue;
        }
        let message = format!(
            "the stored certificate `{name}` no longer matches its options: {}",
            differences.join("; ")
        );
        let warning = Diagnostic::new(Rule::CertificateStale, message).at(&name.origin);
        if variables.provider(name) != Provider::Stored {
            // The operator may have put it in the place of a generated one on purpose.
            findings.advise(warning.help(how_to_renew(variables, name)));
        } else if certificate.is_ca {
            findings
                .push(warning.help(format!("`jobsmith certs rotate-ca {name}` replaces it in three steps")));
        } else {
            findings.push(warning.help(how_to_renew(variables, name)));
        }
    }
}

/// Reports each CA that is about to be generated although certificates that it signed are stored. The new CA would
/// not trust those, so a run that `deploys` is refused.
pub(super) fn check_lost_authorities(variables: &Variables, deploys: bool, findings: &Findings) {
    let mut signed = IndexMap::<String, Vec<&str>>::new();
    for definition in &variables.definitions {
        if variables.provider(&definition.name) == Provider::Stored
            && let Some(ca) = variables.ca_of(definition)
            && variables.type_of(&ca).is_some()
            && variables.value(&ca).is_none()
        {
            signed.entry(ca.value).or_default().push(&definition.name);
        }
    }
    for (ca, names) in signed {
        let message = format!(
            "the vars store lacks the CA `{ca}`, and a new one would not have signed {}",
            list(names)
        );
        let mut found = Diagnostic::new(Rule::CertificateStale, message).help(format!(
            "put `{ca}` back, and replace it with `jobsmith certs rotate-ca {ca}`; or delete those certificates too, and restart all that uses them"
        ));
        found.origin = variables.definition(&ca).cloned().unwrap_or_default();
        findings.push(if deploys { found.into_error() } else { found });
    }
}

/// The certificate of a variable that is stored or supplied.
fn given(variables: &Variables, name: &str) -> Option<Certificate> {
    variables.origin(name)?;
    Certificate::of_value(variables.value(name)?)
}

fn how_to_renew(variables: &Variables, name: &str) -> String {
    match variables.origin(name) {
        Some(origin) if variables.provider(name) == Provider::Supplied => format!("replace it at {origin}"),
        _ => format!("`jobsmith certs renew {name}` makes a new one"),
    }
}

fn differences(
    certificate: &Certificate,
    options: &CertificateOptions,
    variables: &Variables,
) -> Vec<String> {
    let mut differences = Vec::new();
    let subject = [
        ("common name", &certificate.common_name, DnType::CommonName),
        ("organization", &certificate.organization, DnType::OrganizationName),
    ];
    for (what, has, attribute) in subject {
        if let Some(wanted) = options.attribute(&attribute)
            && has.as_deref() != Some(wanted)
        {
            differences.push(format!("its {what} is `{}`, not `{wanted}`", has.as_deref().unwrap_or("")));
        }
    }
    // bosh leaves a CA's names and usages out, so only what a leaf lacks counts.
    if !options.is_ca {
        let canonical =
            |name: &String| name.parse::<IpAddr>().map_or_else(|_| name.clone(), |ip| ip.to_string());
        let mut lacking: BTreeSet<_> = options.alternative_names.iter().map(canonical).collect();
        for name in &certificate.alternative_names {
            lacking.remove(name);
        }
        if !lacking.is_empty() {
            differences.push(format!("it lacks the alternative names {}", list(lacking)));
        }
        if !certificate.allows_client && options.extended_usages.contains(&Extended::ClientAuth) {
            differences.push("it lacks `client_auth`".to_owned());
        }
        if !certificate.allows_server && options.extended_usages.contains(&Extended::ServerAuth) {
            differences.push("it lacks `server_auth`".to_owned());
        }
    }
    if options.is_ca != certificate.is_ca {
        differences.push(format!("it is {}a CA", if certificate.is_ca { "" } else { "not " }));
    }
    if let Some(ca) = &options.ca
        && given(variables, ca).is_some_and(|ca| !certificate.is_issued_by(&ca))
    {
        differences.push(format!("it was not signed by the present `{ca}`"));
    }
    differences
}
