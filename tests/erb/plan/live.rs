//! `--instances`.

use serde_json::{Value, json};

use super::site::{Site, web};
use crate::support::{Outcome, assert_mentions};

const FACTS: &str =
    "[index, spec.id[0, 4], spec.az, spec.bootstrap, *spec.networks.to_h.values.map(&:ip)].join(' ')";

fn row(index: usize, id: &str, az: &str, ips: &str) -> Value {
    json!({
        "instance": format!("web/{id}"), "process_state": "running", "az": az, "ips": ips, "deployment": "shop",
        "index": index.to_string(), "bootstrap": (id == "boot").to_string(), "ignore": "false",
    })
}

fn render(site: &Site, rows: Value, changes: Value) -> Outcome {
    site.write(
        "live.json",
        json!({"Tables": [{"Content": "instances", "Rows": rows}], "Lines": []}).to_string(),
    );
    site.render(json!([web(changes)]), &["--instances", "live.json"])
}

fn pinned(rows: Value, changes: Value) -> Vec<String> {
    let site = Site::showing(FACTS);
    render(&site, rows, changes).succeeded();
    site.shown("web", "app")
}

#[test]
fn live_instances_keep_their_index_id_zone_role_and_address() {
    let process = json!({"instance": "web/boot", "process": "app", "index": ""});
    let rows = json!([row(4, "boot", "z1", "10.0.1.9"), process, row(1, "beef", "z2", "10.0.2.8")]);
    assert_eq!(
        pinned(rows, json!({"instances": 2})),
        ["1 beef z2 false 10.0.2.8", "4 boot z1 true 10.0.1.9"]
    );
}

#[test]
fn new_instances_take_free_indexes_the_emptier_zone_and_free_addresses() {
    let shown = pinned(json!([row(1, "boot", "z1", "10.0.1.2")]), json!({"instances": 3}));
    let places: Vec<_> = shown.iter().map(|facts| &facts[7..]).collect();
    assert_eq!(places, ["z2 false 10.0.2.2", "z1 true 10.0.1.2", "z1 false 10.0.1.3"]);
}

#[test]
fn each_address_goes_to_its_own_network() {
    let networks =
        json!([{"name": "dhcp", "default": ["dns", "gateway"]}, {"name": "private"}, {"name": "pool"}]);
    let rows = json!([row(0, "boot", "z1", "203.0.113.2\n10.0.1.9\n172.16.0.5")]);
    assert_eq!(
        pinned(rows, json!({"networks": networks})),
        ["0 boot z1 true 172.16.0.5 10.0.1.9 203.0.113.2"]
    );
}

#[test]
fn a_static_ip_is_kept_only_while_the_manifest_lists_it() {
    let networks = json!([{"name": "private", "static_ips": ["10.0.1.100", "10.0.1.105"]}]);
    let rows = json!([row(0, "boot", "z1", "10.0.1.101"), row(1, "beef", "z1", "10.0.1.100")]);
    assert_eq!(
        pinned(rows, json!({"instances": 2, "networks": networks})),
        ["0 boot z1 true 10.0.1.105", "1 beef z1 false 10.0.1.100"]
    );
}

#[test]
fn a_list_that_cannot_be_used_is_refused() {
    let other = json!({"instance": "web/a", "index": "0", "deployment": "other"});
    for (rows, says) in [
        (json!([{"instance": "web/a", "az": "z1"}]), "--details"),
        (json!([row(0, "a", "z1", "nonsense")]), "not addresses"),
        (json!([row(0, "a", "z1", ""), row(0, "b", "z1", "")]), "web/0 is listed twice"),
        (json!([other]), "none of the live instances"),
    ] {
        assert_mentions(&render(&Site::showing("1"), rows, json!({})).refused(), &[says, "live.json"]);
    }
}
