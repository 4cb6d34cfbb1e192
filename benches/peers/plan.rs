//! `diff` on a large Cloud Foundry beside `render`, and its plan alone beside `interpolate`.

use crate::measure::{Bench, JOBSMITH, Work};

const DRAIN_WAIT: &str = "/instance_groups/name=router/jobs/name=gorouter/properties/router/drain_wait?";
const CELLS: &str = "/instance_groups/name=diego-cell/instances";

/// `cloud_foundry` is empty if its arguments were not given. Otherwise it starts with the manifest.
pub fn run(bench: &Bench, cloud_foundry: &[String]) {
    let Some(manifest) = cloud_foundry.first() else { return };
    let set = |path: &str, value: &str| format!("- {{type: replace, path: '{path}', value: {value}}}\n");
    bench.write("cells.yml", set(CELLS, "1000"));
    bench.write("property.yml", set(DRAIN_WAIT, "77"));
    bench.write("stemcell.yml", set("/stemcells/0/version", "'9.9'"));
    let diff = |change: &str| Work::new(JOBSMITH, &format!("diff -o {change}.yml --without {change}.yml"));

    bench.table("`diff` | Its cost | `render` | Ratio");
    for change in ["property", "stemcell"] {
        let render = Work::new(JOBSMITH, "render --out out").without("out");
        let works = [diff(change), render].map(|work| work.with(["-o", "cells.yml"]).with(cloud_foundry));
        let row = format!("`diff` of a {change} on Cloud Foundry with 1,000 cells");
        bench.compare(&row, works, |ours, peer| ours / peer);
    }

    bench.table("`diff` without releases | Its cost | `interpolate` | Ratio");
    let cloud_configs = cloud_foundry.windows(2).filter(|pair| pair[0] == "--cloud-config").flatten();
    let plan = diff("property").with([manifest]).with(cloud_configs);
    let interpolate = Work::new(JOBSMITH, "interpolate -o property.yml").with([manifest]);
    bench.compare("The plan alone on Cloud Foundry", [plan, interpolate], |ours, peer| ours / peer);
}
