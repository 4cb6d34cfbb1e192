//! Severities, comments, baselines and report formats.

use crate::fixture::{SETTINGS, WEB, replace, shop};
use crate::lint::findings;
use crate::support::{Scratch, assert_mentions, assert_omits};

/// The shop with `ops` applied, and `lint` as the lint settings.
fn project(ops: &str, lint: &str) -> Scratch {
    let shop = shop();
    shop.write("ops.yml", ops)
        .write("jobsmith.yml", format!("{SETTINGS}ops-files: [ops.yml]\nlint: {lint}\n"));
    shop
}

fn mistake(name: &str) -> String {
    replace(&format!("{WEB}/{name}?"), "1")
}

#[test]
fn the_settings_change_a_severity_and_strict_fails_on_warnings() {
    let shop = project(&mistake("a"), "{rules: {undeclared-property: warning}}");
    assert_mentions(&shop.run(&["lint"]).succeeded().stdout, &["warning[undeclared-property]"]);
    shop.run(&["lint", "--strict"]).exited(1);
    project(&mistake("a"), "{rules: {undeclared-property: off}, strict: true}").run(&["lint"]).succeeded();
    let errors = project("", "{rules: {undeclared-propety: off}}").run(&["lint"]).refused();
    assert_mentions(&errors, &["jobsmith.yml:6", "did you mean `undeclared-property`"]);
}

#[test]
fn a_comment_silences_its_line_or_the_block_below_it() {
    let ignore = "# jobsmith: ignore yaml, undeclared-property -- for the next release";
    let ops = format!(
        "{ignore}\n{}{}{}",
        mistake("a"),
        mistake("b"),
        mistake("c").replace("?\n", &format!("? {ignore}\n"))
    );
    for ops in [ops.clone(), format!("\u{feff}{}", ops.replace('\n', "\r\n"))] {
        let found = findings(&project(&ops, "{}"), &[]);
        assert!(found.len() == 1 && found[0].contains("`b`"), "{found:?}");
    }
    project(&format!("{}# jobsmith: ignore-file undeclared-property\n", mistake("a")), "{}")
        .run(&["lint"])
        .succeeded();
    assert_mentions(
        &findings(&project(&format!("# jobsmith: ignore yml\n{}", replace("/tags?", "{}")), "{}"), &[])[0],
        &["unknown-rule ops.yml:1"],
    );
}

#[test]
fn nothing_hides_that_a_file_could_not_be_read() {
    let shop = project("# jobsmith: ignore-file yaml\n- [", "{rules: {yaml: off}, baseline: known.yml}");
    shop.run(&["lint", "--update-baseline"]).exited(1);
    assert!(!shop.path("known.yml").exists());
}

#[test]
fn a_baseline_hides_old_findings_wherever_they_move_and_no_new_one() {
    let shop = project(&(mistake("a") + &mistake("b")), "{baseline: known.yml}");
    assert_mentions(&shop.run(&["lint"]).exited(1).stdout, &["--update-baseline"]);
    shop.run(&["lint", "--update-baseline"]).succeeded();
    assert_mentions(&shop.run(&["lint", "--strict"]).succeeded().stderr, &["hides 2 known findings"]);
    shop.write("ops.yml", mistake("new") + &mistake("a"));
    let outcome = shop.run(&["lint", "--strict"]).exited(1);
    assert_mentions(&outcome.stdout, &["`new`"]);
    assert_omits(&outcome.stdout, &["`a`"]);
    assert_mentions(&outcome.stderr, &["1 that no longer occur"]);
}

#[test]
fn a_baseline_of_the_first_format_opens() {
    let message = "'`a` is not a property of the job `web`, so it is ignored'";
    let shop = project(&mistake("a"), "{baseline: known.yml}");
    shop.write("known.yml", format!("version: 1\nfindings:\n- {{file: ops.yml, rule: undeclared-property, message: {message}, count: 1}}\n"));
    shop.run(&["lint"]).succeeded();
}

#[test]
fn a_baseline_never_overwrites_another_file() {
    let shop = project(&mistake("a"), "{}");
    assert_mentions(
        &shop.run(&["lint", "--baseline", "ops.yml", "--update-baseline"]).exited(1).stdout,
        &["not a baseline"],
    );
    assert_eq!(shop.read("ops.yml"), mistake("a"));
}

#[test]
fn each_format_carries_the_place_and_keeps_the_users_text_inert() {
    let shop = project(&replace("/instance_groups/0/vm_type", "\"<a>\\n::error::&\""), "{}");
    let report = |format| shop.run(&["lint", "--format", format]).exited(1).stdout;
    let github = report("github");
    assert!(
        github.starts_with("::error file=ops.yml,line=3,col=10,title=unknown-reference::")
            && github.lines().count() == 1,
        "{github}"
    );
    assert_mentions(
        &report("junit"),
        &["classname=\"unknown-reference\" name=\"ops.yml:3\"", "&lt;a&gt;", "failures=\"1\""],
    );
    let sarif: serde_json::Value = serde_json::from_str(&report("sarif")).unwrap();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        (place["artifactLocation"]["uri"].as_str(), place["region"]["startLine"].as_u64()),
        (Some("ops.yml"), Some(3))
    );
    assert_omits(&report("text"), &["\u{1b}"]);
}

#[test]
fn a_rule_has_a_page() {
    let scratch = Scratch::new();
    assert_mentions(
        &scratch.run(&["lint", "--explain", "inline-secret"]).succeeded().stdout,
        &["Default: warning."],
    );
    assert_mentions(&scratch.run(&["lint", "--explain"]).succeeded().stdout, &["\nunknown-job "]);
    assert_mentions(
        &scratch.run(&["lint", "--explain", "inline-secrets"]).refused(),
        &["did you mean `inline-secret`"],
    );
}
