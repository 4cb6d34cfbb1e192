//! The text of one input, with its name and its role.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// What an input is to the user. It decides how its text is read and whether it may be quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A deployment manifest, cloud config or runtime config.
    Manifest,
    /// A list of operations.
    OpsFile,
    /// A vars file or the vars store.
    VarsFile,
    /// The value of one variable, from a flag or the environment.
    Variable,
    /// A job's `spec`, whose plain scalars follow Ruby's rules.
    Spec,
    /// A job's template, or a file of macros.
    Template,
    /// A kubeadm patch.
    Patch,
    /// A `jobsmith.yml`.
    Settings,
    /// A baseline, a catalogue or the like.
    Other,
}

impl Role {
    /// Whether no message may quote the text.
    pub fn is_secret(self) -> bool {
        matches!(self, Role::VarsFile | Role::Variable)
    }
}

/// The text of one input, under the name that the user gave it.
pub struct Source {
    /// How messages name it.
    pub name: String,
    /// What it is to the user.
    pub role: Role,
    /// All of it.
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Text that has been read already.
    pub fn new(name: impl Into<String>, role: Role, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), role, text: text.into(), line_starts: OnceLock::new() })
    }

    /// The bytes of a line without its line break. A number out of range gives the nearest line.
    pub fn line_bytes(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let line = line.clamp(1, starts.len());
        let start = starts[line - 1];
        let end = starts.get(line).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    pub(super) fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks =
                memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }
}
