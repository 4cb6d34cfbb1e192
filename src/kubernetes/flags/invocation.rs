//! One start of a program: its flags, configuration file and environment, each with its origin.

use foldhash::HashMap;

use crate::diagnostic::Diagnostic;
use crate::kubernetes::Version;
use crate::source::{Origin, Role};
use crate::yaml::Node;

/// What a program is started with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Invocation {
    /// The name of a catalogue, such as `kubelet`.
    pub component: String,
    /// The version of Kubernetes; the newest known if there is none. etcd always takes its own newest.
    pub version: Option<Version>,
    /// Where to point when no one setting is at fault.
    pub origin: Origin,
    /// In the order of the command line.
    pub flags: Vec<Flag>,
    /// The configuration file. Without it, a `--config` among the flags names a file that is not known.
    pub config: Option<Node>,
    pub env: Vec<Flag>,
    /// Whether there are no flags but these, so that one that is absent is missing.
    pub complete: bool,
}

/// A flag or an environment variable.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flag {
    /// Without a leading `--`.
    pub name: String,
    /// Nothing for a bare `--flag`. A value with a `((variable))` in it is not judged.
    pub value: Option<String>,
    /// Without one, nothing is said if the program lacks the flag.
    pub origin: Origin,
    /// The value as it was written. If it is a list or a map, findings point at its parts.
    pub written: Node,
    /// The job emits it, so the operator cannot be asked to change it.
    pub by_job: bool,
}

impl Invocation {
    /// Moves each finding about a variable's value to the line that uses it, which can be shown and silenced.
    pub(super) fn point_at_uses(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut uses = HashMap::default();
        if findings.iter().any(|finding| is_hidden(&finding.origin)) {
            for flag in self.flags.iter().chain(&self.env) {
                collect(&flag.written, shown(&flag.origin, &self.origin), &mut uses);
            }
            self.config.iter().for_each(|config| collect(config, &self.origin, &mut uses));
        }
        for finding in findings.iter_mut().filter(|finding| is_hidden(&finding.origin)) {
            let used = uses.get(&finding.origin).copied().unwrap_or(&self.origin).clone();
            let value = std::mem::replace(&mut finding.origin, used);
            finding.notes.insert(0, ("the value comes from here".to_owned(), value));
        }
        findings
    }
}

fn is_hidden(origin: &Origin) -> bool {
    origin.role().is_some_and(Role::is_secret)
}

fn shown<'a>(origin: &'a Origin, around: &'a Origin) -> &'a Origin {
    if is_hidden(origin) { around } else { origin.or(around) }
}

/// For each place within `node`, the nearest key above it that can be shown.
fn collect<'a>(node: &'a Node, around: &'a Origin, uses: &mut HashMap<&'a Origin, &'a Origin>) {
    uses.entry(&node.origin).or_insert(around);
    node.items().iter().for_each(|item| collect(item, around, uses));
    for (key, value) in node.entries() {
        collect(key, around, uses);
        collect(value, shown(&key.origin, around), uses);
    }
}
