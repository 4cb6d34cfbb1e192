//! What `lint` is told of input that jobsmith accepts and bosh does not.

use jobsmith::{Inputs, Lint, Rule};

use crate::support::Scratch;

/// The file and line of each piece of advice.
fn advice(manifest: &str, ops: &str, vars: &str) -> Vec<String> {
    let scratch = Scratch::with(&[("m", manifest), ("o", ops), ("v", vars)]);
    let path = |name| camino::Utf8PathBuf::try_from(scratch.path(name)).unwrap();
    let mut inputs = Inputs::new(path("m"));
    inputs.ops_files.push(path("o"));
    inputs.variables.vars_files.push(path("v"));
    let found = Lint::default().run(&inputs, &()).diagnostics;
    let advice = found.iter().filter(|found| found.is(Rule::JobsmithOnly));
    advice.map(|advice| advice.origin.to_string().rsplit('/').next().unwrap().to_owned()).collect()
}

#[test]
fn json_escapes_that_bosh_refuses_are_pointed_out_once_a_file() {
    assert_eq!(advice("{\"a\": 1,\n\"b\": \"x\\/y\",\n\"c\": \"\\/\"}", "", ""), ["m:2"]);
    assert_eq!(advice("a: 1", "", r#"{"face": "\ud83d\ude00"}"#), ["v:1"]);
}

#[test]
fn a_slash_after_a_backslash_that_escapes_nothing_is_fine() {
    assert_eq!(advice("a: \"x\\\\/y \\u00e9\"\nb: 'x\\/y'\nc: x\\/y\nd: what?", "", ""), [""; 0]);
}

#[test]
fn a_bare_question_mark_in_flow_style_is_pointed_out() {
    assert_eq!(advice("a: 1", "- {type: replace, path: /b?, value: 2}", ""), ["o:1"]);
    assert_eq!(advice("a: 1", "- {type: replace, path: '/b?', value: 2}", ""), [""; 0]);
}

#[test]
fn each_lifted_restriction_is_pointed_out() {
    assert_eq!(advice("a: 1", "- type: replace\n  path: /a\n  value: null", ""), ["o:3"]);
    assert_eq!(advice("a: 1\nb: v((x))", "", "x: 1.5"), ["m:2"]);
    let usage = "variables:\n- {name: c, type: certificate, options: {is_ca: true, key_usage: [crl_sign]}}";
    assert_eq!(advice(&format!("{usage}\ncloud_provider: {{}}"), "", ""), ["m:2"]);
    // A director has CredHub, which takes it.
    assert_eq!(advice(usage, "", ""), [""; 0]);
}
