//! The values of an AuthorizationConfiguration.

use crate::diagnostic::{Diagnostic, Rule};
use crate::kubernetes::catalog::{Part, is_dns_name};
use crate::kubernetes::flags::effective::Effective;

const TYPES: [&str; 6] = ["Node", "RBAC", "Webhook", "ABAC", "AlwaysAllow", "AlwaysDeny"];
const MOST_CONDITIONS: usize = 64;
const REPLACED_FLAGS: [&str; 4] = [
    "authorization-webhook-config-file",
    "authorization-webhook-version",
    "authorization-webhook-cache-authorized-ttl",
    "authorization-webhook-cache-unauthorized-ttl",
];

pub(super) fn check(configuration: &Part, effective: &Effective) {
    let authorizers = configuration.get("authorizers");
    for authorizer in authorizers.required().items() {
        let [kind, name, webhook] = ["type", "name", "webhook"].map(|key| authorizer.get(key));
        name.required();
        match kind.required().one_of(&TYPES).text() {
            Some("Webhook") => {
                name.must_be("a DNS name in lower case", is_dns_name);
                if webhook.required().is_set() {
                    check_webhook(&webhook);
                }
            }
            Some(built_in) if TYPES.contains(&built_in) => {
                name.one_of(&[&built_in.to_lowercase()]);
                if webhook.is_present() {
                    webhook.refuse("is only for the type `Webhook`");
                }
                check_built_in(&kind, effective);
            }
            _ => {}
        }
    }
    // Since a built-in authorizer is named after its type, this also keeps one from coming twice.
    Part::distinct(&authorizers.each("name"));
    for flag in REPLACED_FLAGS.iter().filter_map(|name| effective.operators_flag(name)) {
        let message = format!("`{}` cannot be used with an authorization configuration", flag.label);
        configuration.report(Diagnostic::new(Rule::FlagConflict, message).at(&flag.origin));
    }
}

fn check_built_in(kind: &Part, effective: &Effective) {
    match kind.text() {
        Some("ABAC")
            if effective.invocation.complete
                && !effective.flags.contains_key("authorization-policy-file") =>
        {
            kind.refuse("is `ABAC`, which needs `--authorization-policy-file`");
        }
        Some("AlwaysAllow") => {
            let mut open =
                kind.finding("is `AlwaysAllow`, so whoever reaches this authorizer may do anything");
            open.set_rule(Rule::OpenAccess);
            kind.report(open.help("use `Node` and `RBAC`"));
        }
        _ => {}
    }
}

fn check_webhook(webhook: &Part) {
    let timeout = webhook.get("timeout");
    if timeout.required().seconds().is_some_and(|seconds| seconds <= 0.0 || seconds > 30.0) {
        timeout.refuse("must be above 0s and at most 30s");
    }
    for time in [webhook.get("authorizedTTL"), webhook.get("unauthorizedTTL")] {
        if time.seconds().is_some_and(|seconds| seconds < 0.0) {
            time.refuse("cannot be negative");
        }
    }
    webhook.get("subjectAccessReviewVersion").required().one_of(&["v1", "v1beta1"]);
    webhook.get("failurePolicy").required().one_of(&["NoOpinion", "Deny"]);

    // The other type, `InClusterConfig`, is for servers that run inside a cluster.
    let connection = webhook.get("connectionInfo");
    if connection.get("type").required().one_of(&["KubeConfigFile"]).text() == Some("KubeConfigFile") {
        connection.get("kubeConfigFile").required().must_be("an absolute path", |path| path.starts_with('/'));
    }

    let (conditions, version) =
        (webhook.get("matchConditions"), webhook.get("matchConditionSubjectAccessReviewVersion"));
    version.one_of(&["v1"]);
    if conditions.is_set() {
        version.required();
    }
    let expressions = conditions.each("expression");
    if expressions.len() > MOST_CONDITIONS {
        conditions.refuse(&format!("can have at most {MOST_CONDITIONS} items"));
    }
    for expression in &expressions {
        expression.required();
    }
    Part::distinct(&expressions);
}
