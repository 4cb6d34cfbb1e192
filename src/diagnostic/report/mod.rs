//! Diagnostics as text for people, and in each [`Format`] for machines. [`layout`] has tables for terminals.

mod json;
mod junit;
pub(crate) mod layout;
mod sarif;
mod text;

pub(crate) use junit::{TestCase, Verdict, junit};

use super::{Diagnostic, Secrets};

/// How to print findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// With source excerpts
    #[default]
    Text,
    /// One JSON object
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// JUnit XML
    Junit,
}

/// The diagnostics in `format`. Text has colour codes, for the printer to strip where they do not belong.
pub(crate) fn render(
    diagnostics: &[Diagnostic],
    skipped: &[String],
    format: Format,
    secrets: &Secrets,
) -> String {
    match format {
        Format::Text => diagnostics.iter().map(|diagnostic| text::render(diagnostic, secrets)).collect(),
        Format::Json => json::render(diagnostics, skipped),
        Format::Sarif => sarif::render(diagnostics, skipped),
        Format::Github => sarif::annotations(diagnostics, skipped),
        Format::Junit => junit::render(diagnostics, skipped),
    }
}

/// The message with its notes and help, for a format that has one field for them all.
fn full_text(found: &Diagnostic) -> String {
    let mut text = found.headline();
    for (note, origin) in &found.notes {
        text +=
            &if origin.is_known() { format!("\nnote: {note} ({origin})") } else { format!("\nnote: {note}") };
    }
    text.extend(found.help.iter().map(|help| format!("\nhelp: {help}")));
    text
}
