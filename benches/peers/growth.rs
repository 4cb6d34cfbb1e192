//! What ten times the input costs, for each command and each way that a deployment can be large.

use crate::measure::{Bench, Cost, JOBSMITH, Work};

const COMMANDS: [(&str, &str); 5] = [
    ("interpolate", "int manifest.yml -o ops.yml -l vars.yml"),
    ("render", "render --out out"),
    ("lint", "lint"),
    ("explain", "explain --path /instance_groups/name=g0/jobs/name=web/properties/p0"),
    ("diff", "diff --without ops.yml"),
];

/// The smaller size of each dimension that grows. The others stay at 1.
const DIMENSIONS: [(&str, usize); 6] = [
    ("instances", 1000),
    ("groups", 500),
    ("operations", 5000),
    ("variables", 5000),
    ("properties", 5000),
    ("list items", 50_000),
];

pub fn run(bench: &Bench) {
    let heading = COMMANDS.map(|(name, _)| format!("`{name}`")).join(" | ");
    bench.table(&format!("Time and memory multiply by | {heading}"));
    for (dimension, size) in DIMENSIONS {
        let row = format!("{size} to {} {dimension}", size * 10);
        if bench.wants(&row) {
            let [small, large] = [size, size * 10].map(|size| {
                deployment(bench, |name| if name == dimension { size } else { 1 });
                bench.medians(&COMMANDS.map(|(_, words)| Work::new(JOBSMITH, words).without("out")))
            });
            let cell = |(small, large): (Cost, Cost)| {
                let (time, memory) = (large.seconds / small.seconds, large.bytes as f64 / small.bytes as f64);
                format!("{time:.1} and {memory:.1}, to {large}")
            };
            println!("| {row} | {} |", Vec::from_iter(small.into_iter().zip(large).map(cell)).join(" | "));
        }
    }
}

/// Writes a deployment of one job, with an ERB and a Jinja template, into the current directory.
fn deployment(bench: &Bench, size: impl Fn(&str) -> usize) {
    let lines =
        |dimension, line: &dyn Fn(usize) -> String| (0..size(dimension)).map(line).collect::<String>();
    let declared = lines("properties", &|n| format!("  p{n}: {{default: 0}}\n"));
    let templates = "{a.erb: config/a.json, b.j2: config/b.json}";
    let spec =
        format!("name: web\ntemplates: {templates}\nproperties:\n  list: {{}}\n  map: {{}}\n{declared}");
    bench.write("release/jobs/web/spec", spec);
    bench.write("release/jobs/web/monit", "");
    bench.write(
        "release/jobs/web/templates/a.erb",
        "<%= JSON.pretty_generate([index, p('list'), p('map')]) %>",
    );
    bench.write("release/jobs/web/templates/b.j2", "[{{ spec.index }}, {{ p('p0') }}]");

    let properties = [
        "      map: {}\n      list:\n".to_owned(),
        lines("variables", &|n| format!("      - ((v{n}))\n")),
        lines("list items", &|n| format!("      - item number {n}\n")),
        lines("properties", &|n| format!("      p{n}: {n}\n")),
    ]
    .concat();
    let place =
        format!("instances: {}\n  azs: [z]\n  networks: [{{name: net}}]\n  vm_type: v", size("instances"));
    let job = "stemcell: s\n  jobs:\n  - name: web\n    release: r\n    properties:";
    let groups = lines("groups", &|n| format!("- name: g{n}\n  {place}\n  {job}\n{properties}"));
    let head = "name: d\nreleases: [{name: r, version: '1'}]\nstemcells: [{alias: s, os: o, version: '1'}]";
    bench.write("manifest.yml", format!("{head}\ninstance_groups:\n{groups}"));

    let path = "/instance_groups/name=g0/jobs/name=web/properties/map";
    bench.write(
        "ops.yml",
        lines("operations", &|n| format!("- type: replace\n  path: {path}/k{n}?\n  value: 1\n")),
    );
    bench.write("vars.yml", lines("variables", &|n| format!("v{n}: the value {n}\n")));
    let network = "{name: net, subnets: [{az: z, range: 10.0.0.0/8, gateway: 10.0.0.1}]}";
    bench.write("cloud.yml", format!("azs: [{{name: z}}]\nvm_types: [{{name: v}}]\nnetworks: [{network}]\n"));
    let inputs =
        "ops-files: [ops.yml], vars-files: [vars.yml], cloud-configs: [cloud.yml], releases: [r=release]";
    bench.write("jobsmith.yml", format!("{{manifest: manifest.yml, {inputs}}}"));
}
