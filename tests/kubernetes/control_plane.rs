//! One control plane under a scratch `--root`. Booting it is most of the cost, so one test looks at all of it.

use crate::host::{Host, RELEASE, render, take_turn};
use crate::support::{Scratch, assert_mentions, assert_omits};

/// The API server is last, since its clients must wait for it.
const JOBS: [&str; 4] = ["etcd", "kube-controller-manager", "kube-scheduler", "kube-apiserver"];
const KUBECTL: &str = "root/jobs/cluster-admin/bin/kubectl";

const OPERATOR: &str = "
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/k8s-args/audit-log-format?
  value: legacy
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=kube-apiserver/properties/extra-volumes?
  value: [{name: extra, hostPath: /srv/extra, mountPath: /extra, readOnly: true, pathType: Directory}]
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=cloud-controller-manager/properties/image?
  value: registry.example.com/cloud-controller-manager:v1
";

#[test]
fn a_local_control_plane_boots_from_its_launchers_and_shows_the_effect_of_ops_files() {
    let _turn = take_turn();
    let scratch = Scratch::with(&[("operator.yml", OPERATOR)]);
    let (root, vars) =
        (scratch.path("root").display().to_string(), format!("{RELEASE}/manifests/example-vars.yml"));
    let ops_files = [
        "local",
        "audit-logging",
        "encryption-at-rest",
        "go-runtime",
        "pod-security",
        "feature-gates",
        "network-ranges",
        "oidc",
        "cloud/vsphere",
    ];
    let issuer = "oidc_issuer_url=https://127.0.0.1:5556";
    render(&scratch, &ops_files, &["-o", "operator.yml", "--root", &root, "-l", &vars, "-v", issuer]);
    let host = Host::boot(&scratch, "local");
    host.install_packages("root");
    host.sh("cp -a rendered/control-plane/0/jobs root");

    for job in JOBS {
        host.sh(&format!("root/jobs/{job}/bin/{job}_ctl start"));
    }
    host.until(&format!("{KUBECTL} get --raw /readyz"), "ok");
    host.sh("root/jobs/cluster-admin/bin/post-start");
    assert_eq!(host.sh(&format!("{KUBECTL} config view -o jsonpath={{..server}}")), "https://127.0.0.1:6443");

    a_deployment_turns_into_scheduled_pods(&host);
    strangers_are_refused(&host);
    the_audit_log_is_in_the_operators_format(&host);
    secrets_are_encrypted_in_etcd(&host);
    the_runtime_and_the_gates_are_as_set(&host);
    privileged_pods_are_refused(&host);
    static_pods_pass_a_dry_run(&host);

    for job in JOBS.iter().skip(1).chain(&["etcd"]) {
        host.sh(&format!("root/jobs/{job}/bin/{job}_ctl stop"));
    }
    assert_eq!(host.sh("ss --no-header --listening --tcp"), "");
}

fn a_deployment_turns_into_scheduled_pods(host: &Host) {
    host.sh(&format!("{KUBECTL} create deployment web --image=registry.example.com/web --replicas=2"));
    // With no node to bind them to, the scheduler's verdict shows that it is at work.
    let verdicts = format!("{KUBECTL} get pods -o 'jsonpath={{.items[*].status.conditions[0].reason}}'");
    host.until(&verdicts, "Unschedulable Unschedulable");
    assert_eq!(
        host.sh(&format!("{KUBECTL} get service kubernetes -o jsonpath={{.spec.clusterIP}}")),
        "172.20.0.1"
    );
}

fn strangers_are_refused(host: &Host) {
    let curl = "curl -sS --cacert root/jobs/kube-apiserver/config/ca.pem -o /dev/null -w %{http_code}";
    assert_eq!(host.sh(&format!("{curl} https://127.0.0.1:6443/api/v1/secrets")), "403");
}

fn the_audit_log_is_in_the_operators_format(host: &Host) {
    let line = host.sh("grep -m 1 'method=\"create\".*/deployments' root/sys/log/kube-apiserver/audit.log");
    assert_mentions(&line, &[" AUDIT: id=", "user=\"admin\""]);
}

fn secrets_are_encrypted_in_etcd(host: &Host) {
    host.sh(&format!("{KUBECTL} create secret generic motto --from-literal=text=in-plain-sight"));
    let stored = host.sh("root/jobs/etcd/bin/etcdctl get /registry/secrets/default/motto");
    assert_mentions(&stored, &["k8s:enc:secretbox:v1:key1:"]);
    assert_omits(&stored, &["in-plain-sight"]);
    let read = format!("{KUBECTL} get secret motto -o jsonpath={{.data.text}} | base64 -d");
    assert_eq!(host.sh(&read), "in-plain-sight");
}

fn the_runtime_and_the_gates_are_as_set(host: &Host) {
    let metrics = host.sh(&format!("{KUBECTL} get --raw /metrics | grep -e ^go_ -e MutableCSINode"));
    let expected = [
        "go_sched_gomaxprocs_threads 3\n",
        "go_gc_gogc_percent 75\n",
        "go_gc_gomemlimit_bytes 2.147483648e+09\n",
        "{name=\"MutableCSINodeAllocatableCount\",stage=\"BETA\"} 1",
    ];
    assert_mentions(&metrics, &expected);
}

fn privileged_pods_are_refused(host: &Host) {
    let outcome =
        host.attempt(&format!("{KUBECTL} run intruder --image=registry.example.com/web --privileged"));
    assert_mentions(&outcome.exited(1).stderr, &["violates PodSecurity \"baseline"]);
}

fn static_pods_pass_a_dry_run(host: &Host) {
    host.until(
        &format!("{KUBECTL} get serviceaccount default -n kube-system -o name"),
        "serviceaccount/default",
    );
    for job in JOBS.iter().chain(&["cloud-controller-manager"]) {
        let create =
            format!("{KUBECTL} create --dry-run=server --validate=strict -f root/jobs/{job}/config/pod.yml");
        assert_eq!(host.sh(&create), format!("pod/{job} created (server dry run)"));
    }
}
