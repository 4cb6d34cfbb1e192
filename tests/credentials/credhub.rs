//! CredHub's types and options, and names that certificates take from links.

use regex::Regex;

use crate::site::{APP, STORE, described, findings, set, sh, site, store, verifies};
use crate::support::{Scratch, assert_mentions};

fn define(site: &Scratch, definition: &str) {
    set(
        site,
        &[("/variables/-", &format!("{{name: it, {definition}}}")), (&format!("{APP}/extra?"), "[((it))]")],
    );
}

fn generated(definition: &str) -> (Scratch, serde_json::Value) {
    let site = site();
    define(&site, definition);
    assert_eq!(findings(&site), [""; 0]);
    site.run(&["render"]).succeeded();
    let value = store(&site)["it"].clone();
    (site, value)
}

#[test]
fn a_password_has_each_class_that_its_options_allow_and_no_other() {
    let (_, password) =
        generated("type: password, options: {include_special: true, exclude_upper: true, length: 3}");
    let password = password.as_str().unwrap();
    for class in ["[a-z]", "[0-9]", "[[:punct:]]", "^...$"] {
        assert!(Regex::new(class).unwrap().is_match(password), "{class} in {password}");
    }
    let (_, digits) = generated("type: password, options: {exclude_lower: true, exclude_upper: true}");
    assert!(Regex::new("^[0-9]{30}$").unwrap().is_match(digits.as_str().unwrap()));
}

#[test]
fn a_user_has_the_hash_that_crypt_gives_its_password() {
    let (site, user) = generated("type: user, options: {username: admin}");
    let hash = user["password_hash"].as_str().unwrap();
    let salt = hash.strip_prefix("$6$").unwrap().rsplit_once('$').unwrap().0;
    site.write("password", user["password"].as_str().unwrap());
    assert_eq!(sh(&site, &format!("openssl passwd -6 -salt '{salt}' -in password")).trim(), hash);
    assert_eq!(user["username"], "admin");
}

#[test]
fn a_certificate_takes_a_whole_subject_and_may_sign_itself() {
    let subject = "common_name: it, country: DE, state: Berlin, locality: Mitte, organization_unit: ops";
    let options = format!("self_sign: true, {subject}, extended_key_usage: [code_signing], key_length: 2048");
    let (site, value) = generated(&format!("type: certificate, options: {{{options}}}"));
    let text = described(&site, &value["certificate"]).replace(" = ", "=");
    assert_mentions(
        &text,
        &["Issuer: C=DE, ST=Berlin, L=Mitte, O=Cloud Foundry, OU=ops, CN=it", "Code Signing", "CA:FALSE"],
    );
    assert_eq!(value["ca"], value["certificate"]);
}

#[test]
fn an_ssh_key_takes_a_comment() {
    let (site, value) = generated("type: ssh, options: {ssh_comment: ops@example.com}");
    site.write("key.pub", value["public_key"].as_str().unwrap());
    assert_mentions(&sh(&site, "ssh-keygen -l -f key.pub"), &["2048 ", " ops@example.com (RSA)"]);
}

#[test]
fn what_cannot_be_generated_is_said_and_nothing_is_stored() {
    let site = site();
    let refusals = [
        ("type: value", "supply it"),
        (
            "type: password, options: {exclude_lower: true, exclude_upper: true, exclude_number: true}",
            "every character",
        ),
        ("type: certificate, options: {ca: ca, self_sign: true}", "both `ca` and `self_sign`"),
        ("type: ssh, options: {ssh_comment: \"a\\nb\"}", "one line"),
        ("type: password, options: {include_specials: true}", "did you mean `include_special`"),
    ];
    for (definition, advice) in refusals {
        define(&site, definition);
        assert_mentions(&site.run(&["render"]).refused(), &["ops.yml:1", advice]);
        assert!(!site.path("creds.yml").exists());
    }
    define(&site, "type: json");
    assert_eq!(findings(&site), [""; 0]);
}

#[test]
fn interpolate_refuses_what_the_bosh_cli_refuses() {
    for definition in ["type: user", "type: password, options: {include_special: true}"] {
        let scratch = Scratch::with(&[("m.yml", &format!("variables: [{{name: it, {definition}}}]"))]);
        assert_mentions(&scratch.run(&["int", "m.yml", "--vars-store", "creds.yml"]).refused(), &["m.yml:1"]);
    }
}

#[test]
fn a_certificate_gets_the_names_of_the_links_that_it_consumes() {
    let site = site();
    let provider = STORE.replace("properties", "custom_provider_definitions?");
    let links = "{alternative_name: {from: here, properties: {wildcard: true}}, common_name: {from: here}}";
    let changes = [
        (provider.as_str(), "[{name: here, type: address}]"),
        (
            "/variables/name=store_tls/options",
            "{ca: ca, alternative_names: [own.internal], key_length: 2048}",
        ),
        ("/variables/name=store_tls/consumes?", links),
    ];
    set(&site, &changes);
    assert_eq!(findings(&site), [""; 0]);
    for command in [&["render"][..], &["certs", "renew", "store_tls"]] {
        site.run(command).succeeded();
        let value = &store(&site)["store_tls"];
        let text = described(&site, &value["certificate"]).replace(" = ", "=");
        assert_mentions(&text, &["CN=q-s0.back.net.site.bosh", "DNS:own.internal, DNS:*.back.net.site.bosh"]);
        assert!(verifies(&site, &value["certificate"], &value["ca"]));
    }
}

#[test]
fn a_certificate_whose_link_does_not_resolve_is_not_generated() {
    let site = site();
    set(&site, &[("/variables/name=store_tls/consumes?", "{alternative_name: {from: nowhere}}")]);
    assert_mentions(&site.run(&["render"]).refused(), &["certificate-link", "`nowhere`", "ops.yml:1"]);
    assert!(!site.path("creds.yml").exists());
}

#[test]
fn a_list_among_the_alternative_names_is_spliced_in() {
    let site = site();
    set(&site, &[("/variables/name=store_tls/options/alternative_names/-", "[10.0.0.9, more.internal]")]);
    assert_eq!(findings(&site), ["warning jobsmith-only ops.yml:1"]);
    site.run(&["render"]).succeeded();
    let text = described(&site, &store(&site)["store_tls"]["certificate"]);
    assert_mentions(&text, &["DNS:store.internal, DNS:more.internal, IP Address:10.0.0.9"]);
}
