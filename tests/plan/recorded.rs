//! Second deploys recorded from BOSH director 283.1, with a simulated cloud and agent.
//!
//! A case lays its files over `base.json`. `old/` was deployed first and left `instances.json`; `expected`
//! is what deploying `new/` did, and `placement` is where the instances were afterwards.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::Scratch;

fn cases() -> Vec<Value> {
    include_str!("recorded/second-deploys.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn lay_out(case: &Value) -> Scratch {
    let mut files: BTreeMap<String, Value> =
        serde_json::from_str(include_str!("recorded/base.json")).unwrap();
    files.extend(case["files"].as_object().unwrap().clone());
    let scratch = Scratch::new();
    for (name, text) in &files {
        if let Some(text) = text.as_str() {
            scratch.write(name, text);
        }
    }
    for side in ["old", "new"] {
        let runtime =
            scratch.path(&format!("{side}/runtime-config.yml")).exists().then_some("runtime-config.yml");
        let settings = json!({
            "manifest": "manifest.yml", "cloud-configs": ["cloud-config.yml"], "releases": ["release"],
            "runtime-configs": Vec::from_iter(runtime), "instances": ["../instances.json"],
        });
        scratch.write(&format!("{side}/jobsmith.yml"), settings.to_string());
    }
    scratch
}

#[test]
fn the_plan_is_what_the_director_did() {
    cases().par_iter().for_each(|case| {
        let args = ["diff", "--settings", "new/jobsmith.yml", "--against", "old", "--format", "json"];
        let changes: Value = serde_json::from_str(&lay_out(case).run(&args).succeeded().stdout).unwrap();
        let facts = |name: &str, step: &Value| {
            format!("{} {} {}", name.trim_end_matches(" (old)"), step["action"], step["disk"])
        };
        let steps = changes["plan"].as_array().unwrap();
        let mut planned: Vec<_> =
            steps.iter().map(|step| facts(step["instance"].as_str().unwrap(), step)).collect();
        let mut done: Vec<_> =
            case["expected"].as_object().unwrap().iter().map(|(name, it)| facts(name, it)).collect();
        planned.sort();
        done.sort();
        assert_eq!(planned, done, "{}", case["name"]);
        for step in steps {
            assert_eq!(step["certain"], true, "{}: {step}", case["name"]);
            assert!(
                step["locations"].as_array().unwrap().iter().any(Value::is_string),
                "{}: {step}",
                case["name"]
            );
        }
    });
}

/// `render` cannot know that a VM is replaced, which is what moves it under `create-swap-delete`.
#[test]
fn render_puts_instances_where_the_director_did() {
    let moves = |case: &&Value| {
        let topics = ["errand/", "group/", "network/", "scale/", "static/", "zone/"];
        topics.iter().any(|topic| case["name"].as_str().unwrap().starts_with(topic))
    };
    cases().par_iter().filter(moves).for_each(|case| {
        let scratch = lay_out(case).and(&[
            ("probe/jobs/probe/spec", "name: probe\ntemplates: {place.erb: place}"),
            ("probe/jobs/probe/monit", ""),
            (
                "probe/jobs/probe/templates/place.erb",
                "<%= JSON.dump(id: spec.id, az: spec.az, ips: spec.networks.to_h.values.map(&:ip).sort) %>",
            ),
            (
                "probe.yml",
                "releases: [{name: probe}]\naddons: [{name: probe, jobs: [{name: probe, release: probe}]}]",
            ),
        ]);
        let probe = ["--runtime-config", "probe.yml", "--release", "probe=probe"];
        scratch
            .run(&[&["render", "--settings", "new/jobsmith.yml", "--out", "out"], &probe[..]].concat())
            .succeeded();
        let files = scratch.tree("out");
        let placed: BTreeMap<&str, Value> = (files.iter())
            .filter_map(|(path, text)| {
                Some((path.strip_suffix("/jobs/probe/place")?, serde_json::from_str(text).unwrap()))
            })
            .collect();
        let (name, expected) = (&case["name"], case["placement"].as_object().unwrap());
        assert_eq!(placed.len(), expected.len(), "{name}");
        for (instance, expected) in expected {
            let placed = &placed[instance.as_str()];
            assert_eq!(placed["az"], expected["az"], "{name}: {instance}");
            assert!(expected["id"].is_null() || placed["id"] == expected["id"], "{name}: {instance}");
        }
        // Which new instance of a zone gets which address depends on their random ids. An errand has none.
        let addresses = |of: &dyn Fn(&str) -> Value| {
            let with_vm = expected.iter().filter(|(_, place)| place["ips"] != json!([]));
            let held = with_vm.map(|(instance, place)| {
                let holder =
                    if place["id"].is_null() { instance.split('/').next().unwrap() } else { instance };
                let mut ips: Vec<String> = serde_json::from_value(of(instance)).unwrap();
                ips.sort();
                (holder.to_owned(), ips)
            });
            held.collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(
            addresses(&|it| placed[it]["ips"].clone()),
            addresses(&|it| expected[it]["ips"].clone()),
            "{name}"
        );
    });
}
