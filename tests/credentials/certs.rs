//! `certs` and `certs renew`.

use regex::Regex;
use serde_json::json;

use crate::site::{described, json, rendered_site, save_store, set, set_expiry, sh, store, verifies};
use crate::support::{Scratch, assert_mentions, assert_omits};

/// `root` signs `middle` and `bare`, and `middle` signs `leaf`.
const BOSH_STORE: &str = include_str!("../interpolate/fixtures/bosh-store.yml");
const ALONE: [&str; 2] = ["--vars-store", "creds.yml"];

fn certs_alone(scratch: &Scratch, args: &[&str]) -> crate::support::Outcome {
    scratch.run(&[&["certs"], args, &ALONE].concat())
}

#[test]
fn the_list_is_a_tree_with_the_instances_that_hold_each() {
    let site = rendered_site();
    let listed = site.run(&["certs"]).succeeded().stdout;
    let expected = "\
NAME         EXPIRES     LEFT       HELD BY
ca           YYYY-MM-DD  3649 days  back/0-1, front/0
  app_tls    YYYY-MM-DD  364 days   front/0
  store_tls  YYYY-MM-DD  364 days   back/0-1
";
    assert_eq!(Regex::new(r"\d{4}-\d\d-\d\d").unwrap().replace_all(&listed, "YYYY-MM-DD"), expected);
    let leaf = &json(&site, &["certs"])["certificates"][2];
    assert_eq!(
        [&leaf["signed_by"], &leaf["instances"], &leaf["alternative_names"]],
        [&json!("ca"), &json!(["back/0", "back/1"]), &json!(["store.internal"])]
    );
}

#[test]
fn what_expires_within_the_time_is_listed_and_fails() {
    let site = rendered_site();
    assert_eq!(site.run(&["certs", "--expires-within", "90d"]).succeeded().stdout, "");
    set_expiry(&site, "app_tls", 60);
    set_expiry(&site, "store_tls", -5);
    let listed = site.run(&["certs", "--expires-within", "90d"]).exited(1).stdout;
    assert_mentions(&listed, &["app_tls", "60 days", "store_tls", "expired"]);
    assert_omits(&site.run(&["certs", "--expires-within", "8w"]).exited(1).stdout, &["app_tls"]);
    site.run(&["certs", "--expires-within", "3m"]).exited(2);
}

#[test]
fn a_store_that_is_absent_or_broken_is_no_clean_result() {
    let scratch = Scratch::new();
    assert_mentions(
        &certs_alone(&scratch, &["--expires-within", "1d"]).refused(),
        &["creds.yml does not exist"],
    );
    assert_mentions(&certs_alone(scratch.write("creds.yml", "a: [\n"), &[]).refused(), &["creds.yml:"]);
    assert_mentions(&scratch.run(&["certs"]).exited(2).stderr, &["--vars-store"]);
}

#[test]
fn a_ca_that_is_only_trusted_is_listed_and_its_leaves_are_not_renewed() {
    let site = rendered_site();
    let bought = store(&site)["store_tls"].clone();
    let scratch = Scratch::new();
    save_store(&scratch, &json!({"bought": bought}));
    assert_mentions(&certs_alone(&scratch, &[]).succeeded().stdout, &["\nbought.ca ", "\n  bought "]);
    assert_mentions(&certs_alone(&scratch, &["renew", "--leaves"]).succeeded().stderr, &["skipped `bought`"]);
    assert_mentions(&certs_alone(&scratch, &["renew", "bought"]).refused(), &["the CA that signed `bought`"]);
    assert_eq!(store(&scratch), json!({"bought": bought}));
}

#[test]
fn a_leaf_is_renewed_with_todays_options_and_its_old_value_is_kept() {
    let site = rendered_site();
    let old = store(&site);
    set(&site, &[("/variables/name=store_tls/options/alternative_names/-", "10.0.0.9")]);
    assert_eq!(json(&site, &["certs", "renew", "store_tls"])["deploy"], json!(["back/0", "back/1"]));
    let new = store(&site);
    assert_mentions(&described(&site, &new["store_tls"]["certificate"]), &["IP Address:10.0.0.9"]);
    assert!(verifies(&site, &new["store_tls"]["certificate"], &old["ca"]["certificate"]));
    assert_ne!(new["store_tls"]["private_key"], old["store_tls"]["private_key"]);
    assert_eq!([&new["ca"], &new["app_tls"]], [&old["ca"], &old["app_tls"]]);

    site.run(&["certs", "renew", "--leaves"]).succeeded();
    let previous = &store(&site)["jobsmith_previous"]["store_tls"];
    assert_eq!([&previous[0]["value"], &previous[1]["value"]], [&new["store_tls"], &old["store_tls"]]);
    assert_eq!(store(&site)["ca"], old["ca"]);
}

#[test]
fn without_its_releases_no_instance_is_left_out_of_the_deploy() {
    let site = rendered_site();
    let said = certs_alone(&site, &["renew", "app_tls", "--manifest", "site.yml"]).succeeded().stdout;
    assert_mentions(&said, &["deploy everything"]);
}

