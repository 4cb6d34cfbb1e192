//! Manifests for `bosh create-env`. The rules and the context are those in the source of bosh CLI 7.10.

use serde_json::{Value, json};

use crate::fixture::{diff, remove, rows, set};
use crate::support::{Outcome, Scratch, assert_mentions};

const MANIFEST: &str = "\
name: box
releases: [{name: r, url: 'file://r.tgz'}, {name: cpi, url: 'file://cpi.tgz'}]
resource_pools: [{name: vms, network: net, stemcell: {url: 'file://stemcell.tgz'}, cloud_properties: {ram: 1}}]
disk_pools: [{name: disks, disk_size: 1024}]
networks:
- {name: net, type: manual, subnets: [{range: 10.0.1.0/24, gateway: 10.0.1.1}]}
- {name: public, type: vip, subnets: [{cloud_properties: {group: a}}]}
instance_groups:
- name: director
  instances: 1
  resource_pool: vms
  persistent_disk_pool: disks
  networks:
  - {name: net, static_ips: [10.0.1.6], default: [dns, gateway]}
  - {name: public, static_ips: [203.0.113.9]}
  jobs: [{name: web, release: r}]
  properties: {listen: ':8080'}
properties: {region: global}
cloud_provider:
  template: {name: cpi, release: cpi}
  mbus: https://10.0.1.6:6868
  properties: {region: north}
";

fn environment() -> Scratch {
    Scratch::with(&[
        ("jobsmith.yml", "manifest: box.yml\nreleases: [r=r, cpi=cpi]\n"),
        ("box.yml", MANIFEST),
        (
            "r/jobs/web/spec",
            "name: web\ntemplates: {out.erb: out}\nconsumes: [{name: db, type: db}]\nproperties: {region: {}, listen: {}}",
        ),
        ("r/jobs/web/monit", ""),
        (
            "r/jobs/web/templates/out.erb",
            "<%= [name, spec.name, spec.az, spec.address, spec.ip, spec.networks.default.ip, if_link('db') {}, \
             raw_properties].to_json %>",
        ),
        ("cpi/jobs/cpi/spec", "name: cpi\ntemplates: {cpi.erb: bin/cpi}\nproperties: {region: {}}"),
        ("cpi/jobs/cpi/monit", ""),
        ("cpi/jobs/cpi/templates/cpi.erb", "<%= p('region') %>"),
    ])
}

fn lint(operations: &str) -> Outcome {
    environment().write("ops.yml", operations).run(&["lint", "-o", "ops.yml"])
}

#[test]
fn templates_get_create_envs_context_and_no_links() {
    let scratch = environment();
    scratch.run(&["render"]).succeeded();
    let files = scratch.tree("rendered");
    let seen = &files["director/0/jobs/web/out"];
    assert_eq!(
        seen,
        r#"["web",null,"unknown","10.0.1.6",null,"",false,{"listen":":8080","region":"global"}]"#
    );
    assert_eq!(files["cloud_provider/0/jobs/cpi/bin/cpi"], "north");
    assert!(files.keys().all(|path| !path.ends_with("links.json")));
}

#[test]
fn the_cloud_providers_job_is_checked_and_gets_no_global_properties() {
    lint("[]").succeeded();
    assert_mentions(
        &lint(&remove("/cloud_provider/properties/region")).exited(1).stdout,
        &["missing-property", "region"],
    );
}

#[test]
fn render_can_do_without_the_cloud_providers_release() {
    let outcome = environment().run(&["render", "box.yml", "--release", "r=r"]).succeeded();
    assert_mentions(&outcome.stderr, &["skipped the jobs of `cpi`"]);
}

#[test]
fn what_create_env_refuses_is_refused() {
    const GROUP: &str = "/instance_groups/0";
    for (operation, says) in [
        (set(&format!("{GROUP}/instances"), "2"), "exactly one instance"),
        (set("/instance_groups/-", "{name: second}"), "exactly one instance group"),
        (set(&format!("{GROUP}/lifecycle?"), "errand"), "`service`"),
        (set(&format!("{GROUP}/resource_pool"), "vm"), "no resource pool `vm`"),
        (set(&format!("{GROUP}/persistent_disk_pool"), "disk"), "no disk pool `disk`"),
        (set(&format!("{GROUP}/networks/0/static_ips"), "[10.0.2.6]"), "inside the range"),
        (remove(&format!("{GROUP}/networks/0/static_ips")), "needs `static_ips`"),
        (remove("/networks/0/type"), "needs `type`"),
        (set("/networks/0/subnets/0/gateway", "10.0.1.255"), "`gateway` inside"),
        (set("/networks/0/subnets/-", "{range: 10.0.2.0/24, gateway: 10.0.2.1}"), "exactly one subnet"),
        (set("/resource_pools/0/stemcell/url", "'https://example.com/stemcell.tgz'"), "`sha1`"),
        (set("/disk_pools/0/disk_size", "0"), "above 0"),
        (remove("/cloud_provider/template"), "`cloud_provider.template`"),
        (set("/cloud_provider/template/release", "other"), "no release `other`"),
    ] {
        assert_mentions(&lint(&operation).exited(1).stdout, &[says]);
    }
}

#[test]
fn the_older_names_of_its_lists_are_taken() {
    let scratch = environment();
    scratch
        .write("box.yml", MANIFEST.replace("  jobs:", "  templates:").replace("instance_groups:", "jobs:"));
    scratch.run(&["render"]).succeeded();
    assert!(scratch.path("rendered/director/0/jobs/web/out").exists());
}

#[test]
fn any_change_to_the_manifest_recreates_the_vm() {
    let scratch = environment();
    let text = diff(&scratch, &set("/resource_pools/0/cloud_properties/ram", "2"), &[]).succeeded().stdout;
    assert_eq!(
        rows(&text),
        ["recreate director/0 resource_pools.vms.cloud_properties.ram 1 -> 2 (ops.yml:1)"]
    );
    let bigger = diff(&scratch, &set("/disk_pools/0/disk_size", "2048"), &["--format", "json"]).succeeded();
    let step = &serde_json::from_str::<Value>(&bigger.stdout).unwrap()["plan"][0];
    assert_eq!((&step["action"], &step["disk"]), (&json!("recreate"), &json!("migrate")));
    assert_eq!(diff(&scratch, "[]", &[]).succeeded().stdout, "No changes\n");
}
