//! How etcd members found, join and leave a cluster, on three hosts.

use crate::host::{Host, take_turn};
use crate::site::{Site, await_etcd, control, on_each, unpack};
use crate::support::{Scratch, assert_mentions};

const ETCDCTL: &str = "/var/vcap/jobs/etcd/bin/etcdctl";
const MEMBER: &str = "/var/vcap/jobs/etcd/bin/member";

#[test]
fn members_found_one_cluster_and_never_a_second() {
    let _turn = take_turn();
    let scratch = Scratch::starter();
    let site = Site::new(&scratch);
    let hosts = [0, 1, 2].map(|index| site.control_plane(index));
    let version = site.router.sh("etcd --version | sed -n 's/^etcd Version: //p'");
    site.configure(3, 1, &["ops-files/etcd-version.yml"], &format!("etcd_version: {version}"));
    site.jobsmith("render --tar");
    on_each(&hosts, unpack);

    // The two that might have been added to a cluster of one found nothing, although they are a majority.
    assert_waiting(&hosts[1..]);
    control(&hosts[0], "start", &["etcd"]);
    await_voters(&hosts[0], 3);
    hosts[0].until(&format!("{ETCDCTL} put greeting hello"), "OK");
    assert_greeting(&hosts, "hello");
    strangers_are_refused(&hosts[0]);

    a_first_member_that_lost_its_disk_waits_for_the_others(&hosts);
    a_backup_is_restored(&hosts);

    // etcd refuses until the members that stay have been connected for five seconds.
    hosts[0].until(&format!("{MEMBER} remove 192.168.1.12 >&2 && echo removed"), "removed");
    await_voters(&hosts[0], 2);
    let unknown = hosts[0].attempt(&format!("{MEMBER} remove 192.168.1.1"));
    assert_mentions(&unknown.exited(1).stderr, &["no member has the address 192.168.1.1"]);
}

fn a_first_member_that_lost_its_disk_waits_for_the_others(hosts: &[Host]) {
    stop(&hosts[..1]);
    hosts[1].until(&format!("{ETCDCTL} put greeting again"), "OK");
    stop(&hosts[1..]);
    hosts[0].sh("rm -r /var/vcap/store/etcd");
    assert_waiting(&hosts[..1]);
    // A member that waits leaves nothing behind when it is stopped.
    stop(&hosts[..1]);
    assert_eq!(hosts[0].sh("ss --no-header --listening --tcp"), "");

    on_each(hosts, await_etcd);
    await_voters(&hosts[1], 3);
    assert_greeting(hosts, "again");
}

fn a_backup_is_restored(hosts: &[Host]) {
    let restore = format!("{MEMBER} restore backup.db");
    hosts[1].sh(&format!("{MEMBER} backup backup.db"));
    assert_eq!(hosts[1].sh("stat -c %a backup.db"), "600");
    hosts[1].until(&format!("{ETCDCTL} put greeting lost"), "OK");
    assert_mentions(&hosts[1].attempt(&restore).exited(1).stderr, &["stop this member first"]);
    stop(hosts);
    assert_mentions(&hosts[1].attempt(&restore).exited(1).stderr, &["192.168.1.10 may still have data"]);

    for host in [&hosts[0], &hosts[2]] {
        host.sh(&format!("{MEMBER} discard"));
        control(host, "start", &["etcd"]);
    }
    hosts[1].until(&format!("{restore} >&2 && echo restored"), "restored");
    control(&hosts[1], "start", &["etcd"]);
    await_voters(&hosts[1], 3);
    assert_greeting(hosts, "again");
    for host in hosts {
        assert_eq!(host.sh("ls -d /var/vcap/store/etcd/data.old-*/data/member/wal | wc -l"), "1");
    }
}

fn strangers_are_refused(host: &Host) {
    let curl = "cd /var/vcap/jobs/etcd/config && curl -sS --cacert ca.pem https://192.168.1.10:2379/version";
    assert_mentions(&host.sh(&format!("{curl} --cert member.pem --key member-key.pem")), &["etcdserver"]);
    assert_eq!(host.attempt(curl).stdout, "");
}

/// Starts members with no data, and sees each look for a cluster twice without making one.
fn assert_waiting(hosts: &[Host]) {
    on_each(hosts, |host| {
        host.sh("rm -rf /var/vcap/sys/log/etcd");
        control(host, "start", &["etcd"]);
        host.until(
            "grep -m 2 -c 'waiting for a running cluster' /var/vcap/sys/log/etcd/etcd.stderr.log",
            "2",
        );
        assert_eq!(host.sh("find /var/vcap/store/etcd -type f"), "");
    });
}

fn await_voters(host: &Host, count: usize) {
    let summary = format!("{ETCDCTL} member list | awk -F ', ' '{{print $2, $6}}'");
    host.until(&summary, &vec!["started false"; count].join("\n"));
}

fn assert_greeting(hosts: &[Host], expected: &str) {
    for host in hosts {
        host.until(&format!("{ETCDCTL} get greeting --print-value-only"), expected);
    }
}

fn stop(hosts: &[Host]) {
    on_each(hosts, |host| control(host, "stop", &["etcd"]));
}
