//! Generated values, judged by OpenSSL and OpenSSH, and beside those that bosh made.

use std::collections::BTreeMap;

use regex::Regex;
use serde_yaml::Value;

use crate::support::{BINARY, Run, Scratch, assert_mentions};

const MANIFEST: &str = include_str!("fixtures/certificates.yml");
const BOSH_STORE: &str = include_str!("fixtures/bosh-store.yml");

/// Generates into a store, and writes each field of it to a file `NAME.FIELD`.
fn generated(manifest: &str, store: &str) -> Scratch {
    let scratch = Scratch::with(&[("m.yml", manifest), ("store.yml", store)]);
    let said = scratch.run(&["int", "m.yml", "--vars-store=store.yml"]).succeeded().stderr;
    assert!(said.lines().all(|line| line.starts_with("note: ")), "{said}");
    let values: BTreeMap<String, Value> = serde_yaml::from_str(&scratch.read("store.yml")).unwrap();
    for (name, value) in values {
        for (field, text) in value.as_mapping().into_iter().flatten() {
            scratch.write(&format!("{name}.{}", field.as_str().unwrap()), text.as_str().unwrap());
        }
    }
    scratch
}

fn sh(scratch: &Scratch, script: &str) -> String {
    scratch.command("sh").args(["-ec", script]).run().succeeded().stdout
}

#[test]
fn certificates_say_what_those_of_bosh_say() {
    let (ours, theirs) = (generated(MANIFEST, ""), generated(MANIFEST, BOSH_STORE));
    assert_eq!(theirs.read("store.yml"), BOSH_STORE);
    assert_eq!(Vec::from_iter(ours.tree("").into_keys()), Vec::from_iter(theirs.tree("").into_keys()));
    let random = Regex::new(r"(?i)([0-9a-f]{2}:){5,}[0-9a-f]{2}").unwrap();
    for name in ["root", "middle", "leaf", "bare"] {
        let [ours, theirs] = [&ours, &theirs].map(|scratch| {
            let options = "-certopt no_serial,no_validity,no_pubkey,no_sigdump -nameopt oneline,show_type";
            let text = sh(scratch, &format!("openssl x509 -in {name}.certificate -noout -text {options}"));
            // The order of extensions means nothing.
            let mut lines = Vec::from_iter(random.replace_all(&text, "ID").lines().map(str::to_owned));
            lines.sort();
            let key = sh(scratch, &format!("openssl rsa -in {name}.private_key -noout -text | head -1"));
            (lines, key, scratch.read(&format!("{name}.private_key")).lines().next().map(str::to_owned))
        });
        assert_eq!(ours, theirs, "{name}");
    }
}

#[test]
fn a_chain_verifies_under_a_new_ca_and_under_one_that_bosh_made() {
    let bosh: BTreeMap<String, Value> = serde_yaml::from_str(BOSH_STORE).unwrap();
    let root_only = serde_yaml::to_string(&BTreeMap::from([("root", &bosh["root"])])).unwrap();
    for store in ["", &root_only] {
        let scratch = generated(MANIFEST, store);
        let verify = "openssl verify -x509_strict -CAfile root.certificate -untrusted middle.certificate";
        for check in
            ["-purpose sslclient", "-purpose sslserver -verify_hostname a.example.com", "-verify_ip ::1"]
        {
            assert_eq!(sh(&scratch, &format!("{verify} {check} leaf.certificate")), "leaf.certificate: OK\n");
        }
        for (name, issuer) in [("root", "root"), ("middle", "root"), ("leaf", "middle")] {
            assert_eq!(scratch.read(&format!("{name}.ca")), scratch.read(&format!("{issuer}.certificate")));
            assert_eq!(
                sh(&scratch, &format!("openssl x509 -in {name}.certificate -noout -pubkey")),
                sh(&scratch, &format!("openssl rsa -in {name}.private_key -pubout"))
            );
        }
        let lasts = |days: u32| {
            let seconds = (days * 86_400).to_string();
            scratch
                .command("openssl")
                .args(["x509", "-in", "leaf.certificate", "-checkend", &seconds])
                .run()
                .status
        };
        assert_eq!((lasts(364), lasts(366)), (Some(0), Some(1)));
    }
}

