//! Static Pods after patches.

use crate::support::{Scratch, assert_mentions};
use crate::{findings, set};

/// The findings with one patch, less the warning that nothing runs the Pod.
fn after(name: &str, patch: &str) -> Vec<String> {
    let scratch = Scratch::starter().and(&[(&format!("patches/{name}.yaml"), patch)]);
    let found = findings(&scratch, &["--patches=patches"]).into_iter();
    let others = found.filter(|found| !found.starts_with("pod-not-run"));
    others.map(|found| found.replace(&format!("patches/{name}.yaml:"), "")).collect()
}

/// A strategic patch to the API server's container, whose fields start on line 4.
fn to_container(fields: &[&str]) -> String {
    format!("spec:\n  containers:\n  - name: kube-apiserver\n    {}\n", fields.join("\n    "))
}

#[test]
fn a_sound_patch_has_no_findings() {
    let fields = [
        "args: [--audit-log-maxage, '30', '--request-timeout=$(TIMEOUT)']",
        "env: [{name: TIMEOUT, value: 1m}]",
        "resources: {requests: {cpu: 0.5}, limits: {cpu: 1}}",
        "volumeMounts: [{name: extra, mountPath: /extra}]",
    ];
    let rest =
        "  - {name: helper, image: helper, args: [--own-flag]}\n  volumes: [{name: extra, emptyDir: {}}]\n";
    assert_eq!(after("kube-apiserver", &(to_container(&fields) + rest)), [""; 0]);
}

#[test]
fn each_fault_of_structure_is_reported_at_its_line() {
    let fields = [
        "volumeMounts: [{name: absent, mountPath: /absent}]",
        "livenessProbe: {exec: {command: ['true']}}",
        "resources: {requests: {memory: 2Gi}, limits: {memory: 1Gi}}",
        "env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: b}}}]",
        "ports: [{containerPort: 6443, hostPort: 443}]",
        "imagePullPolicy: always",
    ];
    let rest =
        "  - {name: apiserver}\n  volumes:\n  - {name: config, emptyDir: {}}\n  - {name: a, secret: {}}\n";
    let wanted = [4, 5, 6, 7, 8, 9, 10, 12, 13].map(|line| format!("invalid-pod {line}"));
    assert_eq!(after("kube-apiserver", &(to_container(&fields) + rest)), wanted);
}

#[test]
fn a_replaced_command_loses_its_program_or_its_flags() {
    assert_eq!(after("kube-apiserver", &to_container(&["command: [--v=2]"])), ["invalid-pod 4"]);
    let flags_lost = after("kube-apiserver", &to_container(&["command: [kube-apiserver, --v=2]"]));
    assert_eq!(flags_lost, ["missing-flag 4", "missing-flag 4", "open-access 4"]);
    let merged = after("kube-apiserver+merge", &to_container(&["resources: {}"]));
    assert_eq!(merged, ["invalid-pod 3"]);
}

#[test]
fn flags_variables_and_the_image_are_judged_as_the_launchers_are() {
    let add = |word| format!("- {{op: add, path: /spec/containers/0/command/-, value: '{word}'}}\n");
    let patch =
        ["--insecure-port=0", "--request-timeout=60", "--authorization-mode=AlwaysAllow"].map(add).concat();
    let found = after("kube-apiserver+json", &patch);
    assert_eq!(found, ["removed-flag 1", "flag-value 2", "open-access 3"]);
    let variable = "spec:\n  containers:\n  - name: etcd\n    env: [{name: ETCD_NAME, value: a}]\n";
    assert_eq!(after("etcd", variable), ["env-conflict 4"]);
    let older = to_container(&["image: kube-apiserver:v1.30.3", "args: [--emulated-version=1.33]"]);
    assert_eq!(after("kube-apiserver", &older), ["image-version 4", "unknown-flag 5"]);
}

#[test]
fn a_fault_that_the_launcher_has_too_is_reported_once() {
    let scratch = Scratch::starter().and(&[
        ("patches/kube-apiserver.yaml", "spec: {priority: 1}\n"),
        ("ops.yml", &set("kube-apiserver", "k8s-args/request-timeout?", "60")),
    ]);
    let found = findings(&scratch, &["--patches=patches", "-o=ops.yml"]);
    assert_eq!(found, ["flag-value ops.yml:1", "pod-not-run patches/kube-apiserver.yaml:1"]);
}

#[test]
fn a_patch_to_a_pod_that_no_kubelet_runs_is_a_warning() {
    let scratch = Scratch::starter().and(&[("patches/etcd.yaml", "spec: {priority: 1}\n")]);
    let rendered = scratch.run(&["render", "--patches=patches", "--only=control-plane/0"]).succeeded();
    assert_mentions(&rendered.stderr, &["warning[pod-not-run]", "`extra-env`"]);
    for (configuration, is_run) in [("{}", false), ("{staticPodPath: /etc/kubernetes/manifests}", true)] {
        let kubelet = format!(
            "{{name: kubelet, release: kubernetes, properties: {{kubelet-configuration: {configuration}}}}}"
        );
        let path = "/instance_groups/name=control-plane/jobs/-";
        scratch.write("ops.yml", format!("- {{type: replace, path: {path}, value: {kubelet}}}"));
        let found = findings(&scratch, &["--patches=patches", "-o=ops.yml"]);
        assert_eq!(!found.contains(&"pod-not-run patches/etcd.yaml:1".to_owned()), is_run, "{found:?}");
    }
}

#[test]
fn the_patch_command_warns_and_still_prints_the_pod() {
    let scratch = Scratch::with(&[
        ("pod.yml", "spec: {containers: [{name: etcd, image: etcd}]}\n"),
        ("patches/etcd.yaml", "spec: {containers: [{name: etc}]}\n"),
    ]);
    let outcome = scratch.run(&["patch", "pod.yml", "--target=etcd", "--patches=patches"]).succeeded();
    assert_mentions(&outcome.stderr, &["warning[invalid-pod]", "use its name: `etcd`"]);
    assert_eq!(outcome.stderr.matches("warning[").count(), 1, "{outcome:?}");
    assert_mentions(&outcome.stdout, &["name: etc\n"]);
}
