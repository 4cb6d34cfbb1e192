//! A running cluster from the first release, upgraded by the steps in CHANGELOG.md.

use crate::host::{RELEASE, take_turn};
use crate::site::{
    KUBECTL, Site, assert_working, create_first_day_object, deploy, granted_requests, request_certificate,
};
use crate::support::{Run, Scratch, assert_mentions, assert_omits};

#[test]
fn a_cluster_of_the_first_release_keeps_its_authority_nodes_and_data() {
    let _turn = take_turn();
    let scratch = Scratch::new();
    let archive = format!("{RELEASE}/tests/upgrade/first-release.tar.gz");
    scratch.command("tar").args(["-xzf", &archive]).run().succeeded();
    let authority = || {
        let command = ["interpolate", "creds.yml", "--path", "/kubernetes_ca/certificate"];
        scratch.run(&command).succeeded().stdout
    };
    let first_authority = authority();
    let site = Site::new(&scratch);
    let (control_plane, workers) = ([site.control_plane(0)], [site.worker(0)]);
    site.configure(1, 1, &[], "");
    // The archive's leaves last a year, and this test must last longer.
    site.jobsmith("certs renew --leaves");
    site.jobsmith("render --tar");
    deploy(&control_plane, &workers);
    create_first_day_object(&control_plane[0]);
    assert_working(&control_plane, &workers);
    workers[0].sh("cp /var/vcap/jobs/kubelet/config/bootstrap-kubeconfig shared.kubeconfig");

    site.jobsmith("init . --upgrade");
    assert_mentions(
        &scratch.run(&["render", "--tar"]).refused(),
        &["is not valid for 192.168.1.10", "certs renew"],
    );
    site.jobsmith("certs renew --leaves");
    site.jobsmith("render --tar");
    deploy(&control_plane, &workers);

    assert_working(&control_plane, &workers);
    assert_eq!(authority(), first_authority);
    assert_eq!(workers[0].sh("cat /var/vcap/jobs/kubelet/config/ca.pem"), first_authority.trim_end());
    let groups = control_plane[0].sh(&format!("{KUBECTL} auth whoami -o jsonpath={{..groups}}"));
    assert_omits(&groups, &["system:masters"]);
    // The certificate that all workers shared is still valid, but is granted nothing.
    request_certificate(&workers[0], "shared.kubeconfig", "other", "192.168.1.21").succeeded();
    assert_omits(&granted_requests(&control_plane[0], &workers[0], "192.168.1.20"), &["other"]);
}
