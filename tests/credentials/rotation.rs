//! `certs rotate-ca`: instances on neighbouring steps always trust each other.

use serde_json::{Value, json};

use crate::site::{APP, STORE, findings, json, rendered_site, save_store, set, site, store, verifies};
use crate::support::{Scratch, assert_mentions};

const MIDDLE: &str = "{name: middle, type: certificate, options: {ca: ca, is_ca: true, common_name: middle, key_length: 2048}}";

fn count(text: &Value) -> usize {
    text.as_str().unwrap().matches("BEGIN CERTIFICATE").count()
}

/// What the two jobs are rendered with now.
fn deployed(site: &Scratch) -> [Value; 2] {
    site.run(&["render"]).succeeded();
    ["back/0/jobs/store", "front/0/jobs/app"].map(|job| {
        let file = |name: &str| site.read(&format!("rendered/{job}/{name}.pem"));
        json!({"certificate": file("certificate"), "ca": file("ca")})
    })
}

fn trust_each_other(site: &Scratch, a: &[Value; 2], b: &[Value; 2]) -> bool {
    let pairs = [(&a[0], &b[1]), (&a[1], &b[0]), (&b[0], &a[1]), (&b[1], &a[0])];
    pairs.iter().all(|(presents, trusts)| verifies(site, &presents["certificate"], &trusts["ca"]))
}

/// Takes the three steps, and returns what was deployed before the first and after each.
fn rotate(site: &Scratch, name: &str) -> Vec<[Value; 2]> {
    let mut states = vec![deployed(site)];
    for step in 1..=3 {
        assert_eq!(json(site, &["certs", "rotate-ca", name])["rotation"], json!({"ca": name, "step": step}));
        states.push(deployed(site));
        assert!(trust_each_other(site, &states[step - 1], &states[step]), "step {step}");
        assert_eq!(findings(site), [""; 0], "step {step}");
    }
    assert!(store(site).get("jobsmith_rotations").is_none());
    states
}

#[test]
fn a_root_is_replaced_in_three_steps() {
    let site = rendered_site();
    let old = store(&site);
    let states = rotate(&site, "ca");
    assert_eq!(Vec::from_iter(states.iter().map(|state| count(&state[0]["ca"]))), [1, 2, 2, 1]);
    assert!(!verifies(&site, &states[0][0]["certificate"], &states[3][1]["ca"]));
    let new = store(&site);
    assert_ne!(new["ca"]["private_key"], old["ca"]["private_key"]);
    assert_eq!(new["jobsmith_previous"]["ca"][0]["value"]["private_key"], old["ca"]["private_key"]);
}

#[test]
fn a_chain_survives_the_rotation_of_its_root_and_of_its_middle() {
    let site = site();
    let below = ["store_tls", "app_tls"].map(|name| format!("/variables/name={name}/options/ca"));
    set(&site, &[("/variables/-", MIDDLE), (&below[0], "middle"), (&below[1], "middle")]);
    let states = rotate(&site, "ca");
    assert_eq!(states[0][0]["certificate"], states[3][0]["certificate"]);
    let states = rotate(&site, "middle");
    assert!(!verifies(&site, &states[0][0]["certificate"], &states[3][1]["ca"]));
    let new = store(&site);
    assert!(verifies(&site, &new["middle"]["certificate"], &new["ca"]["certificate"]));

    site.run(&["certs", "rotate-ca", "middle"]).succeeded();
    assert_mentions(&site.run(&["certs", "rotate-ca", "ca"]).refused(), &["while `middle` is"]);
}

#[test]
fn a_leaf_that_is_made_or_renewed_meanwhile_trusts_both() {
    let site = rendered_site();
    for _ in 1..=2 {
        site.run(&["certs", "rotate-ca", "ca"]).succeeded();
        let mut stored = store(&site);
        stored.as_object_mut().unwrap().remove("app_tls");
        save_store(&site, &stored);
        site.run(&["render"]).succeeded();
        site.run(&["certs", "renew", "store_tls"]).succeeded();
        let now = store(&site);
        assert_eq!([&now["app_tls"]["ca"], &now["store_tls"]["ca"]], [&now["ca"]["ca"]; 2]);
        assert_eq!([count(&now["ca"]["ca"]), count(&now["ca"]["certificate"])], [2, 1]);
        assert!(verifies(&site, &now["app_tls"]["certificate"], &now["ca"]["certificate"]));
    }
    assert_mentions(&site.run(&["certs"]).succeeded().stdout, &["ca (rotation: step 2 of 3)"]);
    assert_mentions(&site.run(&["certs", "renew", "ca"]).refused(), &["is being rotated"]);
}

#[test]
fn a_manifest_that_trusts_the_certificate_field_keeps_its_trust() {
    let site = rendered_site();
    let tls = "{ca: ((ca.certificate)), certificate: ((app_tls.certificate)), private_key: ((app_tls.private_key))}";
    set(&site, &[(&format!("{APP}/tls"), tls)]);
    rotate(&site, "ca");
    assert_eq!(count(&store(&site)["ca"]["certificate"]), 1);

    set(&site, &[(&format!("{APP}/tls"), tls), (&format!("{STORE}/extra?"), "((ca))")]);
    assert_mentions(&site.run(&["certs", "rotate-ca", "ca"]).refused(), &["ops.yml:1", "trust ((ca.ca))"]);
}

#[test]
fn the_old_ca_is_not_dropped_while_a_supplied_certificate_needs_it() {
    let site = rendered_site();
    site.write("own.yml", serde_yaml::to_string(&json!({"mine": store(&site)["app_tls"]})).unwrap());
    let rotate = || site.run(&["certs", "rotate-ca", "ca", "-l", "own.yml"]);
    rotate().succeeded();
    assert_mentions(&rotate().succeeded().stderr, &["skipped `mine`"]);
    assert_mentions(&rotate().refused(), &["signed `mine`"]);
}

#[test]
fn a_step_that_is_not_the_next_and_a_leaf_are_refused() {
    let site = rendered_site();
    site.run(&["certs", "rotate-ca", "ca", "--step", "1"]).succeeded();
    let before = site.read("creds.yml");
    assert_mentions(&site.run(&["certs", "rotate-ca", "ca", "--step", "1"]).refused(), &["is 2, not 1"]);
    assert_mentions(&site.run(&["certs", "rotate-ca", "app_tls"]).refused(), &["not a CA"]);
    assert_eq!(site.read("creds.yml"), before);
}

#[test]
fn a_store_alone_is_rotated() {
    let scratch = Scratch::with(&[("creds.yml", &rendered_site().read("creds.yml"))]);
    for _ in 1..=3 {
        let old = store(&scratch);
        scratch.run(&["certs", "rotate-ca", "ca", "--vars-store", "creds.yml"]).succeeded();
        let new = store(&scratch);
        assert!(verifies(&scratch, &old["app_tls"]["certificate"], &new["store_tls"]["ca"]));
        assert!(verifies(&scratch, &new["app_tls"]["certificate"], &old["store_tls"]["ca"]));
    }
}
