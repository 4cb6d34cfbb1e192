//! `jobsmith flags check`.

use serde_json::Value;

use crate::support::{Run, Scratch, assert_mentions};
use crate::{json_findings, verdict};

/// Recorded from Kubernetes 1.34.3 and etcd 3.4.
#[test]
fn it_refuses_what_the_real_programs_refuse_and_nothing_else() {
    for case in crate::recorded(include_str!("recorded/flags.jsonl")) {
        let scratch = Scratch::new();
        let mut command = scratch.jobsmith(&["flags", "check", case["component"].as_str().unwrap()]);
        if let Some(config) = case["config"].as_str().filter(|config| !config.is_empty()) {
            scratch.write("config.yml", config);
            command.arg("--config=config.yml");
        }
        let args = case["args"].as_array().unwrap().iter().filter_map(Value::as_str);
        let outcome = command.args(["--kubernetes-version=1.34", "--"]).args(args).run();
        let as_wanted = match case["want"].as_str().unwrap() {
            "error" => outcome.status == Some(1) && outcome.stdout.contains("error["),
            "no-error" => outcome.status == Some(0),
            _ => !outcome.stdout.is_empty(),
        };
        assert!(as_wanted, "{}: {outcome:?}", case["name"]);
    }
}

#[test]
fn each_mistake_has_its_rule_and_its_advice() {
    let config = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";
    let scratch = Scratch::with(&[
        ("pods.yml", &format!("{config}maxPods: 50\n")),
        ("typo.yml", &format!("{config}maxpods: 50\n")),
        ("text.yml", &format!("{config}maxPods: '50'\n")),
        ("proxy.yml", "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n"),
    ]);
    for (command, wanted) in [
        ("kube-apiserver -- --audit-log-maxag=1", ["[unknown-flag]", "audit-log-maxage"]),
        ("kube-apiserver -- --cloud-provider=external", ["[removed-flag]", "1.32"]),
        ("kube-apiserver --complete -- --etcd-servers=a", ["[missing-flag]", "service-account-issuer"]),
        ("kube-apiserver -- --request-timeout=60", ["[flag-value]", "request-timeout"]),
        ("kube-apiserver -- --feature-gates=APIServerTracing=false", ["[locked-gate]", "APIServerTracing"]),
        ("kube-apiserver -- --feature-gates=WatchLis=true", ["[unknown-gate]", "WatchList"]),
        ("kube-scheduler -- --leader-elect-lease-duration=5s", ["[flag-conflict]", "renew-deadline"]),
        ("kube-controller-manager -- --node-monitor-grace-period=20s", ["[flag-relation]", "four times"]),
        ("kubelet -- --max-pods=50", ["[deprecated-flag]", "maxPods"]),
        ("kubelet --config pods.yml -- --max-pods=60", ["[overridden-field]", "pods.yml:3"]),
        ("kubelet --config typo.yml", ["[unknown-field]", "maxPods"]),
        ("kubelet --config text.yml", ["[field-type]", "text.yml:3"]),
        ("kubelet --config proxy.yml", ["[config-type]", "KubeletConfiguration"]),
        ("kube-proxy --config proxy.yml -- --proxy-mode=ipvs", ["[ignored-flag]", "mode"]),
        ("etcd --env ETCD_NAME=a -- --name=a", ["[env-conflict]", "ETCD_NAME"]),
    ] {
        let outcome = scratch.jobsmith(&["flags", "check", "--strict"]).args(command.split(' ')).run();
        assert_mentions(&outcome.exited(1).stdout, &wanted);
    }
}

#[test]
fn open_access_and_dropped_defaults_are_warnings() {
    let head = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";
    let scratch = Scratch::new();
    let (open, dropped) = ("warning open-access", "warning defaults-dropped");
    for (fields, wanted) in [
        ("", ""),
        ("authorization: {mode: AlwaysAllow}", open),
        ("authorization: {mode: AlwaysAllow}\nenableServer: false", ""),
        ("authentication: {anonymous: {enabled: true}}", open),
        ("readOnlyPort: 10255", open),
        ("evictionHard: {memory.available: 1Gi}", dropped),
        ("evictionHard: {memory.available: 1Gi}\nmergeDefaultEvictionSettings: true", ""),
        ("evictionHard: {}", ""),
    ] {
        scratch.write("config.yml", format!("{head}{fields}\n"));
        assert_eq!(verdict(&scratch, "kubelet --complete --config=config.yml"), wanted, "{fields}");
    }
    scratch.write("merged.yml", format!("{head}mergeDefaultEvictionSettings: true\n"));
    for (arguments, wanted) in [
        // Without a file, the kubelet's defaults are open in all three ways.
        ("kubelet --complete", &*[open; 3].join(", ")),
        ("kubelet", ""),
        (
            "kubelet --config=merged.yml -- --eviction-hard=pid.available<5%",
            &format!("warning deprecated-flag, {dropped}"),
        ),
        ("kube-apiserver -- --authorization-mode=Node,AlwaysAllow", open),
        ("kube-controller-manager -- --controllers=-ttl-controller", dropped),
        ("kube-controller-manager -- --controllers=*,-ttl-controller", ""),
        ("etcd -- --listen-client-urls=http://0.0.0.0:2379", open),
        ("etcd -- --listen-client-urls=http://127.0.0.1:2379,https://10.0.0.1:2379", ""),
    ] {
        assert_eq!(verdict(&scratch, arguments), wanted, "{arguments}");
    }
}

#[test]
fn a_misspelt_name_has_a_fix_only_if_the_catalogue_is_sure() {
    let config = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n\
                  clusterCidr: 10.0.0.0/8\nfeatureGates: {WatchLsit: true}\nmode: nftabels\n";
    let scratch = Scratch::with(&[("config.yml", config)]);
    let fixes = |version| {
        let arguments =
            ["kube-proxy", "--config=config.yml", "--kubernetes-version", version, "--", "--init-onyl"];
        let found = json_findings(&scratch, &["flags", "check"], &arguments);
        assert_eq!(found.len(), 4);
        let replacements = found.iter().filter_map(|found| found["fix"]["edits"][0]["replacement"].as_str());
        replacements.map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(fixes("1.34"), ["init-only", "clusterCIDR", "WatchList", "nftables"]);
    assert_eq!(fixes("1.37"), ["nftables"]);
}
