//! What the plan says, the line that it names, and how it gates a pipeline.

use serde_json::json;

use crate::fixture::*;
use crate::support::{Scratch, assert_mentions, assert_omits};

/// The rows for an edit to one of the fixture's files.
fn rows_of_edit(file: &str, from: &str, to: &str) -> Vec<String> {
    let (old, new) = (shop(), shop());
    new.write(file, new.read(file).replace(from, to));
    rows(&new.run(&["diff", "--against", old.root().to_str().unwrap()]).succeeded().stdout)
}

#[test]
fn the_plan_comes_first_with_lost_data_at_its_top() {
    let operations = set(&format!("{WEB_PROPERTIES}/workers?"), "8")
        + &remove(&format!("{DB}/persistent_disk_type"))
        + &set(&format!("{DB}/vm_type"), "large");
    assert_eq!(
        diff(&shop(), &operations, &[]).succeeded().stdout.split("\nJobs whose").next().unwrap(),
        "\
Plan: 2 to recreate, 2 to update, 2 disks orphaned

DISK ORPHANED  db/0-1   persistent_disk_type removed (ops.yml:2)
recreate       db/0-1   vm_type small -> large (ops.yml:3)
update         web/0-1  workers 4 -> 8 (ops.yml:1)
"
    );
}

#[test]
fn each_reason_names_the_line_that_caused_it() {
    let shop = shop();
    let static_ips = "[{name: net, static_ips: [10.0.1.100-10.0.1.101]}]";
    for (operations, expected) in [
        (
            set("/stemcells/0/version", "'1.6'"),
            &["recreate db/0-1, web/0-1 stemcell 1.5 -> 1.6 (ops.yml:1)"][..],
        ),
        (
            set(&format!("{WEB}/env?"), "{bosh: {swap_size: 0}}"),
            &["recreate web/0-1 env.bosh.swap_size set to 0 (ops.yml:1)"],
        ),
        (set(&format!("{WEB}/networks"), static_ips), &["recreate web/0-1 new static IP on net (ops.yml:1)"]),
        (set(&format!("{WEB}/instances"), "1"), &["delete web/1 instances 2 -> 1 (ops.yml:1)"]),
        (remove(WEB), &["delete web/0-1 instance group removed (ops.yml:1)"]),
        (
            set(&format!("{DB}/persistent_disk_type"), "big"),
            &["migrate disk db/0-1 disk ssd of 1024 MB -> big of 4096 MB (ops.yml:1)"],
        ),
        (
            set(&format!("{DB}/azs"), "[z1]"),
            &[
                "DISK ORPHANED db/1 deleted: azs [z1, z2] -> [z1] (ops.yml:1)",
                "create db/2 azs [z1, z2] -> [z1] (ops.yml:1)",
            ],
        ),
        (
            set(&format!("{DB}/jobs/0/properties/port"), "1"),
            &[
                "update db/0-1 port 5432 -> 1 (ops.yml:1)",
                "update web/0-1 link db: port 5432 -> 1 (ops.yml:1)",
            ],
        ),
        (
            set("/tags?", "{team: a}"),
            &["update db/0-1, web/0-1 tags.team set to a, with no restart (ops.yml:1)"],
        ),
        (
            set("/features?", "{use_tmpfs_config: true}"),
            &[
                "recreate db/0-1, web/0-1 env.bosh.job_dir.tmpfs set to true (ops.yml:1);",
                "env.bosh.agent.settings.tmpfs set to true (ops.yml:1)",
            ],
        ),
    ] {
        assert_eq!(plan_rows(&shop, &operations), expected, "{operations}");
    }
}

#[test]
fn a_change_to_the_cloud_config_is_traced_to_its_line() {
    let ram = rows_of_edit("cloud.yml", "ram: 1024", "ram: 2048");
    assert_eq!(ram, ["recreate db/0-1, web/0-1 cloud_properties.ram 1024 -> 2048 (cloud.yml:3)"]);
    let gateway = rows_of_edit("cloud.yml", "gateway: 10.0.2.1", "gateway: 10.0.2.254");
    assert_eq!(gateway, ["recreate db/1 network net: gateway 10.0.2.1 -> 10.0.2.254 (cloud.yml:12)"]);
}

#[test]
fn a_line_that_is_deleted_is_named_where_it_was() {
    let rows = rows_of_edit("shop.yml", "  persistent_disk_type: ssd\n", "");
    assert!(
        rows[0].contains("persistent_disk_type removed (was at ") && rows[0].ends_with("shop.yml:11)"),
        "{rows:?}"
    );
}

#[test]
fn a_changed_named_disk_loses_its_data() {
    let shop = shop();
    shop.write(
        "shop.yml",
        MANIFEST.replace("persistent_disk_type: ssd", "persistent_disks: [{name: data, type: ssd}]"),
    );
    assert_eq!(
        plan_rows(&shop, &set(&format!("{DB}/persistent_disks/0/type"), "big")),
        [
            "DISK ORPHANED db/0-1 data is replaced by an empty disk: disk ssd of 1024 MB -> big of 4096 MB (ops.yml:1)"
        ]
    );
}

#[test]
fn json_has_a_step_for_each_instance() {
    let operations = set(&format!("{DB}/name"), "store")
        + &set("/instance_groups/name=store/migrated_from?", "[{name: db}]");
    assert_eq!(
        diff_json(&shop(), &operations, &[])["plan"][1],
        json!({
            "instance": "store/1", "action": "update", "disk": null, "reasons": ["migrated from db"],
            "locations": ["ops.yml:2"], "certain": true, "errand": false, "was": "db/1",
        })
    );
}

