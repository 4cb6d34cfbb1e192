//! Cases recorded from bosh CLI 7.10.6, each model-labelled with what jobsmith should do.

use std::collections::BTreeMap;
use std::fs::File;

use serde::Deserialize;

use crate::support::{Run, Scratch};

#[derive(Deserialize)]
struct Case {
    name: String,
    want: Want,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    stdin: String,
    stdout: Option<String>,
    /// `absent`, `unchanged`, or the names that the store holds.
    store_after: Option<serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Want {
    Print,
    Refuse,
    /// A result or a message, but no crash.
    Free,
}

fn check(case: &Case) -> Result<(), String> {
    let scratch = Scratch::new();
    for (name, text) in &case.files {
        scratch.write(name, text);
    }
    let stdin = File::open(scratch.write(".stdin", &case.stdin).path(".stdin")).unwrap();
    let outcome = scratch.jobsmith(&["interpolate"]).args(&case.args).envs(&case.env).stdin(stdin).run();
    let refused = matches!(outcome.status, Some(1 | 2)) && !outcome.stderr.is_empty();
    let as_wanted = match case.want {
        Want::Print => outcome.status == Some(0) && Some(&outcome.stdout) == case.stdout.as_ref(),
        Want::Refuse => refused && outcome.stdout.is_empty(),
        Want::Free => refused || outcome.status == Some(0),
    };
    if as_wanted && store_is_as_wanted(case, &scratch) {
        Ok(())
    } else {
        Err(format!("{}: {outcome:?}", case.name))
    }
}

fn store_is_as_wanted(case: &Case, scratch: &Scratch) -> bool {
    let Some(wanted) = &case.store_after else { return true };
    let name = &case.args[case.args.iter().rposition(|arg| arg == "--vars-store").unwrap() + 1];
    match wanted.as_str() {
        Some("absent") => !scratch.path(name).is_file(),
        Some(_) => scratch.read(name) == case.files[name],
        None => {
            let store: BTreeMap<String, serde_yaml::Value> =
                serde_yaml::from_str(&scratch.read(name)).unwrap();
            serde_json::json!(Vec::from_iter(store.keys())) == *wanted
        }
    }
}

#[test]
fn prints_what_bosh_prints_or_refuses_what_it_would_lose() {
    let cases = include_str!("recorded/cases.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    let failures: Vec<_> = cases.filter_map(|case: Case| check(&case).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
