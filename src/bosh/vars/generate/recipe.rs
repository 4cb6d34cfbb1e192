//! The options of each type of variable. An option is honoured or refused, never ignored.

use rcgen::{ExtendedKeyUsagePurpose as Extended, KeyUsagePurpose as Usage};

use crate::diagnostic::Rule;
use crate::diagnostic::{Diagnostic, Findings};
use crate::source::Name;
use crate::source::limits;
use crate::yaml::{Fields, Node};

pub(crate) enum Recipe {
    Password { length: usize },
    Rsa { bits: usize },
    Ssh { bits: usize },
    Certificate(Certificate),
}

#[derive(Default)]
pub(crate) struct Certificate {
    pub common_name: Option<String>,
    pub organization: Option<String>,
    pub alternative_names: Vec<String>,
    pub is_ca: bool,
    pub ca: Option<Name>,
    pub usages: Vec<Usage>,
    pub extended_usages: Vec<Extended>,
    pub days: i64,
    pub bits: usize,
}

const USAGES: [(&str, Usage); 9] = [
    ("digital_signature", Usage::DigitalSignature),
    ("non_repudiation", Usage::ContentCommitment),
    ("key_encipherment", Usage::KeyEncipherment),
    ("data_encipherment", Usage::DataEncipherment),
    ("key_agreement", Usage::KeyAgreement),
    ("key_cert_sign", Usage::KeyCertSign),
    ("crl_sign", Usage::CrlSign),
    ("encipher_only", Usage::EncipherOnly),
    ("decipher_only", Usage::DecipherOnly),
];
const EXTENDED_USAGES: [(&str, Extended); 2] =
    [("server_auth", Extended::ServerAuth), ("client_auth", Extended::ClientAuth)];

impl Recipe {
    /// Reports what is wrong with the options and makes the best of the rest.
    pub(crate) fn read(kind: &Name, options: &Node, findings: &Findings) -> Option<Self> {
        let none = Node::new(crate::yaml::Map::default(), &kind.origin);
        let what = format!("the options of a variable of type {kind}");
        let fields = Fields::of(if options.is_null() { &none } else { options }, &what, findings)?;
        let recipe = match kind.as_str() {
            "password" => Recipe::Password { length: length(&fields, findings) },
            "rsa" => Recipe::Rsa { bits: bits(&fields, 2048, findings) },
            "ssh" => Recipe::Ssh { bits: bits(&fields, 2048, findings) },
            "certificate" => Recipe::Certificate(certificate(kind, &fields, findings)),
            _ => {
                let error = Diagnostic::new(
                    Rule::Variable,
                    format!("a variable of type `{kind}` cannot be generated"),
                );
                findings
                    .push(error.at(&kind.origin).suggest(kind, ["password", "certificate", "rsa", "ssh"]));
                return None;
            }
        };
        fields.deny_unknown();
        Some(recipe)
    }
}

fn length(fields: &Fields, findings: &Findings) -> usize {
    let Some(length) = fields.count("length").filter(|length| length.value > 0) else { return 20 };
    if length.value > limits::PASSWORD_LENGTH {
        findings.push(
            Diagnostic::over_limit("the password", limits::PASSWORD_LENGTH, "characters").at(&length.origin),
        );
    }
    length.value.min(limits::PASSWORD_LENGTH)
}

fn bits(fields: &Fields, default: usize, findings: &Findings) -> usize {
    let Some(bits) = fields.count("key_length").filter(|bits| bits.value > 0) else { return default };
    if ![2048, 3072, 4096].contains(&bits.value) {
        findings.push(
            Diagnostic::new(Rule::Variable, "`key_length` must be 2048, 3072 or 4096").at(&bits.origin),
        );
    }
    bits.value
}

fn certificate(kind: &Name, fields: &Fields, findings: &Findings) -> Certificate {
    let text = |key| fields.text(key).filter(|text| !text.is_empty());
    let days = fields.any("duration").and_then(|days| {
        let valid = days.as_i64().filter(|days| *days < 1_000_000);
        findings
            .ok(valid.ok_or_else(|| days.mismatch("`duration`", "a whole number of days below a million")))
    });
    let mut options = Certificate {
        common_name: text("common_name").map(|name| name.value),
        organization: text("organization").map(|name| name.value),
        alternative_names: fields.texts("alternative_names").into_iter().map(|name| name.value).collect(),
        is_ca: fields.bool("is_ca").unwrap_or(false),
        ca: text("ca"),
        usages: choose(fields, "key_usage", &USAGES, findings),
        extended_usages: choose(fields, "extended_key_usage", &EXTENDED_USAGES, findings),
        days: days.filter(|days| *days > 0).unwrap_or(365),
        bits: bits(fields, 3072, findings),
    };
    if let Some(usage) = fields.any("key_usage") {
        findings.advise(
            Diagnostic::new(Rule::JobsmithOnly, "the bosh CLI refuses `key_usage` on a certificate")
                .at(&usage.origin),
        );
    }
    if !options.is_ca && options.ca.is_none() {
        let error = Diagnostic::new(
            Rule::Variable,
            "a certificate needs `ca`, the variable that signs it, or `is_ca: true`",
        );
        findings.push(error.at(&kind.origin));
    }
    if options.usages.is_empty() {
        options.usages = match options.is_ca {
            true => vec![Usage::KeyCertSign, Usage::CrlSign],
            false => vec![Usage::DigitalSignature, Usage::KeyEncipherment],
        };
    }
    if options.extended_usages.is_empty() && !options.is_ca {
        options.extended_usages.push(Extended::ServerAuth);
    }
    options
}

fn choose<T: Clone>(fields: &Fields, key: &'static str, known: &[(&str, T)], findings: &Findings) -> Vec<T> {
    let choice = |name: &Name| {
        let found = known.iter().find(|(known, _)| *known == name.as_str()).map(|(_, value)| value.clone());
        findings.ok(found.ok_or_else(|| {
            let error = Diagnostic::new(Rule::Variable, format!("`{name}` is not a value of `{key}`"));
            error.at(&name.origin).suggest(name, known.iter().map(|(known, _)| known))
        }))
    };
    fields.texts(key).iter().filter_map(choice).collect()
}
