//! Which catalogue judges a program, how sure it is, and versions that do not fit together.

use std::fs;

use crate::support::{Scratch, assert_mentions};
use crate::{findings, set, verdict};

#[test]
fn each_version_has_its_own_flags_gates_and_fields() {
    let config = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";
    let scratch = Scratch::with(&[("new.yml", &format!("{config}tlsCurvePreferences: [29]\n"))]);
    for (program, version, rest, wanted) in [
        ("kubelet", "1.34", "-- --pod-infra-container-image=a", "warning deprecated-flag"),
        ("kubelet", "1.35", "-- --pod-infra-container-image=a", "error removed-flag"),
        ("kubelet", "1.37", "-- --containerd=a", "error removed-flag"),
        ("kubelet", "1.34", "--config=new.yml", "error unknown-field"),
        ("kubelet", "1.35", "--config=new.yml", "warning unknown-field"),
        ("kubelet", "1.37", "--config=new.yml", ""),
        ("kube-scheduler", "1.34", "-- --min-compatibility-version=1.33", "error unknown-flag"),
        ("kube-scheduler", "1.35", "-- --min-compatibility-version=1.33", ""),
        ("kube-scheduler", "1.36", "-- --tls-curve-preferences=X25519", "error flag-value"),
        ("kube-proxy", "1.35", "-- --feature-gates=GenericWorkload=true", ""),
        ("kube-proxy", "1.36", "-- --feature-gates=SidecarContainers=false", "error locked-gate"),
        ("kube-proxy", "1.37", "-- --feature-gates=SidecarContainers=true", "error unknown-gate"),
        ("kube-proxy", "1.36", "-- --nodeport-addresses=localhost", "error flag-value"),
        ("kube-proxy", "1.37", "-- --nodeport-addresses=primary,localhost", ""),
        // What a catalogue from references lacks, the program may still have.
        ("kube-apiserver", "1.37", "-- --audit-log-maxag=1", "warning unknown-flag"),
        ("kube-apiserver", "1.37", "-- --feature-gates=Absent=true", "warning unknown-gate"),
        ("kube-apiserver", "1.37", "-- --enable-admission-plugins=Absent", "warning flag-value"),
        ("kube-apiserver", "1.37", "-- --enable-admission-plugins=PodSecurityPolicy", "error flag-value"),
        ("kube-apiserver", "1.37", "-- --request-timeout=60", "error flag-value"),
        // A version after the newest is judged by the newest.
        (
            "kube-apiserver",
            "1.40",
            "-- --absent --insecure-port=0",
            "warning unknown-flag, error removed-flag",
        ),
        ("kube-apiserver", "1.40", "-- --show-hidden-metrics-for-version=1.39", ""),
    ] {
        let arguments = format!("{program} --kubernetes-version={version} {rest}");
        assert_eq!(verdict(&scratch, &arguments), wanted, "{arguments}");
    }
}

#[test]
fn etcd_is_numbered_apart() {
    let scratch = Scratch::new();
    for (rest, wanted) in [
        ("--etcd-version=3.4 -- --enable-v2", ""),
        ("--etcd-version=3.5 -- --enable-v2", "warning deprecated-flag"),
        ("--etcd-version=3.6.5 -- --enable-v2", "error removed-flag"),
        ("--etcd-version=3.6 -- --feature-gates=InitialCorruptCheck=true", ""),
        ("--etcd-version=3.6 -- --feature-gates=LeaseCheckpointPersist=true", "error flag-conflict"),
        ("--etcd-version=3.4 -- --max-learners=2", "error unknown-flag"),
        ("--etcd-version=3.7 -- --experimental-corrupt-check-time=1h", "error removed-flag"),
        ("--kubernetes-version=1.37 -- --max-learners=2", "warning no-catalog"),
    ] {
        assert_eq!(verdict(&scratch, &format!("etcd {rest}")), wanted, "{rest}");
    }
}