#[test]
fn keys_of_every_length_are_sound_and_all_different() {
    let lengths = [2048, 2048, 2048, 3072, 4096];
    let define =
        |(number, bits)| format!("- {{name: k{number}, type: rsa, options: {{key_length: {bits}}}}}\n");
    let scratch =
        generated(&format!("variables:\n{}", String::from_iter(lengths.iter().enumerate().map(define))), "");
    let mut primes = std::collections::BTreeSet::new();
    for (number, bits) in lengths.iter().enumerate() {
        let rsa = format!("openssl rsa -in k{number}.private_key");
        let text = sh(&scratch, &format!("{rsa} -check -noout -text"));
        assert_mentions(&text, &[&format!("({bits} bit, 2 primes)"), "publicExponent: 65537", "RSA key ok"]);
        assert_eq!(sh(&scratch, &format!("{rsa} -pubout")), scratch.read(&format!("k{number}.public_key")));
        assert_eq!(
            sh(&scratch, &format!("{rsa} -traditional")),
            scratch.read(&format!("k{number}.private_key"))
        );
        primes.extend(text.split("\nprime").skip(1).map(|prime| prime[3..80].to_owned()));
    }
    assert_eq!(primes.len(), 2 * lengths.len());
}

#[test]
fn an_ssh_key_has_the_public_key_and_fingerprint_that_openssh_derives() {
    for store in ["", BOSH_STORE] {
        let scratch = generated("variables: [{name: login, type: ssh}]", store);
        let public = sh(&scratch, "chmod 600 login.private_key; ssh-keygen -y -f login.private_key");
        assert_eq!(public, scratch.read("login.public_key"));
        let fingerprint = format!("2048 MD5:{} ", scratch.read("login.public_key_fingerprint"));
        assert_mentions(&sh(&scratch, "ssh-keygen -l -E md5 -f login.public_key"), &[&fingerprint]);
    }
}

#[test]
fn a_password_uses_every_lower_case_letter_and_digit() {
    let manifest = "a: ((a))\nb: ((b))\nvariables: [{name: a, type: password}, {name: b, type: password, options: {length: 4000}}]";
    let scratch = generated(manifest, "");
    let value = |path| scratch.run(&["int", "m.yml", "-l", "store.yml", "--path", path]).succeeded().stdout;
    assert!(Regex::new("^[a-z0-9]{20}\n$").unwrap().is_match(&value("/a")));
    let used = String::from_iter(std::collections::BTreeSet::from_iter(value("/b").chars()));
    assert_eq!(used, "\n0123456789abcdefghijklmnopqrstuvwxyz");
}

#[test]
fn options_that_bosh_refuses_or_ignores_are_honoured() {
    let options = "is_ca: true, key_length: 2048, key_usage: [digital_signature, key_cert_sign], alternative_names: [ca.test]";
    let scratch =
        generated(&format!("variables: [{{name: ca, type: certificate, options: {{{options}}}}}]"), "");
    let text = sh(&scratch, "openssl x509 -in ca.certificate -noout -text");
    assert_mentions(&text, &["Digital Signature, Certificate Sign\n", "DNS:ca.test"]);
}

#[test]
fn a_ca_whose_key_is_not_its_own_is_refused() {
    let scratch = generated("", BOSH_STORE);
    scratch.write("m.yml", "variables: [{name: new, type: certificate, options: {ca: root}}]");
    let outcome = scratch.run(&[
        "int",
        "m.yml",
        "--vars-store=store.yml",
        "--var-file=root.private_key=bare.private_key",
    ]);
    assert_mentions(&outcome.refused(), &["does not belong to its certificate"]);
    assert_eq!(scratch.read("store.yml"), BOSH_STORE);
}

#[test]
fn a_terminal_shows_progress() {
    let keys: String = (0..24)
        .map(|number| format!("- {{name: k{number}, type: rsa, options: {{key_length: 4096}}}}\n"))
        .collect();
    let scratch = Scratch::with(&[("m.yml", &format!("variables:\n{keys}"))]);
    let mut script = scratch.command("script");
    script.args(["-qec", "stty cols 80; \"$JOBSMITH\" int m.yml --vars-store store.yml", "/dev/null"]);
    let outcome = script.envs([("JOBSMITH", BINARY), ("TERM", "xterm"), ("RAYON_NUM_THREADS", "1")]).run();
    assert_mentions(&outcome.succeeded().stdout, &["Generating credentials", "/24", "variables: []"]);
}
