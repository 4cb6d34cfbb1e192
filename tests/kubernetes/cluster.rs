//! The bundled deployment on hosts with the bundled addresses, set up as docs/kubernetes.md says.

use crate::host::{Host, render, take_turn};
use crate::site::{
    CONTAINERD, CONTROL_PLANE_JOBS, KUBECTL, SHARED_MACHINE, WORKER_JOBS, control, on_each, start_runtime,
    unpack,
};
use crate::support::{Run, Scratch, assert_mentions, program};

/// Each host's archive, address and gateway.
const HOSTS: [(&str, &str, &str); 5] = [
    ("control-plane/0", "10.0.1.4/28", "10.0.1.1"),
    ("control-plane/1", "10.0.2.4/28", "10.0.2.1"),
    ("control-plane/2", "10.0.3.4/28", "10.0.3.1"),
    ("worker/0", "10.0.16.4/20", "10.0.16.1"),
    ("worker/1", "10.0.32.4/20", "10.0.32.1"),
];

const OPERATOR: &str = "
- type: replace
  path: /instance_groups/name=worker/jobs/name=kube-proxy/properties/kube-proxy-configuration/featureGates?
  value: {MutableCSINodeAllocatableCount: true}
- {type: replace, path: /instance_groups/name=worker/instances, value: 2}
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/k8s-args/node-labels?
  value: {example.com/pool: blue}
";

/// An image whose only program serves `hello` over HTTP. It stands in for the pause image too.
const IMAGE: &str = r#"
mkdir -p image layer/www
cp "$1" layer/busybox
echo hello >layer/www/index.html
tar -C layer -cf image/layer.tar .
cat >image/config.json <<END
{"architecture": "$(dpkg --print-architecture)", "os": "linux",
 "config": {"Cmd": ["/busybox", "sleep", "600"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum <image/layer.tar | cut -d ' ' -f 1)"]}}
END
echo '[{"Config": "config.json", "RepoTags": ["localhost/web:1"], "Layers": ["layer.tar"]}]' >image/manifest.json
tar -C image -cf image.tar config.json layer.tar manifest.json
"#;

#[test]
fn archives_unpacked_on_five_hosts_become_a_cluster_that_serves_a_pod() {
    let _turn = take_turn();
    let scratch = Scratch::with(&[
        ("operator.yml", &[SHARED_MACHINE, OPERATOR].concat()),
        ("containerd.toml", CONTAINERD),
    ]);
    render(&scratch, &["reserved-resources", "verify-kubelets"], &["-o", "operator.yml", "--tar"]);
    let router = Host::boot(&scratch, "router");
    router.sh("echo 1 >/proc/sys/net/ipv4/ip_forward");
    router.command(IMAGE).arg(program("busybox")).run().succeeded();
    let hosts = HOSTS.map(|(instance, address, gateway)| {
        let host = Host::boot(&scratch, &instance.replace('/', "-"));
        connect(&host, address, &router, gateway);
        host.install_packages("/var/vcap");
        unpack(&host);
        host
    });
    let (control_plane, workers) = hosts.split_at(3);
    let admin = &control_plane[0];

    // Each is started once, as by hand, so the API servers must outlast the time in which etcd's members join.
    on_each(control_plane, |host| {
        control(host, "start", &CONTROL_PLANE_JOBS[..2]);
        host.until(&format!("{KUBECTL} get --raw /readyz"), "ok");
        control(host, "start", &CONTROL_PLANE_JOBS[2..]);
    });
    admin.sh("/var/vcap/jobs/cluster-admin/bin/post-start");
    on_each(workers, |worker| {
        start_runtime(worker);
        worker.sh("ctr --namespace k8s.io images import --snapshotter native image.tar");
        control(worker, "start", &WORKER_JOBS);
    });

    for (worker, address) in workers.iter().zip(["10.0.16.4", "10.0.32.4"]) {
        has_its_own_identity_and_settings(worker, address, admin);
    }
    a_service_leads_to_a_pod(&workers[0], admin);
}

fn connect(host: &Host, address: &str, router: &Host, gateway: &str) {
    let (_, length) = address.split_once('/').unwrap();
    host.connect(router);
    router.sh(&format!("ip address add {gateway}/{length} dev {}", host.name));
    host.sh(&format!("ip address add {address} dev eth0 && ip route add default via {gateway}"));
}

fn has_its_own_identity_and_settings(worker: &Host, address: &str, admin: &Host) {
    let whoami =
        "kubectl --kubeconfig /var/vcap/store/kubelet/kubeconfig auth whoami -o jsonpath={..username}";
    worker.until(whoami, &format!("system:node:{address}"));
    let node = |field: &str| format!("{KUBECTL} get node {address} -o 'jsonpath={{{field}}}'");
    admin.until(&node(".metadata.labels.spec\\.ip"), address);
    assert_eq!(admin.sh(&node(".metadata.labels.example\\.com/pool")), "blue");

    admin.until(&format!("{} | grep -c ^10.20", node(".spec.podCIDR")), "1");
    let network = format!(
        r#"{{"cniVersion": "1.0.0", "name": "pods", "plugins": [{{"type": "ptp",
            "ipam": {{"type": "host-local", "subnet": "{}", "routes": [{{"dst": "0.0.0.0/0"}}]}}}}]}}"#,
        admin.sh(&node(".spec.podCIDR"))
    );
    worker.command("echo \"$1\" >/etc/cni/net.d/pods.conflist").arg(network).run().succeeded();

    // The API server verifies the kubelet, so nothing gets through until its certificate is approved.
    let approve = format!("{KUBECTL} get csr -o name | xargs {KUBECTL} certificate approve >/dev/null");
    let configz = format!("{KUBECTL} get --raw /api/v1/nodes/{address}/proxy/configz");
    admin.until(&format!("{approve}; {configz} | grep -c kubeletconfig"), "1");
    let effective = [
        "\"evictionHard\":{\"memory.available\":\"1Mi\"}",
        "\"evictionSoft\":{\"memory.available\":\"500Mi\"}",
    ];
    assert_mentions(&admin.sh(&configz).replace("\\u003c", "<"), &effective);
    assert_eq!(admin.sh(&format!("curl -sk https://{address}:10250/pods")), "Unauthorized");

    let gate =
        "curl -s http://127.0.0.1:10249/metrics | grep MutableCSINodeAllocatableCount | cut -d ' ' -f 2";
    worker.until(gate, "1");
}

fn a_service_leads_to_a_pod(worker: &Host, admin: &Host) {
    admin.until(&format!("{KUBECTL} get nodes --no-headers | grep -c ' Ready '"), "2");
    let on_first = r#"--overrides='{"spec": {"nodeSelector": {"spec.ip": "10.0.16.4"}}}'"#;
    let serve = "/busybox sh -c 'echo serving; exec /busybox httpd -f -h /www'";
    admin.sh(&format!(
        "{KUBECTL} run web --image=localhost/web:1 --port=80 --expose {on_first} --command -- {serve}"
    ));
    let service = admin.sh(&format!("{KUBECTL} get service web -o jsonpath={{.spec.clusterIP}}"));
    worker.until(&format!("curl -s --max-time 2 http://{service}"), "hello");
    assert_eq!(admin.sh(&format!("{KUBECTL} logs web")), "serving");
    // Its cgroups are the machine's, and would outlast the host.
    admin.sh(&format!("{KUBECTL} delete pod web --grace-period=1"));
}