#[test]
fn every_built_in_catalogue_loads() {
    let scratch = Scratch::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/catalogs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let Some((program, version)) = name.trim_end_matches(".yml").rsplit_once('-') else { continue };
        let option = if program == "etcd" { "--etcd-version" } else { "--kubernetes-version" };
        if program != "kubeadm" {
            assert_eq!(verdict(&scratch, &format!("{program} {option}={version} -- --v=1")), "", "{name}");
        }
    }
}

#[test]
fn the_bundled_deployment_is_sound_in_new_versions_and_lint_says_which_catalogue_judged() {
    let scratch = Scratch::starter();
    assert_eq!(findings(&scratch, &["--kubernetes-version=1.37"]), [""; 0]);
    let newer = scratch.run(&["lint", "--strict", "--format=json", "--kubernetes-version=1.40"]).succeeded();
    assert_mentions(&newer.stdout, &["judged kubelet 1.40 by the catalogue of 1.37"]);
    assert_mentions(
        &scratch.run(&["lint", "--kubernetes-version=1.20"]).exited(1).stdout,
        &["no catalogue", "1.20"],
    );
}

#[test]
fn versions_that_do_not_fit_together_are_reported_where_they_are_written() {
    for (job, property, value, wanted) in [
        ("kubelet", "kubernetes-version?", "'1.31.4'", None),
        ("kubelet", "kubernetes-version?", "'1.30.3'", Some("version-skew")),
        ("kube-proxy", "kubernetes-version?", "'1.35.0'", Some("version-skew")),
        ("kube-scheduler", "kubernetes-version?", "'1.33.4'", None),
        ("kube-scheduler", "kubernetes-version?", "'1.32.3'", Some("version-skew")),
        ("kube-scheduler", "image?", "'example.com:5000/kube-scheduler:v1.34.9-build.1'", None),
        (
            "kube-scheduler",
            "image?",
            "'example.com:5000/kube-scheduler:v1.33.4@sha256:00'",
            Some("image-version"),
        ),
        ("etcd", "k8s-args?/enable-v2", "false", Some("removed-flag")),
    ] {
        let scratch = Scratch::starter().and(&[("ops.yml", &set(job, property, value))]);
        let wanted = Vec::from_iter(wanted.map(|rule| format!("{rule} ops.yml:1")));
        assert_eq!(findings(&scratch, &["-o=ops.yml"]), wanted, "{job} {property} {value}");
    }
}

#[test]
fn a_catalogue_of_the_users_adds_a_version() {
    let head = "format: 1\ncomponent: kube-scheduler\nversion: '1.99'\n";
    let scratch = Scratch::with(&[("mine/notes.txt", "")]);
    let arguments = "kube-scheduler --catalogs=mine --kubernetes-version=1.99 -- --new-flag=1 --profiling";
    let with = |catalog: &str| scratch.write("mine/kube-scheduler-1.99.yml", catalog);
    let refusal =
        || scratch.run(&[&["flags", "check"], &*arguments.split(' ').collect::<Vec<_>>()].concat()).refused();

    with(&format!("{head}flags: {{new-flag: int}}\n"));
    assert_eq!(verdict(&scratch, arguments), "error removed-flag");
    with(&format!("{head}based-on: '1.34'\nflags: {{new-flag: int, profiling: bool}}\n"));
    assert_eq!(verdict(&scratch, arguments), "");
    with(&format!("{head}based-on: '1.99'\n"));
    assert_mentions(&refusal(), &["is based on 1.99, which is not an earlier catalogue"]);
    with(&head.replace("format: 1", "format: 2"));
    assert_mentions(&refusal(), &["has format 2", "mine/kube-scheduler-1.99.yml:1"]);
}

#[test]
fn a_copy_of_the_rules_that_lacks_a_program_keeps_its_built_in_section() {
    let rules = "format: 1\nshared: {}\nacross: []\nprograms: {etcd: {own-versions: true, later: soon}}\n";
    let scratch = Scratch::with(&[("mine/rules.yml", rules), ("k3s.yaml", "tokn: a\n")]);
    assert_eq!(
        verdict(&scratch, "etcd --catalogs=mine -- --soon --election-timeout=1"),
        "warning no-catalog"
    );
    assert_eq!(verdict(&scratch, "k3s-agent --catalogs=mine --config=k3s.yaml"), "warning k3s-key");
}
