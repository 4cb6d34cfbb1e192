//! The plan for native jobs, which no director deploys.

use serde_json::json;

use crate::fixture::{diff, diff_json, set};
use crate::support::{Scratch, assert_mentions};

fn hosts() -> Scratch {
    let job = |name: &str, more: &str| {
        format!(
            "name: {name}\ntemplates: {{conf.j2: config/conf}}\nproperties: {{value: {{default: 1}}}}\n{more}"
        )
    };
    let process = "process: {executable: /bin/true}";
    Scratch::with(&[
        ("jobsmith.yml", "manifest: m.yml\ncloud-configs: [cloud.yml]\nreleases: [r=r]\n"),
        (
            "cloud.yml",
            "networks: [{name: net, subnets: [{range: 10.0.0.0/24, static: [10.0.0.10-10.0.0.20]}]}]",
        ),
        (
            "m.yml",
            "name: site
instance_groups:
- name: node
  instances: 2
  networks: [{name: net, static_ips: [10.0.0.10, 10.0.0.11]}]
  jobs: [{name: store, release: r}, {name: shared, release: r}, {name: api, release: r}]",
        ),
        ("r/jobs/store/spec", &job("store", process)),
        ("r/jobs/store/monit", "check process store"),
        ("r/jobs/store/templates/conf.j2", "value {{ p('value') }}\n"),
        ("r/jobs/shared/spec", &job("shared", "")),
        ("r/jobs/shared/monit", ""),
        ("r/jobs/shared/templates/conf.j2", "value {{ p('value') }}\n"),
        ("r/jobs/api/spec", &job("api", process)),
        ("r/jobs/api/monit", "check process api"),
        ("r/jobs/api/templates/conf.j2", "include /var/vcap/jobs/shared/config/conf\n"),
    ])
}

fn value_of(job: &str) -> String {
    set(&format!("/instance_groups/0/jobs/name={job}/properties?/value"), "2")
}

#[test]
fn each_host_is_named_with_its_address_and_the_jobs_to_restart_in_order() {
    let text = diff(&hosts(), &(value_of("shared") + &value_of("store")), &[]).succeeded().stdout;
    assert_mentions(
        &text,
        &["\nHosts, in order:
  node/0  10.0.0.10  copy store, shared; restart store, api
  node/1  10.0.0.11  copy store, shared; restart store, api
"],
    );
}

#[test]
fn a_host_is_known_by_its_address() {
    let operations = set("/instance_groups/0/instances", "1")
        + &set("/instance_groups/0/networks/0/static_ips", "[10.0.0.11]");
    let plan = &diff_json(&hosts(), &operations, &[])["plan"];
    assert_eq!(plan.as_array().unwrap().len(), 1, "{plan}");
    assert_eq!((&plan[0]["action"], &plan[0]["address"]), (&json!("delete"), &json!("10.0.0.10")));
    assert_eq!(plan[0]["stop"], json!(["api", "store"]));
}

#[test]
fn a_host_at_another_address_gets_every_job() {
    let step =
        &diff_json(&hosts(), &set("/instance_groups/0/networks/0/static_ips/1", "10.0.0.12"), &[])["plan"][0];
    assert_eq!(step["reasons"], json!(["address 10.0.0.11 -> 10.0.0.12"]));
    assert_eq!(
        (&step["copy"], &step["restart"]),
        (&json!(["store", "shared", "api"]), &json!(["store", "api"]))
    );
}

#[test]
fn what_only_a_director_would_act_on_is_no_change() {
    let operations = set("/instance_groups/0/persistent_disk?", "1024") + &set("/tags?", "{a: b}");
    assert_eq!(diff(&hosts(), &operations, &["--exit-code"]).succeeded().stdout, "No changes\n");
}
