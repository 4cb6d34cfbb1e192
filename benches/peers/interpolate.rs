//! `interpolate` beside the bosh CLI, and `explain --path` beside `interpolate`.

use std::fs::{self, File};
use std::io::Write;

use camino::Utf8Path;

use crate::measure::{Bench, JOBSMITH, Work};

const OPS_FILES: &str = "use-compiled-releases aws use-postgres scale-to-one-az use-haproxy \
    enable-service-discovery enable-nfs-volume-service enable-smb-volume-service windows2019-cell \
    use-online-windows2019fs use-latest-windows2019-stemcell add-persistent-isolation-segment-diego-cell \
    add-persistent-isolation-segment-router enable-privileged-container-support enable-cc-rate-limiting \
    disable-http2 stop-skipping-tls-validation addons/enable-component-syslog \
    backup-and-restore/enable-backup-restore use-latest-stemcell";

pub fn run(bench: &Bench, bosh: &str, checkout: &Utf8Path) {
    let manifest = checkout.join("cf-deployment.yml");
    let work = |program, words| Work::new(program, words).with(["-v", "system_domain=sys.example.com"]);
    let ops = || OPS_FILES.split(' ').map(|name| format!("--ops-file={checkout}/operations/{name}.yml"));
    let twenty = |program, words| work(program, words).with([&manifest]).with(ops());
    let stored = |program| work(program, "int --vars-store store.yml").with([&manifest]);
    let beside_bosh = |row, works| bench.compare(row, works, |ours, peer| peer / ours);
    let both = [JOBSMITH, bosh];

    bench.table("`interpolate` | jobsmith | bosh | Times faster");
    bench.write("small.yml", "name: ((system_domain))\n");
    beside_bosh("One line", both.map(|program| work(program, "int small.yml")));
    beside_bosh("cf-deployment with 20 ops files", both.map(|program| twenty(program, "int")));
    repeat_groups(&fs::read_to_string(&manifest).unwrap(), File::create(bench.path("large.yml")).unwrap());
    beside_bosh(
        "cf-deployment, groups repeated 100 times",
        both.map(|program| work(program, "int large.yml")),
    );
    let generating = both.map(|program| stored(program).without("store.yml"));
    beside_bosh("cf-deployment, generating every variable", generating);
    // bosh's turn leaves the store, unless that row was left out.
    let row = "cf-deployment with its full vars store";
    if bench.wants(row) {
        bench.run(&stored(JOBSMITH));
        beside_bosh(row, both.map(stored));
    }

    bench.table("`explain --path` | `explain` | `interpolate` | Ratio");
    let works = ["explain --path /instance_groups/name=diego-cell/instances", "int"];
    let works = works.map(|words| twenty(JOBSMITH, words));
    bench.compare("cf-deployment with 20 ops files", works, |ours, peer| ours / peer);
}

/// Written in pieces, since a child's peak memory starts at this process's.
fn repeat_groups(manifest: &str, mut file: File) {
    let (head, rest) = manifest.split_once("\ninstance_groups:\n").unwrap();
    let (groups, tail) = rest.split_once("\nvariables:\n").unwrap();
    write!(file, "{head}\ninstance_groups:").unwrap();
    for copy in 0..100 {
        let renamed = format!("\n{groups}").replace("\n- name: ", &format!("\n- name: copy{copy}-"));
        file.write_all(renamed.as_bytes()).unwrap();
    }
    write!(file, "\nvariables:\n{tail}").unwrap();
}
