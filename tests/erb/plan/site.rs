//! A deployment described in a few words, with a release whose jobs print what they are told.

use std::ops::Deref;

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch};

const CLOUD_CONFIG: &str = "
azs: [{name: z1}, {name: z2}]
vm_types: [{name: small}]
networks:
- name: private
  subnets:
  - {az: z1, range: 10.0.1.0/24, gateway: 10.0.1.1, static: [10.0.1.100 - 10.0.1.120], reserved: [10.0.1.120]}
  - {az: z2, range: 10.0.2.0/24, gateway: 10.0.2.1, static: [10.0.2.100 - 10.0.2.120]}
- name: twin
  subnets: [{azs: [z1, z2], range: 10.0.1.0/24, gateway: 10.0.1.1}]
- name: wide
  subnets: [{azs: [z1, z2], range: 10.4.0.0/14, gateway: 10.4.0.1, static: [10.4.0.100 - 10.4.0.120]}]
- name: wider
  subnets: [{azs: [z1, z2], range: 10.8.0.0/14, gateway: 10.8.0.1, static: [10.8.0.100 - 10.8.0.120]}]
- name: six
  subnets: [{azs: [z1, z2], range: '2001:db8::/64', gateway: '2001:db8::1'}]
- name: blocks
  subnets: [{azs: [z1, z2], range: '2001:db8::/64', gateway: '2001:db8::1', prefix: 80}]
- {name: dhcp, type: dynamic, subnets: [{azs: [z1, z2]}]}
- {name: public, type: vip}
- {name: pool, type: vip, subnets: [{azs: [z1, z2], static: [203.0.113.9, 203.0.113.1 - 203.0.113.2]}]}
";

pub struct Site(Scratch);

impl Deref for Site {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Site {
    /// The job `app` prints this Ruby expression, and may consume the link that the job `db` provides.
    pub fn showing(expression: &str) -> Self {
        let site =
            Self(Scratch::with(&[("cloud.yml", CLOUD_CONFIG), ("demo/config/final.yml", "name: demo")]));
        site.job("app", "consumes: [{name: db, type: sql, optional: true}]", expression);
        let db = "provides: [{name: db, type: sql, properties: [port]}]\nproperties: {port: {default: 5432}}";
        site.job("db", db, "spec.ip");
        site
    }

    pub fn job(&self, name: &str, spec: &str, expression: &str) {
        self.write(
            &format!("demo/jobs/{name}/spec"),
            format!("name: {name}\ntemplates: {{out.erb: out}}\n{spec}"),
        );
        self.write(&format!("demo/jobs/{name}/templates/out.erb"), format!("<%= {expression} %>"));
        self.write(&format!("demo/jobs/{name}/monit"), "");
    }

    /// Renders the deployment `shop` with the release `demo`.
    pub fn render(&self, manifest: Value, more: &[&str]) -> Outcome {
        self.render_from("demo", manifest, more)
    }

    pub fn render_from(&self, release: &str, manifest: Value, more: &[&str]) -> Outcome {
        self.manifest("manifest.yml", manifest);
        self.run(
            &[&["render", "manifest.yml", "--cloud-config", "cloud.yml", "--release", release], more]
                .concat(),
        )
    }

    /// Writes a manifest from a list of groups, or from a map with those keys that are not the usual.
    pub fn manifest(&self, file: &str, given: Value) {
        let usual = json!({
            "name": "shop",
            "releases": [{"name": "demo", "version": "1.0"}],
            "stemcells": [{"alias": "default", "os": "ubuntu-jammy", "version": "latest"}],
        });
        let given = if given.is_array() { json!({"instance_groups": given}) } else { given };
        self.write(file, format!("{:#}", with(usual, given)));
    }

    /// What a job printed on each instance of a group, by index.
    pub fn shown(&self, group: &str, job: &str) -> Vec<String> {
        let suffix = format!("/jobs/{job}/out");
        let files = self.tree(&format!("rendered/{group}")).into_iter();
        files.filter(|(path, _)| path.ends_with(&suffix)).map(|(_, text)| text).collect()
    }
}

/// A group of one instance, with one job.
pub fn group(name: &str, job: Value, changes: Value) -> Value {
    let usual = json!({
        "name": name, "instances": 1, "azs": ["z1", "z2"], "vm_type": "small", "stemcell": "default",
        "networks": [{"name": "private"}], "jobs": [job],
    });
    with(usual, changes)
}

pub fn job(name: &str, changes: Value) -> Value {
    with(json!({"name": name, "release": "demo"}), changes)
}

/// The group `web`, with the job `app`.
pub fn web(changes: Value) -> Value {
    group("web", job("app", json!({})), changes)
}

fn with(mut usual: Value, changes: Value) -> Value {
    usual.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    usual
}
