//! A manifest and its operations.

use std::thread;

use camino::{Utf8Path, Utf8PathBuf};

use super::ops::{self, Operation, Patcher};
use crate::diagnostic::Findings;
use crate::source::{Files, Role, spawn_beside};
use crate::yaml::{self, Node};

/// A manifest and its operations, read but not applied.
#[derive(Clone)]
pub(crate) struct Layers {
    pub base: Node,
    pub operations: Vec<Operation>,
}

impl Layers {
    /// Returns `None` if a file cannot be parsed.
    pub(crate) fn read(
        files: &Files,
        manifest: &Utf8Path,
        ops_files: &[Utf8PathBuf],
        findings: &Findings,
    ) -> Option<Self> {
        let read_ops = || {
            let read = |path: &Utf8PathBuf| {
                Some(ops::parse(&yaml::load_with_advice(files, path, Role::OpsFile, findings)?, findings))
            };
            ops_files.iter().map(read).collect::<Vec<_>>()
        };
        // One more thread is quicker to start than a pool, and parsing is most of a small run.
        let (base, operations) = thread::scope(|scope| {
            let other = if ops_files.is_empty() { None } else { spawn_beside(scope, read_ops).ok() };
            let base = yaml::load_with_advice(files, manifest, Role::Manifest, findings);
            (base, other.and_then(|other| other.join().ok()).unwrap_or_else(read_ops))
        });
        let operations = operations.into_iter().collect::<Option<Vec<_>>>()?;
        Some(Self { base: base?, operations: operations.into_iter().flatten().collect() })
    }

    /// `base` with every operation that succeeds applied. Taking the base out of `self` spares it a copy.
    pub(crate) fn apply(&self, base: Node, findings: &Findings) -> Node {
        let mut patcher = Patcher::new(base);
        for operation in &self.operations {
            patcher.apply(operation, findings);
        }
        patcher.finish(findings)
    }
}
