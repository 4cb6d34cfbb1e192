//! The files that a change alters, instance by instance. The deploy plan has its own tests.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::fixture::{MANIFEST, SETTINGS, WEB, WEB_SPEC, commit, git, json, replace, shop};
use crate::support::{Run, Scratch, assert_mentions, assert_omits};

/// The files that a diff names, as paths in the output.
fn named(changes: &Value) -> BTreeSet<String> {
    let paths = |change: &Value| {
        let below = format!("jobs/{}/{}", change["job"].as_str().unwrap(), change["path"].as_str().unwrap());
        Vec::from_iter(
            change["instances"]
                .as_array()
                .unwrap()
                .iter()
                .map(|instance| format!("{}/{below}", instance.as_str().unwrap())),
        )
    };
    changes["changes"].as_array().unwrap().iter().flat_map(paths).collect()
}

#[track_caller]
fn assert_names_what_differs(scratch: &Scratch, ops: &str, more: &[&str]) {
    scratch.run(&[&["render", "--out", "after", "-o", ops], more].concat()).succeeded();
    let (before, after) = (scratch.tree("before"), scratch.tree("after"));
    let paths = before.keys().chain(after.keys()).filter(|path| path.contains('/'));
    let differing: BTreeSet<_> =
        paths.filter(|path| before.get(*path) != after.get(*path)).cloned().collect();
    assert!(!differing.is_empty(), "{ops} changes nothing");
    assert_eq!(
        named(&json(scratch, &[&["diff", "-o", ops, "--without", ops], more].concat())),
        differing,
        "{ops}"
    );
}

#[test]
fn the_files_named_are_those_that_differ_between_two_renders() {
    let shop = shop();
    shop.run(&["render", "--out", "before"]).succeeded();
    let changes = [
        replace(&format!("{WEB}/title"), "Other"),
        replace("/instance_groups/name=web/instances", "1"),
        replace("/instance_groups/name=web/instances", "5") + &replace(&format!("{WEB}/k8s-args/v?"), "2"),
        replace("/instance_groups/name=db/jobs/-", "{name: web, release: shop, properties: {title: a}}"),
        replace("/instance_groups/name=db/jobs/0/properties/password", "((other))")
            + &replace("/variables/-", "{name: other, type: password}"),
    ];
    for ops in changes {
        assert_names_what_differs(shop.write("ops.yml", ops), "ops.yml", &[]);
    }

    let cluster = Scratch::starter();
    cluster.run(&["render", "--out", "before"]).succeeded();
    for ops in ["audit-logging", "encryption-at-rest", "local", "proxy", "cloud/aws"] {
        assert_names_what_differs(
            &cluster,
            &format!("ops-files/{ops}.yml"),
            &["-l", "manifests/example-vars.yml"],
        );
    }
}

#[test]
fn a_change_that_instances_share_is_shown_once() {
    let shop = shop();
    shop.write(
        "ops.yml",
        replace(&format!("{WEB}/server/drain_wait"), "6")
            + &replace("/instance_groups/name=web/instances", "4"),
    );
    let text = shop.run(&["diff", "-o", "ops.yml", "--without", "./ops.yml"]).succeeded().stdout;
    assert!(text.starts_with("Plan: 2 to create, 2 to update\n"), "{text}");
    assert_mentions(
        &text,
        &[
            "create  web/2-3  instances 2 -> 4 (ops.yml:6)\n",
            "web/config/web.yml on web/0-1\n",
            "-drain_wait: 5\n+drain_wait: 6\n",
        ],
    );
    assert_eq!(text.matches("@@ -").count(), 1, "{text}");
    shop.run(&["diff", "-o", "ops.yml", "--without", "ops.yml", "--exit-code"]).exited(1);
    assert_mentions(&shop.run(&["diff", "--without", "ops.yml"]).refused(), &["-o ops.yml"]);
    shop.run(&["diff"]).exited(2);
}

#[test]
fn neither_a_stand_in_nor_randomness_is_a_change() {
    let shop = shop();
    let certificate = "{name: db_password, type: certificate, options: {is_ca: true, common_name: a}}";
    shop.write(
        "shop.yml",
        MANIFEST
            .replace("{name: db_password, type: password}", certificate)
            .replace("((db_password))", "((db_password.certificate))"),
    );
    shop.write("release/jobs/db/templates/db.erb", "<%= p('password') %><%= SecureRandom.hex %>");
    shop.write("ops.yml", replace("/variables/0/options/common_name", "b"));
    assert_eq!(
        shop.run(&["diff", "-o", "ops.yml", "--without", "ops.yml", "--exit-code"]).succeeded().stdout,
        "No changes\n"
    );
    assert!(!shop.path("creds.yml").exists());
}

