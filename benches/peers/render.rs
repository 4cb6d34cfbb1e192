//! `render` beside `cp -r` of its output, and the commands that build on it beside `render`.

use crate::measure::{Bench, JOBSMITH, Work};

fn instances(group: &str, count: usize) -> String {
    format!("- {{type: replace, path: /instance_groups/name={group}/instances, value: {count}}}\n")
}

fn beside_copy(bench: &Bench, row: &str, render: Work) {
    let copy = Work::new("cp", "-r out copy").without("copy");
    bench.compare(row, [render.with(["--out", "out"]), copy], |ours, peer| ours / peer);
}

/// `lint`, and `diff` of setting the property at the path `change`.
fn beside_render(bench: &Bench, name: &str, work: &dyn Fn(&str) -> Work, change: &str) {
    bench.table("Command | Its cost | `render` | Ratio");
    bench.write("change.yml", format!("- {{type: replace, path: '{change}', value: 77}}\n"));
    for (command, words) in [("lint", "lint"), ("diff", "diff -o change.yml --without change.yml")] {
        let works = [work(words), work("render --out out").without("out")];
        bench.compare(&format!("`{command}` on {name}"), works, |ours, peer| ours / peer);
    }
}

pub fn bundled(bench: &Bench) {
    let work = |words: &str| Work::new(JOBSMITH, words).with(["--settings", "cluster/jobsmith.yml"]);
    bench.run(&Work::new(JOBSMITH, "init cluster"));
    bench.run(&work("render --out out"));
    bench.write("workers.yml", instances("worker", 1000));

    bench.table("`render` | jobsmith | `cp -r` | Ratio");
    beside_copy(bench, "Bundled release", work("render").without("out"));
    beside_copy(bench, "Bundled release, replacing its last output", work("render"));
    beside_copy(bench, "Bundled release with 1,000 workers", work("render -o workers.yml").without("out"));
    let change = "/instance_groups/name=worker/jobs/name=kubelet/properties/kubelet-configuration/maxPods?";
    beside_render(bench, "the bundled release", &work, change);
}

pub fn cloud_foundry(bench: &Bench, args: &[String]) {
    let work = |words: &str| Work::new(JOBSMITH, words).with(args);
    bench.table("`render` | jobsmith | `cp -r` | Ratio");
    beside_copy(bench, "Cloud Foundry", work("render").without("out"));
    for (label, count) in [("100", 100), ("1,000", 1000)] {
        bench.write("cells.yml", instances("diego-cell", count));
        let row = format!("Cloud Foundry with {label} cells");
        beside_copy(bench, &row, work("render -o cells.yml").without("out"));
    }
    let change = "/instance_groups/name=router/jobs/name=gorouter/properties/router/drain_wait?";
    beside_render(bench, "Cloud Foundry", &work, change);
    environments(bench, args, change);
}

/// Ten environments that differ in the domain of the apps and in the value at the path `change`.
fn environments(bench: &Bench, args: &[String], change: &str) {
    let domain = "/instance_groups/name=api/jobs/name=cloud_controller_ng/properties/app_domains";
    let ops = [(change, "((wait))"), (domain, "[((domain))]")];
    bench.write(
        "differences.yml",
        ops.map(|(path, value)| format!("- type: replace\n  path: {path}\n  value: {value}\n")).concat(),
    );
    bench.settings("ten.yml", &[args, &["-o".into(), "differences.yml".into()]].concat());
    let each = (0..10).map(|n| format!("  e{n}: {{vars: {{wait: {n}, domain: e{n}.example.com}}}}\n"));
    let shared = std::fs::read_to_string(bench.path("ten.yml")).unwrap();
    bench.write("ten.yml", format!("{shared}environments:\n{}", each.collect::<String>()));
    bench.table("`lint` | Ten environments | One | Ratio");
    let works = ["lint --settings ten.yml", "lint --settings ten.yml --env e0"]
        .map(|words| Work::new(JOBSMITH, words));
    bench.compare("Environments of Cloud Foundry", works, |ours, peer| ours / peer);
}
