//! The options of each type of variable. An option is honoured or refused, never ignored.

use rcgen::string::PrintableString;
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, DnValue,
    ExtendedKeyUsagePurpose as Extended, IsCa, KeyUsagePurpose as Usage, SanType,
};

use super::password::{Characters, PasswordOptions};
use super::profile::Profile;
use crate::bosh::vars::key::LENGTHS;
use crate::diagnostic::{Diagnostic, Findings, Result, Rule};
use crate::source::{Name, limits};
use crate::yaml::{Fields, Map, Node};

/// The program whose types and options a definition may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Generator {
    /// For `bosh interpolate` and `bosh create-env`.
    BoshCli,
    /// For a director. It has all that the bosh CLI has, and more.
    CredHub,
}

pub(crate) enum Recipe {
    Password(PasswordOptions),
    User { username: Option<String>, password: PasswordOptions },
    Rsa { bits: usize },
    Ssh { bits: usize, comment: Option<String> },
    Certificate(CertificateOptions),
}

#[derive(Default)]
pub(crate) struct CertificateOptions {
    /// The attributes of the subject that are given.
    pub subject: Vec<(DnType, String)>,
    pub alternative_names: Vec<String>,
    pub is_ca: bool,
    /// `None` for one that signs itself.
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

/// The bosh CLI knows the first two.
const EXTENDED_USAGES: [(&str, Extended); 5] = [
    ("server_auth", Extended::ServerAuth),
    ("client_auth", Extended::ClientAuth),
    ("code_signing", Extended::CodeSigning),
    ("email_protection", Extended::EmailProtection),
    ("timestamping", Extended::TimeStamping),
];

/// The bosh CLI knows the first two.
const SUBJECT_OPTIONS: [(&str, DnType); 6] = [
    ("common_name", DnType::CommonName),
    ("organization", DnType::OrganizationName),
    ("organization_unit", DnType::OrganizationalUnitName),
    ("locality", DnType::LocalityName),
    ("state", DnType::StateOrProvinceName),
    ("country", DnType::CountryName),
];

impl Recipe {
    /// CredHub holds values of these types, but nothing generates them.
    pub(crate) const SUPPLIED_TYPES: [&str; 2] = ["value", "json"];

    /// Reports what is wrong with the options and makes the best of the rest. Returns `None` for a type that
    /// cannot be generated.
    pub(crate) fn read(
        kind: &Name,
        options: &Node,
        generator: Generator,
        findings: &Findings,
    ) -> Option<Self> {
        let none = Node::new(Map::default(), &kind.origin);
        let what = format!("the options of a variable of type {kind}");
        let fields = Fields::of(if options.is_null() { &none } else { options }, &what, findings)?;
        let reader = Reader { kind, fields, has_credhub: generator == Generator::CredHub, findings };
        let recipe = match kind.as_str() {
            "password" => Recipe::Password(reader.password(false)),
            "user" if reader.has_credhub => {
                Recipe::User { username: reader.line("username"), password: reader.password(true) }
            }
            "rsa" => Recipe::Rsa { bits: reader.bits(2048) },
            "ssh" => {
                let comment = if reader.has_credhub { reader.line("ssh_comment") } else { None };
                Recipe::Ssh { bits: reader.bits(2048), comment }
            }
            "certificate" => Recipe::Certificate(reader.certificate()),
            _ => {
                findings.push(reader.unknown_type());
                return None;
            }
        };
        reader.fields.deny_unknown();
        Some(recipe)
    }
}

struct Reader<'a> {
    kind: &'a Name,
    fields: Fields<'a>,
    has_credhub: bool,
    findings: &'a Findings,
}

