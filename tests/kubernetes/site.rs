//! An operator's directory and the hosts that it deploys to, with the commands of the manual.

use std::thread;

use crate::host::Host;
use crate::support::{Outcome, Run, Scratch, program};

pub const KUBECTL: &str = "/var/vcap/jobs/cluster-admin/bin/kubectl";
pub const CONTROL_PLANE_JOBS: [&str; 4] =
    ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];
pub const WORKER_JOBS: [&str; 2] = ["kubelet", "kube-proxy"];
pub const GATEWAY: &str = "192.168.1.1";

/// For hosts that share a kernel and two cores, and have no systemd.
pub const SHARED_MACHINE: &str = "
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
- type: replace
  path: /instance_groups/name=control-plane/jobs/name=etcd/properties/k8s-args/election-timeout?
  value: 5000
";

pub const CONTAINERD: &str = r#"
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/web:1"
disable_apparmor = true
disable_cgroup = true
restrict_oom_score_adj = true
containerd.snapshotter = "native"
cni.bin_dir = "/opt/cni/bin"
"#;

const CLOUD_CONFIG: &str = "
azs: [{name: z1}, {name: z2}, {name: z3}]
vm_types: [{name: default}]
networks:
- name: control-plane
  subnets:
  - {azs: [z1, z2, z3], range: 192.168.1.0/24, gateway: 192.168.1.1, static: [192.168.1.10-192.168.1.19]}
- name: worker
  subnets:
  - {azs: [z1, z2, z3], range: 192.168.1.0/24, gateway: 192.168.1.1, static: [192.168.1.20-192.168.1.99]}
";

/// Hosts on one network, 192.168.1.0/24, as in docs/kubernetes.md.
pub struct Site<'a> {
    pub scratch: &'a Scratch,
    pub router: Host<'a>,
}

impl<'a> Site<'a> {
    /// `scratch` holds what `init` wrote.
    pub fn new(scratch: &'a Scratch) -> Self {
        scratch.write("manifests/cloud-config.yml", CLOUD_CONFIG).write("containerd.toml", CONTAINERD);
        scratch.write("shared-machine.yml", SHARED_MACHINE);
        let router = Host::boot(scratch, "router");
        router.sh(&format!(
            "ip link add lan type bridge && ip address add {GATEWAY}/24 dev lan && ip link set lan up"
        ));
        Self { scratch, router }
    }

    /// Writes jobsmith.yml for this many hosts. Each of `ops_files` is a path.
    pub fn configure(&self, control_plane: usize, workers: usize, ops_files: &[&str], vars: &str) {
        let addresses = |first: usize, count: usize| -> Vec<String> {
            (first..first + count).map(|last| format!("192.168.1.{last}")).collect()
        };
        self.scratch.write(
            "hosts.yml",
            format!(
                "control_plane_instances: {control_plane}\ncontrol_plane_ips: {:?}\n\
                 worker_instances: {workers}\nworker_ips: {:?}\n{vars}",
                addresses(10, control_plane),
                addresses(20, workers),
            ),
        );
        let always = ["ops-files/scale.yml", "ops-files/static-ips.yml", "shared-machine.yml"];
        self.scratch.write(
            "jobsmith.yml",
            format!(
                "manifest: manifests/kubernetes.yml\ncloud-configs: [manifests/cloud-config.yml]\n\
                 releases: [kubernetes=.]\nvars-store: creds.yml\nvars-files: [hosts.yml]\nops-files: {:?}\n",
                [&always, ops_files].concat()
            ),
        );
    }

    /// Runs a jobsmith command that must succeed.
    #[track_caller]
    pub fn jobsmith(&self, command: &str) -> Outcome {
        self.scratch.run(&command.split(' ').collect::<Vec<_>>()).succeeded()
    }

    pub fn control_plane(&self, index: usize) -> Host<'a> {
        self.host(&format!("control-plane-{index}"), 10 + index)
    }

    pub fn worker(&self, index: usize) -> Host<'a> {
        let worker = self.host(&format!("worker-{index}"), 20 + index);
        start_runtime(&worker);
        worker
    }

    fn host(&self, name: &str, last: usize) -> Host<'a> {
        let host = Host::boot(self.scratch, name);
        host.connect(&self.router);
        self.router.sh(&format!("ip link set {name} master lan"));
        host.sh(&format!(
            "ip address add 192.168.1.{last}/24 dev eth0 && ip route add default via {GATEWAY}"
        ));
        host.install_packages("/var/vcap");
        host
    }
}

pub fn start_runtime(worker: &Host) {
    let plugins = ["host-local", "loopback", "ptp"].map(program);
    worker.command("mkdir -p /opt/cni/bin && ln -sf \"$@\" /opt/cni/bin").args(plugins).run().succeeded();
    worker.sh("rm -rf /etc/cni/net.d && mkdir -p /etc/cni/net.d");
    worker
        .sh("setsid containerd --config containerd.toml </dev/null >/var/vcap/containerd.stderr.log 2>&1 &");
    worker.until("ctr version >/dev/null && echo up", "up");
}

/// Runs each job's launcher with `start` or `stop`, in order.
pub fn control(host: &Host, verb: &str, jobs: &[&str]) {
    for job in jobs {
        host.sh(&format!("/var/vcap/jobs/{job}/bin/{job}_ctl {verb}"));
    }
}

