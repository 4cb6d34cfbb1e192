//! Jobs that keep data in `/var/vcap/store` on an instance that has no persistent disk.

use super::bpm::Config;
use super::{BPM_CONFIG, Host};
use crate::bosh::manifest::Disk;
use crate::commands::lint::checks::rendered::{Text, operator_strings};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::source::Origin;
use crate::yaml::Node;

const STORE: &str = "/var/vcap/store";

pub(super) fn check(host: &Host, configs: &[Config], findings: &Findings) {
    // An errand's VM does not outlive it, so it has nothing to lose.
    if !matches!(host.entry.disk, Disk::Megabytes(0)) || host.entry.errand {
        return;
    }
    for job in &host.group.jobs {
        let config = configs.iter().find(|config| std::ptr::eq(config.file.job, job));
        let mut files = host.files.iter().filter(|file| std::ptr::eq(file.job, job));
        let uses = |file: &Text| (file.path() != BPM_CONFIG || config.is_some()).then(|| use_in(file))?;
        let Some(place) = config.and_then(asks_for_disk).or_else(|| files.find_map(uses)) else { continue };
        let (group, name) = (&host.group.name, &job.spec.name);
        let message = format!("the job `{name}` keeps data in {STORE}, but `{group}` has no persistent disk");
        let mut warning = Diagnostic::new(Rule::StoreWithoutDisk, message)
            .at(&job.origin)
            .about(Subject::Job { group: group.value.clone(), job: name.value.clone() })
            .note_at("it is used here", &place)
            .note("the data fills the root disk, and is lost when the VM is recreated")
            .help("give the instance group a `persistent_disk_type` or a `persistent_disk`");
        if let Some((_, value)) = operator_strings(job).into_iter().find(|(text, _)| text.contains(STORE)) {
            warning = warning.note_at("this value leads there", &value.origin);
        }
        findings.push(warning);
    }
}

fn asks_for_disk(config: &Config) -> Option<Origin> {
    let mut switches = config.processes().iter().filter_map(|process| process.get("persistent_disk"));
    let switch: &Node = switches.find(|switch| switch.as_bool() == Some(true))?;
    Some(config.file.origin(switch.origin.bytes().start))
}

/// The place where a file sets a directory in the store, or where a script makes one whatever the instance.
fn use_in(file: &Text) -> Option<Origin> {
    let mut offsets = file.text.match_indices(STORE).map(|(offset, _)| offset);
    let offset = offsets.find(|&offset| {
        let line = file.line_at(offset).trim_end();
        let rest = &file.text[offset + STORE.len()..];
        let is_below = rest.strip_prefix('/').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        // Scripts also name the store to look for it, or to clean up after an older version.
        let is_active = if file.is_script() {
            line.starts_with("mkdir ") || line.trim_start().starts_with("--")
        } else {
            !line.trim_start().starts_with('#')
        };
        is_below && is_active
    })?;
    Some(file.origin(offset))
}
