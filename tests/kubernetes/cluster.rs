//! The bundled deployment on hosts with the bundled addresses, set up as docs/kubernetes.md says.

use std::thread;

use crate::host::{Host, render, take_turn};
use crate::support::{Run, Scratch, assert_mentions, program};

const KUBECTL: &str = "/var/vcap/jobs/cluster-admin/bin/kubectl";

/// Each host's archive, address and gateway.
const HOSTS: [(&str, &str, &str); 5] = [
    ("control-plane/0", "10.0.1.4/28", "10.0.1.1"),
    ("control-plane/1", "10.0.2.4/28", "10.0.2.1"),
    ("control-plane/2", "10.0.3.4/28", "10.0.3.1"),
    ("worker/0", "10.0.16.4/20", "10.0.16.1"),
    ("worker/1", "10.0.32.4/20", "10.0.32.1"),
];

/// All but the first of these are for hosts that share a kernel and have no systemd.
const OPERATOR: &str = "
- type: replace
  path: /instance_groups/name=worker/jobs/name=kube-proxy/properties/kube-proxy-configuration/featureGates?
  value: {MutableCSINodeAllocatableCount: true}
- {type: replace, path: /instance_groups/name=worker/instances, value: 2}
- type: replace
  path: /instance_groups/name=worker/jobs/name=kube-proxy/properties/kube-proxy-configuration/conntrack?
  value: {maxPerCore: 0}
- type: replace
  path: /instance_groups/name=worker/jobs/name=kubelet/properties/k8s-args
  value:
    cgroup-driver: cgroupfs
    cgroups-per-qos: false
    enforce-node-allocatable: ''
    fail-swap-on: false
    eviction-hard: {memory.available: 1Mi}
    node-labels: {example.com/pool: blue}
";

const CONTAINERD: &str = r#"
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/web:1"
disable_apparmor = true
disable_cgroup = true
restrict_oom_score_adj = true
containerd.snapshotter = "native"
cni.bin_dir = "/opt/cni/bin"
"#;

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
    let scratch = Scratch::with(&[("operator.yml", OPERATOR), ("containerd.toml", CONTAINERD)]);
    render(&scratch, &["reserved-resources", "verify-kubelets"], &["-o", "operator.yml", "--tar"]);
    let router = Host::boot(&scratch, "router");
    router.sh("echo 1 >/proc/sys/net/ipv4/ip_forward");
    router.command(IMAGE).arg(program("busybox")).run().succeeded();
    let hosts = HOSTS.map(|(instance, address, gateway)| {
        let host = Host::boot(&scratch, &instance.replace('/', "-"));
        connect(&scratch, &host, address, &router, gateway);
        host.install_packages("/var/vcap");
        host.sh(&format!("tar -C /var/vcap -xf rendered/{instance}.tgz"));
        host
    });
    let (control_plane, workers) = hosts.split_at(3);
    let admin = &control_plane[0];

    start(control_plane, &["etcd", "kube-apiserver"]);
    control_plane.iter().for_each(|host| host.until(&format!("{KUBECTL} get --raw /readyz"), "ok"));
    start(control_plane, &["kube-controller-manager", "kube-scheduler"]);
    admin.sh("/var/vcap/jobs/cluster-admin/bin/post-start");
    workers.iter().for_each(start_runtime);
    start(workers, &["kubelet", "kube-proxy"]);

    for (worker, address) in workers.iter().zip(["10.0.16.4", "10.0.32.4"]) {
        has_its_own_identity_and_settings(worker, address, admin);
    }
    a_service_leads_to_a_pod(&workers[0], admin);
}

fn connect(scratch: &Scratch, host: &Host, address: &str, router: &Host, gateway: &str) {
    let (name, (_, length)) = (&host.name, address.split_once('/').unwrap());
    let mut pair = scratch.command("nsenter");
    pair.arg(format!("--net={}", router.network())).args(["ip", "link", "add", name, "type", "veth"]);
    pair.args(["peer", "name", "eth0", "netns", &host.network()]).run().succeeded();
    router.sh(&format!("ip address add {gateway}/{length} dev {name} && ip link set {name} up"));
    host.sh(&format!(
        "ip address add {address} dev eth0 && ip link set eth0 up && ip route add default via {gateway}"
    ));
}

fn start(hosts: &[Host], jobs: &[&str]) {
    thread::scope(|scope| {
        for host in hosts {
            scope.spawn(|| {
                jobs.iter()
                    .for_each(|job| drop(host.sh(&format!("/var/vcap/jobs/{job}/bin/{job}_ctl start"))))
            });
        }
    });
}

fn start_runtime(worker: &Host) {
    let plugins = ["host-local", "loopback", "ptp"].map(program);
    worker.command("mkdir -p /opt/cni/bin && ln -sf \"$@\" /opt/cni/bin").args(plugins).run().succeeded();
    worker.sh("rm -rf /etc/cni/net.d && mkdir -p /etc/cni/net.d");
    worker
        .sh("setsid containerd --config containerd.toml </dev/null >/var/vcap/containerd.stderr.log 2>&1 &");
    worker.sh("ctr --namespace k8s.io images import --snapshotter native image.tar");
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