impl Reader<'_> {
    fn unknown_type(&self) -> Diagnostic {
        let kind = self.kind;
        let message = format!("a variable of type `{kind}` cannot be generated");
        let error = Diagnostic::new(Rule::Variable, message).at(&kind.origin);
        match kind.as_str() {
            "user" => error.help("the bosh CLI does not know this type of CredHub's: supply its value"),
            kind if Recipe::SUPPLIED_TYPES.contains(&kind) => {
                error.help("supply it with -v or in a vars file")
            }
            kind => {
                let known = ["password", "certificate", "rsa", "ssh", "user"];
                error.suggest(kind, &known[..if self.has_credhub { 5 } else { 4 }])
            }
        }
    }

    fn refuse(&self, message: &str, at: &crate::source::Origin) {
        self.findings.push(Diagnostic::new(Rule::Variable, message).at(at));
    }

    /// Text that is not empty.
    fn text(&self, key: &'static str) -> Option<Name> {
        self.fields.text(key).filter(|text| !text.is_empty())
    }

    /// Text that goes into a file of lines, such as `authorized_keys`.
    fn line(&self, key: &'static str) -> Option<String> {
        let text = self.text(key)?;
        if text.contains(char::is_control) {
            self.refuse(&format!("`{key}` must be one line"), &text.origin);
        }
        Some(text.value)
    }

    /// A boolean option that only CredHub has.
    fn switch(&self, key: &'static str) -> Option<bool> {
        if self.has_credhub { self.fields.bool(key) } else { None }
    }

    /// With one of CredHub's options a password is CredHub's kind, and otherwise the bosh CLI's.
    fn password(&self, is_credhubs: bool) -> PasswordOptions {
        let switches = ["exclude_lower", "exclude_upper", "exclude_number", "include_special"]
            .map(|key| self.switch(key));
        if !is_credhubs && switches.iter().all(Option::is_none) {
            return PasswordOptions::plain(self.length(20));
        }
        let [no_lower, no_upper, no_digits, special] = switches.map(|switch| switch == Some(true));
        let choices = [
            (!no_lower, Characters::LOWER),
            (!no_upper, Characters::UPPER),
            (!no_digits, Characters::DIGITS),
            (special, Characters::SPECIAL),
        ];
        let classes: Vec<_> = choices.into_iter().filter(|(used, _)| *used).map(|(_, class)| class).collect();
        if classes.is_empty() {
            self.refuse("the options of this password exclude every character", &self.kind.origin);
            return PasswordOptions::plain(self.length(30));
        }
        PasswordOptions { length: self.length(30), classes, uses_every_class: true }
    }

    fn length(&self, default: usize) -> usize {
        let Some(length) = self.fields.count("length").filter(|length| length.value > 0) else {
            return default;
        };
        if length.value > limits::PASSWORD_LENGTH {
            let error = Diagnostic::over_limit("the password", limits::PASSWORD_LENGTH, "characters");
            self.findings.push(error.at(&length.origin));
        }
        length.value.min(limits::PASSWORD_LENGTH)
    }

    fn bits(&self, default: usize) -> usize {
        let Some(bits) = self.fields.count("key_length").filter(|bits| bits.value > 0) else {
            return default;
        };
        if !LENGTHS.contains(&bits.value) {
            self.refuse("`key_length` must be 2048, 3072 or 4096", &bits.origin);
        }
        bits.value
    }

    fn certificate(&self) -> CertificateOptions {
        let known = |all: usize| if self.has_credhub { all } else { 2 };
        let attribute = |(key, kind): &(&'static str, DnType)| Some((kind.clone(), self.text(key)?.value));
        let mut options = CertificateOptions {
            subject: SUBJECT_OPTIONS[..known(SUBJECT_OPTIONS.len())].iter().filter_map(attribute).collect(),
            alternative_names: self.alternative_names(),
            is_ca: self.fields.bool("is_ca").unwrap_or(false),
            ca: self.text("ca"),
            usages: self.choices("key_usage", &USAGES),
            extended_usages: self
                .choices("extended_key_usage", &EXTENDED_USAGES[..known(EXTENDED_USAGES.len())]),
            days: self.days(),
            bits: self.bits(3072),
        };
        if let Some(usage) = self.fields.any("key_usage")
            && !self.has_credhub
        {
            let message = "the bosh CLI refuses `key_usage` on a certificate";
            self.findings.advise(Diagnostic::new(Rule::JobsmithOnly, message).at(&usage.origin));
        }
        match (&options.ca, self.switch("self_sign") == Some(true)) {
            (Some(ca), true) => {
                self.refuse("a certificate cannot have both `ca` and `self_sign`", &ca.origin)
            }
            (None, false) if !options.is_ca => self.refuse(
                "a certificate needs `ca`, the variable that signs it, or `is_ca: true`",
                &self.kind.origin,
            ),
            _ => {}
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

    fn days(&self) -> i64 {
        let Some(node) = self.fields.any("duration") else { return 365 };
        let valid = node.as_i64().filter(|days| *days < 1_000_000);
        let valid =
            valid.ok_or_else(|| node.mismatch("`duration`", "a whole number of days below a million"));
        self.findings.ok(valid).filter(|days| *days > 0).unwrap_or(365)
    }

    /// An item that is a list is spliced in, since an ops file cannot join two lists.
    fn alternative_names(&self) -> Vec<String> {
        let items = self.fields.list("alternative_names").iter();
        let mut names = indexmap::IndexSet::new();
        for item in items.flat_map(|item| item.as_list().unwrap_or(std::slice::from_ref(item))) {
            match item.text().filter(|_| item.as_bool().is_none()) {
                Some(name) => drop(names.insert(name.to_owned())),
                None => self.findings.push(item.mismatch("an alternative name", "a string")),
            }
        }
        names.into_iter().collect()
    }

    fn choices<T: Clone>(&self, key: &'static str, known: &[(&str, T)]) -> Vec<T> {
        let mut chosen = Vec::new();
        for name in self.fields.texts(key) {
            match known.iter().find(|(known, _)| *known == name.as_str()) {
                Some((_, value)) => chosen.push(value.clone()),
                None => self.findings.push(
                    Diagnostic::new(Rule::Variable, format!("`{name}` is not a value of `{key}`"))
                        .at(&name.origin)
                        .suggest(&name, known.iter().map(|(known, _)| known)),
                ),
            }
        }
        chosen
    }
}

impl CertificateOptions {
    /// An attribute of the subject, if it is given.
    pub(crate) fn attribute(&self, wanted: &DnType) -> Option<&str> {
        self.subject.iter().find(|(kind, _)| kind == wanted).map(|(_, text)| text.as_str())
    }

    pub(crate) fn profile(&self) -> Result<Profile> {
        let mut params = CertificateParams::new(self.alternative_names.clone()).map_err(|_| {
            Diagnostic::new(Rule::Variable, "an alternative name is not ASCII").help("write it in Punycode")
        })?;
        params.subject_alt_names.sort_by_key(|name| matches!(name, SanType::IpAddress(_)));
        params.distinguished_name = DistinguishedName::new();
        // Go's order, with the bosh CLI's defaults.
        let subject = [
            (DnType::CountryName, Some("US")),
            (DnType::StateOrProvinceName, None),
            (DnType::LocalityName, None),
            (DnType::OrganizationName, Some("Cloud Foundry")),
            (DnType::OrganizationalUnitName, None),
            (DnType::CommonName, None),
        ];
        for (kind, default) in subject {
            if let Some(text) = self.attribute(&kind).or(default) {
                // Go uses the narrowest string type that fits.
                let narrowest = PrintableString::try_from(text).map(DnValue::PrintableString);
                params.distinguished_name.push(kind, narrowest.unwrap_or_else(|_| text.into()));
            }
        }
        params.is_ca =
            if self.is_ca { IsCa::Ca(BasicConstraints::Unconstrained) } else { IsCa::ExplicitNoCa };
        params.key_usages = self.usages.clone();
        params.extended_key_usages = self.extended_usages.clone();
        params.use_authority_key_identifier_extension = true;
        Ok(Profile { params, days: self.days, bits: self.bits })
    }
}
