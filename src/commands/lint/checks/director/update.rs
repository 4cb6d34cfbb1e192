//! The `update` block of a manifest or of an instance group.

use super::keys::{fields, one_of, refuse_empty};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::yaml::Node;
use crate::yaml::ruby::as_director_reads;

const COUNTS: [&str; 2] = ["canaries", "max_in_flight"];
const WATCH_TIMES: [&str; 2] = ["canary_watch_time", "update_watch_time"];

/// The manifest's block must be complete. A group's takes from it what it lacks.
pub(super) fn check(update: &Node, must_be_complete: bool, findings: &Findings) {
    let Some(block) = fields(update, "`update`", findings) else { return };
    for key in COUNTS.into_iter().chain(WATCH_TIMES) {
        if must_be_complete {
            block.require(key);
        } else {
            refuse_empty(update, &[key], findings);
        }
        let Some(value) = block.any(key) else { continue };
        let read = as_director_reads(value);
        let text = read.text().unwrap_or("");
        let problem = if COUNTS.contains(&key) { count_problem(text) } else { watch_time_problem(text) };
        if let Some(problem) = problem {
            findings
                .push(Diagnostic::new(Rule::InvalidValue, format!("`{key}` {problem}")).at(&value.origin));
        }
    }
    refuse_empty(update, &["serial", "vm_strategy", "initial_deploy_az_update_strategy"], findings);
    block.bool("serial");
    one_of(update, "vm_strategy", &["create-swap-delete", "delete-create"], findings);
    one_of(update, "initial_deploy_az_update_strategy", &["parallel", "serial"], findings);
}

fn count_problem(text: &str) -> Option<&'static str> {
    let is_valid = match text.strip_suffix('%') {
        Some(percentage) => whole_number(percentage).is_some(),
        None => text.parse::<i128>().is_ok(),
    };
    (!is_valid).then_some("must be a whole number, or a percentage such as `25%`")
}

fn watch_time_problem(text: &str) -> Option<&'static str> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    match (whole_number(least.trim()), whole_number(most.trim())) {
        (Some(least), Some(most)) if least <= most => None,
        (Some(_), Some(_)) => Some("must have its shorter time first"),
        _ => Some("must be a number of milliseconds with no unit, or a range such as `1000-30000`"),
    }
}

fn whole_number(text: &str) -> Option<u128> {
    if text.starts_with('+') { None } else { text.parse().ok() }
}
