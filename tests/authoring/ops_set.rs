//! `ops set`.

use serde_json::{Value, json};

use crate::shop::{MANIFEST, shop, shop_with_properties};
use crate::support::{Outcome, Scratch, assert_mentions};

const PROPERTIES: &str = "/instance_groups/name=frontend/jobs/name=web/properties";

fn set(scratch: &Scratch, assignments: &[&str]) -> Outcome {
    scratch.run(&[&["ops", "set", "frontend/web"], assignments].concat())
}

/// Each operation's path below the job's `properties`, with its value. They must apply.
#[track_caller]
fn operations(scratch: &Scratch, assignments: &[&str]) -> Value {
    let file = set(scratch, assignments).succeeded().stdout;
    scratch.write("set.yml", &file).run(&["int", "manifest.yml", "-o", "set.yml"]).succeeded();
    let operations: Vec<Value> = serde_yaml::from_str(&file).unwrap();
    let pair =
        |found: &Value| json!([found["path"].as_str().unwrap().strip_prefix(PROPERTIES), found["value"]]);
    operations.iter().map(pair).collect()
}

#[test]
fn only_what_is_missing_gets_a_question_mark() {
    let written =
        operations(&shop(), &["port=81", "tls.enabled=true", "tls.certificate=((cert.certificate))"]);
    assert_eq!(
        written,
        json!([["/port", 81], ["/tls?/enabled", true], ["/tls/certificate?", "((cert.certificate))"]])
    );
}

#[test]
fn a_value_is_text_unless_it_is_plainly_something_else() {
    for (assignment, value) in [
        ("password=a: b #c", json!("a: b #c")),
        ("password=0123", json!("0123")),
        ("password=no", json!("no")),
        ("password=", json!("")),
        ("password=12", json!(12)),
        ("password='12'", json!("12")),
        ("password=null", json!(null)),
        ("banner=12", json!("12")),
        ("tls.enabled=yes", json!(true)),
        ("headers={a: b, c: [d]}", json!({"a": "b", "c": ["d"]})),
    ] {
        assert_eq!(operations(&shop(), &[assignment])[0][1], value, "{assignment}");
    }
}

#[test]
fn a_name_that_the_job_would_ignore_is_refused() {
    for (assignment, said) in [
        ("prot=1", "did you mean `port`?"),
        ("enabled=true", "did you mean `tls.enabled`?"),
        ("tls={enabld: true}", "did you mean `tls.enabled`?"),
        ("tls=true", "`tls` must be a map"),
    ] {
        assert_mentions(&set(&shop(), &["port=1", assignment]).refused(), &[said]);
    }
    assert_mentions(&shop().run(&["ops", "set", "front/web", "port=1"]).refused(), &["frontend/web"]);
}

#[test]
fn it_warns_of_a_value_unlike_the_default_and_of_a_lost_default() {
    let outcome = set(&shop(), &["port=eighty", "headers.via=proxy"]).succeeded();
    assert_mentions(
        &outcome.stderr,
        &["its default is a number", "inside `headers` replaces the whole of its default"],
    );
}

#[test]
fn a_null_is_replaced_and_a_placeholder_is_not_entered() {
    assert_eq!(
        operations(&shop_with_properties("      tls:\n"), &["tls.enabled=true"]),
        json!([["/tls", {"enabled": true}]])
    );
    let refusal = set(&shop_with_properties("      tls: ((tls))\n"), &["tls.enabled=true"]).refused();
    assert_mentions(&refusal, &["cannot set a key inside it", "manifest.yml:16"]);
}

#[test]
fn a_job_that_shares_properties_keeps_them() {
    let shared = "  properties: {port: 8080, other: x}\nproperties: {banner: ((banner)), port: 1}\n";
    let scratch =
        shop().and(&[("manifest.yml", &MANIFEST.replace("    properties:\n      port: 8080\n", shared))]);
    let expected = json!([["?", {"banner": "((banner))", "port": 8080}], ["/max_connections?", 5]]);
    assert_eq!(operations(&scratch, &["max_connections=5"]), expected);
}

#[test]
fn it_needs_the_release() {
    let scratch = shop();
    assert_mentions(
        &set(&scratch, &["port=1", "--manifest", "manifest.yml"]).refused(),
        &["missing-release"],
    );
    set(&scratch, &["port=1", "--manifest", "manifest.yml", "--release", "shop"]).succeeded();
}
