//! The values of an EncryptionConfiguration. No message shows a key.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use foldhash::HashSet;

use crate::diagnostic::list;
use crate::kubernetes::catalog::Part;
use crate::kubernetes::flags::effective::Effective;
use crate::yaml::Node;

const PROVIDERS: [&str; 5] = ["aescbc", "aesgcm", "secretbox", "kms", "identity"];
/// Go ignores the unused bits of the last character.
const GO_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(super) fn check(configuration: &Part, effective: &Effective) {
    let mut earlier = HashSet::default();
    let mut kms_names = Vec::new();
    for entry in configuration.get("resources").required().items() {
        let resources = entry.get("resources").required().items();
        check_resources(&resources, &earlier);
        earlier.extend(resources.iter().filter_map(Part::text).map(split));
        for provider in entry.get("providers").required().items() {
            match provider.at_most_one_of(&PROVIDERS)[..] {
                [] if !provider.is_unknown() => provider.report(
                    provider
                        .finding(&format!("needs one of {}", list(PROVIDERS)))
                        .help("a provider with no settings is written `identity: {}`"),
                ),
                [name @ ("aescbc" | "aesgcm")] => {
                    check_keys(&provider.get(name), &[16, 24, 32], "16, 24 or 32")
                }
                ["secretbox"] => check_keys(&provider.get("secretbox"), &[32], "32"),
                ["kms"] => check_kms(&provider.get("kms"), effective, &mut kms_names),
                _ => {}
            }
        }
    }
    Part::distinct(&kms_names);
}

/// A resource and its API group.
fn split(text: &str) -> (&str, &str) {
    text.split_once('.').unwrap_or((text, ""))
}

/// `earlier` holds the resources of the entries above this one.
fn check_resources(resources: &[Part], earlier: &HashSet<(&str, &str)>) {
    let together: HashSet<_> = resources.iter().filter_map(Part::text).map(split).collect();
    Part::distinct(resources);
    for part in resources {
        let Some(text) = part.text() else { continue };
        let (resource, group) = split(text);
        let wildcards = [("*", group), ("*", "*")];
        part.refuse(match (resource, group) {
            _ if text != text.to_lowercase() => "must be in lower case",
            _ if text == "*" => "must be `*.` for the core group, or `*.*` for every group",
            ("apiserveripinfo" | "serviceipallocations" | "servicenodeportallocations", "") => {
                "has no REST API, so it cannot be encrypted"
            }
            (_, "events.k8s.io") => "must be `events`, under which these objects are stored",
            (_, "extensions") => "is in the group `extensions`, which is gone",
            (_, "*") if resource != "*" => "cannot name one resource in every group",
            _ if wildcards.iter().any(|wildcard| earlier.contains(wildcard)) => {
                "is covered by a wildcard in an earlier entry; put the narrower entry first"
            }
            own if wildcards.iter().any(|wildcard| *wildcard != own && together.contains(wildcard)) => {
                "is covered by a wildcard in the same list"
            }
            _ => continue,
        });
    }
}

fn check_keys(provider: &Part, sizes: &[usize], sizes_in_words: &str) {
    for key in provider.get("keys").required().items() {
        key.get("name").required();
        let secret = key.get("secret");
        let Some(text) = secret.required().text() else { continue };
        // Go skips line breaks, such as the one that ends the output of `base64`.
        let problem = match GO_BASE64.decode(text.replace(['\r', '\n'], "")) {
            Ok(bytes) if sizes.contains(&bytes.len()) => continue,
            Ok(bytes) => format!("must be the base64 of {sizes_in_words} bytes, not of {}", bytes.len()),
            Err(_) => "must be base64, with its padding".to_owned(),
        };
        secret.report(secret.finding(&problem).help("make one with `openssl rand -base64 32`"));
    }
}

/// Adds the provider's name to `names` if no other provider may have it.
fn check_kms<'a>(kms: &Part<'a>, effective: &Effective, names: &mut Vec<Part<'a>>) {
    let [name, version, cache_size, timeout] =
        ["name", "apiVersion", "cachesize", "timeout"].map(|key| kms.get(key));
    name.required();
    version.one_of(&["v1", "v2"]);
    kms.get("endpoint")
        .required()
        .must_be("a socket such as unix:///run/kms.sock", |text| text.starts_with("unix:"));
    if timeout.seconds().is_some_and(|seconds| seconds <= 0.0) {
        timeout.refuse("must be above 0s");
    }
    if version.text() == Some("v2") {
        name.must_be("a name without `:`", |text| !text.contains(':'));
        if cache_size.is_present() {
            cache_size.refuse("is only for KMS v1");
        }
        names.push(name);
    } else if version.is_missing() || version.text() == Some("v1") {
        if cache_size.node().and_then(Node::as_i64) == Some(0) {
            cache_size.refuse("must be positive, or negative for no cache");
        }
        // No catalogue has this gate's default, since the help leaves it out. It is off from 1.29.
        let gates = effective.get("feature-gates").and_then(|setting| setting.value);
        if gates.is_some() && effective.boolean("feature-gates.KMSv1") != Some(true) {
            version.refuse("must be `v2`, unless the feature gate KMSv1 is on");
        }
    }
}
