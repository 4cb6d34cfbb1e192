//! Each rule finds its mistake at the line that made it, and nothing in what is right.

use crate::fixture::{MANIFEST, WEB, json, replace, shop};
use crate::support::{Scratch, assert_mentions};

/// Each finding as `rule file:line message; help`.
pub fn findings(scratch: &Scratch, args: &[&str]) -> Vec<String> {
    let report = json(scratch, &[&["lint"], args].concat());
    let line = |found: &serde_json::Value| {
        let text = |key: &str| found[key].as_str().unwrap_or("").to_owned();
        format!("{} {}:{} {}; {}", text("rule"), text("file"), found["line"], text("message"), text("help"))
    };
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

fn with_ops(ops: &str) -> Vec<String> {
    findings(shop().write("ops.yml", ops), &["-o", "ops.yml"])
}

#[track_caller]
fn assert_finds(ops: &str, start: &str, parts: &[&str]) {
    let found = with_ops(ops);
    assert!(found.len() == 1 && found[0].starts_with(start), "{ops}gives {found:#?}");
    assert_mentions(&found[0], parts);
}

fn property(name: &str, value: &str) -> String {
    replace(&format!("{WEB}/{name}"), value)
}

#[test]
fn a_clean_deployment_passes_without_credentials_and_nothing_is_written() {
    let shop = shop();
    let before = shop.tree("");
    assert_eq!(shop.run(&["lint", "--strict"]).succeeded().stdout, "");
    assert_eq!(shop.tree(""), before);
}

#[test]
fn an_undeclared_property_gets_the_name_that_was_meant() {
    let undeclared = "undeclared-property ops.yml:2";
    assert_finds(&property("server/drain_wiat?", "1"), undeclared, &["did you mean `server.drain_wait`"]);
    assert_finds(&property("workers?", "1"), undeclared, &["did you mean `server.workers`"]);
    assert_finds(&property("server.workers?", "1"), undeclared, &["{server: {workers: …}}"]);
    assert_finds(
        &replace("/properties?/debug", "true"),
        undeclared,
        &["`web` declares it, but has `properties` of its own"],
    );
}

#[test]
fn a_property_that_some_job_reads_is_not_undeclared() {
    let shop = shop();
    let shared = "properties: &both {title: a, password: ((db_password))}\n";
    let [web, db] = [
        "properties:\n      title: Shop\n      server: {drain_wait: 5}\n      k8s-args: {port: 80}\n",
        "properties:\n      password: ((db_password))\n",
    ];
    for manifest in [
        MANIFEST.replace(web, shared).replace(db, "properties: *both\n"),
        MANIFEST.replace(web, "\n").replace(db, "\n") + shared,
        MANIFEST.replace("{drain_wait: 5}", "((server))"),
    ] {
        shop.write("shop.yml", &manifest);
        let supplied: &[&str] =
            if manifest.contains("((server))") { &["-v", "server={workers: 1, spare: 2}"] } else { &[] };
        assert_eq!(findings(&shop, supplied), [""; 0], "{manifest}");
    }
}

#[test]
fn a_missing_property_points_at_the_job_or_at_what_removed_it() {
    assert_finds(
        &format!("- type: remove\n  path: {WEB}/title\n"),
        "missing-property ops.yml:2",
        &["`title`"],
    );
    assert_finds(&property("title", "Null"), "missing-property shop.yml:12", &["`title`"]);
}

#[test]
fn mistakes_in_the_manifest_are_found() {
    assert_finds(
        &replace("/instance_groups/0/persistant_disk?", "1"),
        "unknown-key ops.yml:2",
        &["`persistent_disk`"],
    );
    assert_finds(
        &replace("/instance_groups/0/stemcell", "defualt"),
        "unknown-reference ops.yml:3",
        &["`default`"],
    );
    assert_finds(
        &replace("/releases/-", "{name: shop, version: '1'}"),
        "duplicate-name ops.yml:3",
        &["`shop`"],
    );
    assert_finds(
        &replace("/instance_groups/0/jobs/0/consumes?/bd", "nil"),
        "unknown-link ops.yml:2",
        &["`db`"],
    );
    assert_finds(
        &replace("/instance_groups/0/jobs/0/consumes?/db", "{from: x}"),
        "unresolved-link ops.yml:2",
        &["`x`"],
    );
}

#[test]
fn mistakes_with_variables_are_found() {
    assert_finds(&property("title", "((titel))"), "undefined-variable ops.yml:3", &["((titel))"]);
    assert_finds(
        &replace("/variables/-", "{name: spare, type: password}"),
        "unused-variable ops.yml:3",
        &["`spare`"],
    );
    let inline = property("title", "https://shop:hunter2@example.com");
    assert_finds(&inline, "inline-secret ops.yml:3", &["`title`"]);
    assert_eq!(findings(shop().write("creds.yml", "spare: x\n"), &[]), [""; 0]);
}

#[test]
fn a_scalar_surprises_only_where_reading_it_loses_something() {
    for (path, value, read) in [
        ("/tags?/country", "NO", "false"),
        ("/stemcells/0/version", "1.10", "1.1"),
        ("/tags?/account", "0123", "83"),
        ("/tags?/commit", "12e34", "number"),
    ] {
        assert_finds(&replace(path, value), "surprising-scalar ops.yml:3", &[value, read]);
    }
    let meant = [
        property("debug?", "yes"),
        replace("/tags?", "{ratio: 0.50, mode: 0644, version: 1.5, a: 'NO', b: True}"),
    ];
    assert_eq!(with_ops(&meant.concat()), [""; 0]);
}

#[test]
fn output_that_does_not_parse_points_at_the_value_that_broke_it() {
    assert_finds(&property("title", "'say \"hi\"'"), "invalid-output ops.yml:3", &["config/web.yml"]);
}

#[test]
fn a_flag_that_the_script_sets_too_is_found_but_not_one_of_another_command() {
    assert_finds(&property("k8s-args/config?", "other.yml"), "flag-set-twice ops.yml:2", &["--config"]);
}

#[test]
fn a_value_is_unsafe_exactly_when_a_real_shell_changes_it() {
    let shop = shop();
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = [
        "a", "b=1", ",", "/", ".", "%", " ", "<", ";", "$HOME", "`", "\"", "'", "{a,b}", "(", "&", "\\a",
        "#", "~",
    ];
    let values: Vec<String> = (0..150)
        .map(|_| (0..random.usize(1..4)).map(|_| pieces[random.usize(..pieces.len())]).collect())
        .map(|value: String| format!("x{value}y"))
        .collect();
    let flag = |(index, value): (usize, &String)| {
        let entry = serde_json::json!({"name": format!("w{index}"), "instances": 1, "azs": ["z1"], "networks": [{"name": "default"}], "vm_type": "small", "stemcell": "default",
            "jobs": [{"name": "web", "release": "shop", "properties": {"title": "a", "k8s-args": {"x": value}}}]});
        replace("/instance_groups/-", &entry.to_string())
    };
    shop.write("ops.yml", values.iter().enumerate().map(flag).collect::<String>());
    let found = findings(&shop, &["-o", "ops.yml"]);
    for (index, value) in values.iter().enumerate() {
        // With no PATH, the pieces name no program for the shell to run.
        let echoed = shop
            .command("/bin/bash")
            .env("PATH", "")
            .args(["-c", &format!("printf '[%s]' --x={value}")])
            .output()
            .unwrap();
        let changed = echoed.stdout != format!("[--x={value}]").as_bytes();
        let reported = found
            .iter()
            .any(|found| found.starts_with(&format!("shell-unsafe-value ops.yml:{} ", 3 * index + 3)));
        assert_eq!(reported, changed, "{value}");
    }
}

#[test]
fn a_value_that_the_operator_quoted_for_the_shell_passes() {
    assert_eq!(
        with_ops(&(property("k8s-args/a?", "\"'memory<100Mi'\"") + &property("k8s-args/b?", "memory\\<1"))),
        [""; 0]
    );
}

#[test]
fn without_releases_or_a_cloud_config_it_checks_the_rest_and_says_so() {
    let shop = shop();
    shop.write("ops.yml", replace("/instance_group?", "[]"));
    let outcome = shop.run(&["lint", "shop.yml", "-o", "ops.yml"]).exited(1);
    assert_eq!(outcome.stdout.matches("error[").count(), 1, "{}", outcome.stdout);
    assert_mentions(&outcome.stderr, &["--cloud-config", "the jobs of `shop`"]);
}

#[test]
fn a_flood_of_findings_is_cut_short_and_says_so() {
    let keys: String = (0..12_000).map(|number| format!("    extra{number}: 1\n")).collect();
    let shop = shop();
    shop.write(
        "shop.yml",
        MANIFEST.replacen("    release: shop\n", &format!("    release: shop\n{keys}"), 1),
    );
    let printed = shop.run(&["lint", "--baseline=known.yml", "--update-baseline"]).exited(1).stdout;
    assert_eq!(printed.matches("error[unknown-key]").count(), 10_000);
    assert_eq!(printed.matches("error[limit]").count(), 1);
    assert!(!shop.path("known.yml").exists());
}
