//! A certificate that cannot do what it is given for: it lacks a usage, or has no name to serve.

use foldhash::HashSet;

use super::holdings::{Holdings, PemValue};
use crate::bosh::manifest::Deployer;
use crate::bosh::vars::{Certificate, Provider, Variables};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject, words};
use crate::workspace::deployment::Deployment;
use crate::yaml::Node;

/// Which end of a connection presents a certificate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Client,
    Server,
    Both,
}

/// These mark a key that signs or encrypts, and opens no connection.
const OTHER_PURPOSES: [&str; 7] = ["saml", "jwt", "sign", "signing", "signer", "encryption", "provider"];

/// These say nothing of who is at which end.
pub(super) const FILLER_WORDS: [&str; 12] = [
    "tls",
    "ssl",
    "mtls",
    "mutual",
    "cert",
    "certs",
    "certificate",
    "certificates",
    "crt",
    "chain",
    "pem",
    "public",
];

pub(super) fn check(deployment: &Deployment, holdings: &[Holdings], findings: &Findings) {
    let variables = &deployment.documents.variables;
    let mut reported = HashSet::default();
    for job in holdings {
        for value in &job.values {
            let Some(certificate) = value.presented().filter(|_| is_for_connections(value)) else { continue };
            let end = end(job, value);
            let mut deployed = certificate.clone();
            if has_every_usage(deployment, value) {
                deployed.allows_client = true;
            }
            let found = lacks_usage(value, &deployed, end, variables)
                .or_else(|| lacks_names(value, &deployed, end, variables));
            if let Some(found) = found
                && reported.insert((found.rule, &certificate.der))
            {
                let subject = value.variable.map(|name| Subject::Variable(name.to_owned()));
                let mut found = found.about(subject.unwrap_or_else(|| Subject::Property(vec![value.name()])));
                if found.origin != *value.origin {
                    found = found.note_at(format!("{}/{} presents it", job.group, job.job), value.origin);
                }
                findings.push(found);
            }
        }
    }
    if deployment.plan.deployer != Deployer::Neither {
        check_nested_names(deployment, findings);
    }
}

/// Without `extended_key_usage`, CredHub restricts nothing. A stand-in has the bosh CLI's default, `server_auth`.
fn has_every_usage(deployment: &Deployment, value: &PemValue) -> bool {
    let variables = &deployment.documents.variables;
    let uses_credhub =
        deployment.plan.deployer == Deployer::Director && deployment.inputs.variables.store.is_none();
    uses_credhub
        && value.variable.is_some_and(|name| {
            variables.provider(name) == Provider::Generated
                && variables
                    .written_options(name)
                    .is_some_and(|options| options.get("extended_key_usage").is_none())
        })
}

pub(super) fn is_for_connections(value: &PemValue) -> bool {
    let mut names = value.path.iter().copied().chain(value.variable).flat_map(words);
    !names.any(|word| OTHER_PURPOSES.contains(&word.as_str()))
}

/// What the property's name says, or else the variable's, or else the property's description.
pub(super) fn end(job: &Holdings, value: &PemValue) -> Option<End> {
    let meaningful = |name: &str| {
        let mut words = words(name);
        words.retain(|word| !FILLER_WORDS.contains(&word.as_str()));
        words
    };
    let of_last_word = |words: &[String]| match words.last()?.as_str() {
        "client" => Some(End::Client),
        "server" => Some(End::Server),
        "peer" => Some(End::Both),
        _ => None,
    };
    let mut path = value.path.iter().rev().map(|name| meaningful(name)).enumerate();
    // A map such as `metrics_server` may be named after the job at the other end.
    let of_property = path.find(|(_, words)| !words.is_empty()).and_then(|(depth, words)| {
        of_last_word(&words).filter(|end| *end != End::Server || depth == 0 || words.len() == 1)
    });
    of_property.or_else(|| of_last_word(&meaningful(value.variable?))).or_else(|| of_description(job, value))
}