#[test]
fn fail_on_gates_only_the_kinds_that_it_names() {
    let (shop, no_disk) = (shop(), remove(&format!("{DB}/persistent_disk_type")));
    diff(&shop, &no_disk, &["--fail-on", "delete,recreate,create"]).succeeded();
    assert_mentions(
        &diff(&shop, &no_disk, &["--fail-on", "delete,orphan"]).exited(1).stdout,
        &["DISK ORPHANED"],
    );
    diff(&shop, &no_disk, &["--exit-code"]).exited(1);
    diff(&shop, &no_disk, &["--fail-on", "everything"]).exited(2);
    let update_block = set("/update/canaries", "2");
    assert_eq!(
        diff(&shop, &update_block, &["--exit-code", "--fail-on", "update"]).succeeded().stdout,
        "No changes\n"
    );
}

#[test]
fn the_plan_needs_neither_releases_nor_a_cloud_config() {
    let operations = set("/releases/0/version", "'2'") + &set(&format!("{DB}/vm_type"), "large");
    let text = diff(&shop(), &operations, &["shop.yml", "--fail-on", "recreate"]).exited(1).stdout;
    assert_mentions(
        &rows(&text).join("\n"),
        &["may recreate db/0-1 vm_type small -> large", "web/0-1 shop 1 -> 2"],
    );
    assert_mentions(&text, &["Not compared:", "--cloud-config", "jobsmith fetch"]);
}

#[test]
fn an_errand_is_told_apart_from_what_a_deploy_touches() {
    let shop = shop();
    shop.write(
        "shop.yml",
        MANIFEST.replace("- name: web\n  instances", "- name: web\n  lifecycle: errand\n  instances"),
    );
    let title = set(&format!("{WEB_PROPERTIES}/title"), "Other");
    let text = diff(&shop, &title, &["--fail-on", "update"]).succeeded().stdout;
    assert!(text.starts_with("Plan: no instance is touched\n"), "{text}");
    assert_eq!(rows(&text), ["errand web title Shop -> Other (ops.yml:1)"]);
}

#[test]
fn another_name_is_another_deployment() {
    let changes = diff_json(&shop(), &set("/name", "store"), &[]);
    assert_eq!(changes["renamed"], json!({"old": "shop", "new": "store"}));
    assert_eq!(changes["added"], json!(["db/0", "db/1", "web/0", "web/1"]));
    assert_eq!(changes["removed"], json!([]));
    assert_eq!(
        changes["plan"][0]["reasons"],
        json!(["a new deployment beside `shop`, which is not deleted"])
    );
}

#[test]
fn variables_that_come_go_or_converge_are_listed() {
    let shop = shop();
    shop.write(
        "shop.yml",
        format!("{MANIFEST}  \n- {{name: spare, type: ssh}}\nfeatures: {{converge_variables: true}}\n"),
    );
    let operations =
        set("/variables/name=spare/name", "other") + &set("/variables/0/options?", "{length: 40}");
    let changes = diff_json(&shop, &operations, &[]);
    assert_eq!(
        changes["variables"],
        json!({"added": ["other"], "removed": ["spare"], "regenerated": ["web_password"]})
    );
    assert_eq!(changes["plan"][0]["instance"], "web/0");
    assert_mentions(&changes["plan"][0]["reasons"].to_string(), &["((web_password)) is generated again"]);
}

#[test]
fn a_reason_shows_no_secret() {
    let shop = shop();
    shop.write("vars.yml", "api_token: first-token-value\nhashed: {inner-key-one: second-value}\n");
    let operations = set(&format!("{WEB_PROPERTIES}/password"), "inline-hunter2")
        + &set(&format!("{WEB_PROPERTIES}/extra?"), "((api_token))")
        + &set(&format!("{DB}/env?"), "{bosh: {password: '((hashed))'}}");
    for format in ["text", "markdown", "json"] {
        let text = diff(&shop, &operations, &["-l", "vars.yml", "--format", format]).succeeded().stdout;
        assert_mentions(&text, &["env.bosh.password", "extra changed (secret)"]);
        assert_omits(&text, &["hunter2", "first-token", "second-value", "inner-key"]);
    }
}

#[test]
fn a_release_of_another_version_never_passes_for_the_pinned_one() {
    let shop = shop();
    let steps = diff_json(&shop, &set("/releases/0/version", "'2'"), &[]);
    assert_eq!(steps["releases"], json!([{"name": "shop", "old": "1", "new": "2"}]));
    assert_eq!(steps["plan"][0]["certain"], false);
}

#[test]
fn many_reasons_are_counted_in_the_summary_and_listed_below() {
    let shop: Scratch = shop();
    let group = |number: usize| {
        let rest =
            "instances: 1, azs: [z1], vm_type: small, stemcell: default, networks: [{name: net}], jobs: []";
        set("/instance_groups/-", &format!("{{name: extra-{number}, {rest}}}"))
    };
    let text = diff(&shop, &(0..20).map(group).collect::<String>(), &[]).succeeded().stdout;
    let rows = rows(&text);
    assert_eq!((rows.len(), rows[8].as_str()), (9, "create 12 VMs 12 more reasons, listed below"));
    assert_mentions(&text, &["  create extra-19/0\n    new instance group (ops.yml:20)\n"]);
}

#[test]
fn markdown_leads_with_the_plan_and_folds_the_rest() {
    let title = set(&format!("{WEB_PROPERTIES}/title"), "'```<b>'");
    let markdown = diff(&shop(), &title, &["--format", "markdown"]).succeeded().stdout;
    let (lead, folded) = markdown.split_once("\n<details>").unwrap();
    assert_eq!(
        lead,
        "### Plan: 2 to update\n\n````text\nupdate  web/0-1  title Shop -> \"```<b>\" (ops.yml:1)\n````\n"
    );
    assert_mentions(folded, &["````diff\n", "+title=```<b>\n"]);
}
