//! Input that cannot be read proves nothing, and a baseline hides only what it was shown.

use serde_json::Value;

use crate::fixture::{MANIFEST, WEB, json, replace, shop};
use crate::support::{Scratch, assert_mentions};

fn rules(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|found| found["rule"].as_str().unwrap()).collect()
}

fn passes_with_baseline(shop: &Scratch, more: &[&str]) -> bool {
    shop.run(&[&["lint", "--strict", "--baseline", "known.yml"], more].concat()).status == Some(0)
}

fn record(shop: &Scratch, more: &[&str]) {
    shop.run(&[&["lint", "--baseline", "known.yml", "--update-baseline"], more].concat()).succeeded();
    assert!(passes_with_baseline(shop, more));
}

#[test]
fn the_variables_of_an_unread_file_are_not_called_undefined() {
    for (text, rule) in
        [("title: a\nb: 1\nb: 2\n", "duplicate-key"), ("title: [", "yaml"), ("- title", "wrong-type")]
    {
        let shop = shop();
        shop.write("shop.yml", MANIFEST.replace("title: Shop", "title: ((title))")).write("vars.yml", text);
        assert_eq!(rules(&json(&shop, &["lint", "-l", "vars.yml"])), [rule]);
    }
}

#[test]
fn nothing_hides_an_unread_input() {
    for (name, text) in [("vars.yml", "a: 1\na: 2\n"), ("release/jobs/web/spec", "name: other\n")] {
        let shop = shop();
        shop.write("vars.yml", "")
            .write(name, format!("# jobsmith: ignore-file duplicate-key, job-spec\n{text}"));
        let update =
            shop.run(&["lint", "-l", "vars.yml", "--baseline", "known.yml", "--update-baseline"]).exited(1);
        assert_mentions(&update.stderr, &["left known.yml as it was"]);
        assert!(!shop.path("known.yml").exists());
    }
}

#[test]
fn an_old_job_that_cannot_be_read_is_not_shown_as_added() {
    let shop = shop();
    for (name, text) in shop.tree("release") {
        shop.write(&format!("old/{name}"), text);
    }
    let refusal =
        shop.write("old/jobs/web/spec", "name: [").run(&["diff", "--old-release", "shop=old"]).refused();
    assert_mentions(&refusal, &["old/jobs/web/spec"]);
}

#[test]
fn a_baseline_tells_one_failure_of_a_template_from_another() {
    let shop = shop();
    let check = "<% raise \"bad #{p('title')}\" if p('title') =~ /^x/ %>\n<% raise 'debug' if p('debug') %>";
    shop.write("release/jobs/web/monit", check);
    record(shop.write("o.yml", replace(&format!("{WEB}/title"), "x1")), &["-o", "o.yml"]);
    for (key, value) in [("title", "x2"), ("debug?", "true")] {
        assert!(!passes_with_baseline(
            shop.write("o.yml", replace(&format!("{WEB}/{key}"), value)),
            &["-o", "o.yml"]
        ));
    }
}

#[test]
fn a_baseline_follows_a_finding_when_lines_move_and_not_when_its_value_changes() {
    let shop = shop();
    let wrong = |name: &str| replace("/instance_groups/name=web/vm_type", name);
    record(shop.write("o.yml", wrong("huge")), &["-o", "o.yml"]);
    let above = replace(&format!("{WEB}/title"), "Other");
    assert!(passes_with_baseline(shop.write("o.yml", above + &wrong("huge")), &["-o", "o.yml"]));
    assert!(!passes_with_baseline(shop.write("o.yml", wrong("tiny")), &["-o", "o.yml"]));
}

#[test]
fn a_baseline_tells_files_of_one_name_apart() {
    let shop = shop();
    let typo = replace(&format!("{WEB}/titel?"), "a");
    record(shop.write("dev/ops.yml", &typo).write("prod/ops.yml", &typo), &["-o", "dev/ops.yml"]);
    assert!(!passes_with_baseline(&shop, &["-o", "prod/ops.yml"]));
}