#[test]
fn a_revision_is_read_without_touching_the_work_tree() {
    let shop = shop();
    shop.write(".gitignore", "creds.yml\n").write("creds.yml", "db_password: abcdefgh\n");
    std::fs::rename(shop.path("release/jobs/db/templates/db.erb"), shop.path("release/db.erb")).unwrap();
    std::os::unix::fs::symlink("../../../db.erb", shop.path("release/jobs/db/templates/db.erb")).unwrap();
    commit(&shop);
    assert_eq!(shop.run(&["diff", "--rev", "HEAD"]).succeeded().stdout, "No changes\n");

    shop.write("release/db.erb", "new\n").write("new.yml", replace(&format!("{WEB}/title"), "Other"));
    shop.write("jobsmith.yml", format!("{SETTINGS}ops-files: [new.yml]\n"));
    git(&shop, &["add", "release"]);
    let before = (git(&shop, &["status", "--short"]), shop.tree(""));
    let expected =
        ["db/0/jobs/db/config/db.conf", "web/0/jobs/web/config/web.yml", "web/1/jobs/web/config/web.yml"];
    assert_eq!(Vec::from_iter(named(&json(&shop, &["diff", "--rev", "HEAD"]))), expected);
    assert_eq!(shop.tree(""), before.1);
    assert_eq!(git(&shop, &["status", "--short"]), before.0);
    assert_mentions(&shop.run(&["diff", "--rev", "nowhere"]).refused(), &["no revision `nowhere`"]);
}

#[test]
fn a_revision_reaches_into_submodules_from_any_directory() {
    let (upstream, mine) = (shop(), Scratch::with(&[("env/keep", "")]));
    commit(&upstream);
    commit(&mine);
    git(&mine, &["submodule", "--quiet", "add", upstream.root().to_str().unwrap(), "upstream"]);
    commit(&mine);
    mine.write("upstream/shop.yml", MANIFEST.replace("Shop", "Other"));
    let diff = mine
        .jobsmith(&["diff", "--rev", "HEAD", "--settings", "../upstream/jobsmith.yml"])
        .current_dir(mine.path("env"))
        .run();
    assert_mentions(&diff.succeeded().stdout, &["-title: \"Shop\"\n+title: \"Other\""]);
}

#[test]
fn a_change_that_fixes_a_template_error_still_has_a_diff() {
    let shop = shop();
    commit(shop.write("shop.yml", MANIFEST.replace("      title: Shop\n", "")));
    let outcome = shop.write("shop.yml", MANIFEST).run(&["diff", "--rev", "HEAD"]).succeeded();
    assert_mentions(&outcome.stdout, &["2 to update", "its template failed before"]);
    assert_mentions(
        &outcome.stderr,
        &["warning[missing-property]", "release/jobs/web/templates/web.yml.erb:1", "HEAD:shop.yml:12"],
    );
}

#[test]
fn an_old_release_brings_removed_properties_and_changed_defaults() {
    let shop = shop();
    shop.command("cp").args(["-r", "release", "old"]).run().succeeded();
    shop.write(
        "old/jobs/web/spec",
        WEB_SPEC.replace("default: 4", "default: 2").replace("default: 20", "default: 1")
            + "  legacy: {}\n  unused: {}\n",
    );
    shop.write("ops.yml", replace(&format!("{WEB}/legacy?"), "true"));
    let changes = json(&shop, &["diff", "-o", "ops.yml", "--old-release", "shop=old"]);
    assert_eq!(
        changes["removed_properties"],
        json!([{"group": "web", "job": "web", "property": "legacy", "file": "ops.yml", "line": 3}])
    );
    assert_eq!(
        changes["changed_defaults"],
        json!([{"groups": ["web"], "job": "web", "property": "server.workers", "old": "2", "new": "4"}])
    );
    assert_eq!(changes["changed"], json!(["web/0", "web/1"]));
    assert_mentions(&shop.run(&["diff", "--old-release", "shpo=old"]).refused(), &["did you mean `shop`"]);
}

#[test]
fn without_releases_it_does_not_claim_that_nothing_changed() {
    let shop = shop();
    shop.write("ops.yml", replace(&format!("{WEB}/title"), "Other"));
    let text = shop.run(&["diff", "shop.yml", "-o", "ops.yml", "--without", "ops.yml"]).succeeded().stdout;
    assert_mentions(
        &text,
        &["may update  web/0-1  title Shop -> Other (ops.yml:3)", "Not compared:", "`shop`"],
    );
    shop.write("ops.yml", "[]");
    let text = shop.run(&["diff", "shop.yml", "-o", "ops.yml", "--without", "ops.yml"]).succeeded().stdout;
    assert_omits(&text, &["No changes"]);
}

#[test]
fn markdown_keeps_text_inside_its_fence_and_fits_a_comment() {
    let shop = shop();
    let markdown = |title: &str| {
        shop.write(
            "ops.yml",
            replace(&format!("{WEB}/title"), &json!(title).to_string())
                + &replace(&format!("{WEB}/k8s-args/v?"), "2"),
        );
        shop.run(&["diff", "-o", "ops.yml", "--without", "ops.yml", "--format", "markdown"])
            .succeeded()
            .stdout
    };
    let fenced = markdown("a\n````\n\u{1b}[2J</details>");
    assert_mentions(&fenced, &["\n`````diff\n", "\n`````\n", "\\u{1b}[2J"]);
    let long = markdown(&"line\n".repeat(20_000));
    assert!(long.len() < 65_536);
    assert_mentions(&long, &["1 item did not fit", "+  --v=2"]);
    assert_omits(&long, &["+line"]);
}
