//! Deployments that BOSH director 283.1 was given, with whether it refused each.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;

use crate::fixture::lint;
use crate::support::Scratch;

/// A null deletes a file of the base.
type Files = BTreeMap<String, Option<String>>;

#[derive(Deserialize)]
struct Case {
    name: String,
    files: Files,
    args: Vec<String>,
    want: String,
}

#[test]
fn lint_fails_exactly_where_the_director_does() {
    let base: Files = serde_json::from_str(include_str!("recorded/director-base.json")).unwrap();
    let cases: Vec<Case> = include_str!("recorded/director.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(cases.len(), 254);
    let differs = |case: &Case| {
        let scratch = Scratch::new();
        for (name, text) in base.iter().chain(&case.files).collect::<BTreeMap<_, _>>() {
            if let Some(text) = text {
                scratch.write(name, text);
            }
        }
        let found = lint(&scratch, &Vec::from_iter(case.args.iter().map(String::as_str)));
        let fails = found.places.iter().any(|place| place.starts_with("error"));
        (fails != (case.want == "error")).then(|| format!("{}: {:?}", case.name, found.places))
    };
    assert_eq!(cases.par_iter().filter_map(differs).collect::<Vec<_>>(), [""; 0]);
}
