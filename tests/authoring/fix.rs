//! `lint --fix`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::shop::{MANIFEST, SETTINGS, SPEC, shop, shop_with_properties};
use crate::support::{Run, Scratch, assert_mentions, assert_omits};

fn replace(path: &str) -> String {
    format!("- type: replace\n  path: {path}\n  value: 2\n")
}

/// Runs `lint --fix`, checks that it changes no file, and returns its notes.
#[track_caller]
fn changes_nothing(scratch: &Scratch, args: &[&str]) -> String {
    let before = scratch.tree(".");
    let outcome = scratch.run(&[&["lint", "--fix"], args].concat());
    assert_eq!(scratch.tree("."), before);
    outcome.stderr
}

#[test]
fn it_changes_the_mistakes_and_no_other_byte() {
    let typed = |lines: &str| {
        let text = MANIFEST.replace("      port: 8080\n", lines);
        format!("\u{feff}# Grüße\n{}", text.trim_end()).replace('\n', "\r\n")
    };
    let scratch = shop();
    scratch.write(
        "manifest.yml",
        typed("      'prot':   8080  # prot\n\n      banner: 0123\n      tls: {enabeld: true}"),
    );
    fs::set_permissions(scratch.path("manifest.yml"), Permissions::from_mode(0o640)).unwrap();
    let outcome = scratch.run(&["lint", "--fix", "--strict"]).succeeded();
    assert_eq!(
        scratch.read("manifest.yml"),
        typed("      'port':   8080  # prot\n\n      banner: \"0123\"\n      tls: {enabled: true}")
    );
    assert_eq!(scratch.mode("manifest.yml"), 0o640);
    assert_mentions(&outcome.stderr, &["fixed manifest.yml:17: Change `prot` to `port`"]);
    changes_nothing(&scratch, &[]);
}

#[test]
fn one_run_mends_each_segment_of_a_path_and_the_keys_of_its_operation() {
    let wrong = replace("\"/instance_group/nmae=fronted/jobs/name=web/propertes/max_conections?\"")
        .replace("value", "vaule");
    let scratch = shop().and(&[("o.yml", &wrong)]);
    scratch.run(&["lint", "--fix", "-o", "o.yml"]).succeeded();
    assert_eq!(
        scratch.read("o.yml"),
        replace("\"/instance_groups/name=frontend/jobs/name=web/properties/max_connections?\"")
    );
}

#[test]
fn a_near_name_that_may_mean_something_else_is_left() {
    changes_nothing(&shop_with_properties("      min_connections: 1\n"), &[]);
    for path in ["/instance_groups/name=frontend2/instances", "/update/min_in_flight"] {
        changes_nothing(&shop().and(&[("o.yml", &replace(path))]), &["-o", "o.yml"]);
    }
    let two_near = shop_with_properties("      prot: 1\n")
        .and(&[("shop/jobs/web/spec", &format!("{SPEC}  proto: {{}}\n"))]);
    changes_nothing(&two_near, &[]);
}

#[test]
fn a_path_to_what_an_earlier_operation_removed_is_left() {
    let operations = format!(
        "- {{type: replace, path: '/tags?', value: {{owner: a, owners: b}}}}\n- {{type: remove, path: /tags/owner}}\n{}",
        replace("/tags/owner")
    );
    changes_nothing(&shop().and(&[("o.yml", &operations)]), &["-o", "o.yml"]);
}

#[test]
fn a_key_is_not_renamed_onto_another() {
    let notes = changes_nothing(&shop_with_properties("      port: 1\n      prot: 2\n"), &[]);
    assert_omits(&notes, &["fixed manifest"]);
    let scratch = shop_with_properties("      prot: 1\n      potr: 2\n");
    scratch.run(&["lint", "--fix", "--strict"]).exited(1);
    assert!(scratch.read("manifest.yml").ends_with("      port: 1\n      potr: 2\n"));
}

#[test]
fn text_that_an_alias_repeats_is_left() {
    let scratch = shop_with_properties("      tls: &tls\n        enabeld: true\n      headers: *tls\n");
    assert_mentions(&changes_nothing(&scratch, &[]), &["an alias repeats that text"]);
    let beside =
        shop_with_properties("      tls: &tls\n        enabled: true\n      prot: 1\n      headers: *tls\n");
    beside.run(&["lint", "--fix"]).succeeded();
}

