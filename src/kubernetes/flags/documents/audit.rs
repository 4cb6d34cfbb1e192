//! The values of an audit policy.

use crate::kubernetes::catalog::{Part, Version, is_dns_name};
use crate::kubernetes::flags::effective::Effective;

const LEVELS: [&str; 4] = ["None", "Metadata", "Request", "RequestResponse"];
const STAGES: [&str; 4] = ["RequestReceived", "ResponseStarted", "ResponseComplete", "Panic"];

pub(super) fn check(policy: &Part, effective: &Effective) {
    let takes_any_group = effective.program.version >= Version::new(1, 36);
    check_stages(policy);
    for rule in policy.get("rules").required().items() {
        rule.get("level").required().one_of(&LEVELS);
        check_stages(&rule);
        let urls = rule.get("nonResourceURLs");
        for url in urls.items() {
            url.required().must_be("`*`, or a path with `*` only at its end", |text| {
                text == "*" || text.starts_with('/') && !text.strip_suffix('*').unwrap_or(text).contains('*')
            });
        }
        if urls.is_set() && (rule.get("resources").is_set() || rule.get("namespaces").is_set()) {
            urls.refuse("cannot be in one rule with `resources` or `namespaces`");
        }
        for resources in rule.get("resources").items() {
            resources.get("group").must_be("the name of an API group, without a version", |text| {
                is_dns_name(text) || text == "*" && takes_any_group
            });
            let names = resources.get("resourceNames");
            if names.is_set() && resources.get("resources").is_missing() {
                names.refuse("needs `resources` beside it");
            }
        }
    }
}

fn check_stages(parent: &Part) {
    for stage in parent.get("omitStages").items() {
        stage.required().one_of(&STAGES);
    }
}
