//! How a job's flags and environment combine with the operator's.

use crate::job::Job;
use crate::support::{assert_mentions, assert_omits};

const FLAGS: &str = r#"  flags:
    from: k8s-args
    repeated: [each]
    separators: {limits: "<"}
    defaults: {log-level: info, unset: ""}
    owned:
      address: "{{ spec.ip }}"
      old: {value: kept, until: "1.33", instead: use the new one}
    merged:
      labels: {index: "{{ spec.index }}"}
"#;
const OWN: [&str; 4] = ["--log-level=info", "--address=10.0.0.2", "--old=kept", "--labels=index=0"];

fn passed(args: &str) -> Vec<String> {
    let mut arguments = Job::with_process(FLAGS).arguments(&format!("{{k8s-args: {args}}}"));
    assert_eq!(arguments.drain(..OWN.len()).as_slice(), OWN);
    arguments
}

fn refusal(properties: &str) -> String {
    let env = "  env: {from: extra-env}\n  volumes: {from: extra-volumes}\n";
    Job::with_process(&format!("{FLAGS}{env}")).render(properties).refused()
}

#[test]
fn null_is_a_bare_flag_and_collections_are_joined() {
    let args = "{bare: null, empty: '', list: [a, 2], map: {a: true, b: c}, none: []}";
    assert_eq!(passed(args), ["--bare", "--empty=", "--list=a,2", "--map=a=true,b=c", "--none="]);
}

#[test]
fn numbers_keep_their_spelling() {
    assert_eq!(
        passed("{a: 1.10, b: 0640, c: 1e6, d: 12345678901234567890123}"),
        ["--a=1.10", "--b=0640", "--c=1e6", "--d=12345678901234567890123"]
    );
}

#[test]
fn a_name_may_have_dashes_before_it_or_look_like_a_boolean() {
    assert_eq!(passed("{--dashed: 1}"), ["--dashed=1"]);
    assert_eq!(passed("{y: 1}"), ["--y=1"]);
}

#[test]
fn the_spec_says_which_flags_repeat_and_how_maps_are_written() {
    assert_eq!(
        passed("{each: [b, a], limits: {memory: 1Gi}}"),
        ["--each=b", "--each=a", "--limits=memory<1Gi"]
    );
}

#[test]
fn a_list_of_names_and_values_keeps_its_repeats_in_order() {
    let args = "[{name: z, value: 2}, {name: a}, {name: z, value: 1}]";
    assert_eq!(passed(args), ["--z=2", "--a", "--z=1"]);
}

#[test]
fn an_overridden_default_and_a_merged_flag_are_each_given_once() {
    let arguments =
        Job::with_process(FLAGS).arguments("{k8s-args: {log_level: debug, labels: {pool: blue}}}");
    assert_eq!(
        arguments,
        ["--address=10.0.0.2", "--old=kept", "--labels=index=0,pool=blue", "--log_level=debug"]
    );
}

#[test]
fn an_owned_flag_that_the_version_lacks_is_left_out_but_stays_reserved() {
    let job = Job::with_process(FLAGS);
    assert!(job.arguments("{kubernetes-version: v1.33.4}").contains(&"--old=kept".into()));
    assert!(!job.arguments("{kubernetes-version: '1.34'}").contains(&"--old=kept".into()));
    let messages = job.render("{kubernetes-version: '1.34', k8s-args: {old: mine}}").refused();
    assert_mentions(&messages, &["owns `--old`", "use the new one"]);
}

#[test]
fn an_owned_flag_is_refused_in_every_spelling_at_the_operators_line() {
    for args in ["{\naddress: x}", "{\n--address: x}", "[\n{name: address, value: x}]", "{\naddress: null}"] {
        let messages = refusal(&format!("{{k8s-args: {args}}}"));
        assert_mentions(
            &messages,
            &["error[owned-flag]", "owns `--address`", "properties.yml:3", "jobs/app/spec:12"],
        );
    }
}

#[test]
fn an_owned_key_of_a_merged_flag_is_refused_in_every_shape() {
    for labels in ["{index: 9}", "[index=9]", "'pool=blue,index=9'"] {
        assert_mentions(&refusal(&format!("{{k8s-args: {{labels: {labels}}}}}")), &["owns the key `index`"]);
    }
}

#[test]
fn what_cannot_be_a_flag_a_variable_or_a_volume_is_refused() {
    for (properties, cause) in [
        ("{k8s-args: --a=b}", "must be a map, or a list of `name` and `value`"),
        ("{k8s-args: [--a=b]}", "an item of `k8s-args` must be a map"),
        ("{k8s-args: {'a=b': null}}", "not the name of a flag"),
        ("{k8s-args: {a-b: 1, a_b: 2}}", "in two spellings"),
        ("{k8s-args: {a: [[b]]}}", "must be a string, a number or a boolean"),
        (r#"{k8s-args: {a: "\0"}}"#, "cannot hold a NUL"),
        ("{extra-env: {'A B': c}}", "not the name of an environment variable"),
        ("{extra-env: {UID: 0}}", "keeps `UID` for itself"),
        ("{extra-env: {A: [b]}}", "must be a string, a number or a boolean"),
        ("{extra-volumes: [{name: a, hostPath: relative}]}", "must be absolute"),
        ("{extra-volumes: [{name: a, hostPath: /a}, {name: b, hostPath: /a}]}", "the same `mountPath`"),
        ("{kubernetes-version: latest}", "must be a version"),
    ] {
        assert_mentions(&refusal(properties), &[cause, "properties.yml:2"]);
    }
}

#[test]
fn the_last_of_a_variable_wins_and_null_takes_a_default_away() {
    let job = Job::with_process("  env: {from: extra-env, defaults: {KEPT: a, GONE: b}}\n");
    job.install("#!/bin/sh\nexec env -0\n");
    let given = "[{name: GOGC, value: 1}, {name: GONE}, {name: EMPTY, value: ''}, {name: GOGC, value: 2}]";
    let environment = job.arguments(&format!("{{extra-env: {given}}}"));
    let ours =
        |entry: &&String| ["KEPT=", "GONE=", "GOGC=", "EMPTY="].iter().any(|name| entry.starts_with(name));
    let mut ours: Vec<_> = environment.iter().filter(ours).collect();
    ours.sort();
    assert_eq!(ours, ["EMPTY=", "GOGC=2", "KEPT=a"]);
}

#[test]
fn an_operators_value_is_never_run_as_a_template() {
    assert_eq!(passed("{a: '{{ 1 + 1 }}'}"), ["--a={{ 1 + 1 }}"]);
}

#[test]
fn each_instance_gets_its_own_flags() {
    let job = Job { instances: 3, ..Job::with_process(FLAGS) };
    job.render("{}").succeeded();
    let last = job.scratch.read("rendered/web/2/jobs/app/bin/app_ctl");
    assert_mentions(&last, &["--address=10.0.0.4", "--labels=index=2"]);
    assert_omits(&last, &["10.0.0.2"]);
}

#[test]
fn a_mistake_in_the_spec_is_shown_there() {
    let job =
        Job::with_process("  flags: {from: k8s-arg, default: {}}\n  env: {defaults: {A: '{{ spec.pi }}'}}\n");
    let messages = job.render("{}").refused();
    let causes = ["did you mean `k8s-args`?", "did you mean `defaults`?", "`spec.pi` is undefined"];
    assert_mentions(&messages, &causes);
    assert_mentions(&messages, &["jobs/app/spec:6", "jobs/app/spec:7"]);
}
