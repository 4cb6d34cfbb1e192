//! A deployment of two `db` instances with disks and two `web` instances that link to them.

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch};

pub const MANIFEST: &str = "\
name: shop
releases: [{name: shop, version: '1'}]
stemcells: [{alias: default, os: ubuntu-noble, version: '1.5'}]
update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1000, update_watch_time: 1000}
instance_groups:
- name: db
  instances: 2
  azs: [z1, z2]
  vm_type: small
  stemcell: default
  persistent_disk_type: ssd
  networks: [{name: net}]
  jobs:
  - name: db
    release: shop
    properties: {port: 5432}
- name: web
  instances: 2
  azs: [z1]
  vm_type: small
  stemcell: default
  networks: [{name: net}]
  jobs:
  - name: web
    release: shop
    properties:
      title: Shop
      password: ((web_password))
variables:
- {name: web_password, type: password}
";

pub const CLOUD: &str = "\
azs: [{name: z1}, {name: z2}]
vm_types:
- {name: small, cloud_properties: {ram: 1024}}
- {name: large, cloud_properties: {ram: 8192}}
disk_types:
- {name: ssd, disk_size: 1024}
- {name: big, disk_size: 4096}
networks:
- name: net
  subnets:
  - {az: z1, range: 10.0.1.0/24, gateway: 10.0.1.1, static: [10.0.1.100-10.0.1.120]}
  - {az: z2, range: 10.0.2.0/24, gateway: 10.0.2.1, static: [10.0.2.100-10.0.2.120]}
";

pub const SETTINGS: &str =
    "manifest: shop.yml\ncloud-configs: [cloud.yml]\nreleases: [shop=release]\nvars-store: creds.yml\n";

pub const WEB_TEMPLATE: &str = "release/jobs/web/templates/web.erb";

pub fn shop() -> Scratch {
    Scratch::with(&[
        ("jobsmith.yml", SETTINGS),
        ("shop.yml", MANIFEST),
        ("cloud.yml", CLOUD),
        (
            "release/jobs/db/spec",
            "name: db\ntemplates: {db.erb: db.conf}\nprovides: [{name: db, type: db, properties: [port]}]\n\
             properties: {port: {}}",
        ),
        ("release/jobs/db/monit", ""),
        ("release/jobs/db/templates/db.erb", "port=<%= p('port') %>\n"),
        (
            "release/jobs/web/spec",
            "name: web\ntemplates: {web.erb: web.conf}\nconsumes: [{name: db, type: db}]\n\
             properties: {title: {}, password: {}, workers: {default: 4}, extra: {default: none}}",
        ),
        ("release/jobs/web/monit", ""),
        (
            WEB_TEMPLATE,
            "title=<%= p('title') %>\nworkers=<%= p('workers') %>\ndb=<%= link('db').p('port') %>\n\
             extra=<%= p('extra') %>\npassword=<%= p('password') %>\n",
        ),
    ])
}

pub const DB: &str = "/instance_groups/name=db";
pub const WEB: &str = "/instance_groups/name=web";
pub const WEB_PROPERTIES: &str = "/instance_groups/name=web/jobs/name=web/properties";

/// One operation on one line.
pub fn set(path: &str, value: &str) -> String {
    format!("- {{type: replace, path: '{path}', value: {value}}}\n")
}

pub fn remove(path: &str) -> String {
    format!("- {{type: remove, path: '{path}'}}\n")
}

/// Runs `diff` on what these operations change.
pub fn diff(scratch: &Scratch, operations: &str, more: &[&str]) -> Outcome {
    scratch
        .write("ops.yml", operations)
        .run(&[&["diff", "-o", "ops.yml", "--without", "ops.yml"], more].concat())
}

pub fn diff_json(scratch: &Scratch, operations: &str, more: &[&str]) -> Value {
    let outcome = diff(scratch, operations, &[more, &["--format", "json"]].concat());
    serde_json::from_str(&outcome.succeeded().stdout).unwrap()
}

/// The rows of the plan in a diff's text, with single spaces between their words.
pub fn rows(text: &str) -> Vec<String> {
    let lines = text.lines().skip(2).take_while(|line| !line.is_empty());
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

pub fn plan_rows(scratch: &Scratch, operations: &str) -> Vec<String> {
    rows(&diff(scratch, operations, &[]).succeeded().stdout)
}

/// Writes `live.json`, with the fixture's instances and then these changes to each of its four rows.
pub fn write_live(scratch: &Scratch, changes: [Value; 4]) {
    let row = |(name, index, az, ip): (&str, usize, &str, &str), changes: Value| {
        let mut row = json!({
            "instance": format!("{name}/id-{name}-{index}"), "index": index.to_string(), "az": az, "ips": ip,
            "deployment": "shop", "bootstrap": (index == 0).to_string(), "vm_cid": "vm",
            "disk_cids": if name == "db" { "disk" } else { "" },
        });
        row.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        row
    };
    let places = [
        ("db", 0, "z1", "10.0.1.9"),
        ("db", 1, "z2", "10.0.2.9"),
        ("web", 0, "z1", "10.0.1.7"),
        ("web", 1, "z1", "10.0.1.8"),
    ];
    let rows: Vec<Value> =
        places.into_iter().zip(changes).map(|(place, changes)| row(place, changes)).collect();
    scratch.write("live.json", json!({"Tables": [{"Rows": rows}]}).to_string());
}
