//! The rules of `lint` that judge certificates by their use.

use crate::site::{APP, SETTINGS, STORE, findings, rendered_site, set, site, store};
use crate::support::assert_mentions;

const OTHER_CA: (&str, &str) =
    ("/variables/-", "{name: other, type: certificate, options: {is_ca: true, common_name: other}}");

/// The findings after `changes`, in whose paths `APP` and `STORE` stand for those jobs' properties.
fn after(changes: &[(&str, &str)]) -> Vec<String> {
    let site = site();
    let paths =
        Vec::from_iter(changes.iter().map(|(path, _)| path.replace("APP", APP).replace("STORE", STORE)));
    set(&site, &Vec::from_iter(paths.iter().zip(changes).map(|(path, (_, value))| (path.as_str(), *value))));
    findings(&site)
}

#[test]
fn a_sound_deployment_has_no_findings_with_stand_ins_or_with_real_values() {
    assert_eq!(after(&[]), [""; 0]);
    assert_eq!(findings(&rendered_site()), [""; 0]);
}

#[test]
fn a_key_of_another_variable_is_an_error_however_the_pair_is_named() {
    let pairs = [
        "{certificate: ((store_tls.certificate)), private_key: ((ca.private_key))}",
        "{sslCertificate: ((store_tls.certificate)), sslPrivateKey: ((ca.private_key))}",
        "[{cert_chain: ((store_tls.certificate))((ca.certificate)), key: ((app_tls.private_key))}]",
        "{web_cert: ((store_tls.certificate)), web_key: ((ca.private_key)), signer_cert: ((ca.certificate))}",
        "((store_tls.certificate))((ca.private_key))",
    ];
    for pair in pairs {
        assert_eq!(after(&[("STORE/extra?", pair)]), ["error certificate-key-mismatch ops.yml:1"], "{pair}");
    }
    let unrelated = "{certificate: ((ca.certificate)), host_key: ((store_tls.private_key))}";
    assert_eq!(after(&[("STORE/extra?", unrelated)]), [""; 0]);
}

#[test]
fn a_server_needs_names_and_a_signing_key_does_not() {
    let emptied = ("/variables/name=store_tls/options/alternative_names", "[]");
    assert_eq!(after(&[emptied]), ["warning certificate-without-names ops.yml:1"]);
    let saml = (
        "/variables/-",
        "{name: login, type: certificate, options: {ca: ca, common_name: login.example.com}}",
    );
    assert_eq!(after(&[saml, ("STORE/extra?", "{saml: ((login))}")]), [""; 0]);
}

#[test]
fn each_end_needs_its_usage() {
    let pair = |end: &str, name: &str| {
        format!("{{{end}_cert: (({name}.certificate)), {end}_key: (({name}.private_key))}}")
    };
    assert_eq!(
        after(&[("APP/extra?", &pair("client", "store_tls"))]),
        ["warning certificate-usage site.yml:28"]
    );
    assert_eq!(
        after(&[("STORE/extra?", &pair("server", "app_tls"))]),
        ["warning certificate-usage site.yml:33"]
    );
    assert_eq!(
        after(&[("STORE/extra?", "{peer: ((store_tls))}")]),
        ["warning certificate-usage site.yml:28"]
    );
    assert_eq!(after(&[("APP/extra?", "{metrics_server: {tls: ((app_tls))}}")]), [""; 0]);
}

#[test]
fn credhub_gives_every_usage_to_a_certificate_that_names_none() {
    let site = site();
    site.write("jobsmith.yml", SETTINGS.replace("vars-store: creds.yml\n", ""));
    set(&site, &[(&format!("{APP}/extra?"), "{client: ((store_tls))}")]);
    assert_eq!(findings(&site), [""; 0]);
}

#[test]
fn a_ca_that_the_other_end_does_not_trust_is_reported() {
    let untrusted = |place: &str| [format!("warning certificate-untrusted {place}")];
    assert_eq!(after(&[OTHER_CA, ("/variables/name=app_tls/options/ca", "other")]), untrusted("site.yml:25"));
    assert_eq!(
        after(&[OTHER_CA, ("/variables/name=store_tls/options/ca", "other")]),
        untrusted("site.yml:25")
    );
    let tls = |name: &str, ca: &str| {
        format!("{{ca: {ca}, certificate: (({name}.certificate)), private_key: (({name}.private_key))}}")
    };
    assert_eq!(after(&[OTHER_CA, ("APP/tls", &tls("app_tls", "((other.ca))"))]), untrusted("ops.yml:2"));
    assert_eq!(
        after(&[OTHER_CA, ("APP/extra?", "{store: {ca_cert: ((other.ca))}}")]),
        untrusted("ops.yml:2")
    );
    assert_eq!(after(&[OTHER_CA, ("APP/tls", &tls("app_tls", "((other.ca))((ca.ca))"))]), [""; 0]);
    assert_eq!(after(&[("APP/tls", &tls("app_tls", "((/elsewhere.ca))"))]), [""; 0]);
}

#[test]
fn pem_that_cannot_be_read_is_blamed_on_its_value() {
    let site = rendered_site();
    let ca = store(&site)["ca"]["certificate"].as_str().unwrap().to_owned();
    site.write("release/jobs/app/templates/check.erb", "<%= p('extra') %><%= p('tls')['ca'] %>");
    let faults = [
        (ca.trim_end().to_owned(), "begins on the line where another ends"),
        (ca.replace('\n', " "), "not alone on its line"),
        (ca.replace('\n', "\\n"), "where line breaks belong"),
        (ca.replace('\n', "\n  "), "is indented"),
        (ca[..ca.find("-----END").unwrap()].to_owned(), "lacks its END marker"),
        (ca.replacen("MII", "", 1), "cannot be decoded"),
    ];
    let give = |text: &str| set(&site, &[(&format!("{APP}/extra?"), &serde_json::to_string(text).unwrap())]);
    for (text, cause) in faults {
        give(&text);
        assert_mentions(&site.run(&["lint"]).exited(1).stdout, &["error[invalid-pem]", "ops.yml:1", cause]);
    }
    give(&ca.replace('\n', "\r\n"));
    assert_eq!(findings(&site), [""; 0]);
}
