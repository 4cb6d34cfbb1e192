//! A manifest with its ops files applied and its variables filled in.

use camino::Utf8PathBuf;

use crate::bosh::Layers;
use crate::bosh::ops::{self, Pointer};
use crate::bosh::vars::{Credentials, VarSources, Variables};
use crate::diagnostic::Outcome;
use crate::diagnostic::Secrets;
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::source::Progress;
use crate::source::limits;
use crate::source::{Files, Origin};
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
        let (findings, mut secrets) = (Findings::default(), Secrets::default());
        let value = self.document(progress, &findings, &mut secrets).filter(|_| findings.errors() == 0);
        let value = value.and_then(|node| {
            let bytes = findings.ok(self.print(&node))?;
            if bytes.len() > LARGE_BYTES {
                let _ = std::thread::Builder::new().spawn(move || drop(node));
            }
            Some(bytes)
        });
        let mut diagnostics = findings.take();
        secrets.hide_in(&mut diagnostics);
        Outcome { secrets, ..Outcome::new(value, diagnostics) }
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

    fn document(&self, progress: &dyn Progress, findings: &Findings, secrets: &mut Secrets) -> Option<Node> {
        let path = findings.ok(self.path.as_deref().map(Pointer::parse).transpose())?;
        let files = Files::default();
        let mut layers = Layers::read(&files, &self.manifest, &self.ops_files, findings)?;
        let base = std::mem::take(&mut layers.base);
        let mut document = layers.apply(base, findings);
        let mut variables = Variables::resolve(
            &files,
            &self.variables,
            &[],
            &[&document],
            Credentials::Generate,
            progress,
            findings,
        );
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
        let found = match path {
            Some(path) if complete => ops::find(&document, &path).map_err(without_excerpts),
            _ => Ok(document.clone()),
        };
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
