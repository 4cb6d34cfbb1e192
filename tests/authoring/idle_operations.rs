//! `explain --ops`.

use serde_json::Value;

use crate::support::{Scratch, assert_mentions};

const MANIFEST: &str = "a: {b: 1}\nl: [{name: p, v: 1}, {name: q, v: 1}]\n";

/// One line of an ops file: `PATH VALUE` replaces, and a path alone removes.
fn operation(short: &str) -> String {
    match short.split_once(' ') {
        Some((path, value)) => format!("- {{type: replace, path: '{path}', value: {value}}}\n"),
        None => format!("- {{type: remove, path: '{short}'}}\n"),
    }
}

fn scratch(first: &[&str], second: &[&str]) -> Scratch {
    let [first, second] = [first, second].map(|file| file.iter().copied().map(operation).collect::<String>());
    Scratch::with(&[("m.yml", MANIFEST), ("1", &first), ("2", &second)])
}

#[track_caller]
fn idle(first: &[&str], second: &[&str]) -> Vec<String> {
    let outcome =
        scratch(first, second).run(&["explain", "m.yml", "-o", "1", "-o", "2", "--ops", "--format", "json"]);
    let answer: Value = serde_json::from_str(&outcome.succeeded().stdout).unwrap();
    let place = |place: &Value| {
        place["file"].as_str().map(|file| format!("{file}:{}", place["line"])).unwrap_or_default()
    };
    let line = |idle: &Value| {
        format!("{} {} {}", place(idle), idle["reason"].as_str().unwrap(), place(&idle["other"]))
    };
    answer["operations"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn operations_that_change_nothing_are_listed() {
    assert_eq!(
        idle(&["/a/b 1", "/a/c?", "/a/b 2"], &["/a/b 2"]),
        ["1:1 same-value m.yml:1", "1:2 nothing-to-remove ", "2:1 same-value 1:3"]
    );
}

#[test]
fn an_operation_is_undone_by_one_at_or_above_its_place() {
    assert_eq!(
        idle(&["/a/b 2", "/x?/y/z 1"], &["/a/b 3", "/x/y/z"]),
        ["1:1 replaced 2:1", "1:2 removed 2:2"]
    );
    assert_eq!(idle(&["/l/name=p/v", "/l/name=q/v 2"], &["/l []"]), ["1:1 replaced 2:1", "1:2 replaced 2:1"]);
    assert!(idle(&["/x? {w: 1, z: 1}"], &["/x/w 2"]).is_empty());
}

#[test]
fn an_item_is_followed_when_it_moves_or_is_renamed() {
    let moves =
        ["/l/0:before {name: r}", "/l/0:before {name: s}", "/l/name=p", "/l/name=q/name t", "/l/name=t/v 3"];
    assert_eq!(idle(&["/l/1/v 2"], &moves), ["1:1 replaced 2:5"]);
}

#[test]
fn a_removal_is_undone_by_another_file_but_may_move_an_item_within_its_own() {
    assert_eq!(idle(&["/l/name=p"], &["/l/- {name: p}"]), ["1:1 brought-back 2:1"]);
    assert!(idle(&["/l/name=p", "/l/- {name: p}", "/a", "/a?/c 1"], &[]).is_empty());
}

#[test]
fn the_text_gives_each_place_and_no_value() {
    let outcome =
        scratch(&["/a/b hunter2"], &["/a/b other"]).run(&["explain", "m.yml", "-o", "1", "-o", "2", "--ops"]);
    assert_eq!(
        outcome.succeeded().stdout,
        "1:1: replace /a/b\n  is undone: 2:1 replaces it\n1 of 2 operations without effect\n"
    );
}

#[test]
fn a_failed_operation_gives_no_answer() {
    assert_mentions(
        &scratch(&["/z"], &[]).run(&["explain", "m.yml", "-o", "1", "--ops"]).refused(),
        &["has no key `z`"],
    );
}
