//! `jobsmith flags check`.

use serde_json::Value;

use crate::support::{Run, Scratch, assert_mentions};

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
fn a_catalogue_of_the_users_adds_a_version() {
    let scratch = Scratch::new();
    let check = || {
        let options = ["--catalogs=mine", "--kubernetes-version=1.99", "--", "--new-flag=1"];
        scratch.jobsmith(&["flags", "check", "kube-scheduler"]).args(options).run()
    };
    let catalog = "format: 1\ncomponent: kube-scheduler\nversion: '1.99'\nflags: {new-flag: int}\n";
    scratch.write("mine/notes.txt", "");
    assert_mentions(&check().refused(), &["no catalogue for kube-scheduler 1.99", "flags import"]);
    scratch.write("mine/kube-scheduler-1.99.yml", catalog);
    assert_eq!(check().succeeded().stdout, "");
    scratch.write("mine/kube-scheduler-1.99.yml", catalog.replace("format: 1", "format: 2"));
    assert_mentions(&check().refused(), &["has format 2", "mine/kube-scheduler-1.99.yml:1"]);
}
