//! `jobsmith patch`.

use serde_json::{Value, json};

use crate::recorded;
use crate::support::{Outcome, Scratch, assert_mentions, assert_omits};

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata: {name: etcd}
spec:
  containers:
  - {name: etcd, command: [etcd, --token=hunter2hunter2]}
";

fn patch(scratch: &Scratch, target: &str) -> Outcome {
    scratch.run(&["patch", "base.yml", "--target", target, "--patches", "patches", "--format", "json"])
}

fn patch_pod(files: &[(&str, &str)]) -> Outcome {
    let scratch = Scratch::with(&[("base.yml", POD)]);
    for (name, text) in files {
        scratch.write(&format!("patches/{name}"), text);
    }
    patch(&scratch, "etcd")
}

fn result(outcome: Outcome) -> Value {
    serde_json::from_str(&outcome.succeeded().stdout).unwrap()
}

/// Recorded from `kubeadm init phase --dry-run` 1.34.3. A case without `expected` made kubeadm fail.
#[test]
fn results_equal_those_recorded_from_kubeadm() {
    let bases = recorded(include_str!("recorded/bases.jsonl"));
    for case in recorded(include_str!("recorded/patches.jsonl")) {
        let scratch = Scratch::new();
        scratch.write("base.yml", bases[case["base"].as_u64().unwrap() as usize].to_string());
        for (name, text) in case["patches"].as_object().unwrap() {
            scratch.write(&format!("patches/{name}"), text.as_str().unwrap());
        }
        let outcome = patch(&scratch, case["target"].as_str().unwrap());
        match case.get("expected") {
            Some(expected) => assert_eq!(&result(outcome), expected, "{}", case["name"]),
            None => assert_mentions(&outcome.refused(), &["patches/"]),
        }
    }
}

#[test]
fn each_applied_patch_is_logged_in_order() {
    let labels = "metadata: {labels: {a: b}}\n";
    let two = format!("{labels}---\n{labels}");
    let outcome =
        patch_pod(&[("etcd2+merge.yaml", labels), ("etcd10.yaml", &two), ("kube-apiserver.yaml", labels)]);
    assert_eq!(
        outcome.succeeded().stderr,
        "applied strategic patch patches/etcd10.yaml:1 to etcd\n\
         applied strategic patch patches/etcd10.yaml:3 to etcd\n\
         applied merge patch patches/etcd2+merge.yaml:1 to etcd\n"
    );
}

#[test]
fn a_file_that_kubeadm_would_skip_is_refused_with_its_right_name() {
    for (name, right) in [
        ("etcd.yml", "`etcd.yaml`"),
        ("etcd+merge.YAML", "`etcd+merge.yaml`"),
        ("10-etcd+json.json", "`etcd-10+json.json`"),
        ("kubelet.yaml", "`kubeletconfiguration.yaml`"),
        ("kube-proxy0.yaml", "`kubeproxyconfiguration0.yaml`"),
        ("kube-apisever.yaml", "`kube-apiserver.yaml`"),
        ("README.md", "move it out"),
    ] {
        assert_mentions(&patch_pod(&[(name, "a: b\n")]).refused(), &[name, right]);
    }
    patch_pod(&[(".gitkeep", "")]).succeeded();
}

#[test]
fn a_field_that_kubeadm_would_drop_is_kept_and_pointed_out() {
    let outcome = patch_pod(&[("etcd.yaml", "spec:\n  hostNetwrok: true\n")]);
    assert_mentions(&outcome.stderr, &["warning", "patches/etcd.yaml:2", "`hostNetwork`"]);
    assert_eq!(result(outcome)["spec"]["hostNetwrok"], true);
}

#[test]
fn a_replacement_that_kubeadm_would_drop_is_refused() {
    let outcome = patch_pod(&[("etcd.yaml", "metadata:\n  labels:\n    $patch: replace\n    a: b\n")]);
    assert_mentions(&outcome.refused(), &["patches/etcd.yaml:3", "remove `$patch: replace`"]);
}

#[test]
fn a_pod_is_written_as_go_writes_it() {
    let text = "spec:\n  hostPID: false\n  containers:\n  - name: etcd\n    args: []\n    env:\n    \
                - {name: M, valueFrom: {resourceFieldRef: {resource: limits.memory}}}\n";
    let spec = &result(patch_pod(&[("etcd.yaml", text)]))["spec"];
    let container = &spec["containers"][0];
    assert_eq!((spec.get("hostPID"), container.get("args")), (None, None));
    assert_eq!(
        container["env"][0]["valueFrom"]["resourceFieldRef"],
        json!({"resource": "limits.memory", "divisor": "0"})
    );
}

#[test]
fn files_with_a_byte_order_mark_and_windows_line_ends_apply() {
    let outcome = patch_pod(&[
        ("etcd0.yaml", "\u{feff}metadata:\r\n  labels: {a: b}\r\n---\r\nmetadata:\r\n  labels: {1: d}\r\n"),
        ("etcd1.json", "\u{feff}{\r\n\t\"metadata\": {\"labels\": {\"1\": \"e\\/f\"}}\r\n}"),
    ]);
    assert_eq!(result(outcome)["metadata"]["labels"], json!({"a": "b", "1": "e/f"}));
}

#[test]
fn a_failed_operation_names_its_line_and_no_value() {
    let test =
        "- {op: test, path: /kind, value: Pod}\n- {op: test, path: /spec/containers/0/command/1, value: x}\n";
    let message = patch_pod(&[("etcd+json.yaml", test)]).refused();
    assert_mentions(&message, &["patches/etcd+json.yaml:2"]);
    assert_omits(&message, &["hunter2"]);
    let message = patch_pod(&[("etcd+json.yaml", "- {op: remove, path: /spec/container/0}\n")]).refused();
    assert_mentions(&message, &["`/spec` has no key `container`", "did you mean `containers`?"]);
}

#[test]
fn copies_that_double_the_document_are_refused() {
    let doubling: String =
        (0..64).map(|n| format!("- {{op: copy, from: /spec, path: /spec/k{n}}}\n")).collect();
    assert_mentions(&patch_pod(&[("etcd+json.yaml", &doubling)]).refused(), &["over the limit"]);
}

#[test]
fn a_missing_directory_is_an_error() {
    assert_mentions(&patch_pod(&[]).refused(), &["cannot read patches"]);
}
