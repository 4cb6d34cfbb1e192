//! Seeded random patches, against laws and against kubectl, which shares kubeadm's patching code.

use fastrand::Rng;
use jobsmith::Patch;
use serde_json::{Value, json};

use crate::support::{Run, Scratch};

fn apply(target: &str, strategy: &str, base: &Value, patch: &Value) -> Option<Value> {
    let name = format!("patches/{target}+{strategy}.json");
    let scratch = Scratch::with(&[(&name, &patch.to_string()), ("base.json", &base.to_string())]);
    let path = |name| scratch.path(name).try_into().unwrap();
    Some(
        Patch { file: path("base.json"), target: target.into(), patches: path("patches") }
            .run()
            .value?
            .json(),
    )
}

fn kubectl(strategy: &str, base: &Value, patch: &Value) -> Value {
    let scratch = Scratch::with(&[("base.json", &base.to_string()), ("patch.json", &patch.to_string())]);
    let args = ["patch", "--local", "-f=base.json", "--patch-file=patch.json", "-o=json", "--type", strategy];
    let outcome = scratch.command("kubectl").env("KUBECONFIG", "none").args(args).run().succeeded();
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn names(rng: &mut Rng, least: usize) -> Vec<&'static str> {
    let mut names = vec!["a", "b", "c", "d", "e", "f", "g"];
    rng.shuffle(&mut names);
    names.truncate(rng.usize(least..6));
    names
}

fn tree(rng: &mut Rng, depth: u8, nulls: bool) -> Value {
    match rng.u8(..if depth == 0 { 3 } else { 7 }) {
        0 if nulls => Value::Null,
        0 | 1 => json!(rng.u8(..4)),
        2 => json!(["x", "no", "a/b~", ""][rng.usize(..4)]),
        3 => (0..rng.usize(..4)).map(|_| tree(rng, depth - 1, false)).collect(),
        _ => map(rng, depth, nulls),
    }
}

fn map(rng: &mut Rng, depth: u8, nulls: bool) -> Value {
    names(rng, 0).into_iter().map(|name| (name, tree(rng, depth - 1, nulls))).collect()
}

fn custom(cases: impl Iterator<Item = Value>) -> Value {
    let cases: Value = cases.enumerate().map(|(number, case)| (format!("n{number}"), case)).collect();
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "cases": cases})
}

/// One container to patch, and its patch.
fn container(rng: &mut Rng, name: String) -> (Value, Value) {
    let variable = |name, value| json!({"name": name, "value": value});
    let old: Vec<_> = names(rng, 1).into_iter().map(|name| variable(name, "old")).collect();
    let mut patch = json!({"name": name});
    let changed = names(rng, 1);
    let mut changes: Vec<_> = changed.iter().map(|name| variable(name, "new")).collect();
    match rng.u8(..6) {
        0 => changes.insert(rng.usize(..changes.len()), json!({"$patch": "replace"})),
        1 | 2 => {
            changes.insert(rng.usize(..changes.len()), json!({"$patch": "delete", "name": names(rng, 1)[0]}))
        }
        3 => {
            patch["$setElementOrder/env"] = changed.iter().map(|name| json!({"name": name})).collect();
            changes.retain(|_| rng.bool());
        }
        4 => patch["$deleteFromPrimitiveList/args"] = json!(names(rng, 1)),
        _ => patch["args"] = json!(names(rng, 1)),
    }
    patch["env"] = changes.into();
    (json!({"name": name, "args": ["a", "b", "z"], "env": old, "resources": {}}), patch)
}

#[test]
fn strategic_merges_agree_with_kubectl() {
    let mut rng = Rng::with_seed(1);
    let (old, mut new): (Vec<_>, Vec<_>) = (0..400).map(|n| container(&mut rng, format!("c{n}"))).unzip();
    rng.shuffle(&mut new);
    new.truncate(350);
    let base =
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": {"containers": old}});
    let patch = json!({"spec": {"containers": new}});
    let (ours, theirs) =
        (apply("etcd", "strategic", &base, &patch).unwrap(), kubectl("strategic", &base, &patch));
    for number in 0..400 {
        assert_eq!(ours["spec"]["containers"][number], theirs["spec"]["containers"][number]);
    }
}

#[test]
fn merge_patches_agree_with_kubectl_and_change_nothing_the_second_time() {
    let mut rng = Rng::with_seed(2);
    let base = custom((0..300).map(|_| map(&mut rng, 3, false)));
    let patch = custom((0..300).map(|_| map(&mut rng, 3, true)));
    let once = apply("kubeletconfiguration", "merge", &base, &patch).unwrap();
    assert_eq!(once, kubectl("merge", &base, &patch));
    assert_eq!(apply("kubeletconfiguration", "merge", &once, &patch).unwrap(), once);
    // A configuration has no list with a merge key.
    assert_eq!(apply("kubeletconfiguration", "strategic", &base, &patch).unwrap(), once);
}

#[test]
fn json_patches_agree_with_kubectl() {
    let mut rng = Rng::with_seed(3);
    let start = json!({"a": [1, 2, {"b": 3}], "b": {"a": {"b": 4}, "c/~": [5]}});
    let path = |rng: &mut Rng| -> String {
        (0..rng.usize(1..4))
            .map(|_| ["/a", "/a", "/b", "/b", "/c~1~0", "/0", "/2", "/-", "/-1"][rng.usize(..9)])
            .collect()
    };
    let mut accepted = Vec::new();
    while accepted.len() < 200 {
        let op = ["add", "remove", "replace", "move", "copy"][rng.usize(..5)];
        let (to, from, value) = (path(&mut rng), path(&mut rng), tree(&mut rng, 1, false));
        let operation = |top: &str| json!({"op": op, "path": format!("{top}{to}"), "from": format!("{top}{from}"), "value": value});
        if apply("kubeletconfiguration", "json", &start, &json!([operation("")])).is_some() {
            accepted.push(operation(&format!("/cases/n{}", accepted.len())));
        }
    }
    let (base, patch) = (custom(std::iter::repeat_n(start, 200)), accepted.into());
    assert_eq!(apply("kubeletconfiguration", "json", &base, &patch).unwrap(), kubectl("json", &base, &patch));
}

#[test]
fn no_directive_survives_a_strategic_patch_however_misplaced() {
    let mut rng = Rng::with_seed(4);
    let directives = ["$patch", "$retainKeys", "$setElementOrder/a", "$deleteFromPrimitiveList/b"];
    let mut applied = 0;
    for _ in 0..500 {
        let patch = (map(&mut rng, 3, true).to_string())
            .replace("\"c\":", &format!("\"{}\":", directives[rng.usize(..4)]))
            .replace("\"x\"", ["\"delete\"", "\"replace\""][rng.usize(..2)]);
        let patch = serde_json::from_str(&patch).unwrap();
        if let Some(patched) = apply("kubeletconfiguration", "strategic", &map(&mut rng, 3, false), &patch) {
            assert!(!patched.to_string().contains('$'), "{patch} gave {patched}");
            applied += 1;
        }
    }
    assert!(applied > 100, "only {applied} patches applied");
}
