//! kubeadm patches, flag catalogues and the Kubernetes rules.

#[path = "../support/mod.rs"]
mod support;

mod documents;
mod flags;
mod import;
mod k3s;
mod linting;
mod patch_properties;
mod patches;
mod pods;
mod rendering;
mod versions;

use serde_json::Value;
use support::{Run, Scratch};

/// The cases of a file in `recorded/`.
fn recorded(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The findings of a command that is given `--format=json`.
fn json_findings(scratch: &Scratch, command: &[&str], more: &[&str]) -> Vec<Value> {
    let outcome = scratch.jobsmith(command).arg("--format=json").args(more).run();
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"));
    report["findings"].as_array().unwrap().clone()
}

/// The rule, file and line of each finding of `lint`.
fn findings(scratch: &Scratch, options: &[&str]) -> Vec<String> {
    let place = |found: &Value| format!("{} {}:{}", found["rule"], found["file"], found["line"]);
    json_findings(scratch, &["lint"], options).iter().map(|found| place(found).replace('"', "")).collect()
}

/// The severity and rule of each finding of `flags check`, with commas between.
fn verdict(scratch: &Scratch, arguments: &str) -> String {
    let found = json_findings(scratch, &["flags", "check"], &arguments.split(' ').collect::<Vec<_>>());
    let rules = found.iter().map(|found| format!("{} {}", found["severity"], found["rule"]));
    rules.collect::<Vec<_>>().join(", ").replace('"', "")
}

/// An operation on one line that sets a property of a job of the bundled deployment.
fn set(job: &str, property: &str, value: &str) -> String {
    let group = match job {
        "kubelet" | "kube-proxy" => "worker",
        _ => "control-plane",
    };
    let path = format!("/instance_groups/name={group}/jobs/name={job}/properties/{property}");
    format!("- {{type: replace, path: '{path}', value: {value}}}\n")
}
