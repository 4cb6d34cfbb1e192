//! The language server on Cloud Foundry, beside a cold `lint`.

#[path = "../../tests/lsp/client.rs"]
mod client;

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use self::client::Client;
use crate::measure::{Bench, JOBSMITH, Work};

const EDITS: usize = 1000;
const ROUTER: &str = "/instance_groups/name=router/jobs/name=gorouter/properties/router";

/// `cloud_foundry` is empty if its arguments were not given.
pub fn run(bench: &Bench, cloud_foundry: &[String]) {
    if cloud_foundry.is_empty() || !bench.wants("the editor") {
        return;
    }
    let ops =
        |seconds: usize| format!("- type: replace\n  path: {ROUTER}/‸drain_wait?\n  value: {seconds}\n");
    bench.write("edited.yml", ops(0).replace('‸', ""));
    bench.settings("jobsmith.yml", &[cloud_foundry, &["-o".into(), "edited.yml".into()]].concat());
    // A file that has only just been written is read again on each run.
    std::thread::sleep(Duration::from_secs(2));
    let [cold] = bench.medians(&[Work::new(JOBSMITH, "lint")]);

    let mut client = Client::start(Command::new(JOBSMITH).arg("lsp"), &bench.path(""));
    let (mut findings, mut completions, mut memory) = (Vec::new(), Vec::new(), Vec::new());
    for edit in 0..=EDITS {
        let started = Instant::now();
        client.type_in("edited.yml", &ops(edit).replace('‸', ""));
        client.settle();
        findings.push(started.elapsed());
        // The time between two keys.
        std::thread::sleep(Duration::from_millis(40));
        let started = Instant::now();
        let offered = client.ask_again("completion", "edited.yml", &ops(edit), json!({})).unwrap();
        completions.push(started.elapsed());
        assert!(offered.as_array().is_some_and(|offered| offered.len() > 50));
        if edit == EDITS / 10 || edit == EDITS {
            memory.push(resident_megabytes(client.server.id()));
        }
    }
    bench.table("In the editor | 95th percentile | Cold `lint` | Ratio");
    for (row, mut times) in [("Findings after an edit", findings), ("Completion", completions)] {
        times.sort();
        let seconds = times[EDITS * 95 / 100].as_secs_f64();
        println!("| {row} | {:.1} ms | {cold} | {:.3} |", seconds * 1e3, seconds / cold.seconds);
    }
    println!(
        "\nThe server holds {} MB after {} edits, and {} MB after {EDITS}.",
        memory[0],
        EDITS / 10,
        memory[1]
    );
}

fn resident_megabytes(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<u64>().unwrap() / 1000
}
