//! A second deploy on top of the first, or of the live instances.

use serde_json::{Value, json};

use crate::fixture::*;
use crate::support::assert_mentions;

const LIVE: [&str; 2] = ["--instances", "live.json"];

#[test]
fn a_group_in_front_moves_no_address_and_renumbers_no_link() {
    let shop = shop();
    shop.write(
        WEB_TEMPLATE,
        "<%= spec.ip %> <%= link('db').address %> <%= link('db').instances[0].address %>",
    );
    shop.write("shop.yml", format!("{MANIFEST}features: {{use_link_dns_names: true}}\n"));
    let group = "{name: first, instances: 1, azs: [z1], vm_type: small, stemcell: default, networks: [{name: net}], jobs: []}";
    let changes = diff_json(&shop, &set("/instance_groups/0:before", group), &[]);
    assert_eq!((&changes["added"], &changes["changed"]), (&json!(["first/0"]), &json!([])));
}

#[test]
fn the_live_instances_decide_what_is_created_and_deleted() {
    let shop = shop();
    write_live(&shop, [json!({}), json!({"instance": "old/id"}), json!({}), json!({"vm_cid": ""})]);
    let plan = &diff_json(&shop, "[]", &LIVE)["plan"];
    let steps: Vec<_> = plan
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {} {}", it["instance"], it["action"], it["disk"]))
        .collect();
    assert_eq!(
        steps,
        [r#""db/1" "create" "create""#, r#""web/1" "create" null"#, r#""old/1" "delete" "orphan""#]
    );
}

#[test]
fn an_ignored_instance_is_left_alone_and_cannot_be_deleted() {
    let shop = shop();
    write_live(&shop, [json!({}), json!({}), json!({}), json!({"ignore": "true"})]);
    let recreate = diff(&shop, &set(&format!("{WEB}/vm_type"), "large"), &LIVE).succeeded();
    assert_eq!(rows(&recreate.stdout), ["recreate web/0 vm_type small -> large (ops.yml:1)"]);
    assert_mentions(&recreate.stderr, &["`web/1`"]);
    let scale = diff(&shop, &set(&format!("{WEB}/instances"), "1"), &LIVE).succeeded();
    assert_eq!(rows(&scale.stdout), ["delete web/0 instances 2 -> 1 (ops.yml:1)"]);
    assert_mentions(&diff(&shop, &remove(WEB), &LIVE).refused(), &["web/1", "bosh unignore web/id-web-1"]);
}

#[test]
fn a_static_ip_cannot_pass_to_another_group_in_one_deploy() {
    let shop = shop();
    let listed = "  networks: [{name: net, static_ips: [10.0.1.100, 10.0.1.101]}]\n  jobs:\n  - name: web";
    shop.write("shop.yml", MANIFEST.replace("  networks: [{name: net}]\n  jobs:\n  - name: web", listed));
    let rename = set(&format!("{WEB}/name"), "site");
    assert_mentions(
        &diff(&shop, &rename, &[]).refused(),
        &["10.0.1.100", "web/0 still holds it", "migrated_from"],
    );
    let migrate = rename + &set("/instance_groups/name=site/migrated_from?", "[{name: web}]");
    assert_eq!(plan_rows(&shop, &migrate), ["update site/0-1 migrated from web (ops.yml:2)"]);
}

#[test]
fn migrated_from_cannot_move_an_instance_to_another_zone() {
    let operations = set(&format!("{DB}/name"), "store")
        + &set("/instance_groups/name=store/migrated_from?", "[{name: db, az: z1}]");
    assert_mentions(
        &diff(&shop(), &operations, &[]).refused(),
        &["is in the zone `z2`, not `z1`", "ops.yml:2"],
    );
}

#[test]
fn static_ips_on_two_networks_get_the_zones_that_both_allow() {
    let shop = shop();
    let more = "\
- {name: a, subnets: [{azs: [z2, z1], range: 10.4.0.0/24, gateway: 10.4.0.1, static: [10.4.0.10-10.4.0.20]}]}
- name: b
  subnets:
  - {az: z1, range: 10.5.0.0/24, gateway: 10.5.0.1, static: [10.5.0.10-10.5.0.20]}
  - {azs: [z1, z2], range: 10.5.1.0/255.255.255.0, gateway: 10.5.1.1, static: [10.5.1.10-10.5.1.20]}
";
    shop.write("cloud.yml", format!("{CLOUD}{more}"));
    shop.write(
        "release/jobs/db/templates/db.erb",
        "<%= [spec.az, *spec.networks.to_h.values.map(&:ip)].join(' ') %>",
    );
    let networks = "[{name: a, default: [dns, gateway], static_ips: [10.4.0.10-10.4.0.12]}, \
                    {name: b, static_ips: [10.5.0.10, 10.5.1.10, 10.5.0.11]}]";
    shop.write("ops.yml", set(&format!("{DB}/instances"), "3") + &set(&format!("{DB}/networks"), networks));
    shop.run(&["render", "-o", "ops.yml"]).succeeded();
    let placed = [0, 1, 2].map(|index| shop.read(&format!("rendered/db/{index}/jobs/db/db.conf")));
    assert_eq!(placed, ["z2 10.4.0.10 10.5.1.10", "z1 10.4.0.11 10.5.0.10", "z1 10.4.0.12 10.5.0.11"]);
}

/// A group of up to 5 instances in some of the zones, perhaps with a disk or with static IPs.
fn random_group(name: &str, first_host: usize, random: &mut fastrand::Rng) -> Value {
    let zones = [&[1][..], &[2], &[1, 2], &[2, 1]][random.usize(..4)];
    let mut hosts: Vec<usize> = (first_host..first_host + 7).collect();
    random.shuffle(&mut hosts);
    hosts.truncate(random.usize(..6));
    let ips: Vec<_> = hosts.iter().map(|host| format!("10.0.{}.{host}", zones[host % zones.len()])).collect();
    let network =
        if random.bool() { json!({"name": "net", "static_ips": ips}) } else { json!({"name": "net"}) };
    json!({
        "name": name, "instances": ips.len(), "azs": Vec::from_iter(zones.iter().map(|zone| format!("z{zone}"))),
        "vm_type": "small", "stemcell": "default", "networks": [network], "jobs": [],
        "persistent_disk": random.usize(..2) * 1024,
    })
}

#[test]
fn any_second_deploy_ends_with_the_instances_asked_for_and_repeating_one_changes_nothing() {
    let (shop, mut random) = (shop(), fastrand::Rng::with_seed(14));
    for _ in 0..20 {
        let [old, new] =
            [(); 2].map(|()| [("a", 100), ("b", 110)].map(|(name, at)| random_group(name, at, &mut random)));
        shop.write("first.yml", set("/instance_groups", &json!(old).to_string()));
        shop.write("jobsmith.yml", format!("{SETTINGS}ops-files: [first.yml]\n"));
        assert_eq!(diff_json(&shop, "[]", &[])["plan"], json!([]), "{old:?}");

        let changes = diff_json(&shop, &set("/instance_groups", &json!(new).to_string()), &[]);
        let count =
            |groups: &[Value]| groups.iter().map(|group| group["instances"].as_u64().unwrap()).sum::<u64>();
        let steps = |action: &str| {
            changes["plan"].as_array().unwrap().iter().filter(|it| it["action"] == action).count()
        };
        assert_eq!(
            count(&old) + steps("create") as u64 - steps("delete") as u64,
            count(&new),
            "{old:?} {new:?}"
        );
    }
}
