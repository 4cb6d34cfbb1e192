//! The values of an AuthenticationConfiguration.

use crate::kubernetes::catalog::{Part, Version, is_dns_name};
use crate::kubernetes::flags::effective::Effective;
use crate::yaml::Node;

const MOST_AUTHENTICATORS: usize = 64;

pub(super) fn check(configuration: &Part, effective: &Effective) {
    let jwt = configuration.get("jwt");
    let (authenticators, issuers) = (jwt.items(), jwt.each("issuer"));
    if authenticators.len() > MOST_AUTHENTICATORS {
        jwt.refuse(&format!("can have at most {MOST_AUTHENTICATORS} items"));
    }
    for key in ["url", "discoveryURL"] {
        Part::distinct(&issuers.iter().map(|issuer| issuer.get(key)).collect::<Vec<_>>());
    }
    for issuer in &issuers {
        check_issuer(issuer, effective);
    }
    for authenticator in &authenticators {
        check_mappings(&authenticator.get("claimMappings"), effective);
        check_rules(authenticator);
        if effective.program.version >= Version::new(1, 30) {
            check_email_is_verified(authenticator);
        }
    }
    let anonymous = configuration.get("anonymous");
    if anonymous.get("conditions").is_set() && anonymous.get("enabled").is_missing() {
        anonymous.get("conditions").refuse("needs `enabled: true`");
    }
    if anonymous.is_present()
        && let Some(flag) = effective.operators_flag("anonymous-auth")
    {
        let clash = anonymous.finding("and `--anonymous-auth` exclude each other");
        anonymous.report(clash.note_at("the flag", &flag.origin));
    }
}

fn check_issuer(issuer: &Part, effective: &Effective) {
    let [url, discovery, audiences, policy] =
        ["url", "discoveryURL", "audiences", "audienceMatchPolicy"].map(|key| issuer.get(key));
    for url in [url.required(), &discovery] {
        url.must_be("an https URL with no user, query or fragment", is_plain_https);
    }
    if let Some((url, other)) = url.text().zip(discovery.text())
        && url.trim_end_matches('/') == other.trim_end_matches('/')
    {
        discovery.refuse("must differ from `url`");
    }
    if url.text().is_some_and(|url| effective.lists("service-account-issuer", url) == Some(true)) {
        url.refuse("cannot be the same as `--service-account-issuer`");
    }
    let items = audiences.required().items();
    for audience in &items {
        audience.required();
    }
    Part::distinct(&items);
    if items.len() > 1 && policy.is_missing() {
        policy.refuse("must be `MatchAny` when there are several audiences");
    }
    policy.one_of(&["MatchAny"]);
    issuer.get("egressSelectorType").one_of(&["controlplane", "cluster"]);
    issuer
        .get("certificateAuthority")
        .must_be("the certificate itself, in PEM", |text| text.contains("-----BEGIN CERTIFICATE-----"));
}

fn is_plain_https(url: &str) -> bool {
    let Some((scheme, rest)) = url.split_once("://") else { return false };
    let host = rest.split('/').next().unwrap_or(rest);
    scheme.eq_ignore_ascii_case("https")
        && !host.contains('@')
        && !rest.trim_end_matches(['?', '#']).contains(['?', '#'])
}

/// How a mapping or a rule gets its value.
enum Way {
    Claim,
    Expression,
    /// Both, neither, or it is not known.
    Other,
}

/// Refuses a part that has both a claim and an expression, or has neither and `is_required`.
fn claim_or_expression(part: &Part, is_required: bool) -> Way {
    match (part.get("claim").is_set(), part.get("expression").is_set()) {
        (true, false) => return Way::Claim,
        (false, true) => return Way::Expression,
        (true, true) => part.refuse("cannot have both `claim` and `expression`"),
        (false, false) if is_required && !part.is_unknown() => part.refuse("needs `claim` or `expression`"),
        (false, false) => {}
    }
    Way::Other
}

fn check_mappings(mappings: &Part, effective: &Effective) {
    for (key, is_required) in [("username", true), ("groups", false)] {
        let mapping = mappings.get(key);
        let prefix = mapping.get("prefix");
        match claim_or_expression(&mapping, is_required) {
            Way::Claim if !prefix.is_present() => {
                prefix.report(
                    prefix.finding("is needed with `claim`").help("for no prefix, write `prefix: \"\"`"),
                );
            }
            Way::Expression if prefix.is_present() => prefix.refuse("is only for a `claim`"),
            _ => {}
        }
    }
    claim_or_expression(&mappings.get("uid"), false);
    let extra = mappings.get("extra");
    let has_reserved_domains = effective.program.version >= Version::new(1, 32);
    for item in extra.items() {
        item.get("valueExpression").required();
        let key = item.get("key");
        key.required().must_be("in lower case and have a domain, as example.com/team does", |text| {
            text == text.to_lowercase()
                && text.split_once('/').is_some_and(|(domain, path)| is_dns_name(domain) && !path.is_empty())
        });
        key.must_be("outside k8s.io and kubernetes.io", |text| !has_reserved_domains || !is_reserved(text));
    }
    Part::distinct(&extra.each("key"));
}

fn is_reserved(key: &str) -> bool {
    let domain = format!(".{}", key.split('/').next().unwrap_or(key));
    domain.ends_with(".k8s.io") || domain.ends_with(".kubernetes.io")
}

fn check_rules(authenticator: &Part) {
    let (claim_rules, user_rules) =
        (authenticator.get("claimValidationRules"), authenticator.get("userValidationRules"));
    for rule in claim_rules.items() {
        let (message, required_value) = (rule.get("message"), rule.get("requiredValue"));
        match claim_or_expression(&rule, true) {
            Way::Claim if message.is_set() => message.refuse("is only for an `expression`"),
            Way::Expression if required_value.is_set() => required_value.refuse("is only for a `claim`"),
            _ => {}
        }
    }
    for expression in user_rules.each("expression") {
        expression.required();
    }
    for texts in [claim_rules.each("claim"), claim_rules.each("expression"), user_rules.each("expression")] {
        Part::distinct(&texts);
    }
}

/// The server refuses to name users by an address that no expression verifies.
fn check_email_is_verified(authenticator: &Part) {
    let expression = authenticator.get("claimMappings").get("username").get("expression");
    let Some(text) = expression.text() else { return };
    let mut names = text.split(|character: char| !character.is_alphanumeric() && !"._".contains(character));
    if !names.any(|name| name == "claims.email" || name.starts_with("claims.email.")) {
        return;
    }
    let may_verify = |part: &Part| {
        part.is_unknown()
            || part.node().and_then(Node::as_str).is_some_and(|text| text.contains("email_verified"))
    };
    let (rules, extra) =
        (authenticator.get("claimValidationRules"), authenticator.get("claimMappings").get("extra"));
    let mut others = [rules.each("expression"), extra.each("valueExpression"), vec![rules, extra]].concat();
    others.push(expression.clone());
    if !others.iter().any(may_verify) {
        expression.report(
            expression
                .finding("uses `claims.email`, so an expression must check `claims.email_verified`")
                .help("add one to `claimValidationRules`"),
        );
    }
}
