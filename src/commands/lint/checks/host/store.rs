//! Jobs that keep data in `/var/vcap/store` on an instance that has no persistent disk.

use memchr::memmem;

use super::bpm::Config;
use super::{BPM_CONFIG, Host};
use crate::bosh::manifest::Disk;
use crate::commands::lint::checks::rendered::{Text, operator_strings};
use crate::diagnostic::{Diagnostic, Findings, Rule, Subject};
use crate::source::Origin;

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
    let switch = switches.find(|switch| switch.as_bool() == Some(true))?;
    Some(config.file.origin(switch.origin.bytes().start))
}

/// The place where a file puts data in the store.
///
/// A mere mention is not enough. Jobs also look for the store, clean up after older versions, and keep files
/// there that each start writes again.
fn use_in(file: &Text) -> Option<Origin> {
    let mut offsets = memmem::find_iter(file.text.as_bytes(), STORE);
    let offset = offsets.find(|&offset| {
        let line = file.line_at(offset);
        let is_below = file.text[offset + STORE.len()..]
            .strip_prefix('/')
            .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        let is_active =
            if file.is_script() { script_uses(file.text, line) } else { setting_uses(file, line) };
        is_below && !line.trim_start().starts_with('#') && is_active
    })?;
    Some(file.origin(offset))
}

/// Whether the line makes its directory whatever the instance, or passes it to a flag, perhaps by a variable.
fn script_uses(script: &str, line: &str) -> bool {
    let passes = |line: &str, value: &str| {
        let before =
            line.split_once(value).map_or("", |(before, _)| before.trim_end_matches(['"', '\'', ' ']));
        before.rsplit(' ').next().is_some_and(|word| word.starts_with("--"))
    };
    let variable = line.trim_start().trim_start_matches("export ").split_once('=').map(|(name, _)| name);
    let is_passed_on = |name: &str| {
        let forms = [format!("${name}"), format!("${{{name}}}")];
        script.lines().any(|line| forms.iter().any(|form| passes(line, form)))
    };
    line.starts_with("mkdir ") || passes(line, STORE) || variable.is_some_and(is_passed_on)
}

/// Whether the line sets a directory for data, or has a value of the operator's.
fn setting_uses(file: &Text, line: &str) -> bool {
    let setting = line.split(STORE).next().unwrap_or("").to_lowercase();
    ["dir", "data", "path", "root", "home", "stor", "db"].iter().any(|word| setting.contains(word))
        || operator_strings(file.job).iter().any(|(value, _)| value.contains(STORE) && line.contains(value))
}
