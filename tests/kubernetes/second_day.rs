//! A running cluster, changed step by step as docs/kubernetes-operations.md says.

use crate::host::{Host, take_turn};
use crate::site::{
    GATEWAY, KUBECTL, Site, assert_working, await_etcd, await_kubelets, control, create_first_day_object,
    deploy, granted_requests, on_each, request_certificate, start_kubernetes, unpack,
};
use crate::support::{Scratch, assert_mentions, assert_omits};

const LOAD_BALANCER: &str = "ops-files/load-balancer.yml";
const AUTHORITIES: [&str; 3] = ["kubernetes_ca", "etcd_ca", "front_proxy_ca"];

#[test]
fn a_cluster_keeps_its_nodes_and_data_through_restarts_growth_and_new_certificates() {
    let _turn = take_turn();
    let scratch = Scratch::starter();
    let site = Site::new(&scratch);
    let mut control_plane = vec![site.control_plane(0)];
    let workers = [site.worker(0), site.worker(1)];

    eprintln!("the first day");
    site.configure(1, 2, &[], "");
    site.jobsmith("render --tar");
    deploy(&control_plane, &workers);
    create_first_day_object(&control_plane[0]);
    assert_working(&control_plane, &workers);
    a_workers_files_give_no_other_identity(&control_plane[0], &workers[0]);

    eprintln!("every process restarts");
    deploy(&control_plane, &workers);
    assert_working(&control_plane, &workers);

    eprintln!("a load balancer is added");
    start_load_balancer(&site.router);
    let vars = format!("api_host: {GATEWAY}");
    site.configure(1, 2, &[LOAD_BALANCER], &vars);
    assert_mentions(&scratch.run(&["render", "--tar"]).refused(), &["is not valid for 192.168.1.1,"]);
    site.jobsmith("certs renew kube_apiserver");
    site.jobsmith("render --tar");
    deploy(&control_plane, &workers);
    assert_working(&control_plane, &workers);
    for worker in &workers {
        let peers =
            "ss --no-header --tcp --numeric state established dport = :6443 | awk '{print $4}' | sort -u";
        worker.until(peers, "192.168.1.1:6443");
    }

    eprintln!("etcd grows to three members");
    site.configure(3, 2, &[LOAD_BALANCER], &vars);
    site.jobsmith("certs renew etcd_member kube_apiserver");
    site.jobsmith("render --tar");
    control_plane.extend([site.control_plane(1), site.control_plane(2)]);
    on_each(&control_plane[1..], |host| {
        unpack(host);
        await_etcd(host);
    });
    control_plane[0].until("/var/vcap/jobs/etcd/bin/etcdctl member list | grep -c 'started.*false$'", "3");
    on_each(&control_plane[1..], start_kubernetes);
    deploy(&control_plane[..1], &[]);
    assert_working(&control_plane, &workers);

    eprintln!("the leaves are renewed, and the first administrator is revoked");
    control_plane[0].sh("cp /var/vcap/jobs/cluster-admin/config/kubeconfig first.kubeconfig");
    let served = served_certificate(&site.router);
    let vars = format!("{vars}\nadmin_group: second-admins");
    site.configure(3, 2, &[LOAD_BALANCER, "ops-files/admin-group.yml"], &vars);
    site.jobsmith("certs renew --leaves");
    site.jobsmith("render --tar");
    deploy(&control_plane, &workers);
    assert_working(&control_plane, &workers);
    assert_ne!(served_certificate(&site.router), served);
    let as_first_admin = "kubectl --kubeconfig first.kubeconfig get configmap first-day";
    assert_mentions(&site.router.attempt(as_first_admin).exited(1).stderr, &["Forbidden"]);

    let first_authority = workers[0].sh("cat /var/vcap/jobs/kubelet/config/ca.pem");
    for step in 1..=3 {
        eprintln!("the authorities are rotated, step {step}");
        for authority in AUTHORITIES {
            site.jobsmith(&format!("certs rotate-ca {authority}"));
        }
        site.jobsmith("render --tar");
        deploy(&control_plane, &workers);
        assert_working(&control_plane, &workers);
    }
    for host in control_plane.iter().chain(&workers) {
        assert_omits(&host.sh("cat /var/vcap/jobs/*/config/*.pem"), &[&first_authority]);
    }

    eprintln!("the first control-plane host goes down");
    control(
        &control_plane[0],
        "stop",
        &["kube-controller-manager", "kube-scheduler", "kube-apiserver", "etcd"],
    );
    assert_working(&control_plane[1..], &workers);
}

