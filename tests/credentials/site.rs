//! A deployment in which `app` links to `store`, and both write out what they are given.

use serde_json::Value;

use crate::support::{Run, Scratch};

const MANIFEST: &str = "\
name: site
releases: [{name: site, version: '1'}]
stemcells: [{alias: default, os: ubuntu-noble, version: latest}]
update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1000, update_watch_time: 1000}
instance_groups:
- name: back
  instances: 2
  azs: [z1]
  networks: [{name: net}]
  vm_type: small
  stemcell: default
  jobs:
  - name: store
    release: site
    properties: {tls: ((store_tls))}
- name: front
  instances: 1
  azs: [z1]
  networks: [{name: net}]
  vm_type: small
  stemcell: default
  jobs:
  - name: app
    release: site
    properties: {tls: ((app_tls))}
variables:
- {name: ca, type: certificate, options: {is_ca: true, common_name: ca, key_length: 2048, duration: 3650}}
- name: store_tls
  type: certificate
  options: {ca: ca, common_name: store.internal, alternative_names: [store.internal], key_length: 2048}
- name: app_tls
  type: certificate
  options: {ca: ca, common_name: app, extended_key_usage: [client_auth], key_length: 2048}
";

const CLOUD: &str = "\
azs: [{name: z1}]
vm_types: [{name: small}]
networks: [{name: net, subnets: [{az: z1, range: 10.0.0.0/24, gateway: 10.0.0.1}]}]
";

pub const STORE: &str = "/instance_groups/name=back/jobs/0/properties";
pub const APP: &str = "/instance_groups/name=front/jobs/0/properties";
pub const SETTINGS: &str = "manifest: site.yml\ncloud-configs: [cloud.yml]\nreleases: [site=release]\nvars-store: creds.yml\nops-files: [ops.yml]\n";

pub fn site() -> Scratch {
    let site = Scratch::with(&[
        ("jobsmith.yml", SETTINGS),
        ("site.yml", MANIFEST),
        ("cloud.yml", CLOUD),
        ("ops.yml", "[]"),
    ]);
    for (job, links) in [("store", "provides"), ("app", "consumes")] {
        let templates =
            "{ca.erb: ca.pem, certificate.erb: certificate.pem, private_key.erb: key.pem, check.erb: check}";
        let properties = "{tls: {}, extra: {}}";
        let spec = format!(
            "name: {job}\ntemplates: {templates}\n{links}: [{{name: db, type: db}}]\nproperties: {properties}\n"
        );
        site.write(&format!("release/jobs/{job}/spec"), spec).write(&format!("release/jobs/{job}/monit"), "");
        site.write(&format!("release/jobs/{job}/templates/check.erb"), "");
        for field in ["ca", "certificate", "private_key"] {
            site.write(
                &format!("release/jobs/{job}/templates/{field}.erb"),
                format!("<%= p('tls')['{field}'] %>"),
            );
        }
    }
    site
}

/// The site with its credentials generated.
pub fn rendered_site() -> Scratch {
    let site = site();
    site.run(&["render"]).succeeded();
    site
}

/// Makes `ops.yml` set each path to its value. Each operation is one line.
pub fn set(site: &Scratch, changes: &[(&str, &str)]) {
    let line =
        |(path, value): &(&str, &str)| format!("- {{type: replace, path: \"{path}\", value: {value}}}\n");
    site.write(
        "ops.yml",
        format!(
            "{}{}",
            String::from_iter(changes.iter().map(line)),
            if changes.is_empty() { "[]" } else { "" }
        ),
    );
}

/// Makes `app` fail to render unless the Ruby `condition` holds. `x` is its property `extra`.
pub fn require(site: &Scratch, condition: &str) {
    let helpers = "x = p('extra'); cert = ->(text) { OpenSSL::X509::Certificate.new(text) }; key = ->(text) { OpenSSL::PKey::RSA.new(text) }";
    site.write(
        "release/jobs/app/templates/check.erb",
        format!("<% {helpers}; raise 'no' unless {condition} %>"),
    );
}

pub fn json(site: &Scratch, args: &[&str]) -> Value {
    let outcome = site.jobsmith(args).args(["--format", "json"]).run();
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("no JSON: {outcome:?}"))
}

/// Each finding of `lint` as `severity rule file:line`.
pub fn findings(site: &Scratch) -> Vec<String> {
    let line = |found: &Value| {
        let text = |key: &str| found[key].as_str().unwrap_or("").to_owned();
        format!("{} {} {}:{}", text("severity"), text("rule"), text("file"), found["line"])
    };
    json(site, &["lint"])["findings"].as_array().unwrap().iter().map(line).collect()
}

pub fn store(site: &Scratch) -> Value {
    serde_yaml::from_str(site.read("creds.yml").trim_start_matches('\u{feff}')).unwrap()
}

pub fn save_store(site: &Scratch, store: &Value) {
    site.write("creds.yml", serde_yaml::to_string(store).unwrap());
}

pub fn sh(site: &Scratch, script: &str) -> String {
    site.command("sh").args(["-ec", script]).run().succeeded().stdout
}

/// Whether OpenSSL verifies `certificate` against `trusted`.
pub fn verifies(site: &Scratch, certificate: &Value, trusted: &Value) -> bool {
    site.write("leaf.pem", certificate.as_str().unwrap()).write("trusted.pem", trusted.as_str().unwrap());
    let verify = [
        "verify",
        "-x509_strict",
        "-partial_chain",
        "-no-CApath",
        "-no-CAstore",
        "-CAfile",
        "trusted.pem",
        "leaf.pem",
    ];
    site.command("openssl").args(verify).run().status == Some(0)
}

/// What OpenSSL prints of a certificate.
pub fn described(site: &Scratch, certificate: &Value) -> String {
    sh(site.write("shown.pem", certificate.as_str().unwrap()), "openssl x509 -noout -text -in shown.pem")
}

/// Signs the stored certificate `name` again with the stored `ca`, to end so many days from now.
pub fn set_expiry(site: &Scratch, name: &str, days: i32) {
    let script = "\
        store = YAML.load_file('creds.yml')
        leaf = OpenSSL::X509::Certificate.new(store[ARGV[0]]['certificate'])
        leaf.not_after = Time.now + ARGV[1].to_i * 86_400 + 3600
        leaf.not_before = leaf.not_after - 400 * 86_400
        store[ARGV[0]]['certificate'] = leaf.sign(OpenSSL::PKey.read(store['ca']['private_key']), 'SHA256').to_pem
        File.write('creds.yml', store.to_yaml)";
    site.command("ruby")
        .args(["-ryaml", "-ropenssl", "-e", script, "--", name, &days.to_string()])
        .run()
        .succeeded();
}
