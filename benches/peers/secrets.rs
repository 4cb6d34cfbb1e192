//! What masking adds to a `diff` that rotates many secrets, each in a file of its own.

use crate::measure::{Bench, JOBSMITH, Work};

pub fn run(bench: &Bench) {
    bench.table("`diff` | Masked | With `--show-secrets` | Ratio");
    for count in [300, 3000] {
        let row = format!("Rotating {count} secrets");
        if bench.wants(&row) {
            deployment(bench, count);
            let diff = "diff --settings rotation/jobsmith.yml --env new --against-env old";
            let works = [Work::new(JOBSMITH, diff), Work::new(JOBSMITH, diff).with(["--show-secrets"])];
            bench.compare(&row, works, |ours, peer| ours / peer);
        }
    }
}

fn deployment(bench: &Bench, count: usize) {
    let write = |name: &str, text: &str| bench.write(&format!("rotation/{name}"), text);
    let lines = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    write(
        "release/jobs/db/spec",
        "name: db\ntemplates: {db.erb: config/db.conf}\nproperties: {password: {}}\n",
    );
    write("release/jobs/db/monit", "");
    write("release/jobs/db/templates/db.erb", "name = <%= name %>\npassword = <%= p('password') %>\n");

    let head = "name: d\nreleases: [{name: r, version: '1'}]\nstemcells: [{alias: s, os: o, version: '1'}]";
    let place = "instances: 1, azs: [z], networks: [{name: net}], vm_type: v, stemcell: s";
    let groups = lines(&|n| {
        format!(
            "- {{name: g{n}, {place}, jobs: [{{name: db, release: r, properties: {{password: ((p{n}))}}}}]}}\n"
        )
    });
    write("manifest.yml", &format!("{head}\ninstance_groups:\n{groups}"));
    for side in ["old", "new"] {
        write(&format!("{side}.yml"), &lines(&|n| format!("p{n}: {side}-x{n}-Jq7w\n")));
    }
    let environments = "{old: {vars-files: [old.yml]}, new: {vars-files: [new.yml]}}";
    write(
        "jobsmith.yml",
        &format!("{{manifest: manifest.yml, releases: [r=release], environments: {environments}}}"),
    );
}
