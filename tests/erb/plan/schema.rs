//! `properties_schema.json`.

use serde_json::{Value, json};

use super::site::{Site, group, job};
use crate::support::{Outcome, assert_mentions, assert_omits};

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

fn render(draft: &str, rule: Value, value: Value) -> Outcome {
    let site = Site::showing("1");
    let schema = json!({"$schema": draft, "properties": {"port": rule}});
    site.write("demo/jobs/db/properties_schema.json", schema.to_string());
    site.render(json!([group("store", job("db", json!({"properties": {"port": value}})), json!({}))]), &[])
}

#[test]
fn the_type_certificate_takes_a_certificate_or_nothing() {
    let certificate = rcgen::generate_simple_self_signed(["a".into()]).unwrap().cert.pem();
    for value in [certificate.as_str(), ""] {
        render(DRAFT, json!({"type": "certificate"}), json!(value)).succeeded();
    }
    for value in [json!("hunter2"), json!(1)] {
        let errors = render(DRAFT, json!({"type": ["certificate", "null"]}), value).refused();
        assert_mentions(&errors, &["the property `port` of the job `db`", "manifest.yml:"]);
        assert_omits(errors.lines().next().unwrap(), &["hunter2"]);
    }
}

#[test]
fn a_schema_that_cannot_be_used_is_refused() {
    let old = "http://json-schema.org/draft-07/schema#";
    for (draft, rule) in
        [(old, json!({})), (DRAFT, json!({"type": 1})), (DRAFT, json!({"$ref": "other.json"}))]
    {
        assert_mentions(&render(draft, rule, json!(1)).refused(), &["properties_schema.json"]);
    }
}
