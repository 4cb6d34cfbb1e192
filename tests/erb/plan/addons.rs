use serde_json::{Value, json};

use super::site::{Site, job, web};

/// Whether a runtime config's addon with these filters lands on the group `web`.
fn applies(stemcell: Value, filters: Value) -> bool {
    let site = Site::showing("spec.job.templates.size");
    let mut addon = filters;
    (addon["name"], addon["jobs"]) = (json!("extra"), json!([job("db", json!({}))]));
    site.write("runtime.yml", json!({"addons": [addon]}).to_string());
    let manifest = json!({"stemcells": [stemcell], "instance_groups": [web(json!({}))]});
    site.render(manifest, &["--runtime-config", "runtime.yml"]).succeeded();
    site.shown("web", "app") == ["2"]
}

#[test]
fn a_filter_matches_when_all_of_its_criteria_do() {
    for (filters, wanted) in [
        (json!({"include": {"deployments": ["other", "shop"], "azs": ["z2"]}}), true),
        (json!({"include": {"deployments": ["shop"], "lifecycle": "errand"}}), false),
        (json!({"include": {"teams": ["ops"]}}), false),
        (json!({"include": {"jobs": [{"name": "app", "release": "other"}]}}), false),
        (json!({"exclude": {"networks": ["private"], "instance_groups": ["other"]}}), true),
        (json!({"exclude": {"networks": ["private"]}}), false),
        (json!({"include": {}, "exclude": {}}), true),
    ] {
        let stemcell = json!({"alias": "default", "os": "ubuntu-jammy", "version": "1"});
        assert_eq!(applies(stemcell, filters.clone()), wanted, "{filters}");
    }
}

#[test]
fn a_stemcell_that_is_given_by_name_has_the_os_in_that_name() {
    let stemcell =
        json!({"alias": "default", "name": "bosh-aws-xen-hvm-ubuntu-jammy-go_agent", "version": "1"});
    for (os, wanted) in [("ubuntu-jammy", true), ("ubuntu-noble", false)] {
        assert_eq!(applies(stemcell.clone(), json!({"include": {"stemcell": [{"os": os}]}})), wanted);
    }
}

#[test]
fn an_addon_that_applies_nowhere_needs_no_release() {
    let site = Site::showing("1");
    let addon = json!({
        "name": "windows", "jobs": [{"name": "agent", "release": "absent"}],
        "include": {"stemcell": [{"os": "windows2019"}]},
    });
    site.write(
        "runtime.yml",
        json!({"releases": [{"name": "absent", "version": "1"}], "addons": [addon]}).to_string(),
    );
    site.render(json!([web(json!({}))]), &["--runtime-config", "runtime.yml"]).succeeded();
    assert_eq!(site.shown("web", "app"), ["1"]);
}
