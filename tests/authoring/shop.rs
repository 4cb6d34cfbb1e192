//! A small deployment with its release, which lints clean.

use serde_json::Value;

use crate::support::{Outcome, Scratch};

pub const SPEC: &str = "\
name: web
description: Serves the shop.
templates: {web.conf.erb: config/web.conf}
consumes:
- {name: db, type: database, optional: true}
provides:
- {name: web, type: http, properties: [port]}
properties:
  port: {description: The port to listen on., default: 80}
  banner: {default: hello}
  max_connections: {default: 10}
  tls.enabled: {default: false}
  tls.certificate: {type: certificate, example: PEM}
  password: {}
  headers: {default: {server: shop}}
";

pub const TEMPLATE: &str = "\
listen <%= p('port') %> <%= p('banner') %> <%= p('max_connections') %>
<%= p('tls').to_json %> <%= p('password', '') %> <%= p('headers').to_json %>
<% if_link('db') do |db| %><%= db.p('port') %><% end %>
";

pub const MANIFEST: &str = "\
name: shop
releases: [{name: shop, version: latest}]
stemcells: [{alias: default, os: ubuntu-jammy, version: latest}]
update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1000, update_watch_time: 1000}
instance_groups:
- name: frontend
  instances: 1
  azs: [z1]
  vm_type: small
  stemcell: default
  networks: [{name: default}]
  jobs:
  - name: web
    release: shop
    properties:
      port: 8080
";

const CLOUD_CONFIG: &str = "\
azs: [{name: z1}]
vm_types: [{name: small}]
compilation: {workers: 1, az: z1, vm_type: small, network: default}
networks:
- name: default
  subnets: [{az: z1, range: 10.0.0.0/24, gateway: 10.0.0.1}]
";

pub const SETTINGS: &str = "manifest: manifest.yml\nreleases: [shop]\ncloud-configs: [cloud.yml]\n";

pub fn shop() -> Scratch {
    Scratch::with(&[
        ("shop/config/final.yml", "name: shop\n"),
        ("shop/jobs/web/spec", SPEC),
        ("shop/jobs/web/monit", ""),
        ("shop/jobs/web/templates/web.conf.erb", TEMPLATE),
        ("manifest.yml", MANIFEST),
        ("cloud.yml", CLOUD_CONFIG),
        ("jobsmith.yml", SETTINGS),
    ])
}

/// The shop with other lines under its job's `properties`.
pub fn shop_with_properties(lines: &str) -> Scratch {
    shop().and(&[("manifest.yml", &MANIFEST.replace("      port: 8080\n", lines))])
}

/// Packs the release as `bosh create-release --tarball` does.
pub fn pack(scratch: &Scratch, name: &str) {
    let script = format!(
        "mkdir -p packed/jobs && cp -r shop/jobs/web job && mv job/spec job/job.MF && tar czf packed/jobs/web.tgz -C job . &&
         echo '{{name: shop, version: \"1.2\", jobs: [{{name: web}}]}}' > packed/release.MF && tar czf '{name}' -C packed ."
    );
    assert!(scratch.command("sh").args(["-c", &script]).status().unwrap().success());
}

/// Each finding of a JSON report as `SEVERITY RULE FILE:LINE`, with only the file's own name.
pub fn findings(outcome: &Outcome) -> Vec<String> {
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"));
    let line = |found: &Value| {
        let text = |key: &str| found[key].as_str().unwrap_or("");
        let file = text("file").rsplit('/').next().unwrap();
        format!("{} {} {file}:{}", text("severity"), text("rule"), found["line"])
    };
    report["findings"].as_array().unwrap().iter().map(line).collect()
}
