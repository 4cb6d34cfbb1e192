use serde_json::{Value, json};

use super::site::{Site, group, job};
use crate::support::{Outcome, assert_mentions};

const LINK: &str = "link('db').then { [_1.p('port'), _1.address, *_1.instances.map(&:address)] }.join(' ')";

/// Renders a consumer of the link `db`, which the deployment `data` provides.
fn link_to_data(site: &Site, provider: Value, more: &[&str]) -> Outcome {
    let groups = [group("store", provider, json!({}))];
    let features = json!({"use_dns_addresses": false});
    site.manifest("data.yml", json!({"name": "data", "features": features, "instance_groups": groups}));
    let consumer = job("app", json!({"consumes": {"db": {"from": "main", "deployment": "data"}}}));
    site.render(json!([group("web", consumer, json!({}))]), more)
}

fn sharing(port: Value) -> Value {
    job("db", json!({"provides": {"db": {"as": "main", "shared": true}}, "properties": {"port": port}}))
}

#[test]
fn a_link_from_another_deployment_has_that_deployments_properties_names_and_features() {
    let site = Site::showing(&format!("{LINK} + ' ' + spec.ip"));
    link_to_data(&site, sharing(json!(6000)), &["--linked", "data.yml"]).succeeded();
    assert_eq!(site.shown("web", "app"), ["6000 q-s0.store.private.data.bosh 10.0.1.2 10.0.1.3"]);
    assert!(!site.path("rendered/store").exists());
}

#[test]
fn another_deployments_instances_can_be_pinned() {
    let site = Site::showing(LINK);
    let row =
        json!({"deployment": "data", "instance": "store/a", "index": "0", "az": "z2", "ips": "10.0.2.7"});
    site.write("live.json", json!({"Tables": [{"Rows": [row]}]}).to_string());
    link_to_data(&site, sharing(json!(1)), &["--linked", "data.yml", "--instances", "live.json"]).succeeded();
    assert_eq!(site.shown("web", "app"), ["1 q-s0.store.private.data.bosh 10.0.2.7"]);
}

#[test]
fn a_link_that_another_deployment_cannot_give_says_what_is_missing() {
    let linked = ["--linked", "data.yml"];
    for (provider, more, says) in [
        (sharing(json!(1)), &[][..], "--linked"),
        (job("db", json!({"provides": {"db": {"as": "main"}}})), &linked, "not `shared: true`"),
        (job("db", json!({"release": "postgres"})), &linked, "--release postgres=PATH"),
        (sharing(json!("((port))")), &linked, "((port))"),
    ] {
        assert_mentions(&link_to_data(&Site::showing(LINK), provider, more).refused(), &[says]);
    }
}

#[test]
fn a_broken_addon_job_is_reported_though_a_linked_deployment_has_it_too() {
    let site = Site::showing(LINK);
    site.job("agent", "properties: [", "1");
    site.write(
        "runtime.yml",
        json!({"addons": [{"name": "a", "jobs": [job("agent", json!({}))]}]}).to_string(),
    );
    let more = ["--linked", "data.yml", "--runtime-config", "runtime.yml"];
    assert_mentions(&link_to_data(&site, sharing(json!(1)), &more).refused(), &["jobs/agent/spec"]);
}

#[test]
fn naming_the_own_deployment_needs_no_sharing_and_from_may_be_dotted() {
    let site = Site::showing("link('db').p('port')");
    let consumer =
        job("app", json!({"consumes": {"db": {"from": "shop.store.db.db", "deployment": "shop"}}}));
    let groups = json!([group("web", consumer, json!({})), group("store", job("db", json!({})), json!({}))]);
    site.render(groups, &[]).succeeded();
    assert_eq!(site.shown("web", "app"), ["5432"]);
}

#[test]
fn an_optional_link_that_is_asked_for_by_name_must_exist() {
    let consumer = job("app", json!({"consumes": {"db": {"from": "mian"}}}));
    let groups = json!([group("web", consumer, json!({})), group("store", sharing(json!(1)), json!({}))]);
    assert_mentions(&Site::showing("1").render(groups, &[]).refused(), &["`mian`", "did you mean `main`?"]);
}

#[test]
fn a_spec_cannot_name_a_link_twice() {
    let site = Site::showing("1");
    site.job(
        "app",
        "consumes: [{name: db, type: a, optional: true}, {name: db, type: b, optional: true}]",
        "1",
    );
    let errors = site.render(json!([group("web", job("app", json!({})), json!({}))]), &[]).refused();
    assert_mentions(&errors, &["`db` is listed twice", "jobs/app/spec:3"]);
}

#[test]
fn maps_inside_lists_and_links_have_the_bosh_clis_key_order() {
    let site = Site::showing("link('db').p('port').keys.join(' ')");
    let provider = job("db", json!({"properties": {"port": {"b10": 1, "b9": 1, "a": 1}}}));
    let groups = json!([group("web", job("app", json!({})), json!({})), group("store", provider, json!({}))]);
    site.render(groups, &[]).succeeded();
    assert_eq!(site.shown("web", "app"), ["a b9 b10"]);
}