#[test]
fn a_node_named_after_its_host_joins_if_it_is_listed_or_approved() {
    let _turn = take_turn();
    let scratch = Scratch::starter();
    let site = Site::new(&scratch);
    let (control_plane, workers) = ([site.control_plane(0)], [site.worker(0), site.worker(1)]);
    let admin = &control_plane[0];
    site.configure(1, 2, &["ops-files/hostnames.yml"], "worker_hostnames: {192.168.1.20: worker-0}");
    site.jobsmith("render --tar");
    deploy(&control_plane, &workers);

    let undecided = format!("{KUBECTL} get csr --no-headers | awk '$NF == \"Pending\"'");
    admin.until(&format!("{undecided} | awk '{{print $4}}'"), "kubelet-bootstrap:192.168.1.21");
    await_kubelets(admin, "worker-0");
    admin.sh(&format!("{undecided} | cut -d ' ' -f 1 | xargs {KUBECTL} certificate approve"));
    await_kubelets(admin, "worker-0 worker-1");

    // One approval is enough until the CA changes.
    site.jobsmith("certs renew --leaves");
    site.jobsmith("render --tar");
    deploy(&[], &workers);
    await_kubelets(admin, "worker-0 worker-1");
}

/// etcd's gateway passes any TCP connection through to an endpoint that accepts it.
fn start_load_balancer(router: &Host) {
    router.sh(&format!(
        "setsid etcd gateway start --listen-addr={GATEWAY}:6443 --retry-delay=1s \
         --endpoints=192.168.1.10:6443,192.168.1.11:6443,192.168.1.12:6443 \
         </dev/null >/var/vcap/balancer.stderr.log 2>&1 &"
    ));
}

fn served_certificate(client: &Host) -> String {
    client.sh("openssl s_client -connect 192.168.1.10:6443 </dev/null 2>/dev/null | openssl x509")
}

/// Tries every kubeconfig on the worker against the other worker's identity.
fn a_workers_files_give_no_other_identity(admin: &Host, worker: &Host) {
    let kubeconfigs = worker.sh("grep -rlE 'client-key' /var/vcap/jobs /var/vcap/store");
    assert!(kubeconfigs.lines().count() >= 3, "{kubeconfigs}");
    for (index, kubeconfig) in kubeconfigs.lines().enumerate() {
        let kubectl = format!("kubectl --kubeconfig {kubeconfig}");
        let user = worker.sh(&format!("{kubectl} auth whoami -o jsonpath={{..username}}"));
        assert!(["system:node:192.168.1.20", "system:kube-proxy"].contains(&user.as_str()), "{user}");
        let labelled = worker.attempt(&format!("{kubectl} label node 192.168.1.21 owner=other"));
        assert_mentions(&labelled.exited(1).stderr, &["Forbidden"]);
        request_certificate(worker, kubeconfig, &format!("other-{index}"), "192.168.1.21");
    }
    assert_omits(&granted_requests(admin, worker, "192.168.1.20"), &["other-"]);
    // Its only keys are those in the kubeconfigs, so none is an authority's.
    assert_eq!(worker.attempt("grep -rl 'PRIVATE KEY' /var/vcap/jobs").stdout, "");
    assert_eq!(admin.sh(&format!("{KUBECTL} auth whoami -o jsonpath={{..groups[0]}}")), "cluster-admins");
}
