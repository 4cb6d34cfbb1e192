//! The Kubernetes rules in `lint`, on the bundled deployment and on an ERB job.

use crate::support::{Scratch, assert_mentions};

/// The rule, file and line of each finding.
fn findings(scratch: &Scratch, options: &[&str]) -> Vec<String> {
    let printed = scratch.run(&[&["lint", "--format=json"], options].concat()).stdout;
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let place = |found: &serde_json::Value| format!("{} {}:{}", found["rule"], found["file"], found["line"]);
    report["findings"].as_array().unwrap().iter().map(|found| place(found).replace('"', "")).collect()
}

#[test]
fn a_finding_points_at_the_operation_that_caused_it() {
    for (job, path, value, rule) in [
        ("kube-apiserver", "k8s-args/audit-log-fromat?", "json", "unknown-flag"),
        ("kube-apiserver", "extra-env?/GOMEMLIMIT", "512Mi", "flag-value"),
        ("kube-controller-manager", "k8s-args/node-monitor-grace-period?", "20s", "flag-relation"),
        ("etcd", "k8s-args?/election-timeout", "200", "flag-conflict"),
        ("kubelet", "kubelet-configuration/clusterDNS", "[192.0.2.1]", "flag-relation"),
        ("kubelet", "kubelet-configuration/maxPod?", "50", "unknown-field"),
        ("kube-proxy", "k8s-args?/proxy-mode", "ipvs", "ignored-flag"),
        ("kube-proxy", "kube-proxy-configuration/featureGates?", "{Absent: true}", "unknown-gate"),
    ] {
        let group = if ["kubelet", "kube-proxy"].contains(&job) { "worker" } else { "control-plane" };
        let path = format!("/instance_groups/name={group}/jobs/name={job}/properties/{path}");
        let scratch = Scratch::starter()
            .and(&[("ops.yml", &format!("\n- {{type: replace, path: '{path}', value: {value}}}"))]);
        assert_eq!(findings(&scratch, &["-o=ops.yml"]), [format!("{rule} ops.yml:2")], "{path}");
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
    let script = "#!/bin/sh\nexec /bin/kubelet <%= p('k8s-args').map { \"--#{_1}=#{_2}\" }.join(' ') %>\n";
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
    let unknown = scratch.run(&["lint", "--kubernetes-version=1.99"]).exited(1);
    assert_mentions(&unknown.stdout, &["no catalogue", "1.99"]);
}
