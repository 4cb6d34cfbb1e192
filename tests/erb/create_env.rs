//! The context that `bosh create-env` gives a template, from the bosh CLI's `erb_renderer.rb`.

use crate::support::{Outcome, Scratch, assert_mentions};

const MANIFEST: &str = r##"
name: box
releases: [{name: demo, url: "file://release"}]
resource_pools: [{name: vms, network: net, stemcell: {url: "file://stemcell.tgz"}}]
networks: [{name: net, type: manual, subnets: [{range: 10.0.1.0/24, gateway: 10.0.1.1}]}]
instance_groups:
- name: server
  instances: 1
  resource_pool: vms
  networks: [{name: net, static_ips: [10.0.1.6]}]
  jobs: [{name: app, release: demo, properties: {ports: "80,443", word: "#$a"}}]
cloud_provider: {template: {name: cpi, release: demo}, mbus: "https://10.0.1.6:6868"}
"##;

/// The manifest is not in the current directory, and its `file://` URL starts from its own.
fn render(template: &str) -> (Scratch, Outcome) {
    let scratch = Scratch::with(&[
        ("env/manifest.yml", MANIFEST),
        ("env/release/jobs/cpi/spec", "name: cpi"),
        (
            "env/release/jobs/app/spec",
            "name: app\ntemplates: {out.erb: out}\nproperties: {ports: {}, word: {}}",
        ),
        ("env/release/jobs/app/templates/out.erb", template),
    ]);
    let outcome = scratch.run(&["render", "env/manifest.yml"]);
    (scratch, outcome)
}

#[test]
fn values_are_those_of_the_bosh_cli() {
    let (scratch, outcome) = render(
        "<%= name %> <%= if_link('db') { 1 } %> <%= p('ports') %> <%= JSON.dump(p('word')) %> <%= JSON.dump([p('word')]) %>",
    );
    outcome.succeeded();
    assert_eq!(scratch.read("rendered/server/0/jobs/app/out"), r##"app false 80,443 "\#$a" ["#$a"]"##);
}

#[test]
fn there_are_no_links() {
    assert_mentions(&render("<%= link('db') %>").1.refused(), &["`bosh create-env` has no links"]);
    assert_mentions(&render("<% if_link('db') {}.else {} %>").1.refused(), &["undefined method", "else"]);
}
