//! The Kubernetes rules in `lint`, on the bundled deployment and on an ERB job.

use crate::support::Scratch;
use crate::{findings, set};

#[test]
fn a_finding_points_at_the_operation_that_caused_it() {
    for (job, path, value, rule) in [
        ("kube-apiserver", "k8s-args/audit-log-fromat?", "json", "unknown-flag"),
        ("kube-apiserver", "extra-env?/GOMEMLIMIT", "512Mi", "flag-value"),
        ("kube-controller-manager", "k8s-args/node-monitor-grace-period?", "20s", "flag-relation"),
        ("kube-apiserver", "k8s-args/authorization-mode/-", "AlwaysAllow", "open-access"),
        ("etcd", "k8s-args?/election-timeout", "200", "flag-conflict"),
        ("kubelet", "kubelet-configuration/clusterDNS", "[192.0.2.1]", "flag-relation"),
        ("kubelet", "kubelet-configuration/maxPod?", "50", "unknown-field"),
        ("kube-proxy", "k8s-args?/proxy-mode", "ipvs", "ignored-flag"),
        ("kube-proxy", "kube-proxy-configuration/featureGates?", "{Absent: true}", "unknown-gate"),
        ("kubelet", "kubelet-configuration/evictionHard?", "{memory.available: 1Gi}", "defaults-dropped"),
        ("kubelet", "kubelet-configuration/authorization?/mode", "AlwaysAllow", "open-access"),
    ] {
        let scratch = Scratch::starter().and(&[("ops.yml", &set(job, path, value))]);
        assert_eq!(findings(&scratch, &["-o=ops.yml"]), [format!("{rule} ops.yml:1")], "{path}");
    }
}

#[test]
fn a_finding_points_into_the_patch_that_caused_it() {
    let scratch =
        Scratch::starter().and(&[("patches/kubeletconfiguration.yaml", "maxPods: 50\nmaxOpenFiles: many\n")]);
    assert_eq!(
        findings(&scratch, &["--patches=patches"]),
        ["field-type patches/kubeletconfiguration.yaml:2"]
    );
}

#[test]
fn an_erb_job_is_checked_only_against_a_version_that_is_asked_for() {
    let script = "#!/bin/sh\nexec /bin/kubelet --config=/etc/kubelet.yml <%= p('k8s-args').map { \"--#{_1}=#{_2}\" }.join(' ') %>\n";
    let job = "{name: node, release: old, properties: {k8s-args: {cloud-config: /etc/cloud}}}";
    let path = "/instance_groups/name=worker/jobs/-";
    let release = "- {type: replace, path: /releases/-, value: {name: old, version: '1'}}";
    let scratch = Scratch::starter().and(&[
        ("old/jobs/node/spec", "name: node\ntemplates: {ctl.erb: bin/ctl}\nproperties: {k8s-args: {}}\n"),
        ("old/jobs/node/monit", ""),
        ("old/jobs/node/templates/ctl.erb", script),
        ("ops.yml", &format!("{release}\n- {{type: replace, path: {path}, value: {job}}}\n")),
    ]);
    let against = |more: &[&str]| findings(&scratch, &[&["-o=ops.yml", "--release=old"], more].concat());
    assert_eq!(against(&[]), [""; 0]);
    assert_eq!(against(&["--kubernetes-version=1.33"]), ["deprecated-flag ops.yml:2"]);
    assert_eq!(against(&["--kubernetes-version=1.34"]), ["removed-flag ops.yml:2"]);
}

#[test]
fn an_api_server_with_no_authorization_is_open() {
    let path = "/instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args";
    let scratch = Scratch::starter()
        .and(&[("ops.yml", &format!("- {{type: remove, path: {path}/authorization-mode}}"))]);
    let found = findings(&scratch, &["-o=ops.yml"]);
    assert!(
        matches!(&found[..], [one] if one.starts_with("open-access manifests/kubernetes.yml")),
        "{found:?}"
    );
}
