//! A manifest with its ops files applied and its variables filled in.

use camino::Utf8PathBuf;

use crate::bosh::Layers;
use crate::bosh::ops::{self, Pointer};
use crate::bosh::vars::{Credentials, VarSources, Variables};
use crate::diagnostic::{Diagnostic, Findings, Outcome, Result, Secrets, Staged};
use crate::source::{Files, Origin, Progress, limits};
use crate::workspace::Inputs;
use crate::workspace::secrets::Survey;
use crate::yaml::{self, Node, Value};

/// Freeing a document that prints to more than this takes longer than starting a thread to do it.
const LARGE_BYTES: usize = 32 << 10;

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
        let (mut read, mut notes) = (None, Vec::new());
        let mut found = Staged::run(|findings| {
            let node = self.document(progress, findings, &mut read, &mut notes)?;
            if findings.errors() > 0 {
                return None;
            }
            let bytes = findings.ok(self.print(&node))?;
            if bytes.len() > LARGE_BYTES {
                let _ = std::thread::Builder::new().spawn(move || drop(node));
            }
            Some(bytes)
        });
        let secrets = read.map(|read| self.hide_secrets(&read, &mut found)).unwrap_or_default();
        Outcome { secrets, notes, ..Outcome::new(found.value, found.diagnostics) }
    }

    fn hide_secrets<T>(&self, Read { layers, variables }: &Read, found: &mut Staged<T>) -> Secrets {
        let inputs = Inputs { variables: self.variables.clone(), ..Inputs::new(&self.manifest) };
        let written = layers.apply(layers.base.clone(), &Findings::default());
        let masking = Survey { inputs: &inputs, layers, documents: &[&written], variables, plan: None }.run();
        masking.hide_in(found, &[], |stand_ins| {
            let filled = Staged::run(|findings| {
                self.fill(stand_ins.written(&written), &mut stand_ins.variables(), findings)
            });
            filled.into_findings()
        });
        masking.secrets().clone()
    }

    fn print(&self, node: &Node) -> Result<Vec<u8>> {
        match (&node.value, &self.path) {
            (Value::String(text), Some(_)) => Ok([text.as_bytes(), b"\n"].concat()),
            (Value::Binary(bytes), Some(_)) => Ok([bytes, &b"\n"[..]].concat()),
            _ => yaml::write_within(node, limits::EXPANDED_BYTES).map(String::into_bytes).ok_or_else(|| {
                Diagnostic::over_limit("the printed document", limits::EXPANDED_BYTES, "bytes")
            }),
        }
    }

    /// Leaves what it read in `read`, if there are findings to keep its secrets out of.
    fn document(
        &self,
        progress: &dyn Progress,
        findings: &Findings,
        read: &mut Option<Read>,
        notes: &mut Vec<String>,
    ) -> Option<Node> {
        findings.ok(self.pointer())?;
        let files = Files::default();
        let mut layers = Layers::read(&files, &self.manifest, &self.ops_files, findings)?;
        // Keeping the base would make each change copy a part of it. Its text is parsed again if it is wanted.
        let base = std::mem::take(&mut layers.base);
        let source = base.origin.source().cloned();
        let document = layers.apply(base, findings);
        let mut variables = Variables::resolve(
            &files,
            &self.variables,
            &[],
            &[&document],
            Credentials::Generate,
            progress,
            findings,
        );
        notes.append(&mut variables.notes);
        let found = self.fill(document, &mut variables, findings);
        if !findings.is_empty() {
            layers.base = source.and_then(|source| yaml::parse(&source).ok()).unwrap_or_default();
            *read = Some(Read { layers, variables });
        }
        found
    }

    fn pointer(&self) -> Result<Option<Pointer>> {
        self.path.as_deref().map(Pointer::parse).transpose()
    }

    /// Fills the document in, and returns what is to be printed of it.
    fn fill(&self, mut document: Node, variables: &mut Variables, findings: &Findings) -> Option<Node> {
        if findings.errors() == 0 {
            variables.fill(&mut document, findings);
        }
        let complete = findings.errors() == 0;
        if self.var_errs && complete {
            findings.extend(variables.undefined());
            findings.extend(variables.unresolved());
        }
        if self.var_errs_unused && complete {
            findings.extend(variables.unused_values().into_iter().map(Diagnostic::into_error));
        }
        match self.pointer() {
            Ok(Some(path)) if complete => findings.ok(ops::find(&document, &path).map_err(without_excerpts)),
            _ => Some(document),
        }
    }
}

/// What an interpolation was made from.
struct Read {
    layers: Layers,
    variables: Variables,
}

/// `--path` is how a credential is read from a vars store, so its errors quote no line.
fn without_excerpts(mut error: Diagnostic) -> Diagnostic {
    for (note, origin) in error.notes.iter_mut().filter(|(_, origin)| origin.is_known()) {
        *note = format!("{note}: {origin}");
        *origin = Origin::default();
    }
    error
}
