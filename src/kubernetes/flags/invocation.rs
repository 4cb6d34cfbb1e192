//! An [`Invocation`] is one start of a program: its [`Flag`]s, files and environment, each with its origin.

use foldhash::HashMap;

use crate::diagnostic::Diagnostic;
use crate::kubernetes::catalog::Version;
use crate::source::{Origin, Role};
use crate::yaml::Node;

/// A value that only running the job would tell. Like any placeholder, it is not judged.
pub(crate) const UNKNOWN_VALUE: &str = "((unknown))";

/// What a program is started with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Invocation {
    /// The name of a catalogue, such as `kubelet`.
    pub component: String,
    /// The version of Kubernetes.
    pub version: Option<Version>,
    /// The version of a program that is numbered apart, as etcd is.
    pub own_version: Option<Version>,
    /// Where to point when no one setting is at fault.
    pub origin: Origin,
    /// In the order of the command line.
    pub flags: Vec<Flag>,
    /// The configuration file. Without it, a `--config` among the flags names a file that is not known.
    pub config: Option<Node>,
    /// A map with the program's other files, under names such as `audit-policy`. Other keys are ignored.
    pub documents: Node,
    pub env: Vec<Flag>,
    /// Whether there are no flags but these, so that one that is absent is missing.
    pub complete: bool,
    /// It runs inside another program, which may set whatever these flags do not.
    pub is_embedded: bool,
}

/// A flag or an environment variable.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flag {
    /// Without a leading `--`.
    pub name: String,
    /// `None` for a bare `--flag`. A value with a `((variable))` in it is not judged.
    pub value: Option<String>,
    /// Without one, nothing is said if the program lacks the flag.
    pub origin: Origin,
    /// The value as it was written. If it is a list or a map, findings point at its parts.
    pub written: Node,
    /// The job emits it, so the operator cannot be asked to change it.
    pub by_job: bool,
    /// It is a key of a configuration file, so messages give it no dashes.
    pub is_key: bool,
}

impl Flag {
    /// A flag that is given, with a value that is not known.
    pub(crate) fn unknown(name: &str) -> Self {
        Self { name: name.to_owned(), value: Some(UNKNOWN_VALUE.to_owned()), by_job: true, ..Self::default() }
    }
}

impl Invocation {
    /// Moves each finding about a variable's value to the line that uses it, which can be shown and silenced.
    pub(super) fn point_at_uses(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if !findings.iter().any(|finding| is_hidden(&finding.origin)) {
            return findings;
        }
        let mut uses = HashMap::default();
        for flag in self.flags.iter().chain(&self.env) {
            collect_uses(&flag.written, shown(&flag.origin, &self.origin), &mut uses);
        }
        for file in self.config.iter().chain([&self.documents]) {
            collect_uses(file, &self.origin, &mut uses);
        }
        for finding in findings.iter_mut().filter(|finding| is_hidden(&finding.origin)) {
            let used = uses.get(&finding.origin).copied().unwrap_or(&self.origin).clone();
            if used.is_known() {
                let value = std::mem::replace(&mut finding.origin, used);
                finding.notes.insert(0, ("the value comes from here".to_owned(), value));
            }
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

/// Records, for each place within `node`, the nearest key above it that can be shown.
fn collect_uses<'a>(node: &'a Node, around: &'a Origin, uses: &mut HashMap<&'a Origin, &'a Origin>) {
    uses.entry(&node.origin).or_insert(around);
    for item in node.items() {
        collect_uses(item, around, uses);
    }
    for (key, value) in node.entries() {
        collect_uses(key, around, uses);
        collect_uses(value, shown(&key.origin, around), uses);
    }
}
