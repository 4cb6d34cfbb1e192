//! The JSON Schemas that editors check job specs and job tests against.

use std::fs;

use jsonschema::Validator;
use serde_json::Value;

use crate::job::RELEASE;

fn load(path: &str) -> Value {
    serde_yaml::from_str(&fs::read_to_string(format!("{RELEASE}/{path}")).unwrap()).unwrap()
}

fn validator(name: &str) -> Validator {
    jsonschema::validator_for(&load(&format!("schemas/{name}.json"))).unwrap()
}

#[test]
fn every_bundled_spec_and_job_test_is_valid() {
    let (specs, tests) = (validator("job-spec"), validator("job-test"));
    for job in fs::read_dir(format!("{RELEASE}/jobs")).unwrap().map(|entry| entry.unwrap().file_name()) {
        for (schema, path) in [
            (&specs, format!("jobs/{}/spec", job.display())),
            (&tests, format!("spec/{}.yml", job.display())),
        ] {
            let problems: Vec<_> = schema.iter_errors(&load(&path)).map(|error| error.to_string()).collect();
            assert!(problems.is_empty(), "{path}: {problems:#?}");
        }
    }
}

#[test]
fn the_schemas_refuse_what_jobsmith_refuses() {
    for (name, document) in [
        ("job-spec", "{templates: {}}"),
        ("job-spec", "{name: a, process: {flags: {}}}"),
        ("job-spec", "{name: a, process: {executable: a, flags: {default: {}}}}"),
        ("job-spec", "{name: a, process: {executable: a, flags: {owned: {b: {values: 1}}}}}"),
        ("job-spec", "{name: a, consumes: [{name: b}]}"),
        ("job-test", "{job: a, tests: []}"),
        ("job-test", "{job: a, tests: [{name: b}]}"),
        ("job-test", "{job: a, tests: [{name: b, expect: [{file: c, process: args}]}]}"),
        ("job-test", "{job: a, tests: [{name: b, cases: [{expect: [{file: c, section: {from: d}}]}]}]}"),
        ("job-test", "{job: a, tests: [{name: b, expect: [{process: argv, equals: 1}]}]}"),
        ("job-test", "{job: a, instance: {idnex: 1}, tests: [{name: b, expect: [{error: c}]}]}"),
    ] {
        assert!(!validator(name).is_valid(&serde_yaml::from_str(document).unwrap()), "{document}");
    }
}

#[test]
fn the_schema_of_job_tests_is_that_of_their_type() {
    let derived = jobsmith::JobTests::schema();
    let fresh = concat!(env!("CARGO_TARGET_TMPDIR"), "/job-test.json");
    fs::write(fresh, format!("{derived:#}\n")).unwrap();
    assert!(load("schemas/job-test.json") == derived, "copy {fresh} to schemas/");
}