/// Descriptions often name the server that a client talks to, so only one that says `client` alone counts.
fn of_description(job: &Holdings, value: &PemValue) -> Option<End> {
    let name = value.name();
    let is_it = |declared: &str| {
        name.strip_prefix(declared).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let property = job.planned?.spec.properties.iter().find(|property| is_it(&property.name))?;
    let words = words(property.description.as_deref()?);
    let says = |start: &str| words.iter().any(|word| word.starts_with(start));
    let is_client = words
        .windows(2)
        .any(|pair| pair[0] == "client" && ["cert", "auth"].iter().any(|next| pair[1].starts_with(next)));
    (is_client && !says("serv") && !says("verif") && !says("listen")).then_some(End::Client)
}

fn lacks_usage(
    value: &PemValue,
    certificate: &Certificate,
    end: Option<End>,
    variables: &Variables,
) -> Option<Diagnostic> {
    let (usage, role) = match end? {
        End::Client | End::Both if !certificate.allows_client => ("client_auth", "client"),
        End::Server | End::Both if !certificate.allows_server => ("server_auth", "server"),
        _ => return None,
    };
    let message = format!("{} is presented by a {role}, and lacks `{usage}`", value.title());
    let mut warning = at_option(Rule::CertificateUsage, message, value, "extended_key_usage", variables);
    let options = value.variable.and_then(|name| variables.written_options(name));
    if options.is_some_and(|options| options.get("extended_key_usage").is_none()) {
        warning = warning
            .note("without `extended_key_usage`, the bosh CLI and `render` give it only `server_auth`");
    }
    Some(warning.help(how_to_mend(value, &format!("`{usage}` to its `extended_key_usage`"), variables)))
}

fn lacks_names(
    value: &PemValue,
    certificate: &Certificate,
    end: Option<End>,
    variables: &Variables,
) -> Option<Diagnostic> {
    let looks_like_host =
        certificate.common_name.as_ref().is_some_and(|name| name.contains('.') && !name.contains(' '));
    let serves = match end {
        Some(end) => end != End::Client,
        None => looks_like_host || !certificate.allows_client,
    };
    if !serves || !certificate.allows_server || !certificate.alternative_names.is_empty() {
        return None;
    }
    let message = format!("{} is a server's, and has no alternative names", value.title());
    let mut advice = "its host names to its `alternative_names`".to_owned();
    if end.is_none() && !certificate.allows_client {
        advice += ", or if it is a client's, `client_auth` to its `extended_key_usage`";
    }
    let warning = at_option(Rule::CertificateWithoutNames, message, value, "alternative_names", variables);
    let note = "Go has ignored the common name since 1.15, and so do browsers";
    Some(warning.note(note).help(how_to_mend(value, &advice, variables)))
}

/// A finding at the option that decides the matter, or else at the definition, or else at the value.
fn at_option(
    rule: Rule,
    message: String,
    value: &PemValue,
    option: &str,
    variables: &Variables,
) -> Diagnostic {
    let defined =
        value.variable.filter(|name| variables.provider(name) != Provider::Supplied).and_then(|name| {
            let option = variables.written_options(name)?.get(option);
            option.map(|option| &option.origin).or(variables.definition(name))
        });
    Diagnostic::new(rule, message).at(defined.unwrap_or(value.origin))
}

fn how_to_mend(value: &PemValue, addition: &str, variables: &Variables) -> String {
    match value.variable.map(|name| (name, variables.provider(name))) {
        Some((_, Provider::Generated)) => format!("add {addition}"),
        Some((name, Provider::Stored)) => format!("add {addition}, then run `jobsmith certs renew {name}`"),
        _ => "get a certificate that has what it lacks".to_owned(),
    }
}

/// jobsmith splices in a list that is an item of `alternative_names`.
fn check_nested_names(deployment: &Deployment, findings: &Findings) {
    let documents = &deployment.documents;
    for definition in documents.written.manifest.get("variables").map_or(&[][..], Node::items) {
        for item in definition.dig("options.alternative_names").map_or(&[][..], Node::items) {
            if documents.variables.filled(item, &Findings::default()).as_list().is_some() {
                let message = "the bosh CLI and CredHub refuse a list inside `alternative_names`";
                let warning = Diagnostic::new(Rule::JobsmithOnly, message).at(&item.origin);
                findings.push(warning.help("give each name as an item of its own"));
            }
        }
    }
}
