use serde_json::{Value, json};

use super::site::{Site, group, job, web};
use crate::support::assert_mentions;

const PLACE: &str = "[spec.az, *spec.networks.to_h.values.map(&:ip)].join(' ')";

/// The zone and IPs of each instance on these networks, of which the first is the default.
fn placed(instances: usize, mut networks: Value) -> Vec<String> {
    networks[0]["default"] = json!(["dns", "gateway"]);
    let site = Site::showing(PLACE);
    site.render(json!([web(json!({"instances": instances, "networks": networks}))]), &[]).succeeded();
    site.shown("web", "app")
}

#[test]
fn networks_that_share_a_range_share_its_addresses() {
    assert_eq!(placed(1, json!([{"name": "private"}, {"name": "twin"}])), ["z1 10.0.1.2 10.0.1.3"]);
}

#[test]
fn a_prefix_gives_each_instance_a_block_that_is_clear_of_other_addresses() {
    assert_eq!(
        placed(2, json!([{"name": "six"}, {"name": "blocks"}])),
        ["z1 2001:db8::2 2001:db8:0:0:1::", "z2 2001:db8::3 2001:db8:0:0:2::"]
    );
}

#[test]
fn a_vip_pool_is_used_in_the_order_listed() {
    assert_eq!(
        placed(2, json!([{"name": "private"}, {"name": "pool"}])),
        ["z1 10.0.1.2 203.0.113.9", "z2 10.0.2.2 203.0.113.1"]
    );
}

#[test]
fn static_ips_in_several_zones_are_spread_counting_on_from_network_to_network() {
    let networks = json!([
        {"name": "wide", "static_ips": ["10.4.0.100 - 10.4.0.102"]},
        {"name": "wider", "static_ips": ["10.8.0.100 - 10.8.0.102"]},
    ]);
    assert_eq!(
        placed(3, networks),
        ["z1 10.4.0.100 10.8.0.101", "z2 10.4.0.101 10.8.0.100", "z1 10.4.0.102 10.8.0.102"]
    );
}

#[test]
fn a_later_network_with_a_subnet_for_each_zone_decides_the_spread() {
    let networks = json!([
        {"name": "wide", "static_ips": ["10.4.0.100 - 10.4.0.101"]},
        {"name": "private", "static_ips": ["10.0.2.100 - 10.0.2.101"]},
    ]);
    assert_eq!(placed(2, networks), ["z2 10.4.0.100 10.0.2.100", "z2 10.4.0.101 10.0.2.101"]);
}

#[test]
fn errands_take_the_same_addresses_in_turn() {
    let networks = json!([
        {"name": "private", "default": ["dns", "gateway"]},
        {"name": "public", "static_ips": ["198.51.100.1"]},
    ]);
    let errand =
        |name| group(name, job("app", json!({})), json!({"lifecycle": "errand", "networks": networks}));
    let site = Site::showing(PLACE);
    site.render(json!([errand("a"), web(json!({})), errand("b")]), &[]).succeeded();
    assert_eq!(site.shown("web", "app"), ["z1 10.0.1.2"]);
    for name in ["a", "b"] {
        assert_eq!(site.shown(name, "app"), ["z1 10.0.1.3 198.51.100.1"]);
    }
}

#[test]
fn networks_that_the_director_would_refuse_are_refused() {
    let main = json!({"name": "private", "default": ["dns", "gateway"]});
    let listing = |name, ips: [&str; 2]| json!({"name": name, "static_ips": ips});
    for (networks, says) in [
        (json!([listing("private", ["10.0.1.100"; 2])]), "twice"),
        (json!([listing("private", ["10.0.1.100", "10.0.1.120"])]), "10.0.1.120, which is reserved"),
        (json!([listing("dhcp", ["10.0.1.100", "10.0.1.101"])]), "cannot have static IPs"),
        (json!([listing("public", ["198.51.100.1", "198.51.100.2"])]), "cannot be the default"),
        (json!([main, {"name": "public"}]), "needs `static_ips`"),
        (json!([main, listing("pool", ["203.0.113.1", "203.0.113.2"])]), "the cloud config hands out"),
        (json!([{"name": "private", "static_ips": ["::/0"]}]), "at least"),
    ] {
        let manifest = json!([web(json!({"instances": 2, "networks": networks}))]);
        assert_mentions(&Site::showing("1").render(manifest, &[]).refused(), &[says, "manifest.yml:"]);
    }
}

#[test]
fn a_full_network_is_reported_once() {
    let errors = Site::showing("1").render(json!([web(json!({"instances": 600}))]), &[]).refused();
    assert_eq!(errors.matches("no address left").count(), 1, "{errors}");
}

#[test]
fn groups_must_differ_in_dns() {
    let groups = json!([web(json!({"name": "web_app"})), web(json!({"name": "Web-app"}))]);
    assert_mentions(&Site::showing("1").render(groups, &[]).refused(), &["`web_app` and `Web-app`", "DNS"]);
}
