//! A small deployment that has no findings: `web`, run by bpm, links to `db`.

use serde_json::Value;

use crate::support::{Run, Scratch};

const MANIFEST: &str = "\
name: shop
releases: [{name: shop, version: '1'}]
stemcells: [{alias: default, os: ubuntu-jammy, version: '1.500'}]
update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1000, update_watch_time: 1000}
instance_groups:
- name: web
  instances: 2
  azs: [z1]
  networks: [{name: default}]
  vm_type: small
  stemcell: default
  jobs:
  - {name: bpm, release: shop}
  - {name: web, release: shop, properties: {title: Shop}}
- name: db
  instances: 1
  azs: [z1]
  networks: [{name: default}]
  vm_type: small
  stemcell: default
  jobs:
  - {name: db, release: shop, properties: {ca: ((tls.ca))}}
variables:
- {name: ca, type: certificate, options: {is_ca: true, common_name: ca}}
- {name: tls, type: certificate, options: {ca: ca, common_name: db, extended_key_usage: [client_auth, server_auth]}}
";

const CLOUD: &str = "\
azs: [{name: z1}, {name: z2}]
vm_types: [{name: small}]
disk_types: [{name: data, disk_size: 1024}]
networks:
- name: default
  subnets:
  - {az: z1, range: 10.0.0.0/24, gateway: 10.0.0.1}
compilation: {workers: 1, az: z1, vm_type: small, network: default}
";

const WEB_SPEC: &str = "\
name: web
templates: {web.erb: config/web.conf, bpm.erb: config/bpm.yml}
consumes: [{name: db, type: db}]
properties:
  title: {}
  debug: {default: false}
  server.port: {default: 80}
  server.tls.ciphers: {default: [a]}
  sites: {default: []}
  trusted: {type: certificate}
  k8s-args: {default: {}}
";

const WEB_MONIT: &str = "\
check process web
  with pidfile /var/vcap/sys/run/bpm/web/web.pid
  start program \"/var/vcap/jobs/bpm/bin/bpm start web\"
  stop program \"/var/vcap/jobs/bpm/bin/bpm stop web\"
  group vcap
";

const WEB_BPM: &str = "\
processes:
- name: web
  executable: /var/vcap/packages/web/bin/web
  args: <%= p('k8s-args').map { |flag, value| \"--#{flag}=#{value}\" }.to_json %>
";

pub fn shop() -> Scratch {
    Scratch::with(&[
        ("jobsmith.yml", "manifest: shop.yml\ncloud-configs: [cloud.yml]\nreleases: [shop=release]\n"),
        ("shop.yml", MANIFEST),
        ("cloud.yml", CLOUD),
        ("release/jobs/bpm/spec", "name: bpm\ntemplates: {bpm: bin/bpm}\n"),
        ("release/jobs/bpm/monit", ""),
        ("release/jobs/bpm/templates/bpm", "#!/bin/sh\n"),
        ("release/jobs/web/spec", WEB_SPEC),
        ("release/jobs/web/monit", WEB_MONIT),
        ("release/jobs/web/templates/web.erb", "title <%= p('title') %>\n"),
        ("release/jobs/web/templates/bpm.erb", WEB_BPM),
        (
            "release/jobs/db/spec",
            "name: db\ntemplates: {ca.erb: config/ca.crt}\nprovides: [{name: db, type: db}]\nproperties: {ca: {}}\n",
        ),
        ("release/jobs/db/monit", ""),
        ("release/jobs/db/templates/ca.erb", "<%= p('ca') %>\n"),
        ("release/jobs/extra/spec", "name: extra\n"),
        ("release/jobs/extra/monit", ""),
    ])
}

/// What `lint` found.
pub struct Report {
    /// Each finding as `severity rule file:line`.
    pub places: Vec<String>,
    /// The whole report.
    pub json: String,
}

pub fn lint(scratch: &Scratch, args: &[&str]) -> Report {
    report(scratch.jobsmith(&["lint", "--format", "json"]).args(args))
}

pub fn report(command: &mut std::process::Command) -> Report {
    let outcome = command.run();
    let report: Value =
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("no JSON: {outcome:?}"));
    let place = |found: &Value| {
        let text = |key: &str| found[key].as_str().unwrap().to_owned();
        let file = text("file").replace("release/jobs/", "").replace("templates/", "");
        format!("{} {} {file}:{}", text("severity"), text("rule"), found["line"])
    };
    Report {
        places: report["findings"].as_array().unwrap().iter().map(place).collect(),
        json: report.to_string(),
    }
}

/// Replaces text that a file has.
#[track_caller]
pub fn edit(scratch: &Scratch, file: &str, old: &str, new: &str) {
    let text = scratch.read(file);
    assert!(text.contains(old), "{file} has no {old:?}");
    scratch.write(file, text.replacen(old, new, 1));
}
