use crate::host::{Host, render, take_turn};
use crate::support::{Scratch, assert_mentions};

const THREE_MEMBERS: &str = "
- {type: replace, path: /instance_groups/name=control-plane/instances, value: 3}
- {type: replace, path: /instance_groups/name=control-plane/networks/0/static_ips, value: &members [127.0.0.1, 127.0.0.2, 127.0.0.3]}
- {type: replace, path: /variables/name=etcd_member/options/alternative_names, value: *members}
";

#[test]
fn three_members_on_loopback_form_one_cluster_that_outlives_one_of_them() {
    let _turn = take_turn();
    let scratch = Scratch::with(&[("members.yml", THREE_MEMBERS)]);
    let host = Host::boot(&scratch, "etcd");
    for index in 0..3 {
        let (root, only) = (format!("/var/vcap/{index}"), format!("control-plane/{index}"));
        render(&scratch, &["local"], &["-o", "members.yml", "--root", &root, "--only", &only]);
        host.install_packages(&root);
        host.sh(&format!("cp -a rendered/{only}/jobs {root} && {root}/jobs/etcd/bin/etcd_ctl start"));
    }
    let etcdctl = |index: usize, args: &str| format!("/var/vcap/{index}/jobs/etcd/bin/etcdctl {args}");

    host.until(&etcdctl(0, "member list | grep -c ', started, '"), "3");
    host.until(&etcdctl(0, "put greeting hello"), "OK");
    host.until(&etcdctl(2, "get greeting --print-value-only"), "hello");

    let curl = "cd /var/vcap/0/jobs/etcd/config && curl -sS --cacert ca.pem https://127.0.0.1:2379/version";
    assert_mentions(&host.sh(&format!("{curl} --cert member.pem --key member-key.pem")), &["etcdserver"]);
    assert_eq!(host.attempt(curl).stdout, "");

    host.sh("/var/vcap/0/jobs/etcd/bin/etcd_ctl stop");
    host.until(&etcdctl(1, "put greeting again"), "OK");
    host.sh("/var/vcap/0/jobs/etcd/bin/etcd_ctl start");
    host.until(&etcdctl(0, "get greeting --print-value-only"), "again");
}
