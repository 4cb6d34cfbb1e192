//! A manifest with its ops files applied and its variables filled in.

use camino::{Utf8Path, Utf8PathBuf};

use crate::diagnostic::{Diagnostic, Findings, Result, Severity};
use crate::ops::{self, Operation, Patcher, Pointer};
use crate::outcome::Outcome;
use crate::progress::Progress;
use crate::secrets::Secrets;
use crate::source::{Origin, Role};
use crate::vars::{Credentials, VarSources, Variables};
use crate::yaml::{self, Node, Value};
use crate::{files, limits};

/// Freeing a document that prints to more than this takes longer than starting a thread to do it.
const LARGE_BYTES: usize = 32 << 10;

/// A manifest and its operations, read but not applied.
pub struct Layers {
    pub base: Node,
    pub operations: Vec<Operation>,
}

impl Layers {
    /// The manifest `-` is standard input. Nothing is returned if a file cannot be parsed.
    pub fn read(manifest: &Utf8Path, ops_files: &[Utf8PathBuf], findings: &Findings) -> Option<Self> {
        let read_base = || {
            let source = match manifest.as_str() {
                "-" => files::text("-", Role::Manifest, files::drain("-", std::io::stdin(), 0)?),
                _ => files::read(manifest, Role::Manifest),
            };
            yaml::parse_with_advice(&source?, findings)
        };
        let read_ops = || {
            let read = |path: &Utf8PathBuf| {
                let source = findings.ok(files::read(path, Role::OpsFile))?;
                Some(ops::parse(&findings.ok(yaml::parse_with_advice(&source, findings))?, findings))
            };
            ops_files.iter().map(read).collect::<Vec<_>>()
        };
        // One more thread is quicker to start than a pool, and parsing is most of a small run.
        let (base, operations) = std::thread::scope(|scope| {
            let other = (!ops_files.is_empty())
                .then(|| std::thread::Builder::new().spawn_scoped(scope, read_ops).ok());
            let base = read_base();
            (base, other.flatten().and_then(|other| other.join().ok()).unwrap_or_else(read_ops))
        });
        let base = findings.ok(base)?;
        Some(Self {
            base,
            operations: operations.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect(),
        })
    }

    /// The secrets in `variables`, in `documents`, and in every operation, applied or not.
    pub fn secrets(&self, variables: &Variables, documents: &[&Node]) -> Secrets {
        let assignments = Node::list(self.operations.iter().filter_map(Operation::assignment));
        variables.secrets(&[documents, &[&assignments]].concat())
    }
}

/// `base` with every operation that succeeds applied.
pub fn patch(base: Node, operations: &[Operation], findings: &Findings) -> Node {
    let mut patcher = Patcher::new(base);
    operations.iter().for_each(|operation| patcher.apply(operation, findings));
    patcher.finish(findings)
}

/// The inputs of `bosh interpolate`.
#[derive(Clone, Debug, Default)]
pub struct Interpolation {
    /// The manifest, or `-` for standard input.
    pub manifest: Utf8PathBuf,
    /// Applied in order.
    pub ops_files: Vec<Utf8PathBuf>,
    /// Where variables come from.
    pub variables: VarSources,
    /// Print only the value at this path.
    pub path: Option<String>,
    /// Fail if a variable has no value.
    pub var_errs: bool,
    /// Fail if a supplied variable is not used.
    pub var_errs_unused: bool,
}

impl Interpolation {
    /// The bytes that `bosh interpolate` prints.
    pub fn run(&self, progress: &dyn Progress) -> Outcome<Vec<u8>> {
        let (findings, mut secrets) = (Findings::default(), Secrets::default());
        let value = self.document(progress, &findings, &mut secrets).filter(|_| findings.errors() == 0);
        let value = value.and_then(|node| {
            let bytes = findings.ok(self.print(&node))?;
            if bytes.len() > LARGE_BYTES {
                let _ = std::thread::Builder::new().spawn(move || drop(node));
            }
            Some(bytes)
        });
        Outcome { value, diagnostics: findings.take(), notes: Vec::new(), secrets }
    }

    fn print(&self, node: &Node) -> Result<Vec<u8>> {
        match (&node.value, &self.path) {
            (Value::String(text), Some(_)) => Ok([text.as_bytes(), b"\n"].concat()),
            (Value::Binary(bytes), Some(_)) => Ok([bytes, &b"\n"[..]].concat()),
            _ => yaml::write_within(node, limits::EXPANDED_BYTES)
                .map(String::into_bytes)
                .ok_or_else(|| limits::exceeded("the printed document", limits::EXPANDED_BYTES, "bytes")),
        }
    }

    fn document(&self, progress: &dyn Progress, findings: &Findings, secrets: &mut Secrets) -> Option<Node> {
        let path = findings.ok(self.path.as_deref().map(Pointer::parse).transpose())?;
        let mut layers = Layers::read(&self.manifest, &self.ops_files, findings)?;
        let mut document = patch(std::mem::take(&mut layers.base), &layers.operations, findings);
        let mut variables =
            Variables::resolve(&self.variables, &[], &[&document], Credentials::Generate, progress, findings);
        if findings.errors() == 0 {
            variables.fill(&mut document, findings);
        }
        let complete = findings.errors() == 0;
        if self.var_errs && complete {
            variables
                .undefined()
                .into_iter()
                .chain(variables.unresolved())
                .for_each(|error| findings.push(error));
        }
        for mut unused in
            (self.var_errs_unused && complete).then(|| variables.unused_values()).into_iter().flatten()
        {
            unused.severity = Severity::Error;
            findings.push(unused);
        }
        let found: Result<Node> = path.filter(|_| complete).map_or_else(
            || Ok(document.clone()),
            |path| ops::find(&document, &path).map_err(without_excerpts),
        );
        let found = findings.ok(found);
        if !findings.is_empty() {
            *secrets = layers.secrets(&variables, &[&document]);
        }
        found
    }
}

/// `--path` is how a credential is read from a vars store, so its errors quote no line.
fn without_excerpts(mut error: Diagnostic) -> Diagnostic {
    for (note, origin) in error.notes.iter_mut().filter(|(_, origin)| origin.is_known()) {
        *note = format!("{note}: {origin}");
        *origin = Origin::default();
    }
    error
}
