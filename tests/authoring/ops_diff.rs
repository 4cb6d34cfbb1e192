//! `ops diff`.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, assert_mentions};

/// The ops file from `old` to `new`, after checking that it does that without a warning.
#[track_caller]
fn ops_file(old: &str, new: &str) -> String {
    let scratch = Scratch::with(&[("old.yml", old), ("new.yml", new)]);
    let file = scratch.run(&["ops", "diff", "old.yml", "new.yml"]).succeeded().stdout;
    let patched = scratch.write("ops.yml", &file).run(&["int", "old.yml", "-o", "ops.yml"]).succeeded();
    assert_eq!(patched.stdout, scratch.run(&["int", "new.yml"]).stdout, "{file}");
    assert_eq!(patched.stderr, "");
    file
}

/// Each operation as its path, after a `-` if it removes.
#[track_caller]
fn paths(old: &str, new: &str) -> Vec<String> {
    let operations: Vec<Value> = serde_yaml::from_str(&ops_file(old, new)).unwrap();
    let sign = |operation: &Value| if operation["type"] == "remove" { "-" } else { "" };
    operations
        .iter()
        .map(|operation| format!("{}{}", sign(operation), operation["path"].as_str().unwrap()))
        .collect()
}

#[test]
fn it_prints_an_ops_file_with_placeholders_intact() {
    let old = "groups:\n- {name: web, size: 1, debug: true}\n";
    let new = "groups:\n- {name: web, size: ((size)), env: {bosh: {password: ((pw)), keep: true}}}\n";
    let expected = "\
- type: remove
  path: /groups/name=web/debug

- type: replace
  path: /groups/name=web/size
  value: ((size))

- type: replace
  path: /groups/name=web/env?/bosh
  value:
    password: ((pw))
    keep: true
";
    assert_eq!(ops_file(old, new), expected);
}

#[test]
fn equal_documents_need_no_operation() {
    assert_eq!(
        ops_file("a: &x {b: 1, c: 2}\nd: *x\n", "{\"d\": {\"c\": 2, \"b\": 1}, \"a\": {\"b\": 1, \"c\": 2}}"),
        "[]\n"
    );
}

#[test]
fn items_are_chosen_by_name() {
    let old = "[{name: a, v: 1, w: 1}, {name: b, v: 2, w: 2}]";
    for (new, expected) in [
        ("[{name: b, v: 2, w: 2}]", vec!["-/name=a"]),
        ("[{name: a, v: 1, w: 1}, {name: b, v: 2, w: 2}, {name: c}]", vec!["/-"]),
        (
            "[{name: a, v: 1, w: 1}, {name: c}, {name: d}, {name: b, v: 2, w: 2}]",
            vec!["/name=a:after", "/name=c:after"],
        ),
        ("[{name: c}, {name: a, v: 1, w: 1}, {name: b, v: 2, w: 2}]", vec!["/name=a:before"]),
        ("[{name: z, v: 1, w: 1}, {name: b, v: 2, w: 2}]", vec!["/name=a/name"]),
        ("[{name: a, v: 3, w: 3}, {name: b, v: 2, w: 2}]", vec!["/name=a/v", "/name=a/w"]),
        ("[{name: c, x: 1}, {name: b, v: 2, w: 2}]", vec!["-/name=a", "/name=b:before"]),
    ] {
        assert_eq!(paths(old, new), expected, "{new}");
    }
    assert_eq!(
        paths("[{alias: a, os: x}, {alias: b, os: x}]", "[{alias: a, os: x}, {alias: b, os: z}]"),
        ["/alias=b/os"]
    );
    assert_eq!(paths("[{name: a, v: 1}, {name: a, v: 2}]", "[{name: a, v: 1}, {name: a, v: 3}]"), ["/1/v"]);
}

#[test]
fn an_item_that_keeps_only_its_name_is_written_again() {
    let release =
        |version: &str| format!("[{{name: a, version: {version}, url: /{version}, sha1: s{version}}}]");
    assert_eq!(paths(&release("1"), &release("2")), ["/name=a"]);
}

#[test]
fn an_item_is_renamed_after_its_other_changes() {
    assert_eq!(
        paths("[{name: a, v: 1, w: [1, 2, 3]}]", "[{name: b, v: 2, w: [1, 2, 3]}]"),
        ["/name=a/v", "/name=a/name"]
    );
}

#[test]
fn a_short_list_of_scalars_is_appended_to_or_written_again() {
    assert_eq!(paths("azs: [z1, z2]", "azs: [z1, z2, z3]"), ["/azs/-"]);
    assert_eq!(paths("azs: [z1, z2]", "azs: [z2]"), ["/azs"]);
}

#[test]
fn what_a_path_cannot_reach_is_replaced_with_its_parent() {
    assert_eq!(paths("a: {1: x, b: x}", "a: {1: z, b: x}"), ["/a"]);
    assert_eq!(paths("a: {k=v: x}", "a: {k=v: z}"), ["/a"]);
    assert_eq!(paths("a: {b: x}", "a: {b: 'null'}"), ["/a"]);
    assert_eq!(paths("a:\nb: 1", "a: {c: 1}\nb: 1"), ["/a"]);
    assert_eq!(paths("{'1': x, 'a/b:c': x}", "{'1': z, 'a/b:c': z}"), ["/1?", "/a~1b~7c"]);
}

#[test]
fn values_are_written_so_that_bosh_reads_them_as_meant() {
    assert_mentions(&ops_file("a: 1", "a: ~"), &["value: Null\n"]);
    assert_mentions(&ops_file("version: 1.1", "version: 1.10"), &["value: 1.10\n"]);
    assert_eq!(paths("{a: 1, b: 1}", "{a: \"x\\n\\n\", b: 2}"), ["/a", "/b"]);
}

#[test]
fn it_reads_standard_input_and_prints_json() {
    let scratch = Scratch::with(&[("old.yml", "a: 1\n"), ("new.yml", "a: 2\n")]);
    let outcome =
        scratch.jobsmith_after("exec < old.yml", &["ops", "diff", "-", "new.yml", "--format", "json"]).run();
    let printed: Value = serde_json::from_str(&outcome.succeeded().stdout).unwrap();
    assert_eq!(printed, json!([{"type": "replace", "path": "/a", "value": 2}]));
}

#[test]
fn a_file_that_is_empty_or_cannot_be_read_gives_no_ops_file() {
    let scratch = Scratch::with(&[("old.yml", ""), ("new.yml", "a: 1\n")]);
    assert_mentions(
        &scratch.run(&["ops", "diff", "old.yml", "new.yml"]).refused(),
        &["old.yml: it is empty"],
    );
    let scratch = Scratch::with(&[("old.yml", "a: [\n")]);
    assert_mentions(
        &scratch.run(&["ops", "diff", "old.yml", "new.yml"]).refused(),
        &["old.yml:", "cannot read new.yml"],
    );
}
