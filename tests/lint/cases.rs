//! Runs the cases in `cases/`. Each changes the fixture, and lists all that `lint` then finds.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use crate::fixture::{edit, report, shop};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    name: String,
    /// Operations of three lines each in `ops.yml`: `PATH = VALUE` replaces, and a path alone removes.
    /// `WEB` stands for the path of that job's properties.
    ops: Vec<String>,
    /// A file, its old text and the new.
    edit: Vec<(String, String, String)>,
    write: BTreeMap<String, String>,
    /// Text to add to the end of files.
    append: BTreeMap<String, String>,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    /// Each finding as `severity rule file:line`.
    finds: Vec<String>,
    /// Text that the report has.
    says: Vec<String>,
}

/// A job's files go by `JOB/spec`, `JOB/monit` and `JOB/TEMPLATE`.
fn path(name: &str) -> String {
    match name.split_once('/') {
        Some((job, file @ ("spec" | "monit"))) => format!("release/jobs/{job}/{file}"),
        Some((job, template)) => format!("release/jobs/{job}/templates/{template}"),
        None => name.to_owned(),
    }
}

fn operation(short: &str) -> String {
    let short = short.replace("WEB", "/instance_groups/name=web/jobs/name=web/properties");
    match short.split_once(" = ") {
        Some((path, value)) => format!("- type: replace\n  path: {path}\n  value: {value}\n"),
        None => format!("- type: remove\n  path: {short}\n\n"),
    }
}

/// Returns what went wrong.
fn run(case: &Case) -> Option<String> {
    let shop = shop();
    for (file, text) in &case.write {
        shop.write(&path(file), text);
    }
    for (file, old, new) in &case.edit {
        edit(&shop, &path(file), old, new);
    }
    for (file, text) in &case.append {
        shop.write(&path(file), format!("{}{text}\n", shop.read(&path(file))));
    }
    let mut command = shop.jobsmith(&["lint", "--format", "json"]);
    if !case.ops.is_empty() {
        shop.write("ops.yml", case.ops.iter().map(|short| operation(short)).collect::<String>());
        command.args(["-o", "ops.yml"]);
    }
    let found = report(command.args(&case.args).envs(&case.env));
    let is_right = found.places == case.finds && case.says.iter().all(|text| found.json.contains(text));
    (!is_right).then(|| format!("{}: finds {:?}\n{}\n", case.name, found.places, found.json))
}

fn run_all(topic: &str) {
    let file = format!("{}/tests/lint/cases/{topic}.yml", env!("CARGO_MANIFEST_DIR"));
    let cases: Vec<Case> = serde_yaml::from_str(&fs::read_to_string(file).unwrap()).unwrap();
    assert!(!cases.is_empty());
    let failures: Vec<String> = cases.iter().filter_map(run).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_a_director_refuses_is_found_at_its_line() {
    run_all("director");
}

#[test]
fn an_undeclared_property_is_an_error_only_if_it_is_plainly_meant_as_another() {
    run_all("properties");
}

#[test]
fn a_value_is_judged_by_what_its_job_does_with_it() {
    run_all("values");
}

#[test]
fn the_files_of_an_instance_must_fit_together() {
    run_all("instances");
}

#[test]
fn aliases_and_filters_must_match_something() {
    run_all("references");
}

#[test]
fn a_failed_template_leads_to_the_operators_line() {
    run_all("blame");
}
