//! k3s's own keys, and the flags of the programs inside it.

use crate::support::Scratch;
use crate::{findings, verdict};

#[test]
fn keys_and_the_arguments_in_them_are_judged() {
    let scratch = Scratch::new();
    for (role, config, wanted) in [
        (
            "server",
            "{tls-san+: a, write-kubeconfig-mode: '0644', cluster-cidr: '10.42.0.0/16,fd00::/56'}",
            "",
        ),
        ("server", "kubelet_arg: [max-pods=50]", "warning k3s-key"),
        ("agent", "cluster-init: true", "warning k3s-key"),
        ("server", "secrets-encryption: enabled", "error flag-value"),
        ("server", "flannel-backend: wireguard", "error flag-value"),
        ("agent", "node-label: {tier: blue}", "error field-type"),
        ("agent", "kubelet-arg: [{max-pods: 50}]", "error field-type"),
        ("agent", "node-taint: [dedicated=gpu]", "error flag-value"),
        ("agent", "kubelet-arg: [max-pods=50, --rotate-certificates, 'node-labels=a=b,c=d']", ""),
        ("agent", "kubelet-arg: max-pod=50", "error unknown-flag"),
        ("agent", "kubelet-arg: [network-plugin=cni]", "error removed-flag"),
        ("agent", "kubelet-arg: [anonymous-auth]", "warning open-access"),
        ("agent", "kubelet-arg: [eviction-hard=memory.available<1Gi]", "warning defaults-dropped"),
        (
            "agent",
            "kubelet-arg: [image-gc-low-threshold=90, image-gc-high-threshold=80]",
            "error flag-conflict",
        ),
        ("agent", "kube-proxy-arg: [feature-gates=Absent=true]", "error unknown-gate"),
        ("server", "kube-apiserver-arg: [request-timeout=60]", "error flag-value"),
        ("server", "etcd-arg: [heartbeat-interval=1s]", "error flag-value"),
        // k3s gives the flags that these depend on.
        ("server", "kube-controller-manager-arg: [allocate-node-cidrs, controllers+=-ttl]", ""),
    ] {
        scratch.write("config.yaml", config);
        assert_eq!(verdict(&scratch, &format!("k3s-{role} --config=config.yaml")), wanted, "{config}");
    }
    assert_eq!(verdict(&scratch, "k3s-agent -- --kubelet-arg max-pods=many -t a"), "error flag-value");
}

#[test]
fn a_finding_in_the_bundled_deployment_points_at_its_item() {
    let path = "/instance_groups/name=agent/jobs/name=k3s-agent/properties";
    let ops = format!(
        "- type: replace\n  path: {path}/k3s-agent-configuration\n  value:\n    node-lable: [a=b]\n    \
         kubelet-arg:\n    - max-pods=50\n    - max-open-file=1\n\
         - type: replace\n  path: {path}/k8s-args\n  value:\n    kube-proxy-arg:\n      v: 2\n      proxy-mode: ipv\n"
    );
    let scratch = Scratch::starter().and(&[("ops.yml", &ops)]);
    assert_eq!(
        findings(&scratch, &["manifests/k3s.yml", "--settings=jobsmith.yml", "-o=ops.yml"]),
        ["k3s-key ops.yml:4", "unknown-flag ops.yml:7", "flag-value ops.yml:13"]
    );
}
