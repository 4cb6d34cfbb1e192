//! monit's syntax, against what `monit -t` of version 5.2.5 said of each file in `recorded/monit.jsonl`.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::fixture::{lint, shop};

#[derive(Deserialize)]
struct Case {
    text: String,
    parses: bool,
}

fn recorded() -> Vec<Case> {
    include_str!("recorded/monit.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Whether `lint` finds a syntax error in each text, as the monit file of a job of its own.
fn syntax_errors(texts: &[&str]) -> Vec<bool> {
    let shop = shop();
    let mut operations = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let name = format!("job{index}");
        shop.write(&format!("release/jobs/{name}/spec"), format!("name: {name}\n"));
        shop.write(&format!("release/jobs/{name}/monit"), text);
        let job = json!({"name": name, "release": "shop"});
        operations.push(json!({"type": "replace", "path": "/instance_groups/name=db/jobs/-", "value": job}));
    }
    shop.write("ops.json", Value::from(operations).to_string());
    let report: Value = serde_json::from_str(&lint(&shop, &["-o", "ops.json"]).json).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    let refused: Vec<&str> = findings
        .filter(|found| found["message"].as_str().unwrap().starts_with("monit cannot read"))
        .map(|found| found["file"].as_str().unwrap())
        .collect();
    (0..texts.len())
        .map(|index| refused.contains(&format!("release/jobs/job{index}/monit").as_str()))
        .collect()
}

#[test]
fn a_file_has_a_syntax_error_exactly_when_monit_says_so() {
    let cases = recorded();
    let errors = syntax_errors(&Vec::from_iter(cases.iter().map(|case| case.text.as_str())));
    let differing = cases.iter().zip(errors).filter(|(case, has_error)| case.parses == *has_error);
    let differing: Vec<String> =
        differing.map(|(case, _)| format!("parses: {}\n{}", case.parses, case.text)).collect();
    assert!(differing.is_empty(), "{}", differing.join("\n"));
}

#[test]
fn a_file_that_is_cut_or_garbled_anywhere_gets_a_verdict() {
    let mut random = fastrand::Rng::with_seed(15);
    let strays = ["\"", "'", "{", "}", "é", "\0", "@", "\\", "(", "%", "!", "#", "://", ""];
    let mut texts = Vec::new();
    for case in recorded().iter().filter(|case| !case.text.is_empty()) {
        let (start, end) = case.text.split_at(random.usize(..case.text.len()));
        let stray = strays[random.usize(..strays.len())];
        texts.push(format!("{start}{stray}{}", if random.bool() { end } else { "" }));
    }
    let errors = syntax_errors(&Vec::from_iter(texts.iter().map(String::as_str)));
    assert!(errors.contains(&true) && errors.contains(&false));
}
