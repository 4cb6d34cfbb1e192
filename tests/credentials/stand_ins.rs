//! Stand-ins pass the checks that real credentials pass.

use crate::site::{APP, SETTINGS, findings, json, rendered_site, require, save_store, set, sh, site, store};
use crate::support::{Scratch, assert_mentions};

const SOUND: &str = "cert.(x['certificate']).verify(cert.(x['ca']).public_key) && \
    cert.(x['certificate']).check_private_key(key.(x['private_key']))";

fn give(site: &Scratch, value: &str) {
    set(site, &[(&format!("{APP}/extra?"), value)]);
}

#[track_caller]
fn assert_clean(site: &Scratch) {
    assert_eq!(findings(site), [""; 0]);
}

#[test]
fn a_chain_of_stand_ins_verifies_and_each_has_a_key_of_its_own() {
    let site = site();
    let middle = "{name: middle, type: certificate, options: {ca: ca, is_ca: true, common_name: middle}}";
    let value = "{leaf: ((store_tls)), root: ((ca.certificate)), other: ((app_tls.private_key))}";
    let changes = [
        ("/variables/-", middle),
        ("/variables/name=store_tls/options/ca", "middle"),
        (&format!("{APP}/extra?"), value),
    ];
    set(&site, &changes);
    require(
        &site,
        "(leaf = cert.(x['leaf']['certificate'])) && \
         OpenSSL::X509::Store.new.add_cert(cert.(x['root'])).verify(leaf, [cert.(x['leaf']['ca'])]) && \
         OpenSSL::SSL.verify_certificate_identity(leaf, 'store.internal') && \
         leaf.public_key.verify('SHA256', key.(x['leaf']['private_key']).sign('SHA256', 'text'), 'text') && \
         !leaf.check_private_key(key.(x['other']))",
    );
    assert_clean(&site);
    assert!(!site.path("creds.yml").exists());
}

#[test]
fn a_stand_in_key_is_sound_and_the_same_in_every_run() {
    let site = site();
    set(&site, &[("/variables/-", "{name: login, type: ssh}"), (&format!("{APP}/extra?"), "((login))")]);
    let shown = || {
        let job = json(&site, &["explain", "--job", "front/app", "--show-secrets"]);
        job["properties"].as_array().unwrap().iter().find(|it| it["name"] == "extra").unwrap()["value"]
            .clone()
    };
    let login = shown();
    assert_eq!(login, shown());
    site.write("key", login["private_key"].as_str().unwrap());
    assert_mentions(&sh(&site, "openssl rsa -check -noout -in key"), &["RSA key ok"]);
    assert_eq!(sh(&site, "chmod 600 key; ssh-keygen -y -f key"), login["public_key"]);
}

#[test]
fn a_stand_in_that_a_real_ca_signs_is_of_no_use_to_anyone() {
    let site = rendered_site();
    let mut stored = store(&site);
    stored.as_object_mut().unwrap().remove("store_tls");
    save_store(&site, &stored);
    give(
        &site,
        "{ca: ((ca.certificate)), certificate: ((store_tls.certificate)), private_key: ((store_tls.private_key))}",
    );
    require(
        &site,
        &format!(
            "{SOUND} && !OpenSSL::X509::Store.new.add_cert(cert.(x['ca'])).verify(cert.(x['certificate']))"
        ),
    );
    assert_clean(&site);
}

#[test]
fn a_stand_in_verifies_against_its_own_ca_field_when_the_real_ca_has_no_key() {
    let site = rendered_site();
    let ca = store(&site)["ca"]["certificate"].clone();
    save_store(&site, &serde_json::json!({"ca": {"certificate": ca}}));
    give(&site, "((store_tls))");
    require(&site, SOUND);
    assert_clean(&site);
}

#[test]
fn an_absolute_name_takes_its_shape_from_its_subkeys() {
    let site = site();
    give(
        &site,
        "{ca: ((/root.certificate)), certificate: ((/a/tls.certificate)), private_key: ((/a/tls.private_key)), user: ((/admin.username)), deep: ((/db.main.port))}",
    );
    require(&site, &format!("{SOUND} && x['user'].is_a?(String) && x['deep'].is_a?(Integer)"));
    assert_clean(&site);
    assert_mentions(
        &site.run(&["render"]).refused(),
        &["((/admin.username)) has no value", "it is external"],
    );
    assert!(!site.path("rendered").exists());
}

#[test]
fn a_certificate_may_name_an_absolute_ca_which_render_must_be_given() {
    let site = site();
    set(
        &site,
        &[("/variables/name=app_tls/options/ca", "/platform/ca"), (&format!("{APP}/extra?"), "((app_tls))")],
    );
    require(&site, SOUND);
    assert_clean(&site);
    assert_mentions(&site.run(&["render"]).refused(), &["`/platform/ca`", "signing needs its key"]);
    assert!(!site.path("creds.yml").exists());
}

#[test]
fn declared_shapes_give_stand_ins_that_fit_together() {
    let site = site();
    let declared = "external-vars:
  'db_*': password
  db_port: 5432
  pems: [{chain: certificate.certificate, key: certificate.private_key}]
  lone_ca: certificate.ca
  login: user
";
    site.write("jobsmith.yml", format!("{SETTINGS}{declared}"));
    give(
        &site,
        "{a: ((db_a)), b: ((db_b)), port: ((db_port)), pems: ((pems)), root: ((lone_ca)), login: ((login))}",
    );
    require(
        &site,
        "x['a'] != x['b'] && x['port'] == 5432 && (leaf = cert.(x['pems'][0]['chain'])) && \
         leaf.check_private_key(key.(x['pems'][0]['key'])) && OpenSSL::X509::Store.new.add_cert(cert.(x['root'])).verify(leaf) && \
         x['login'].keys.sort == %w[password password_hash username]",
    );
    assert_clean(&site);
}

#[test]
fn a_wrong_shape_is_refused_at_its_line() {
    let site = site();
    for (shape, advice) in [("pasword", "`password`"), ("rsa.public", "`public_key`"), ("", "must be a type")]
    {
        site.write("jobsmith.yml", format!("{SETTINGS}external-vars:\n  x: {shape}\n"));
        assert_mentions(&site.run(&["vars"]).refused(), &["jobsmith.yml:7", advice]);
    }
}
