//! A small deployment of an ERB release: two `web` instances that link to one `db`.

use serde_json::Value;

use crate::support::{Run, Scratch};

pub const MANIFEST: &str = "\
name: shop
releases: [{name: shop, version: '1'}]
stemcells: [{alias: default, os: ubuntu-noble, version: latest}]
instance_groups:
- name: web
  instances: 2
  azs: [z1]
  networks: [{name: default}]
  vm_type: small
  stemcell: default
  jobs:
  - name: web
    release: shop
    properties:
      title: Shop
      server: {drain_wait: 5}
      k8s-args: {port: 80}
- name: db
  instances: 1
  azs: [z1]
  networks: [{name: default}]
  vm_type: small
  stemcell: default
  jobs:
  - name: db
    release: shop
    properties:
      password: ((db_password))
update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1000, update_watch_time: 1000}
variables:
- {name: db_password, type: password}
";

pub const WEB_SPEC: &str = "\
name: web
templates: {web.yml.erb: config/web.yml, ctl.erb: bin/ctl}
consumes: [{name: db, type: db}]
properties:
  title: {description: The name of the site.}
  server.drain_wait: {default: 20}
  server.workers: {default: 4}
  debug: {default: false}
  k8s-args: {default: {}}
";

const WEB_CONFIG: &str = "\
title: \"<%= p('title') %>\"
drain_wait: <%= p('server.drain_wait') %>
workers: <%= p('server.workers') %>
index: <%= spec.index %>
db: <%= link('db').instances[0].address %>
auth: <%= Base64.strict_encode64(link('db').p('password')) %>
";

const WEB_SCRIPT: &str = "\
#!/bin/sh
probe --port=80
exec web \\
<% p('k8s-args').each do |flag, value| -%>
  --<%= flag %>=<%= value %> \\
<% end -%>
  --config=config/web.yml
";

const CLOUD: &str = "\
azs: [{name: z1}]
vm_types: [{name: small}]
networks:
- {name: default, subnets: [{az: z1, range: 10.0.0.0/16, gateway: 10.0.0.1}]}
";

pub const SETTINGS: &str =
    "manifest: shop.yml\ncloud-configs: [cloud.yml]\nreleases: [shop=release]\nvars-store: creds.yml\n";

pub fn shop() -> Scratch {
    Scratch::with(&[
        ("jobsmith.yml", SETTINGS),
        ("shop.yml", MANIFEST),
        ("cloud.yml", CLOUD),
        ("release/jobs/web/spec", WEB_SPEC),
        ("release/jobs/web/monit", ""),
        ("release/jobs/web/templates/web.yml.erb", WEB_CONFIG),
        ("release/jobs/web/templates/ctl.erb", WEB_SCRIPT),
        (
            "release/jobs/db/spec",
            "name: db\ntemplates: {db.erb: config/db.conf}\nprovides: [{name: db, type: db, properties: [password]}]\nproperties: {password: {}}\n",
        ),
        ("release/jobs/db/monit", ""),
        ("release/jobs/db/templates/db.erb", "password=<%= p('password') %>\n"),
    ])
}

pub const WEB: &str = "/instance_groups/name=web/jobs/name=web/properties";

/// One operation, three lines long.
pub fn replace(path: &str, value: &str) -> String {
    format!("- type: replace\n  path: {path}\n  value: {value}\n")
}

/// The result of a command that is given `--format json`.
pub fn json(scratch: &Scratch, args: &[&str]) -> Value {
    let outcome = scratch.jobsmith(args).args(["--format", "json"]).run();
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("no JSON: {outcome:?}"))
}

pub fn git(scratch: &Scratch, args: &[&str]) -> String {
    let settings = [
        "user.name=test",
        "user.email=test@example.com",
        "protocol.file.allow=always",
        "commit.gpgsign=false",
    ];
    scratch
        .command("git")
        .args(settings.iter().flat_map(|setting| ["-c", setting]))
        .args(args)
        .run()
        .succeeded()
        .stdout
}

pub fn commit(scratch: &Scratch) {
    git(scratch, &["init", "--quiet"]);
    git(scratch, &["add", "--all"]);
    git(scratch, &["commit", "--quiet", "--message", "Commit"]);
}
