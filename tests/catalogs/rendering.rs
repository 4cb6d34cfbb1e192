//! `render --patches` on the bundled deployment.

use serde_json::Value;

use crate::support::{Outcome, Scratch, assert_mentions};

fn render(scratch: &Scratch) -> Outcome {
    scratch.run(&["render", "--patches", "patches"])
}

fn document(scratch: &Scratch, instance: &str, file: &str) -> Value {
    serde_yaml::from_str(&scratch.read(&format!("rendered/{instance}/jobs/{file}"))).unwrap()
}

#[test]
fn patches_change_their_targets_on_every_instance_and_nothing_else() {
    let scratch = Scratch::starter().and(&[
        ("patches/kubeletconfiguration.yaml", "maxPods: 50\nauthentication: {anonymous: {enabled: true}}\n"),
        ("patches/kubeproxyconfiguration+merge.yaml", "mode: nftables\n"),
        ("patches/kubeschedulerconfiguration+json.yaml", "- {op: add, path: /parallelism, value: 4}\n"),
        ("patches/etcd.yaml", "spec:\n  containers:\n  - {name: etcd, resources: {requests: {cpu: 0.5}}}\n"),
    ]);
    scratch.run(&["render", "--out", "plain"]).succeeded();
    let log = render(&scratch).succeeded().stderr;
    assert_eq!(log.matches("applied ").count(), 4, "{log}");
    assert_mentions(&log, &["applied merge patch patches/kubeproxyconfiguration+merge.yaml:1"]);

    let (plain, patched) = (scratch.tree("plain"), scratch.tree("rendered"));
    assert_eq!(plain.iter().filter(|(path, text)| patched[*path] != **text).count(), 4 * 3);
    let kubelet = document(&scratch, "worker/2", "kubelet/config/kubelet.yml");
    assert_eq!(kubelet["maxPods"], 50);
    assert_eq!(kubelet["authentication"]["anonymous"]["enabled"], true);
    assert_eq!(kubelet["authentication"]["webhook"]["enabled"], true);
    let proxies =
        ["worker/0", "worker/1"].map(|at| document(&scratch, at, "kube-proxy/config/kube-proxy.yml"));
    assert_eq!(proxies[1]["mode"], "nftables");
    assert_ne!(proxies[0]["hostnameOverride"], proxies[1]["hostnameOverride"]);
    assert_eq!(
        document(&scratch, "control-plane/1", "kube-scheduler/config/kube-scheduler.yml")["parallelism"],
        4
    );
    let etcd = &document(&scratch, "control-plane/0", "etcd/config/pod.yml")["spec"]["containers"][0];
    assert_eq!(
        (&etcd["command"][0], &etcd["resources"]["requests"]["cpu"]),
        (&"etcd".into(), &"500m".into())
    );

    // A job still has its target when it has no instances, or none is asked for.
    scratch.run(&["render", "--patches", "patches", "--only", "worker/0"]).succeeded();
    scratch.run(&["render", "--patches", "patches", "-o", "ops-files/local.yml"]).succeeded();
}

#[test]
fn every_patch_that_cannot_apply_is_reported_once_and_nothing_is_written() {
    let scratch = Scratch::starter().and(&[
        ("patches/corednsdeployment.yaml", "spec: {replicas: 1}\n"),
        ("patches/kubeproxyconfiguration+json.yaml", "- {op: remove, path: /mode}\n"),
        ("patches/kubelet.yaml", "maxPods: 50\n"),
        ("patches/etcd.yaml", "spec: {hostNetwrok: false}\n"),
    ]);
    let messages = render(&scratch).refused();
    assert_mentions(
        &messages,
        &["no job has the patch target `corednsdeployment`", "`kubeletconfiguration.yaml`", "`hostNetwork`"],
    );
    assert_eq!(messages.matches("has no key `mode`").count(), 1, "{messages}");
    assert!(!scratch.path("rendered").exists());
}
