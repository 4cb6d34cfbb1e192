//! What the readers of YAML, operations and settings let pass, and what they refuse.

use crate::shop::{SETTINGS, findings, shop};
use crate::support::{Scratch, assert_mentions};

fn interpolate(text: &str) -> crate::support::Outcome {
    Scratch::with(&[("m.yml", text)]).run(&["int", "m.yml"])
}

#[test]
fn a_key_may_be_written_twice_if_nothing_is_lost() {
    for (text, printed) in [
        ("a: 1\na: 1\n", "a: 1\n"),
        ("a:\nb: 2\na: 1\n", "a: 1\nb: 2\n"),
        ("a: [x]\n'a': [x]\n", "a:\n- x\n"),
        ("a: {b: 1}\na: {c: 2, b: 1}\n", "a:\n  b: 1\n  c: 2\n"),
    ] {
        let outcome = interpolate(text).succeeded();
        assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), (printed, ""), "{text}");
    }
}

#[test]
fn a_key_written_twice_is_refused_if_anything_is_lost() {
    for text in [
        "a: 1\na:\n",
        "a: null\na: 1\n",
        "a: 1.10\na: 1.1\n",
        "y: 1\non: 1\n",
        "a: {b: 1, c: 2}\na: {b: 1}\n",
    ] {
        assert_mentions(&interpolate(text).refused(), &["duplicate-key", "m.yml:2"]);
    }
}

#[test]
fn lint_tells_labels_on_operations_from_mistakes() {
    let port = "path: /instance_groups/0/jobs/0/properties/port";
    let tls = "path: /instance_groups/0/jobs/0/properties/tls?";
    for (operation, expected) in [
        (format!("- name: port\n  type: replace\n  {port}\n  value: 1\n  release: shop\n"), vec![]),
        (format!("- type: replace\n  value:\n  {port}\n  value: 1\n"), vec!["warning repeated-key o.yml:2"]),
        (
            format!("- type: replace\n  {port}\n  value: 1\n  eror: x\n"),
            vec!["warning unknown-operation-key o.yml:4"],
        ),
        (
            format!("- type: replace\n  {tls}\n  value:\n    enabled: true\n  certificate: x\n"),
            vec!["warning unknown-operation-key o.yml:5"],
        ),
        (
            "- type: test\n  path: /name\n  value: shop\n  absnet: true\n".to_owned(),
            vec!["error unknown-key o.yml:4"],
        ),
    ] {
        let outcome = shop().and(&[("o.yml", &operation)]).run(&["lint", "-o", "o.yml", "--format", "json"]);
        assert_eq!(findings(&outcome), expected, "{operation}");
    }
}

#[test]
fn settings_take_any_scalar_as_text_and_an_empty_key_as_an_empty_list() {
    let settings =
        format!("{SETTINGS}ops-files: [1.10, no, 0x10]\nvars-files:\nlint:\n  rules: {{monit: off}}\n");
    let scratch = shop().and(&[("jobsmith.yml", &settings), ("1.10", ""), ("no", ""), ("0x10", "")]);
    scratch.run(&["lint", "--strict"]).succeeded();
}

#[test]
fn a_mistake_in_the_settings_is_named_with_its_line() {
    for (line, said) in [
        ("ops-file: []", "did you mean `ops-files`?"),
        ("ops-files: a.yml", "`ops-files` must be a list, not a string"),
        ("lint: {strict: maybe}", "`strict` must be true or false, not a string"),
        ("lint: {rules: {monit: warnig}}", "did you mean `warning`?"),
        ("vars-files: [[a]]", "`vars-files` must be a string, not a list"),
    ] {
        let scratch = shop().and(&[("jobsmith.yml", &format!("{SETTINGS}{line}\n"))]);
        assert_mentions(&scratch.run(&["explain"]).refused(), &[said, "jobsmith.yml:4"]);
    }
}
