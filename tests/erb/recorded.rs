//! Scenarios whose results were recorded from BOSH director 283.1 on Ruby 4.0.
//!
//! One that the director rendered has its files in `expected.txt`. One that it refused has the
//! words that an error must name in `must-name.txt`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Outcome, Run, Scratch, assert_mentions};

const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/erb/recorded");

/// The scenarios that have this file, each with its text.
fn scenarios(file: &str) -> Vec<(PathBuf, String)> {
    let all = fs::read_dir(format!("{RECORDED}/scenarios")).unwrap().map(|entry| entry.unwrap().path());
    all.filter_map(|scenario| Some((scenario.clone(), fs::read_to_string(scenario.join(file)).ok()?)))
        .collect()
}

fn release() -> String {
    format!("{RECORDED}/release")
}

fn render(scenario: &Path, release: &str, scratch: &Scratch) -> Outcome {
    let own = |name| Some(scenario.join(name)).filter(|path| path.exists());
    let mut command = scratch.jobsmith(&["render", "--release", release]);
    command.arg(scenario.join("manifest.yml")).arg("--cloud-config");
    command.arg(own("cloud-config.yml").unwrap_or(format!("{RECORDED}/cloud-config.yml").into()));
    if let Some(config) = own("runtime-config.yml") {
        command.arg("--runtime-config").arg(config);
    }
    command.run()
}

#[test]
fn files_equal_the_directors() {
    assert_renders_as_the_director(&release());
}

/// A template that asks for its process id is never reused, and costs a new worker for each instance.
#[test]
fn files_are_the_same_with_no_result_or_worker_reused() {
    let copy = Scratch::new();
    for (path, text) in copy.tree(&release()) {
        let is_erb = text.contains("<%") && !path.ends_with("/spec");
        copy.write(&path, if is_erb { text + "<% Process.pid %>" } else { text });
    }
    assert_renders_as_the_director(copy.root().to_str().unwrap());
}

fn assert_renders_as_the_director(release: &str) {
    let scenarios = scenarios("expected.txt");
    assert_eq!(scenarios.len(), 25);
    for (scenario, expected) in scenarios {
        let scratch = Scratch::new();
        render(&scenario, release, &scratch).succeeded();
        let files = scratch.tree("rendered").into_iter().filter(|(path, _)| path.contains('/'));
        let actual: String = files.map(|(path, text)| format!("==> {path} <==\n{text}\n")).collect();
        let diff = similar::TextDiff::from_lines(&expected, &actual);
        assert!(actual == expected, "{}\n{}", scenario.display(), diff.unified_diff());
    }
}

#[test]
fn what_the_director_refuses_is_refused() {
    let scenarios = scenarios("must-name.txt");
    assert_eq!(scenarios.len(), 17);
    for (scenario, words) in scenarios {
        let scratch = Scratch::new();
        assert_mentions(
            &render(&scenario, &release(), &scratch).refused(),
            &Vec::from_iter(words.split_whitespace()),
        );
        assert!(!scratch.path("rendered").exists());
    }
}