#[test]
fn without_a_manifest_a_certificate_is_renewed_as_it_was() {
    let scratch = Scratch::with(&[("creds.yml", BOSH_STORE)]);
    let old = store(&scratch);
    certs_alone(&scratch, &["renew", "leaf", "bare", "middle", "root"]).succeeded();
    let new = store(&scratch);
    let varies = Regex::new("(?i)[0-9a-f]{2}:[0-9a-f]{2}|^ *[0-9a-f]{2}$|Serial").unwrap();
    for name in ["root", "middle", "leaf", "bare"] {
        let [old, new] = [&old, &new].map(|store| {
            let text = described(&scratch, &store[name]["certificate"]);
            // The order of extensions and of usages means nothing.
            let lines = text.lines().filter(|line| !varies.is_match(line));
            let mut lines = Vec::from_iter(lines.flat_map(|line| line.trim().split(", ")).map(str::to_owned));
            lines.sort();
            (lines, text)
        });
        assert_eq!(old.0, new.0, "{name}");
        assert_ne!(old.1, new.1, "{name}");
    }
    assert!(verifies(&scratch, &new["leaf"]["certificate"], &new["middle"]["certificate"]));
    assert!(verifies(&scratch, &new["middle"]["certificate"], &new["root"]["certificate"]));
}

#[test]
fn an_expired_ca_is_renewed_without_breaking_what_it_signed() {
    let site = rendered_site();
    set_expiry(&site, "ca", -1);
    let mut old = store(&site);
    for name in ["ca", "store_tls", "app_tls"] {
        old[name]["ca"] = old["ca"]["certificate"].clone();
    }
    save_store(&site, &old);
    assert_mentions(&site.run(&["certs", "renew", "--leaves"]).refused(), &["certs renew ca"]);
    site.run(&["certs", "renew", "ca"]).succeeded();
    let new = store(&site);
    assert_eq!(new["ca"]["private_key"], old["ca"]["private_key"]);
    assert_eq!([&new["app_tls"]["ca"], &new["ca"]["ca"]], [&new["ca"]["certificate"]; 2]);
    assert!(verifies(&site, &old["store_tls"]["certificate"], &new["ca"]["certificate"]));
}

#[test]
fn a_leaf_of_an_elliptic_curve_ca_from_openssl_is_renewed() {
    let scratch = Scratch::new();
    sh(
        &scratch,
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ca.key -out ca.crt -subj /CN=ca/O=x -addext keyUsage=keyCertSign
         openssl req -x509 -newkey rsa:2048 -nodes -keyout web.key -out web.crt -subj /OU=a/CN=web -CA ca.crt -CAkey ca.key \
           -addext basicConstraints=CA:FALSE -addext subjectAltName=URI:spiffe://site/web",
    );
    let entry = |name: &str| json!({"certificate": scratch.read(&format!("{name}.crt")), "private_key": scratch.read(&format!("{name}.key"))});
    save_store(&scratch, &json!({"ca": entry("ca"), "web": entry("web")}));
    certs_alone(&scratch, &["renew", "web"]).succeeded();
    let renewed = &store(&scratch)["web"]["certificate"];
    assert_mentions(
        &described(&scratch, renewed).replace(" = ", "="),
        &["OU=a, CN=web", "URI:spiffe://site/web"],
    );
    assert!(verifies(&scratch, renewed, &entry("ca")["certificate"]));
}

#[test]
fn one_wrong_name_changes_nothing() {
    let site = rendered_site();
    site.write("creds.yml", site.read("creds.yml") + "word: text\n");
    site.write("own.yml", serde_yaml::to_string(&json!({"app_tls": store(&site)["app_tls"]})).unwrap());
    let before = site.read("creds.yml");
    let refusals =
        [("stor_tls", "did you mean `store_tls`"), ("word", "not a certificate"), ("app_tls", "own.yml:1")];
    for (name, advice) in refusals {
        assert_mentions(
            &site.run(&["certs", "renew", "store_tls", name, "-l", "own.yml"]).refused(),
            &[advice],
        );
    }
    set(&site, &[("/variables/name=store_tls/options/common_name", "((host))")]);
    assert_mentions(&site.run(&["certs", "renew", "--leaves"]).refused(), &["((host))"]);
    assert_eq!(site.read("creds.yml"), before);
}

#[test]
fn a_renewal_keeps_the_rest_of_the_store_in_any_layout() {
    let site = rendered_site();
    let (plain, old) = (site.read("creds.yml"), store(&site));
    let commented = format!(
        "# top\npin: 0123 # as typed\n{}# end\n",
        plain.replace("store_tls:\n", "store_tls: # why\n  # inside\n")
    );
    let layouts = [
        commented.clone(),
        format!("\u{feff}{}", commented.replace('\n', "\r\n")),
        String::from_iter(commented.lines().map(|line| format!("  {line}\n"))) + "...\n",
        plain.trim_end().to_owned() + "\nlast: no line break",
        serde_json::to_string_pretty(&old).unwrap(),
        plain.replace("\nstore_tls:", "\nstore_tls: &shared") + "copy: *shared\n",
    ];
    for layout in layouts {
        let before = store(site.write("creds.yml", &layout));
        for _ in 0..2 {
            site.run(&["certs", "renew", "store_tls"]).succeeded();
        }
        let (text, after) = (site.read("creds.yml"), store(&site));
        for kept in ["# top", "0123 # as typed", "# why", "# inside", "# end", "\u{feff}", "\"ca\": {"] {
            assert_eq!(text.contains(kept), layout.contains(kept), "{kept} in {text}");
        }
        assert_eq!(text.replace("\r\n", "").contains('\n'), !layout.contains('\r'));
        assert_ne!(after["store_tls"], before["store_tls"]);
        for (name, value) in before.as_object().unwrap().iter().filter(|(name, _)| *name != "store_tls") {
            assert_eq!(after[name], *value, "{name}");
        }
    }
}