#[test]
fn vendored_files_are_left_even_through_a_symlink() {
    let wrong = replace("/instance_groups/0/instnaces");
    let scratch = shop().and(&[
        ("upstream/o.yml", &wrong),
        ("jobsmith.yml", &format!("{SETTINGS}lint: {{vendored: [upstream]}}\n")),
    ]);
    symlink("upstream/o.yml", scratch.path("link.yml")).unwrap();
    for file in ["upstream/o.yml", "link.yml"] {
        assert_mentions(&changes_nothing(&scratch, &["-o", file]), &["its file is vendored"]);
    }
    scratch.write("jobsmith.yml", SETTINGS).run(&["lint", "--fix", "-o", "link.yml"]).succeeded();
    assert!(scratch.path("link.yml").is_symlink());
    assert_eq!(scratch.read("upstream/o.yml"), replace("/instance_groups/0/instances"));
}

#[test]
fn a_name_that_a_vendored_operation_relies_on_is_left() {
    let scratch = shop_with_properties("      prot: 1\n").and(&[
        ("o.yml", &replace("/instance_groups/0/jobs/0/properties/prot")),
        ("jobsmith.yml", &format!("{SETTINGS}ops-files: [o.yml]\nlint: {{vendored: [o.yml]}}\n")),
    ]);
    assert_mentions(&changes_nothing(&scratch, &[]), &["an operation would fail afterwards"]);
}

#[test]
fn a_number_is_quoted_in_the_vars_file_that_gives_it() {
    let scratch = shop_with_properties("      banner: ((banner))\n").and(&[("v.yml", "banner: 0123\n")]);
    changes_nothing(&scratch, &["--vars-store", "v.yml"]);
    changes_nothing(&scratch, &["-v", "banner=0123"]);
    assert_omits(&scratch.run(&["lint", "--fix", "--diff", "-l", "v.yml"]).stdout, &["0123"]);
    scratch.run(&["lint", "--fix", "--strict", "-l", "v.yml"]).succeeded();
    assert_eq!(scratch.read("v.yml"), "banner: \"0123\"\n");
}

#[test]
fn the_store_is_never_edited_whatever_else_it_is_read_as() {
    let scratch = shop();
    scratch.write("cloud.yml", scratch.read("cloud.yml").replace("workers", "wrokers"));
    assert_mentions(
        &changes_nothing(&scratch, &["--vars-store", "./cloud.yml"]),
        &["it is in the vars store"],
    );
    scratch.run(&["lint", "--fix"]).succeeded();
}

#[test]
fn files_that_cannot_be_written_back_as_they_are_are_left() {
    let scratch = shop_with_properties("      prot: 1\n");
    let piped =
        scratch.jobsmith_after("exec < manifest.yml", &["lint", "-", "--release", "shop", "--fix"]).run();
    assert_mentions(&piped.exited(1).stderr, &["not in a file that can be written"]);
    let utf_16: Vec<u8> = format!("\u{feff}{}", scratch.read("manifest.yml"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_mentions(&changes_nothing(scratch.write("manifest.yml", utf_16), &[]), &["not UTF-8"]);
}

#[test]
fn a_spec_is_edited_only_when_its_release_is_what_is_linted() {
    let scratch = shop().and(&[("shop/jobs/web/spec", &SPEC.replace("{default: 10}", "{defualt: 10}"))]);
    changes_nothing(&scratch, &[]);
    scratch.run(&["lint", "shop", "--fix", "--strict"]).succeeded();
    assert_eq!(scratch.read("shop/jobs/web/spec"), SPEC);
}

#[test]
fn the_diff_changes_nothing_and_git_applies_it() {
    let scratch =
        shop_with_properties("      prot: 8080").and(&[("o.yml", &replace("/instance_groups/0/instnaces"))]);
    let before = scratch.tree(".");
    let diff = scratch.run(&["lint", "--fix", "--diff", "-o", "o.yml"]).exited(1).stdout;
    assert_eq!(scratch.tree("."), before);
    scratch.write("fixes.patch", diff).command("git").args(["apply", "fixes.patch"]).run().succeeded();
    assert_eq!(scratch.read("manifest.yml"), MANIFEST.trim_end());
    scratch.run(&["lint", "--strict", "-o", "o.yml"]).succeeded();
}

#[test]
fn the_diff_withholds_secrets() {
    for lines in ["      pasword: hunter2-hunter2\n", "      password: hunter2-hunter2\n      prot: 1\n"] {
        let outcome = shop_with_properties(lines).run(&["lint", "--fix", "--diff"]);
        assert_mentions(&outcome.stdout, &["withheld"]);
        assert_omits(&(outcome.stdout + &outcome.stderr), &["hunter2"]);
    }
}

#[test]
fn a_baseline_records_only_what_remains() {
    let scratch = shop_with_properties("      prot: 1\n      colour: red\n");
    scratch.run(&["lint", "--fix", "--baseline", "known.yml", "--update-baseline"]).succeeded();
    assert_mentions(&scratch.read("manifest.yml"), &["port: 1"]);
    assert_eq!(scratch.read("known.yml").matches("undeclared-property").count(), 1);
}
