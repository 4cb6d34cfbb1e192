//! Plain text for terminals.

use std::borrow::Cow;

/// A cell wider than this does not widen its column.
const WIDEST: usize = 60;

/// Rows in aligned columns, each line starting with `indent`.
pub(crate) fn table<const N: usize>(indent: &str, rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths = (0..N).map(|column| {
        rows.iter().map(|row| row[column].chars().count()).filter(|width| *width <= WIDEST).max().unwrap_or(0)
    });
    let widths: Vec<usize> = widths.collect();
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{:width$}", inert(cell).replace('\n', "\\n")));
        format!("{indent}{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// Text with its control characters spelt out, so that a terminal shows them and does not obey them.
pub(crate) fn inert(text: &str) -> Cow<'_, str> {
    let is_active = |character: char| character.is_control() && !"\n\t".contains(character);
    if !text.contains(is_active) {
        return text.into();
    }
    let spell = |character: char| {
        if is_active(character) { character.escape_default().to_string() } else { character.into() }
    };
    text.chars().map(spell).collect::<String>().into()
}