/// Does the same on several hosts at once.
pub fn on_each(hosts: &[Host], action: impl Fn(&Host) + Sync) {
    thread::scope(|scope| {
        for host in hosts {
            scope.spawn(|| action(host));
        }
    });
}

/// Unpacks the host's archive over its jobs.
pub fn unpack(host: &Host) {
    let (group, index) = host.name.rsplit_once('-').unwrap();
    host.sh(&format!("tar -C /var/vcap -xzf rendered/{group}/{index}.tgz"));
}

/// Starts the jobs, and keeps starting any that gives up until `ready` succeeds, as systemd would.
pub fn start_until(host: &Host, jobs: &[&str], ready: &str) {
    let starts: String =
        jobs.iter().map(|job| format!("/var/vcap/jobs/{job}/bin/{job}_ctl start || true\n")).collect();
    host.until(&format!("{starts}{ready} >/dev/null && echo ready"), "ready");
}

pub fn await_etcd(host: &Host) {
    start_until(host, &["etcd"], "/var/vcap/jobs/etcd/bin/etcdctl endpoint health");
}

/// Starts the rest of a control-plane host whose etcd is up.
pub fn start_kubernetes(host: &Host) {
    let ready = "curl -sf --cacert /var/vcap/jobs/kube-apiserver/config/ca.pem https://127.0.0.1:6443/readyz";
    start_until(host, &["kube-apiserver"], ready);
    host.sh("/var/vcap/jobs/cluster-admin/bin/post-start");
    control(host, "start", &CONTROL_PLANE_JOBS[2..]);
}

/// "Deploy a change" of docs/kubernetes-operations.md: the control plane one host at a time, then the workers.
pub fn deploy(control_plane: &[Host], workers: &[Host]) {
    for host in control_plane {
        unpack(host);
        let clients_first: Vec<&str> = CONTROL_PLANE_JOBS.into_iter().rev().collect();
        control(host, "stop", &clients_first);
        await_etcd(host);
        start_kubernetes(host);
    }
    on_each(workers, |worker| {
        unpack(worker);
        control(worker, "stop", &WORKER_JOBS);
        control(worker, "start", &WORKER_JOBS);
    });
}

pub fn create_first_day_object(admin: &Host) {
    admin.sh(&format!("{KUBECTL} create configmap first-day --from-literal=text=hello"));
}

/// Every API server has the first day's object, and every kubelet is talking to one of them.
#[track_caller]
pub fn assert_working(control_plane: &[Host], workers: &[Host]) {
    for host in control_plane {
        let own = "--server=https://127.0.0.1:6443";
        host.until(&format!("{KUBECTL} {own} get configmap first-day -o jsonpath={{.data.text}}"), "hello");
    }
    let nodes: Vec<String> = (0..workers.len()).map(|index| format!("192.168.1.{}", 20 + index)).collect();
    await_kubelets(&control_plane[0], &nodes.join(" "));
    for worker in workers {
        // The certificate that the cluster issued, which the kubelet renews by itself.
        let verify = "openssl verify -CAfile /var/vcap/jobs/kubelet/config/ca.pem \
                      /var/vcap/store/kubelet/pki/kubelet-client-current.pem >/dev/null && echo trusted";
        worker.until(verify, "trusted");
    }
}

/// Waits until exactly these nodes are registered and their kubelets are at work.
#[track_caller]
pub fn await_kubelets(admin: &Host, nodes: &str) {
    // A node stays registered without its kubelet, but only a kubelet brings its lease back.
    let kubectl = format!("{KUBECTL} --namespace kube-node-lease");
    admin.until(&format!("{kubectl} delete leases --all --wait=false >/dev/null && echo gone"), "gone");
    for kind in ["leases", "nodes"] {
        admin.until(&format!("{kubectl} get {kind} -o 'jsonpath={{.items[*].metadata.name}}'"), nodes);
    }
}

/// Asks for the certificate of `node` with a kubeconfig. The API may refuse the request at once.
pub fn request_certificate(host: &Host, kubeconfig: &str, request: &str, node: &str) -> Outcome {
    host.attempt(&format!(
        r#"request=$(openssl req -new -newkey ed25519 -nodes -keyout /dev/null \
             -subj /O=system:nodes/CN=system:node:{node} | base64 -w 0)
           kubectl --kubeconfig {kubeconfig} create --validate=false -f - <<END
{{"apiVersion": "certificates.k8s.io/v1", "kind": "CertificateSigningRequest", "metadata": {{"name": "{request}"}},
 "spec": {{"signerName": "kubernetes.io/kube-apiserver-client-kubelet", "request": "$request",
          "usages": ["digital signature", "client auth"]}}}}
END"#
    ))
}

/// Waits until a request that the worker makes now for its own name is granted, and returns the
/// names of all granted requests. Requests are handled in order, so earlier ones have been decided.
pub fn granted_requests(admin: &Host, worker: &Host, node: &str) -> String {
    request_certificate(worker, "/var/vcap/jobs/kubelet/config/bootstrap-kubeconfig", "own", node)
        .succeeded();
    let granted =
        format!("{KUBECTL} get csr -o 'jsonpath={{.items[?(@.status.certificate)].metadata.name}}'");
    admin.until(&format!("{granted} | grep -ow own"), "own");
    admin.sh(&granted)
}
