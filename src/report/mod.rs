//! Diagnostics as text for people and in formats for machines. Secrets are masked in all of them.

pub mod layout;
mod machine;
mod text;

use crate::diagnostic::Diagnostic;
use crate::secrets::Secrets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With source excerpts
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// JUnit XML
    Junit,
}

pub use machine::{TestCase, junit};

/// The diagnostics in `format`. Text has colour codes, for the printer to strip where they do not belong.
pub fn render(diagnostics: &[Diagnostic], format: Format, secrets: &Secrets) -> String {
    let findings = || {
        diagnostics.iter().map(|diagnostic| machine::Finding::new(diagnostic, secrets)).collect::<Vec<_>>()
    };
    match format {
        Format::Text => diagnostics.iter().map(|diagnostic| text::render(diagnostic, secrets)).collect(),
        Format::Json => format!("{:#}\n", serde_json::json!({ "findings": findings() })),
        Format::Sarif => machine::sarif(&findings()),
        Format::Github => findings().iter().map(machine::Finding::annotation).collect(),
        Format::Junit => machine::findings_as_junit(&findings()),
    }
}
